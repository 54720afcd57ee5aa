//! Criteria that a section gives without a list: sentences, Given/When/Then scenarios, or a table's rows.

use super::entry::ListedCriterion;
use crate::markdown::{Line, LineKind};

/// An entry for each line of text, but for wrapped lines and a scenario's steps, which join the entry above.
pub fn entries(section: &[Line]) -> Vec<ListedCriterion> {
    let mut entries: Vec<ListedCriterion> = Vec::new();
    // These two describe the last entry, so that it is not read again at each of its lines.
    let mut opening_word = String::new();
    let mut has_outcome = false;
    for line in text_lines(section) {
        let text = line.content.trim_matches(['|', ' ']);
        let word = first_word(text);
        let is_next_step = match word.as_str() {
            "given" => opening_word == "scenario" && !has_outcome,
            "when" => opens_scenario(&opening_word) && !has_outcome,
            "then" | "and" | "but" => true,
            _ => false,
        };
        let is_mid_sentence =
            line.kind == LineKind::Wrapped && line.plain.starts_with(char::is_lowercase) && word != "given";
        match entries.last_mut() {
            Some(last) if is_next_step || is_mid_sentence => last.text.extend([" ", text]),
            _ => {
                entries.push(ListedCriterion::sentence(line.number, text));
                opening_word = word;
                has_outcome = false;
            }
        }
        has_outcome |= says_then(text);
    }
    entries
}

/// Whether `text` is a whole scenario, from "Given" or "Scenario" to "Then".
pub fn is_scenario(text: &str) -> bool {
    opens_scenario(&first_word(text)) && says_then(text)
}

/// The lines that say something outside any list. Captions and the headers of tables do not.
fn text_lines(section: &[Line]) -> Vec<&Line> {
    let mut lines = Vec::new();
    let mut is_in_item = false;
    let mut kind_above = LineKind::Blank;
    for line in section {
        match line.kind {
            LineKind::Item => is_in_item = true,
            LineKind::Wrapped | LineKind::Blank => {}
            _ if line.indent > 1 => {}
            _ => is_in_item = false,
        }
        let is_text = match line.kind {
            LineKind::Paragraph | LineKind::Wrapped | LineKind::Code => true,
            LineKind::Row => kind_above == LineKind::Row,
            _ => false,
        };
        let is_caption = line.is_label() || line.plain.ends_with(':');
        if is_text && !is_in_item && !is_caption && line.plain.contains(char::is_alphanumeric) {
            lines.push(line);
        }
        kind_above = line.kind;
    }
    lines
}

fn opens_scenario(word: &str) -> bool {
    matches!(word, "given" | "scenario")
}

fn says_then(text: &str) -> bool {
    words(text).any(|word| word.eq_ignore_ascii_case("then"))
}

/// In lower case.
fn first_word(text: &str) -> String {
    words(text).next().unwrap_or_default().to_lowercase()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
