//! Criteria that a section gives as a list.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::entry::ListedCriterion;
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind, inline};

/// `lines`, with an item in place of each line such as `-Text` or `1.Text`, which lacks the space that Markdown wants.
pub fn with_tight_items(lines: &[Line]) -> Cow<'_, [Line]> {
    let mut repaired = Cow::Borrowed(lines);
    for (index, line) in lines.iter().enumerate() {
        if let Some(item) = tight_item(line) {
            repaired.to_mut()[index] = item;
        }
    }
    repaired
}

fn tight_item(line: &Line) -> Option<Line> {
    // A `*` is a bullet only if no second one makes it emphasis.
    static TIGHT_ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:[-+]|(?<number>[0-9]+)[.)])(?<text>\pL.*)|^\*(?<starred>\pL[^*]*)$").expect("valid")
    });
    if !line.is_running_text() {
        return None;
    }
    let captures = TIGHT_ITEM.captures(&line.content)?;
    let text = captures.name("text").or(captures.name("starred"))?.as_str();
    Some(Line {
        kind: LineKind::Item,
        ordinal: captures.name("number").and_then(|number| number.as_str().parse().ok()),
        content: text.to_owned(),
        plain: inline::guarded(text),
        ..*line
    })
}

/// A list item whose lines are being gathered.
struct GatheredItem<'a> {
    first_line: &'a Line,
    entry: ListedCriterion,
}

impl<'a> GatheredItem<'a> {
    fn new(line: &'a Line) -> Self {
        let text = line.content.clone();
        let entry = ListedCriterion { line: line.number, number: line.ordinal, text, detail: String::new() };
        Self { first_line: line, entry }
    }

    /// Whether the item is only a heading for `task`, as `- Login:` is for the tasks nested under it.
    fn is_heading_of(&self, task: &Line, grammar: Option<&Grammar>) -> bool {
        let has_id = grammar.is_some_and(|grammar| grammar.split_id(&self.first_line.plain).is_some());
        if task.indent <= self.first_line.indent || has_id {
            return false;
        }
        self.first_line.checkbox.is_none() || inline::plain(&self.entry.text).ends_with(':')
    }
}

/// Top-level items, and every task however deep. Other nested items are detail, and a mere heading is left out.
pub fn entries(section: &[Line], grammar: Option<&Grammar>) -> Vec<ListedCriterion> {
    let mut items: Vec<GatheredItem<'_>> = Vec::new();
    // Whether the line above is part of the last item's text, so that a wrapped line goes on with that.
    let mut is_in_text = false;
    for line in section {
        if let Some(item) = items.last_mut() {
            if is_in_text && line.kind == LineKind::Wrapped && !line.is_label() {
                item.entry.text.extend([" ", &line.content]);
                continue;
            }
            if line.is_prose() && line.indent > item.first_line.indent && line.checkbox.is_none() {
                item.entry.detail.extend([" ", &line.content]);
                is_in_text = false;
                continue;
            }
        }
        is_in_text = line.kind == LineKind::Item;
        if line.kind == LineKind::Item {
            items.pop_if(|item| item.is_heading_of(line, grammar));
            items.push(GatheredItem::new(line));
        }
    }
    items.into_iter().map(|item| item.entry).collect()
}
