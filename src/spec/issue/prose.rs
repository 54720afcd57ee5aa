//! Criteria that an issue gives without a list: sentences, Given/When/Then scenarios, or a table's rows.

use super::ListedCriterion;
use crate::markdown::{Line, LineKind};

pub fn entries(section: &[Line]) -> Vec<ListedCriterion> {
    let mut found: Vec<ListedCriterion> = Vec::new();
    let (mut is_in_item, mut above) = (false, LineKind::Blank);
    // Of the last entry, which is not read again at each of its lines.
    let (mut opener, mut is_complete) = (String::new(), false);
    for line in section {
        is_in_item = line.kind == LineKind::Item
            || is_in_item && (line.kind == LineKind::Wrapped || line.kind == LineKind::Blank || line.indent > 1);
        let is_header = line.kind == LineKind::Row && above != LineKind::Row;
        let is_wrapped = line.kind == LineKind::Wrapped && line.plain.starts_with(char::is_lowercase);
        above = line.kind;
        let is_text = matches!(line.kind, LineKind::Paragraph | LineKind::Wrapped | LineKind::Code | LineKind::Row);
        let is_caption = line.label_level().is_some() || line.plain.ends_with(':');
        if is_in_item || is_header || is_caption || !is_text || !line.plain.contains(char::is_alphanumeric) {
            continue;
        }
        let text = line.content.trim_matches(['|', ' ']);
        let word = first_word(text);
        let is_step = match word.as_str() {
            "given" => opener == "scenario" && !is_complete,
            "when" => ["given", "scenario"].contains(&opener.as_str()) && !is_complete,
            word => ["then", "and", "but"].contains(&word),
        };
        match found.last_mut() {
            Some(last) if is_wrapped && word != "given" || is_step => last.text.extend([" ", text]),
            _ => {
                (opener, is_complete) = (word, false);
                found.push(ListedCriterion { line: line.number, text: text.to_owned(), detail: String::new() });
            }
        }
        is_complete |= has_outcome(text);
    }
    found
}

/// A whole scenario is a criterion even beside a list.
pub fn is_scenario(entry: &ListedCriterion) -> bool {
    ["given", "scenario"].contains(&first_word(&entry.text).as_str()) && has_outcome(&entry.text)
}

fn has_outcome(text: &str) -> bool {
    words(text).any(|word| word.eq_ignore_ascii_case("then"))
}

fn first_word(text: &str) -> String {
    words(text).next().unwrap_or_default().to_lowercase()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
