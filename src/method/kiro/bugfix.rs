//! The IDs of a Kiro bugfix.md. Its three sections are numbered: 1 is the defect, 2 what is expected, and 3 what
//! must stay as it is.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use crate::ids::kiro::split_id;
use crate::markdown::{Line, LineKind, inline};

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

/// The lines that spell their number out, and the items of a plain numbered list in one of the sections.
pub fn statements(lines: &[&Line]) -> Vec<NumberedStatement> {
    let mut statements: Vec<NumberedStatement> = Vec::new();
    let mut seen: FxHashSet<CompactString> = FxHashSet::default();
    // The number and the level of the section that the page has come to.
    let mut section: Option<(u32, u8)> = None;
    for (index, line) in lines.iter().enumerate() {
        if let Some(level) = line.label_level() {
            if let Some(number) = section_number(line) {
                section = Some((number, level));
            } else if line.is_heading() {
                section.take_if(|(_, section_level)| level <= *section_level);
            }
        }
        if !line.is_prose() || line.is_heading() {
            continue;
        }
        let id: CompactString = match (written_id(lines, index), section, line.ordinal) {
            (Some(id), ..) => id.into(),
            (None, Some((number, _)), Some(ordinal)) if line.indent < 2 => format_compact!("{number}.{ordinal}"),
            _ => continue,
        };
        // Notes further down may repeat the numbers.
        if seen.insert(id.clone()) || section.is_some() {
            let describes_defect = section.map_or(id.starts_with("1."), |(number, _)| number == DEFECT);
            statements.push(NumberedStatement { index, id, describes_defect });
        }
    }
    // Where the numbers are spelled out, a plain list holds the steps of one statement.
    if statements.iter().any(|statement| written_id(lines, statement.index).is_some()) {
        statements.retain(|statement| written_id(lines, statement.index).is_some());
    }
    statements
}

/// The `2.1` that opens a line, unless a sentence happens to wrap just before that number.
pub fn written_id<'a>(lines: &[&'a Line], index: usize) -> Option<&'a str> {
    let line = lines[index];
    let (id, rest) = split_id(&line.plain)?;
    let goes_on_with_sentence = rest.trim_start().starts_with(char::is_lowercase) || rest.starts_with([',', ')', '%']);
    if line.kind == LineKind::Wrapped && goes_on_with_sentence { None } else { Some(id) }
}
