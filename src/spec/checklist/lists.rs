//! Where lists start and end, and what they hold.

use std::ops::Range;

use super::markers::makes_claim;
use crate::markdown::{Line, LineKind};

/// Every list among `lines`, as ranges of them.
pub fn all(lines: &[Line]) -> Vec<Range<usize>> {
    runs_of(lines, |line| line.kind == LineKind::Item)
}

/// Every list of tasks among `lines`. An item with no check box ends one, unless it is nested.
pub fn of_tasks(lines: &[Line]) -> Vec<Range<usize>> {
    runs_of(lines, Line::is_task)
}

/// Each run of items, with their wrapped and nested lines and the blank lines among them.
fn runs_of(lines: &[Line], is_item: impl Fn(&Line) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some(run) = runs.last_mut()
            && run.end == index
            && (is_item(line) || stays_in_list(line, &lines[run.start]))
        {
            run.end += 1;
        } else if is_item(line) {
            runs.push(index..index + 1);
        }
    }
    runs
}

/// Whether a line that is no item belongs to the list that `first_item` opens.
fn stays_in_list(line: &Line, first_item: &Line) -> bool {
    let is_inside = matches!(line.kind, LineKind::Blank | LineKind::Wrapped) || line.indent > first_item.indent;
    is_inside && !line.is_label()
}

pub fn has_task(list: &[Line]) -> bool {
    list.iter().any(Line::is_task)
}

/// Whether the text of `list` says where something is covered, or what blocks it.
pub fn has_claim(list: &[Line]) -> bool {
    list.iter().any(|line| line.is_prose() && makes_claim(&line.content))
}
