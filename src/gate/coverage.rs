//! The verdict on each criterion.

use anyhow::Result;

use super::resolve::Stray;
use super::{Graded, Outcome, Status};
use crate::config::Level;
use crate::finding::{Finding, Rule};

/// How many references that did not count a finding lists. `why` lists them all.
const MOST_NOTES: usize = 5;

pub fn grade(outcome: &mut Outcome<'_>) -> Result<()> {
    for graded in &mut outcome.criteria {
        graded.evidence = if graded.citations.is_empty() { Level::None } else { Level::Mentioned };
    }
    let findings: Vec<Finding> = outcome.selected().filter_map(|graded| judge(outcome, graded)).collect();
    outcome.findings.extend(findings);
    Ok(())
}

fn judge<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> Option<Finding> {
    match outcome.status(graded) {
        Status::Uncovered => Some(uncovered(outcome, graded)),
        Status::Attested if !outcome.is_found(graded) => {
            let finding =
                outcome.finding(Rule::AttestedOnly, graded, "is only attested", citing_advice(outcome, graded));
            graded
                .attestation
                .as_ref()
                .map(|attested| finding.note(format!("the attestation is at {}", attested.place)))
        }
        _ => None,
    }
}

fn uncovered<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> Finding {
    let mut finding = outcome.finding(Rule::UncoveredCriterion, graded, "has no test", citing_advice(outcome, graded));
    let note = |stray: &Stray<'_>| {
        format!("the reference at {} {}", stray.citation.place(), stray.predicate(&outcome.instances))
    };
    finding.notes = outcome.strays_of(graded).map(note).take(MOST_NOTES + 1).collect();
    if let Some(last) = finding.notes.get_mut(MOST_NOTES) {
        *last = format!("`acgate why {}` lists the rest", outcome.name_of(graded));
    }
    finding
}

pub fn citing_advice<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> String {
    let (name, id) = (outcome.instance_of(graded).name, &graded.criterion.id);
    if name.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)) {
        format!("cite `{id}` in the test that checks it, below a comment `acgate-instance: {name}`")
    } else {
        format!("cite `{name}/{id}` in the title of the test that checks it, or in a comment above that test")
    }
}

impl<'p> Outcome<'p> {
    /// The references that may have been meant for `graded`, and count for nothing.
    pub(super) fn strays_of(&self, graded: &Graded<'p>) -> impl Iterator<Item = &Stray<'p>> {
        let (strays, instance) = (self.strays.get(graded.criterion.id.as_str()), graded.instance);
        strays.into_iter().flatten().filter(move |stray| stray.may_mean(instance, &self.instances))
    }
}
