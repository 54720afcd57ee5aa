//! Checks a checklist as a whole: that it is there, leaves nothing out, and was not ticked without looking.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Page;
use super::item::ReviewedItem;
use super::matching::{Expected, ExpectedCriteria};
use crate::finding::{Finding, Rule};
use crate::gate::Outcome;
use crate::spec::{ChecklistPage, Criterion};
use crate::wording;

/// How many items may not share one location.
const RUBBER_STAMP: usize = 3;

fn at(page: &Page, rule: Rule, line: u32, message: impl Into<String>, fix: impl Into<String>) -> Finding {
    page.finding(rule, line, page.text.lines().nth(line as usize - 1).unwrap_or_default(), message, fix)
}

pub fn missing(page: &Page, hand_in: &ChecklistPage, standard: &ExpectedCriteria<'_>) -> Finding {
    let write = format!("add a task list under `## AC coverage`{}", standard.command());
    let (line, message, fix) = match (hand_in.fenced, hand_in.checklists.first()) {
        (Some(line), _) => (line, "the checklist is in a code block", "take it out of the block"),
        (_, Some(empty)) => (empty.line, "the checklist has no items", write.as_str()),
        _ => (1, "there is no coverage checklist", write.as_str()),
    };
    at(page, Rule::MissingChecklist, line, message, fix)
}

/// A misspelt name would otherwise turn the check for completeness off.
pub fn unknown_instance(
    page: &Page,
    hand_in: &ChecklistPage,
    outcome: &Outcome<'_>,
    first: &ReviewedItem,
) -> Option<Finding> {
    let name = hand_in.instance.as_ref().filter(|name| outcome.instances.named(name).is_empty())?;
    let fix = "correct the name in the checklist's `acgate-instance` comment";
    Some(at(page, Rule::CriteriaDrift, first.line, outcome.instances.unknown(name), fix))
}

pub fn incomparable(page: &Page, first: &ReviewedItem) -> Finding {
    let message = "nothing says which criteria this checklist answers for, so it cannot be checked for completeness";
    at(page, Rule::CriteriaDrift, first.line, message, "write the instance in each item, as in `NAME/ID: text`")
}

pub fn unanswered(expected: &Expected<'_>) -> Finding {
    let Criterion { id, text, .. } = expected.criterion;
    let label = if id.is_empty() { String::new() } else { format!("{id}: ") };
    let fix =
        format!("add `- [x] {label}{} — covered by path:line`, or say what blocks it", wording::shorten(text, 200));
    let message = format!("{} has no item in the checklist", expected.name());
    let finding = Finding::new(Rule::CriteriaDrift, expected.place.clone(), message, fix).subject(text).quote(text);
    expected.label(finding.source(format!("{label}{text}")))
}

pub fn rubber_stamps(page: &Page, items: &[ReviewedItem]) -> Vec<Finding> {
    let mut by_place: FxHashMap<(&str, (u32, u32)), Vec<u32>> = FxHashMap::default();
    for item in items {
        let places: FxHashSet<_> = item.locations.iter().filter_map(|it| Some((it.path.as_str(), it.lines?))).collect();
        places.into_iter().for_each(|place| by_place.entry(place).or_default().push(item.line));
    }
    let mut shared: Vec<_> = by_place.into_iter().filter(|(_, citing)| citing.len() >= RUBBER_STAMP).collect();
    shared.sort();
    let findings = shared.into_iter().map(|((path, (line, _)), citing)| {
        let message = format!("{path}:{line} is the location of {} items", citing.len());
        at(page, Rule::SuspectClaim, citing[0], message, "give each item the line that checks it")
    });
    findings.collect()
}
