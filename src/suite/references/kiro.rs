//! Citations of Kiro's numbers, such as `Requirements 2.1, 2.3`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::qualifier::Qualifier;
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

/// The numbers that follow a name and a slash, as in `cart/2.1, 2.3`. Those inside a path or address are left out.
pub fn read_after_names<'text>(text: &'text str, grammar: &Grammar) -> Vec<WrittenId<'text>> {
    let mut ids = Vec::new();
    for slash in memchr::memchr_iter(b'/', text.as_bytes()) {
        let Some(first) = number_at(text, slash + 1, grammar) else { continue };
        let qualifier = Qualifier { is_required: true, ..Qualifier::before(text, first.start, None) };
        let before_name = text[..slash].strip_suffix(qualifier.word).unwrap_or_default();
        let follows_folder = before_name.ends_with('/') && !before_name.ends_with("//");
        let is_folder = text[first.end..].starts_with('/') && number_after(text, first.end, grammar).is_none();
        if follows_folder || is_folder || !qualifier.word.contains(char::is_alphabetic) {
            continue;
        }
        for number in std::iter::successors(Some(first), |number| number_after(text, number.end, grammar)) {
            let id = WrittenId::new(text[number.clone()].into(), number, ReferenceForm::Plain);
            ids.push(WrittenId { qualifier, ..id });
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
