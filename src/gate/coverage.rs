//! The verdict on each criterion.

use anyhow::Result;

use super::evidence::Shortfall;
use super::resolve::UncountedReference;
use super::{Graded, Outcome, Status};
use crate::config::Level;
use crate::finding::{Finding, Place, Rule};

/// How many references that did not count a finding lists. `why` lists them all.
const MOST_NOTES: usize = 5;

pub fn judge_all(outcome: &mut Outcome<'_>) -> Result<()> {
    let falls_short: Vec<bool> =
        outcome.instances.iter().map(|it| it.is_selected && it.require == Level::Passed).collect();
    outcome.examine(|graded| falls_short[graded.instance] && graded.evidence == Level::Tested)?;
    let findings: Vec<Finding> = outcome.selected().filter_map(|graded| judge(outcome, graded)).collect();
    outcome.findings.extend(findings);
    Ok(())
}

fn judge<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> Option<Finding> {
    match outcome.status(graded) {
        Status::Uncovered => Some(lacking(outcome, graded, Rule::UncoveredCriterion)),
        Status::Covered if outcome.is_hollow(graded) => Some(lacking(outcome, graded, Rule::HollowCoverage)),
        Status::Attested if !outcome.is_found(graded) => {
            let finding = outcome.finding(Rule::AttestedOnly, graded, "is only attested", advice(outcome, graded));
            Some(finding.note(format!("the attestation is at {}", graded.attestation.as_ref()?.place)))
        }
        _ => None,
    }
}

/// A finding that lists the references that did not count, and why.
fn lacking<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>, rule: Rule) -> Finding {
    let predicate = match graded.evidence {
        Level::None => "has no test",
        Level::Mentioned if outcome.is_hollow(graded) => "is mentioned, but by no live test",
        Level::Mentioned => "is mentioned, but by no test that acgate can read",
        Level::Tested | Level::Passed => "has no test that passed",
    };
    let mut finding = outcome.finding(rule, graded, predicate, advice(outcome, graded));
    let of_stray = |stray: &UncountedReference<'_>| {
        format!("the reference at {} {}", stray.citation.place(), stray.predicate(&outcome.instances))
    };
    let short = shortfalls(outcome, graded).map(|(place, it)| match it.cause.contains(&format!(" at {place} ")) {
        true => it.cause,
        false => format!("the reference at {place} falls short: {}", it.cause),
    });
    finding.notes = short.chain(outcome.strays_of(graded).map(of_stray)).take(MOST_NOTES + 1).collect();
    if let Some(last) = finding.notes.get_mut(MOST_NOTES) {
        *last = format!("`acgate why {}` lists the rest", outcome.name_of(graded));
    }
    finding.notes.dedup();
    finding
}

fn shortfalls<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> impl Iterator<Item = (Place, Shortfall)> {
    let level = outcome.instance_of(graded).require.max(Level::Tested);
    graded.citations.iter().filter_map(move |citation| Some((citation.place(), outcome.shortfall(citation, level)?)))
}

/// The shortest way to cover `graded`.
pub fn advice<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> String {
    let level = outcome.instance_of(graded).require.max(Level::Tested);
    let nearest = graded.citations.iter().find(|it| outcome.parsed.is_live(it)).or(graded.citations.first());
    let shortfall = nearest.and_then(|citation| outcome.shortfall(citation, level));
    shortfall.map_or_else(|| citing_advice(outcome, graded), |shortfall| shortfall.fix.to_owned())
}

fn citing_advice<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> String {
    let (name, id) = (outcome.instance_of(graded).name, outcome.project.config.grammar.citation(&graded.criterion.id));
    if name.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)) {
        format!("cite `{id}` in the test that checks it, below a comment `acgate-instance: {name}`")
    } else {
        format!("cite `{name}/{id}` in the title of the test that checks it, or in a comment above that test")
    }
}

impl<'p> Outcome<'p> {
    /// The references that may have been meant for `graded`, and count for nothing.
    pub fn strays_of(&self, graded: &Graded<'p>) -> impl Iterator<Item = &UncountedReference<'p>> {
        let (strays, instance) = (self.strays.get(graded.criterion.id.as_str()), graded.instance);
        strays.into_iter().flatten().filter(move |stray| stray.may_mean(instance, &self.instances))
    }
}
