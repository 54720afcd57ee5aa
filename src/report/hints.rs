//! Closing advice that no single finding could give.

use super::run::{Report, Threshold};
use crate::finding::Rule;
use crate::gate::Outcome;
use crate::wording;

/// For the reviewer of a change that fails only on what a person may approve.
pub fn approval(report: &Report) -> Option<String> {
    let mut failing = report.findings.iter().filter(|finding| report.threshold.fails(finding));
    if report.passes() || !failing.all(|finding| finding.rule.can_be_accepted()) {
        return None;
    }
    Some(
        "put these right; if they are meant, a reviewer can approve this one change with the `accept` input".to_owned(),
    )
}

/// For a project that lacks coverage, and in which no file was taken for a test.
pub fn no_test_file(outcome: &Outcome<'_>) -> Option<String> {
    let lacks_coverage = outcome.findings.iter().any(|finding| finding.rule == Rule::UncoveredCriterion);
    if !lacks_coverage || outcome.coverage.project().has_tests() {
        return None;
    }
    Some("no test file was found; if there are some, name them in the `tests` setting".to_owned())
}

/// Tells a spec that is blocked for want of tests, and has no phase, how to say that they are not due yet.
pub fn phase_for_new_specs(outcome: &Outcome<'_>, threshold: Threshold) -> Option<String> {
    let settings = &outcome.coverage.project().config.settings;
    let first_phase = *settings.phases().first()?;
    if settings.is_due(first_phase) {
        return None;
    }
    let mut paths: Vec<&str> = Vec::new();
    for finding in &outcome.findings {
        if finding.rule != Rule::UncoveredCriterion || finding.is_regression || !threshold.fails(finding) {
            continue;
        }
        let instance = &outcome.coverage.specs()[finding.instance_index?];
        if instance.phase.is_none() {
            paths.push(&instance.file.path);
        }
    }
    if paths.is_empty() {
        return None;
    }
    paths.sort_unstable();
    paths.dedup();
    let paths = wording::list(paths.iter(), 2);
    Some(format!(
        "write a test for each criterion; if the work has not begun, put `phase: {first_phase}` between two `---` lines at the top of {paths}"
    ))
}
