//! The counts that follow a verdict.

use crate::finding::{Finding, Severity};
use crate::gate::Status;
use crate::report::{Report, RunKind};
use crate::wording::count;

/// Such as "3 covered, 1 uncovered, 0 attested, 0 retired, 0 not yet due (1 error)".
pub fn tally(report: &Report) -> String {
    let subject = match report.kind {
        RunKind::Gate => of_criteria(report),
        RunKind::Review => of_items(report),
    };
    let findings = of_findings(report);
    if findings.is_empty() { subject } else { format!("{subject} ({})", findings.join(", ")) }
}

fn of_criteria(report: &Report) -> String {
    if report.criteria.is_empty() {
        return "no criteria".to_owned();
    }
    Status::ALL.map(|status| format!("{} {}", report.count(status), status.name())).join(", ")
}

fn of_items(report: &Report) -> String {
    let checked = report.items().filter(|item| item.is_checked).count();
    let blocked = report.items().filter(|item| item.reason.is_some()).count();
    format!("{}, {checked} checked, {blocked} blocked", count(report.items().count(), "item"))
}

pub fn of_findings(report: &Report) -> Vec<String> {
    let new = if report.threshold.only_new { "new " } else { "" };
    let mut counts = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        let number = report.current_findings().filter(|finding| finding.severity == severity).count();
        if number > 0 {
            counts.push(count(number, &format!("{new}{}", severity.name())));
        }
    }
    let is_old_error = |finding: &&Finding| finding.severity == Severity::Error && !report.threshold.counts(finding);
    let old_errors = report.findings.iter().filter(is_old_error).count();
    if old_errors > 0 {
        counts.push(count(old_errors, "old error"));
    }
    counts
}
