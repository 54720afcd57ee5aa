//! Checks one item: its wording, and its reason or its locations.

use anyhow::Result;

use super::cited::CitedLocation;
use super::matching::{Expected, ExpectedCriteria, ItemMatch};
use super::{Page, support};
use crate::finding::{Finding, Rule, Severity};
use crate::gate::{CitedFiles, Outcome};
use crate::index::Project;
use crate::spec::{Claim, Reading};
use crate::wording;

pub struct ReviewedItem {
    pub line: u32,
    pub id: Option<String>,
    pub text: String,
    pub is_checked: bool,
    pub reason: Option<String>,
    pub locations: Vec<CitedLocation>,
    /// The rules that it breaks.
    pub faults: Vec<Rule>,
}

impl ReviewedItem {
    fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("\"{}\"", wording::shorten(&self.text, 60)))
    }
}

pub struct Checker<'a, 'p> {
    page: &'a Page,
    lines: Vec<&'a str>,
    outcome: &'a Outcome<'p>,
    bases: &'a [&'a Project],
    sources: CitedFiles<'p>,
    pub findings: Vec<Finding>,
}

impl<'a, 'p> Checker<'a, 'p> {
    pub fn new(page: &'a Page, outcome: &'a Outcome<'p>, bases: &'a [&'a Project]) -> Self {
        let (lines, sources) = (page.text.lines().collect(), CitedFiles::new(outcome.project));
        Self { page, lines, outcome, bases, sources, findings: Vec::new() }
    }

    fn report(&mut self, rule: Rule, line: u32, message: impl Into<String>, fix: impl Into<String>) -> &mut Finding {
        let source = self.lines.get(line as usize - 1).copied().unwrap_or_default();
        self.findings.push(self.page.finding(rule, line, source, message, fix));
        self.findings.last_mut().expect("just pushed")
    }

    pub fn item(
        &mut self,
        claim: &Claim,
        found: &ItemMatch<'_>,
        standard: &ExpectedCriteria<'_>,
    ) -> Result<ReviewedItem> {
        let (first_finding, reading) = (self.findings.len(), &found.reading);
        let expected = found.expected.map(|at| &standard.criteria[at]);
        let id = claim.id.clone().or(expected.map(|it| it.criterion.id.to_string()).filter(|id| !id.is_empty()));
        let text = expected.filter(|_| reading.wording.is_empty()).map_or(&reading.wording, |it| &it.criterion.text);
        let mut item = ReviewedItem {
            line: claim.line,
            id,
            text: text.clone(),
            is_checked: false,
            reason: None,
            locations: Vec::new(),
            faults: Vec::new(),
        };
        self.drift(claim, found, expected, standard);
        match claim.is_checked {
            Some(true) => self.checked(&mut item, reading, expected)?,
            Some(false) => {
                item.reason = reading.reason();
                if item.reason.is_none() && !expected.is_some_and(|it| it.criterion.retired) {
                    let fix = "add `— blocked: <reason>`, or cover it and tick it";
                    self.report(
                        Rule::UnjustifiedItem,
                        claim.line,
                        format!("{} is unchecked, and gives no reason", item.name()),
                        fix,
                    );
                }
            }
            None => {
                let fix = "start it with `- [x]` or `- [ ]`, outside any comment or code fence";
                self.report(Rule::UnjustifiedItem, claim.line, "this item has no check box that can be read", fix);
            }
        }
        for finding in &mut self.findings[first_finding..] {
            let is_on = self.outcome.project.config.settings.severity(finding.rule) != Severity::Off;
            if is_on && !item.faults.contains(&finding.rule) {
                item.faults.push(finding.rule);
            }
            (finding.id, finding.instance) = (item.id.clone(), expected.and_then(|it| it.instance).map(str::to_owned));
        }
        Ok(item)
    }

    fn drift(
        &mut self,
        claim: &Claim,
        found: &ItemMatch<'_>,
        expected: Option<&Expected<'_>>,
        standard: &ExpectedCriteria<'_>,
    ) {
        match (expected, &standard.name) {
            (Some(expected), _) if !found.reads_alike => {
                let message = format!("this item's wording is not that of {}", expected.name());
                let fix = "check the work against the criterion as it is now, then copy its wording";
                let notes = [
                    format!("item:      {}", found.reading.wording),
                    format!("criterion: {}", expected.criterion.text),
                ];
                self.report(Rule::CriteriaDrift, claim.line, message, fix).notes.extend(notes);
            }
            (None, Some(against)) => {
                let fix = "give it the ID or the wording of its criterion, or remove it";
                self.report(Rule::CriteriaDrift, claim.line, format!("this item is no criterion of {against}"), fix);
            }
            (None, None) => {
                if let Some(name) = &claim.instance {
                    self.report(
                        Rule::CriteriaDrift,
                        claim.line,
                        self.outcome.instances.unknown(name),
                        "correct the name",
                    );
                }
            }
            (Some(_), _) => {}
        }
    }

    fn checked(
        &mut self,
        item: &mut ReviewedItem,
        reading: &Reading<'_>,
        expected: Option<&Expected<'_>>,
    ) -> Result<()> {
        let (name, locations) = (item.name(), reading.locations());
        item.is_checked = true;
        if locations.is_empty() {
            let fix = "add `— covered by path:line` or `path::test_name`";
            self.report(Rule::MissingLocation, item.line, format!("{name} is checked, and gives no location"), fix);
        }
        let (mut is_in_change, mut exists) = (self.bases.is_empty(), false);
        for location in &locations {
            let found = self.sources.find(location)?;
            let fault = match &found {
                Ok(found) => {
                    (is_in_change, exists) = (is_in_change || self.is_changed(&found.source.path)?, true);
                    let subject =
                        support::ClaimSubject { id: item.id.as_deref(), position: expected.and_then(|it| it.position) };
                    support::objection(found, subject, self.outcome)
                        .map(|it| (Rule::UnsupportedClaim, it.cause, it.fix))
                }
                Err(cause) => Some((
                    Rule::BadLocation,
                    cause.clone(),
                    "cite a place that exists, with its path from the project root",
                )),
            };
            item.locations.push(CitedLocation::new(location, found.as_ref().ok()));
            if let (Some((rule, cause, fix)), Some(CitedLocation { path, spot, .. })) = (fault, item.locations.last()) {
                self.report(rule, item.line, format!("{name} cites {path}{spot}, but {cause}"), fix);
            }
        }
        if exists && !is_in_change {
            let fix = "read the cited lines, and see that they check what this change does";
            self.report(Rule::SuspectClaim, item.line, format!("{name} cites no file that this change touches"), fix);
        }
        Ok(())
    }

    fn is_changed(&self, path: &str) -> Result<bool> {
        let now = self.outcome.project.digest(path)?;
        self.bases.iter().try_fold(false, |is_changed, base| Ok(is_changed || base.digest(path)? != now))
    }
}
