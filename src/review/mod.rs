//! Verifies a builder's checklist: that it answers for every criterion, and that each place bears its claim out.

pub mod committed;
mod matching;
mod support;
pub mod writer;

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::{Finding, Place, Rule};
use crate::gate::locations::{Found, Sources};
use crate::gate::{self, Outcome};
use crate::index::Project;
use crate::scan::claim::{Claim, Reading};
use crate::scan::{Criterion, HandIn, Location, Spot};
use crate::wording;
use matching::{Expected, Match, Standard};

/// The most items that one review reads.
const MOST_ITEMS: usize = 10_000;
const MOST_LINES_SHOWN: usize = 6;
const RUBBER_STAMP: usize = 3;

/// A checklist or an issue's body, from a file or from elsewhere.
pub struct Page {
    pub path: Arc<str>,
    pub text: String,
}

pub struct Issue {
    pub page: Page,
    pub criteria: Vec<Criterion>,
}

/// What a checklist is held against.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// Those that the user named.
    pub instances: &'a [String],
    pub issue: Option<&'a Issue>,
    pub bases: &'a [&'a Project<'a>],
    /// Whether it is an error that no criteria can be found to compare with.
    pub demands_completeness: bool,
}

pub struct Review {
    pub path: Arc<str>,
    pub items: Vec<Item>,
    /// What it was compared with. None when completeness was not checked.
    pub against: Option<String>,
    pub findings: Vec<Finding>,
}

pub struct Item {
    pub line: u32,
    pub id: Option<String>,
    pub text: String,
    pub is_checked: bool,
    pub reason: Option<String>,
    pub locations: Vec<Cited>,
}

pub struct Cited {
    pub path: String,
    pub spot: Spot,
    /// The first and last line, and the first few with their text. Empty when it does not exist.
    pub lines: Option<(u32, u32)>,
    pub excerpt: Vec<(u32, String)>,
}

pub fn review(page: &Page, hand_in: &HandIn, outcome: &Outcome<'_>, terms: Terms<'_>) -> Result<Review> {
    let claims: Vec<&Claim> = hand_in.checklists.iter().flat_map(|checklist| &checklist.claims).collect();
    if claims.len() > MOST_ITEMS {
        anyhow::bail!("{} has {} items, and the limit is {MOST_ITEMS}; split it", page.path, claims.len());
    }
    let standard = Standard::choose(page, hand_in, &claims, outcome, terms);
    let mut reviewer = Reviewer {
        page,
        lines: page.text.lines().collect(),
        outcome,
        bases: terms.bases,
        sources: Sources::new(outcome.project),
        findings: Vec::new(),
    };
    let matches = standard.match_all(&claims, &outcome.project.config.grammar);
    let items = claims.iter().zip(&matches).map(|(claim, it)| reviewer.item(claim, it, &standard));
    let items = items.collect::<Result<Vec<Item>>>()?;
    if claims.is_empty() {
        reviewer.missing_checklist(hand_in, &standard);
    } else {
        reviewer.findings.extend(standard.unanswered(&matches).map(unanswered));
        reviewer.rubber_stamps(&claims, &items);
    }
    if let Some(first) = claims.first().filter(|_| terms.demands_completeness && standard.name.is_none()) {
        let message =
            "nothing says which criteria this checklist answers for, so it cannot be checked for completeness";
        reviewer.report(
            Rule::CriteriaDrift,
            first.line,
            message,
            "write the instance in each item, as in `NAME/ID: text`",
        );
    }
    let mut findings = reviewer.findings;
    findings.extend(standard.unreadable(outcome));
    gate::apply_severities(&mut findings, &outcome.project.config.settings);
    Ok(Review { path: Arc::clone(&page.path), items, against: standard.name, findings })
}

fn unanswered(expected: &Expected<'_>) -> Finding {
    let Criterion { id, text, .. } = expected.criterion;
    let label = if id.is_empty() { String::new() } else { format!("{id}: ") };
    let fix =
        format!("add `- [x] {label}{} — covered by path:line`, or say what blocks it", wording::shorten(text, 200));
    let message = format!("{} has no item in the checklist", expected.name());
    let finding = Finding::new(Rule::CriteriaDrift, expected.place.clone(), message, fix).subject(text).quote(text);
    expected.label(finding.source(format!("{label}{text}")))
}

struct Reviewer<'a, 'p> {
    page: &'a Page,
    lines: Vec<&'a str>,
    outcome: &'a Outcome<'p>,
    bases: &'a [&'a Project<'a>],
    sources: Sources<'p>,
    findings: Vec<Finding>,
}

impl Reviewer<'_, '_> {
    fn report(&mut self, rule: Rule, line: u32, message: impl Into<String>, fix: impl Into<String>) -> &mut Finding {
        let source = self.lines.get(line as usize - 1).copied().unwrap_or_default();
        let finding = Finding::new(rule, Place::new(&self.page.path, line), message, fix);
        self.findings.push(finding.subject(source).source(source));
        self.findings.last_mut().expect("just pushed")
    }

    fn missing_checklist(&mut self, hand_in: &HandIn, standard: &Standard<'_>) {
        let write = format!("add a task list under `## AC coverage`{}", standard.command());
        match (hand_in.fenced, hand_in.checklists.first()) {
            (Some(line), _) => self.report(
                Rule::MissingChecklist,
                line,
                "the checklist is in a code block",
                "take it out of the block",
            ),
            (_, Some(empty)) => self.report(Rule::MissingChecklist, empty.line, "the checklist has no items", write),
            _ => self.report(Rule::MissingChecklist, 1, "there is no coverage checklist", write),
        };
    }

    fn item(&mut self, claim: &Claim, found: &Match<'_>, standard: &Standard<'_>) -> Result<Item> {
        let (first_finding, reading) = (self.findings.len(), &found.reading);
        let expected = found.expected.map(|at| &standard.criteria[at]);
        let id = claim.id.clone().or(expected.map(|it| it.criterion.id.to_string()).filter(|id| !id.is_empty()));
        let text = expected.filter(|_| reading.wording.is_empty()).map_or(&reading.wording, |it| &it.criterion.text);
        let mut item =
            Item { line: claim.line, id, text: text.clone(), is_checked: false, reason: None, locations: Vec::new() };
        self.drift(claim, found, expected, standard);
        match claim.is_checked {
            Some(true) => self.checked(&mut item, reading, expected)?,
            Some(false) => {
                item.reason = reading.reason();
                if item.reason.is_none() && !expected.is_some_and(|it| it.criterion.retired) {
                    let fix = "add `— blocked: the reason`, or cover it and tick it";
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
            (finding.id, finding.instance) = (item.id.clone(), expected.and_then(|it| it.instance).map(str::to_owned));
        }
        Ok(item)
    }

    fn drift(&mut self, claim: &Claim, found: &Match<'_>, expected: Option<&Expected<'_>>, standard: &Standard<'_>) {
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

    fn checked(&mut self, item: &mut Item, reading: &Reading<'_>, expected: Option<&Expected<'_>>) -> Result<()> {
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
                        support::Subject { id: item.id.as_deref(), position: expected.and_then(|it| it.position) };
                    support::objection(found, subject, self.outcome)
                        .map(|it| (Rule::UnsupportedClaim, it.cause, it.fix))
                }
                Err(cause) => Some((
                    Rule::BadLocation,
                    cause.clone(),
                    "cite a place that exists, with its path from the project root",
                )),
            };
            item.locations.push(cited(location, found.as_ref().ok()));
            if let (Some((rule, cause, fix)), Some(Cited { path, spot, .. })) = (fault, item.locations.last()) {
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

    fn rubber_stamps(&mut self, claims: &[&Claim], items: &[Item]) {
        let mut by_place: FxHashMap<(&str, (u32, u32)), Vec<usize>> = FxHashMap::default();
        for (at, item) in items.iter().enumerate() {
            let places: FxHashSet<_> =
                item.locations.iter().filter_map(|it| Some((it.path.as_str(), it.lines?))).collect();
            places.into_iter().for_each(|place| by_place.entry(place).or_default().push(at));
        }
        let mut shared: Vec<_> = by_place.into_iter().filter(|(_, citing)| citing.len() >= RUBBER_STAMP).collect();
        shared.sort();
        for ((path, (line, _)), citing) in shared {
            let message = format!("{path}:{line} is the location of {} items", citing.len());
            self.report(Rule::SuspectClaim, claims[citing[0]].line, message, "give each item the line that checks it");
        }
    }
}

impl Item {
    fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("\"{}\"", wording::shorten(&self.text, 60)))
    }
}

fn cited(location: &Location, found: Option<&Found>) -> Cited {
    let excerpt = |found: &Found| {
        let shown = support::lines_to_show(found).filter(|&line| !found.source.line(line).is_empty());
        shown.take(MOST_LINES_SHOWN).map(|line| (line, wording::shorten(found.source.line(line), 200))).collect()
    };
    Cited {
        path: found.map_or(&location.path, |found| &found.source.path).clone(),
        spot: location.spot.clone(),
        lines: found.map(|found| (*found.lines.start(), *found.lines.end())),
        excerpt: found.map(excerpt).unwrap_or_default(),
    }
}
