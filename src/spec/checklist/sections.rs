//! The parts of a page that are labelled "AC coverage".

use std::ops::Range;

use super::lists;
use super::markers::makes_claim;
use crate::markdown::{Line, inline};

const LABELS: [&str; 2] = ["ac coverage", "acceptance criteria coverage"];

/// The lines below each checklist's label, as ranges of `lines`. The label is the line before its range.
pub fn labelled(lines: &[Line]) -> Vec<Range<usize>> {
    let sections = sections_under(lines, opens_with_label);
    if !sections.is_empty() {
        return sections;
    }
    // "Login AC coverage" may be a label and "Raise AC coverage" a title. Only claims below it tell which.
    let mut sections = sections_under(lines, mentions_label);
    sections.retain(|section| lines[section.clone()].iter().any(|line| line.is_task() && makes_claim(&line.content)));
    sections
}

/// The lines that are in no checklist, and so may define criteria.
///
/// A criterion must not get lost, so only what is surely a checklist is left out: tasks under the exact label.
pub fn lines_outside(lines: &[Line]) -> Vec<&Line> {
    let mut outside = Vec::with_capacity(lines.len());
    let mut last_checklist_end = 0;
    for section in sections_under(lines, is_exact_label) {
        for (position, list) in lists::of_tasks(&lines[section.clone()]).into_iter().enumerate() {
            let list = section.start + list.start..section.start + list.end;
            // A later list in the section may be criteria or chores. Only its claims show that it belongs.
            if position == 0 || lines[list.clone()].iter().any(|line| makes_claim(&line.content)) {
                outside.extend(&lines[last_checklist_end..list.start]);
                last_checklist_end = list.end;
            }
        }
    }
    outside.extend(&lines[last_checklist_end..]);
    outside
}

/// The lines below each label that `is_wanted`, down to the next label that is wanted or of its rank.
fn sections_under(lines: &[Line], is_wanted: impl Fn(&Line) -> bool) -> Vec<Range<usize>> {
    let mut sections: Vec<Range<usize>> = Vec::new();
    // The level of the last section's label, until that section ends.
    let mut open_level: Option<u8> = None;
    for (index, line) in lines.iter().enumerate() {
        if let Some(level) = line.label_level() {
            if is_wanted(line) {
                sections.push(index + 1..index + 1);
                open_level = Some(level);
            } else if open_level.is_some_and(|open_level| level <= open_level) {
                open_level = None;
            }
        }
        if open_level.is_some()
            && let Some(section) = sections.last_mut()
        {
            section.end = index + 1;
        }
    }
    sections
}

fn is_exact_label(line: &Line) -> bool {
    LABELS.contains(&inline::label_words(&line.plain).as_str())
}

/// A label may go on after its words, as "AC coverage (login)" and "AC coverage for login" do.
fn opens_with_label(line: &Line) -> bool {
    let words = inline::label_words(&line.plain);
    let Some(rest) = LABELS.iter().find_map(|label| words.strip_prefix(label)) else {
        return false;
    };
    let has_more_words = rest.trim_start().starts_with(char::is_alphabetic);
    !has_more_words || [" checklist", " for ", " of "].iter().any(|word| rest.starts_with(word))
}

/// Whether a label's words stand anywhere in `line`, from the start of a word.
fn mentions_label(line: &Line) -> bool {
    let text = format!(" {}", line.plain.to_lowercase());
    LABELS.iter().any(|label| text.contains(&format!(" {label}")))
}
