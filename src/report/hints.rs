//! Closing advice that no single finding could give.

use std::collections::BTreeSet;

use super::run::{Report, Threshold};
use crate::finding::{Finding, Rule};
use crate::gate::Outcome;
use crate::index::Project;
use crate::wording;

/// How many names a hint spells out, before it says `all`.
const MOST_NAMED: usize = 3;

/// Where a person's approval is given.
#[derive(Clone, Copy)]
pub enum ApprovalBy {
    Flag,
    GitHook,
    ActionInput,
}

/// For a change that fails only on what a person may approve.
pub fn approval(report: &Report, by: ApprovalBy) -> Option<String> {
    let failing: Vec<&Finding> = report.findings.iter().filter(|finding| report.threshold.fails(finding)).collect();
    if failing.is_empty() || !failing.iter().all(|finding| finding.rule.can_be_accepted()) {
        return None;
    }
    let names = names_to_accept(&failing).unwrap_or_else(|| "all".to_owned());
    let (who, how) = match by {
        ApprovalBy::Flag => ("a person", format!("`--accept {names}`")),
        // A coding agent runs git too, and must not be handed the command that approves its own commit.
        ApprovalBy::GitHook => ("a person", "the steps on the manual's page \"Approval\"".to_owned()),
        ApprovalBy::ActionInput => ("a reviewer", format!("the `accept` input, or `--accept {names}`")),
    };
    Some(format!("put this right; if it is meant, {who} can approve this one change with {how}"))
}

/// None if there are many, or if a finding has no name that a shell would take as it is.
fn names_to_accept(findings: &[&Finding]) -> Option<String> {
    let mut names = BTreeSet::new();
    for finding in findings {
        let instance = finding.instance.as_ref()?;
        names.insert(match &finding.id {
            Some(id) => format!("{instance}/{id}"),
            None => instance.to_string(),
        });
    }
    let is_plain =
        |name: &String| !name.starts_with('-') && name.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if names.len() > MOST_NAMED || !names.iter().all(is_plain) {
        return None;
    }
    Some(Vec::from_iter(names).join(","))
}

/// For a project that lacks coverage, and in which no file was taken for a test.
pub fn no_test_file(outcome: &Outcome<'_>) -> Option<String> {
    let lacks_coverage = outcome.findings.iter().any(|finding| finding.rule == Rule::UncoveredCriterion);
    if !lacks_coverage || outcome.coverage.project().has_tests() {
        return None;
    }
    Some("no test file was found; if there are some, name them in the `tests` setting".to_owned())
}

/// Tells a new spec that is blocked, and has neither a test nor a phase, how to say that tests are not due yet.
pub fn phase_for_new_specs(outcome: &Outcome<'_>, bases: &[&Project], threshold: Threshold) -> Option<String> {
    let settings = &outcome.coverage.project().config.settings;
    let first_phase = *settings.phases().first()?;
    if settings.is_due(first_phase) {
        return None;
    }
    let mut blocked = BTreeSet::new();
    for finding in &outcome.findings {
        if finding.rule == Rule::UncoveredCriterion && !finding.is_regression && threshold.fails(finding) {
            blocked.insert(finding.instance_index?);
        }
    }
    let specs = outcome.coverage.specs();
    let mut paths: Vec<&str> = Vec::new();
    for instance in blocked.into_iter().map(|index| &specs[index]) {
        let mut earlier_pages = bases.iter().filter_map(|base| base.listing.get(&instance.file.path));
        let is_new = earlier_pages.all(|page| page.criteria().is_empty());
        let is_begun = specs.criteria_of(instance.index).any(|criterion| outcome.coverage.is_covered(criterion));
        if instance.phase.is_none() && is_new && !is_begun {
            paths.push(&instance.file.path);
        }
    }
    if paths.is_empty() {
        return None;
    }
    let paths = wording::list(paths.iter(), 2);
    Some(format!(
        "write a test for each criterion; if the work has not begun, put `phase: {first_phase}` between two `---` lines at the top of {paths}"
    ))
}
