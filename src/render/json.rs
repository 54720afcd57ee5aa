//! The report for programs. Keys may be added, and are never removed or changed.

use serde::Serialize;

use super::{Report, escape};
use crate::config::Level;
use crate::finding::{Finding, Severity};
use crate::gate::{Graded, Outcome};
use crate::review::{CitedLocation, Review};
use crate::spec::Spot;

#[derive(Serialize)]
struct JsonReport<'a> {
    schema_version: u32,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    criteria: Option<Vec<CriterionRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<ItemRow<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    completeness_checked: Option<bool>,
    findings: Vec<FindingRow<'a>>,
}

#[derive(Serialize)]
struct CriterionRow<'a> {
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
    references: Vec<PlaceRow<'a>>,
}

#[derive(PartialEq, Serialize)]
struct PlaceRow<'a> {
    path: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct ItemRow<'a> {
    id: Option<&'a str>,
    text: &'a str,
    path: &'a str,
    line: u32,
    checked: bool,
    reason: Option<&'a str>,
    locations: Vec<LocationRow<'a>>,
}

#[derive(Serialize)]
struct LocationRow<'a> {
    path: &'a str,
    line: Option<u32>,
    end_line: Option<u32>,
    test: Option<&'a str>,
    exists: bool,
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
    escape::json(&JsonReport {
        schema_version: 1,
        verdict: report.verdict(),
        criteria: (!report.is_review).then(|| report.criteria.iter().map(|it| criterion(report.outcome, it)).collect()),
        items: report.is_review.then(|| report.reviews.iter().flat_map(items).collect()),
        completeness_checked: report.is_review.then(|| report.reviews.iter().all(|review| review.against.is_some())),
        findings: report.findings.iter().map(finding).collect(),
    })
}

fn criterion<'a, 'p>(outcome: &'a Outcome<'p>, graded: &'a Graded<'p>) -> CriterionRow<'a> {
    let instance = outcome.instance_of(graded);
    let mut references: Vec<_> =
        graded.citations.iter().map(|it| PlaceRow { path: &it.file.path, line: it.reference.line }).collect();
    references.dedup();
    CriterionRow {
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

fn items(review: &Review) -> impl Iterator<Item = ItemRow<'_>> {
    review.items.iter().map(|item| ItemRow {
        id: item.id.as_deref(),
        text: &item.text,
        path: &review.path,
        line: item.line,
        checked: item.is_checked,
        reason: item.reason.as_deref(),
        locations: item.locations.iter().map(location).collect(),
    })
}

fn location(cited: &CitedLocation) -> LocationRow<'_> {
    let (lines, test) = match &cited.spot {
        Spot::Lines(lines) => (Some((*lines.start(), *lines.end())), None),
        Spot::Test(name) => (cited.lines, Some(name.as_str())),
    };
    let (line, end_line) = lines.unzip();
    LocationRow { path: &cited.path, line, end_line, test, exists: cited.lines.is_some() }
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
