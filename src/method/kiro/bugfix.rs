//! The IDs of a Kiro bugfix.md. Its three sections are numbered: 1 is the defect, 2 what is expected, and 3 what
//! must stay as it is.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use super::statement::written_id;
use crate::markdown::{Line, LineKind, inline};
use crate::method::own_number::{OwnNumber, number_list};

const SECTIONS: [(&str, u32); 3] = [("current behavio", 1), ("expected behavio", 2), ("unchanged behavio", 3)];
const DEFECT: u32 = 1;

/// A line that has a number such as `2.1`.
pub struct NumberedStatement {
    /// Into the page's lines.
    pub index: usize,
    pub id: CompactString,
    pub describes_defect: bool,
}

/// The number of the section that `line` is the label of.
pub fn section_number(line: &Line) -> Option<u32> {
    if !line.is_label() {
        return None;
    }
    let words = inline::label_words(&line.plain);
    SECTIONS.iter().find(|(title, _)| words.starts_with(title)).map(|(_, number)| *number)
}

/// Whether `line` is the label of a section whose items need tests.
pub fn opens_obligations(line: &Line) -> bool {
    section_number(line).is_some_and(|number| number != DEFECT)
}

/// One of the three sections, or the lines before, between or after them.
struct BugfixStretch {
    section: Option<u32>,
    /// Into the page's lines. No heading is among them.
    indexes: Vec<usize>,
}

/// The lines that spell their number out, and in a section that has none of those, the items of its list.
pub fn statements(lines: &[&Line]) -> Vec<NumberedStatement> {
    let mut statements = Vec::new();
    let mut seen: FxHashSet<CompactString> = FxHashSet::default();
    for BugfixStretch { section, indexes } in stretches(lines) {
        let mut found: Vec<(usize, CompactString)> =
            indexes.iter().filter_map(|&index| Some((index, written_id(lines[index])?.into()))).collect();
        if found.is_empty()
            && let Some(section) = section
        {
            found = listed_items(lines, &indexes, section);
        }
        for (index, id) in found {
            // Notes further down, and nested lines, may repeat the numbers.
            if seen.insert(id.clone()) || (section.is_some() && lines[index].indent < 2) {
                let describes_defect = section.map_or(id.starts_with("1."), |number| number == DEFECT);
                statements.push(NumberedStatement { index, id, describes_defect });
            }
        }
    }
    statements
}

fn stretches(lines: &[&Line]) -> Vec<BugfixStretch> {
    let mut stretches = vec![BugfixStretch { section: None, indexes: Vec::new() }];
    let mut section_level = None;
    for (index, line) in lines.iter().enumerate() {
        let section = section_number(line);
        if section.is_some() || (line.is_heading() && line.label_level() <= section_level) {
            section_level = section.and(line.label_level());
            stretches.push(BugfixStretch { section, indexes: Vec::new() });
        } else if !line.is_heading()
            && let Some(stretch) = stretches.last_mut()
        {
            stretch.indexes.push(index);
        }
    }
    stretches
}

/// The outermost numbered items among `indexes`, or else the bullets, each with its ID.
fn listed_items(lines: &[&Line], indexes: &[usize], section: u32) -> Vec<(usize, CompactString)> {
    let mut items = indexes.to_vec();
    items.retain(|&index| lines[index].is_prose() && lines[index].indent < 2);
    let has_numbers = items.iter().any(|&index| OwnNumber::of(lines[index]).is_some());
    items.retain(
        |&index| if has_numbers { OwnNumber::of(lines[index]).is_some() } else { lines[index].kind == LineKind::Item },
    );
    let own_numbers: Vec<Option<OwnNumber>> = items.iter().map(|&index| Some(OwnNumber::of(lines[index])?.0)).collect();
    let numbers = number_list(&own_numbers, &mut 0);
    items.into_iter().zip(numbers).map(|(index, number)| (index, format_compact!("{section}.{number}"))).collect()
}
