//! Where a page holds a coverage checklist.

use std::ops::Range;

use super::markdown::{Kind, Line};

/// The task lists under an "AC coverage" label, as ranges of `lines`.
pub fn labelled(lines: &[Line]) -> Vec<Range<usize>> {
    let mut lists = Vec::new();
    let (mut label_level, mut is_first) = (None, false);
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let mut next = at + 1;
        if let Some(level) = line.label_level() {
            if is_label(line) {
                (label_level, is_first) = (Some(level), true);
            } else if label_level.is_some_and(|own| level <= own) {
                label_level = None;
            }
        } else if label_level.is_some() && is_task(line) {
            next = list_end(lines, at);
            // A later list in the section may be criteria or chores; only its claims show that it belongs.
            if std::mem::take(&mut is_first) || lines[at..next].iter().any(makes_claim) {
                lists.push(at..next);
            }
        }
        at = next;
    }
    lists
}

fn is_label(line: &Line) -> bool {
    let label = line.plain.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    ["ac coverage", "acceptance criteria coverage"].contains(&label.as_str())
}

fn is_task(line: &Line) -> bool {
    line.kind == Kind::Item && line.checkbox.is_some()
}

fn makes_claim(line: &Line) -> bool {
    let text = line.plain.to_lowercase();
    ["covered by", "covered in", "blocked:"].iter().any(|phrase| text.contains(phrase))
}

/// The end of the task list whose first item is at `start`.
fn list_end(lines: &[Line], start: usize) -> usize {
    let belongs = |line: &&Line| {
        let is_inside =
            is_task(line) || matches!(line.kind, Kind::Blank | Kind::Wrapped) || line.indent > lines[start].indent;
        is_inside && line.label_level().is_none()
    };
    start + lines[start..].iter().take_while(belongs).count()
}
