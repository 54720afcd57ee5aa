//! Checks a checklist as a whole: that it is there, leaves nothing out, and was not ticked without looking.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::expected::ExpectedCriteria;
use super::item::ReviewedItem;
use super::lost_bytes;
use super::matching::ItemMatch;
use super::terms::{Page, Terms};
use crate::finding::{Finding, Rule};
use crate::spec::ChecklistPage;
use crate::wording;

/// How many items may not share one location.
const RUBBER_STAMP: usize = 3;

fn finding_at(page: &Page, rule: Rule, line: u32, message: impl Into<String>, fix: impl Into<String>) -> Finding {
    let source = page.text.lines().nth(line as usize - 1).unwrap_or_default();
    page.finding(rule, line, source, message, fix)
}

/// The finding for a page that has no items.
pub fn missing(page: &Page, scanned: &ChecklistPage, expected: &ExpectedCriteria<'_>) -> Finding {
    if let Some(line) = scanned.fenced {
        return finding_at(
            page,
            Rule::MissingChecklist,
            line,
            "the checklist is in a code block",
            "take it out of the block",
        );
    }
    let mut fix = "add a task list under `## AC coverage`".to_owned();
    if let Some(instance) = expected.instances.first() {
        fix += &format!("; `acgate checklist {}` prints one", instance.name);
    }
    match scanned.checklists.first() {
        Some(empty) => finding_at(page, Rule::MissingChecklist, empty.line, "the checklist has no items", fix),
        None => finding_at(page, Rule::MissingChecklist, 1, "there is no coverage checklist", fix),
    }
}

/// The finding, if one is due, for a checklist at `line` that could be compared with no criteria.
pub fn incomparable(page: &Page, scanned: &ChecklistPage, line: u32, terms: Terms<'_>) -> Option<Finding> {
    let specs = &terms.linked.specs;
    // A misspelt name would otherwise turn the check for completeness off.
    if let Some(name) = &scanned.instance
        && specs.named(name).is_empty()
    {
        let fix = "correct the name in the checklist's `acgate-instance` comment";
        return Some(finding_at(page, Rule::CriteriaDrift, line, specs.unknown(name), fix));
    }
    if !terms.demands_completeness {
        return None;
    }
    let message = "nothing says which criteria this checklist answers for, so it cannot be checked for completeness";
    Some(finding_at(page, Rule::CriteriaDrift, line, message, "write the instance in each item, as in `NAME/ID: text`"))
}

/// The active criteria that no item means.
pub fn unanswered(expected: &ExpectedCriteria<'_>, matches: &[ItemMatch<'_>]) -> Vec<Finding> {
    let answered: FxHashSet<usize> = matches.iter().filter_map(|matched| matched.expected).collect();
    let mut findings = Vec::new();
    for (position, criterion) in expected.criteria.iter().enumerate() {
        if criterion.is_excused() || answered.contains(&position) {
            continue;
        }
        let text = &criterion.definition.text;
        let label = criterion.id().map(|id| format!("{id}: ")).unwrap_or_default();
        let message = format!("{} has no item in the checklist", criterion.name());
        let fix = format!(
            "add `- [x] {label}{} — covered by path:line`, citing a test that checks it; failing that, say what blocks it",
            wording::shorten(text, 200)
        );
        let finding = Finding::new(Rule::CriteriaDrift, criterion.place.clone(), message, fix)
            .subject(text)
            .quote(text)
            .source(format!("{label}{text}"));
        // With an ID, the item would have been found whatever its wording.
        let finding = if label.is_empty() { lost_bytes::name(finding, "the criterion", text) } else { finding };
        findings.push(Finding {
            instance: criterion.instance_name().map(str::to_owned),
            id: criterion.id(),
            ..finding
        });
    }
    findings
}

/// The locations that stand for too many items.
pub fn rubber_stamps(page: &Page, items: &[ReviewedItem]) -> Vec<Finding> {
    let mut item_lines_by_place: BTreeMap<(&str, (u32, u32)), Vec<u32>> = BTreeMap::new();
    for item in items {
        for location in &item.locations {
            let Some(lines) = location.lines else { continue };
            let item_lines = item_lines_by_place.entry((&location.path, lines)).or_default();
            if item_lines.last() != Some(&item.line) {
                item_lines.push(item.line);
            }
        }
    }
    let page_lines: Vec<&str> = page.text.lines().collect();
    let mut findings = Vec::new();
    for ((path, (first_line, _)), item_lines) in item_lines_by_place {
        if item_lines.len() >= RUBBER_STAMP {
            let message = format!("{path}:{first_line} is the location of {} items", item_lines.len());
            let source = page_lines.get(item_lines[0] as usize - 1).unwrap_or(&"");
            let fix = "give each item the line that checks it";
            findings.push(page.finding(Rule::SuspectClaim, item_lines[0], source, message, fix));
        }
    }
    findings
}
