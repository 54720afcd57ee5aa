//! Citations of Kiro's numbers, such as `Requirements 2.1, 2.3`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::reference::ReferenceForm;
use super::shorthand::is_quantity;
use super::written::WrittenId;
use crate::ids::Grammar;

static STRICT_WORD: LazyLock<Regex> = LazyLock::new(|| leading_word("Requirements?"));
static LOOSE_WORD: LazyLock<Regex> = LazyLock::new(|| leading_word(r"(?i:req(?:uirement)?s?\.?)"));
/// What may stand between two numbers of a list.
static SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:,? and |, ?| ?(?:[&/~〜～–-]|\.\.+) ?)").expect("valid"));

/// Matches `word` with any Markdown emphasis around it, up to the first number.
fn leading_word(word: &str) -> Regex {
    Regex::new(&format!(r"(?-u)\b_{{0,2}}{word}[*_:]* +")).expect("valid")
}

pub fn read<'text>(text: &'text str, grammar: &Grammar) -> Vec<WrittenId<'text>> {
    let leading_word = if grammar.dialect.loose_references { &LOOSE_WORD } else { &STRICT_WORD };
    let mut ids = Vec::new();
    for word in leading_word.find_iter(text) {
        let mut next = number_at(text, word.end(), grammar);
        while let Some(number) = next {
            next = number_after(text, number.end, grammar);
            let id = WrittenId::new(text[number.clone()].into(), number, ReferenceForm::Plain);
            ids.push(WrittenId { citation_start: word.start(), ..id });
        }
    }
    ids
}

fn number_at(text: &str, start: usize, grammar: &Grammar) -> Option<Range<usize>> {
    let length = grammar.kiro_number_length(&text[start..])?;
    Some(start..start + length)
}

/// The next number of a list in which the last one ends at `end`.
fn number_after(text: &str, end: usize, grammar: &Grammar) -> Option<Range<usize>> {
    let separator = SEPARATOR.find(&text[end..])?.as_str();
    let number = number_at(text, end + separator.len(), grammar)?;
    let is_dash = separator.contains(['-', '–', '~']);
    if is_dash && is_quantity(separator, &text[number.end..]) {
        return None;
    }
    Some(number)
}
