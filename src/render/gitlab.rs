//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::{Report, escape};
use crate::finding::{Finding, Severity};

pub fn render(report: &Report<'_, '_>) -> String {
    let issue = |(finding, fingerprint): (&Finding, String)| {
        json!({
            "description": finding.message_with_fix(),
            "check_name": finding.rule.name(),
            "fingerprint": fingerprint,
            "severity": if finding.severity == Severity::Error { "major" } else { "minor" },
            "location": {"path": report.repository_path(finding), "lines": {"begin": finding.place.line.max(1)}},
        })
    };
    escape::json(&report.fingerprinted().map(issue).collect::<Vec<Value>>())
}
