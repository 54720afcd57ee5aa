//! Citations of Kiro's numbers, such as `Requirements 2.1, 2.3`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::shorthand::is_quantity;
use crate::ids::kiro::number_length;

/// Each cited number, with where the word that leads its list starts.
pub fn citations(text: &str, is_loose: bool) -> Vec<(usize, Range<usize>)> {
    static WORD: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["Requirements?", r"(?i:req(?:uirement)?s?\.?)"]
            .map(|word| Regex::new(&format!(r"(?-u)\b_{{0,2}}{word}[*_:]* +")).expect("valid"))
    });
    static JOINT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:,? and |, ?| ?(?:[&/~〜～–-]|\.\.+) ?)").expect("valid"));
    let mut found = Vec::new();
    for word in WORD[usize::from(is_loose)].find_iter(text) {
        let (mut at, mut dash) = (word.end(), "");
        while let Some(length) = number_length(&text[at..]).filter(|length| !is_quantity(dash, &text[at + length..])) {
            found.push((word.start(), at..at + length));
            let Some(joint) = JOINT.find(&text[at + length..]) else { break };
            dash = if joint.as_str().contains(['-', '–', '~']) { joint.as_str() } else { "" };
            at += length + joint.end();
        }
    }
    found
}
