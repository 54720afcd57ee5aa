//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::escape;
use super::fingerprint::fingerprinted;
use crate::finding::Severity;
use crate::report::Report;

pub fn render(report: &Report) -> String {
    let mut issues: Vec<Value> = Vec::new();
    for (finding, fingerprint) in fingerprinted(report) {
        let severity = match finding.severity {
            _ if finding.is_accepted => "info",
            Severity::Error => "major",
            _ => "minor",
        };
        issues.push(json!({
            "description": finding.message_with_fix(),
            "check_name": finding.rule.name(),
            "fingerprint": fingerprint,
            "severity": severity,
            "location": {"path": report.repository_path(finding), "lines": {"begin": finding.place.line.max(1)}},
        }));
    }
    escape::json(&issues)
}
