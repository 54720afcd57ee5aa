//! The report for programs. Keys may be added, and are never removed or changed.

use serde::Serialize;

use super::{Report, escape};
use crate::config::Level;
use crate::finding::{Finding, Severity};
use crate::gate::{Graded, Outcome};

#[derive(Serialize)]
struct Document<'a> {
    schema_version: u32,
    verdict: &'static str,
    criteria: Vec<Criterion<'a>>,
    findings: Vec<FindingRow<'a>>,
}

#[derive(Serialize)]
struct Criterion<'a> {
    instance: &'a str,
    id: &'a str,
    text: &'a str,
    path: &'a str,
    line: u32,
    retired: bool,
    due: bool,
    evidence: Level,
    attested: bool,
    covered: bool,
    references: Vec<Place<'a>>,
}

#[derive(PartialEq, Serialize)]
struct Place<'a> {
    path: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct FindingRow<'a> {
    rule: &'static str,
    severity: Severity,
    message: String,
    path: &'a str,
    line: u32,
    instance: Option<&'a str>,
    id: Option<&'a str>,
    new: bool,
    fix: &'a str,
}

pub fn render(report: &Report<'_, '_>) -> String {
    escape::json(&Document {
        schema_version: 1,
        verdict: report.verdict(),
        criteria: report.criteria.iter().map(|graded| criterion(report.outcome, graded)).collect(),
        findings: report.findings.iter().map(finding).collect(),
    })
}

fn criterion<'a, 'p>(outcome: &'a Outcome<'p>, graded: &'a Graded<'p>) -> Criterion<'a> {
    let instance = outcome.instance_of(graded);
    let mut references: Vec<_> =
        graded.citations.iter().map(|it| Place { path: &it.file.path, line: it.reference.line }).collect();
    references.dedup();
    Criterion {
        instance: instance.name,
        id: &graded.criterion.id,
        text: &graded.criterion.text,
        path: &instance.file.path,
        line: graded.criterion.line,
        retired: graded.criterion.retired,
        due: instance.is_due,
        evidence: graded.evidence,
        attested: graded.attestation.is_some(),
        covered: outcome.is_covered(graded),
        references,
    }
}

fn finding(finding: &Finding) -> FindingRow<'_> {
    FindingRow {
        rule: finding.rule.name(),
        severity: finding.severity,
        message: finding.full_message(),
        path: &finding.place.path,
        line: finding.place.line,
        instance: finding.instance.as_deref(),
        id: finding.id.as_deref(),
        new: finding.new,
        fix: &finding.fix,
    }
}
