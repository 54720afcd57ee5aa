//! The criteria of an issue's body, which often have no IDs.

mod list;
mod prose;
mod section;

use super::criteria::{self, Criterion};
use super::document::Document;
use super::placeholder::is_left_blank;
use crate::ids::Grammar;
use crate::markdown::{self, inline};

/// A criterion as it is written.
pub struct ListedCriterion {
    line: u32,
    text: String,
    detail: String,
}

/// Its criteria with IDs, or else those under its "Acceptance criteria" heading, whose IDs are then empty.
pub fn criteria(text: &str, grammar: &Grammar) -> Vec<Criterion> {
    let document = Document::scan(text, grammar);
    let mut numbered = document.criteria;
    numbered.extend(document.repeats);
    let listed = listed(text, grammar);
    let lines: rustc_hash::FxHashSet<u32> = numbered.iter().map(|criterion| criterion.line).collect();
    // In a list that numbers only some of its items, the rest are still criteria.
    if numbered.is_empty() || listed.iter().any(|item| lines.contains(&item.line)) {
        numbered.extend(listed.into_iter().filter(|item| !lines.contains(&item.line)));
    }
    numbered.sort_by_key(|criterion| criterion.line);
    numbered
}

fn listed(text: &str, grammar: &Grammar) -> Vec<Criterion> {
    let mut lines = markdown::lines(text, 0);
    lines.iter_mut().for_each(list::repair);
    let mut entries = Vec::new();
    for section in section::all(&lines) {
        let (items, mut prose) = (list::entries(section.lines, grammar), prose::entries(section.lines));
        let opening = section.opening().map(str::to_owned);
        prose.extend(opening.map(|text| ListedCriterion { line: section.label.number, text, detail: String::new() }));
        prose.retain(|entry| if items.is_empty() { !is_unfilled(entry) } else { prose::is_scenario(entry) });
        entries.extend(items.into_iter().chain(prose));
    }
    entries.into_iter().map(|entry| criterion(&entry, grammar)).filter(|it| !it.text.is_empty()).collect()
}

/// GitHub's issue forms write "No response" under a field that was left empty.
fn is_unfilled(entry: &ListedCriterion) -> bool {
    is_left_blank(&entry.text) || entry.text == "_No response_"
}

fn criterion(entry: &ListedCriterion, grammar: &Grammar) -> Criterion {
    let text = inline::plain(&entry.text);
    let (id, text) = super::claim::split_name(&text, grammar).map_or(("", text.as_str()), |(_, id, text)| (id, text));
    let struck = criteria::strip_strike(text);
    let (retired, text) = (struck.is_some(), struck.unwrap_or(text).to_owned());
    Criterion { id: id.into(), line: entry.line, span: None, retired, text, detail: inline::plain(&entry.detail) }
}
