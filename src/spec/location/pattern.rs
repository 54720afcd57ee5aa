//! What a cited place looks like, and how far a search for one may look.

use std::sync::LazyLock;

use regex::Regex;

/// How many bytes are searched for the end of a word, so that a text without spaces is not read again and again.
const LONGEST_WORD: usize = 1_024;

/// A word, `path`, and then either `lines` or the `::` before a test's name.
pub static CITED: LazyLock<Regex> = LazyLock::new(|| {
    let path = r#"(?<path>[^\s`"“”',;<>*|]+?)"#;
    let range = r"[0-9]+(?:C[0-9]+)?(?:(?:[-–—]|\.\.)L?[0-9]+(?:C[0-9]+)?)?";
    let lines =
        format!(r"`?(?::L?|#L|,? \(?lines? )(?<lines>{range}(?:(?:, ?| and ):?L?{range})*)(?:(?-u:\b)|_)(?::[0-9]+)?");
    Regex::new(&format!(r"{path}(?:::|{lines})")).expect("valid")
});

/// As much of the start of `text` as one word may take.
pub fn near_start(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_WORD)]
}

/// As much of the end of `text` as one word may take.
pub fn near_end(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_WORD))..]
}
