//! SARIF 2.1.0, with what GitHub's code scanning demands of it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::escape;
use super::fingerprint::fingerprinted;
use crate::finding::{Finding, Rule, Severity};
use crate::report::Report;

const NOT_IN_URI_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn render(report: &Report) -> String {
    let results: Vec<Value> =
        fingerprinted(report).iter().map(|(finding, fingerprint)| result(report, finding, fingerprint)).collect();
    let rules: Vec<Value> = Rule::ALL.iter().copied().map(rule).collect();
    escape::json(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "acgate", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    }))
}

fn rule(rule: Rule) -> Value {
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": format!("{} {}", rule.summary(), rule.help())},
        "help": {"text": rule.help()},
        "defaultConfiguration": {"level": level(rule.default_severity())},
    })
}

fn result(report: &Report, finding: &Finding, fingerprint: &str) -> Value {
    let uri = utf8_percent_encode(&report.repository_path(finding), NOT_IN_URI_PATH).to_string();
    let mut region = json!({"startLine": finding.place.line.max(1)});
    if let Some(span) = finding.span {
        // SARIF counts columns from 1, and names the one after the last.
        region["startColumn"] = (span.start + 1).into();
        region["endColumn"] = (span.end + 1).into();
    }
    let mut result = json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": finding.rule as usize,
        "level": level(finding.severity),
        "message": {"text": literal(&finding.message_with_fix())},
        "locations": [{
            "physicalLocation": {"artifactLocation": {"uri": uri}, "region": region},
        }],
        "partialFingerprints": {"acgate/v1": fingerprint},
    });
    if finding.is_accepted {
        // Code scanning goes by the level alone.
        result["level"] = "note".into();
        result["suppressions"] = json!([{"kind": "external", "status": "accepted"}]);
    }
    if report.threshold.only_new {
        result["baselineState"] = if finding.new { "new" } else { "unchanged" }.into();
    }
    result
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Off { "none" } else { severity.name() }
}

/// Even a plain message has placeholders, `{0}`, and links, `[text](target)`.
fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}
