//! Words that look like IDs and do not match the pattern, such as `ac-1` and `AC 01`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::ids::{Grammar, split_number};

/// Characters that look like `-`.
pub const HYPHENS: [char; 9] = ['‐', '‑', '‒', '–', '—', '―', '−', '－', '﹣'];

/// Splits a lookalike off the start of `text`: the pattern's first letters in any case, and then a number,
/// or capitals and a colon as in `AC-LOGIN:`. A test's name is none.
pub fn split<'a>(text: &'a str, grammar: &Grammar) -> Option<(&'a str, &'a str)> {
    let (word, rest) = grammar.stems().iter().find_map(|stem| split_with_stem(text, stem))?;
    if is_test_name(word, rest) { None } else { Some((word, rest)) }
}

fn split_with_stem<'a>(text: &'a str, stem: &str) -> Option<(&'a str, &'a str)> {
    static TAIL: LazyLock<Regex> = LazyLock::new(|| {
        let hyphen = format!("[-_{}]", String::from_iter(HYPHENS));
        let numbered = format!(
            r"(?:(?:{hyphen}[A-Za-z]+)+{hyphen}?| ?(?:{hyphen}|[:：#.])? ?)\d+(?:(?:{hyphen}|\.)?[A-Za-z0-9]+)*"
        );
        Regex::new(&format!(r"^(?:(?<numbered>{numbered})|(?<named>(?:{hyphen}[A-Z]+)+) ?:)")).expect("valid")
    });
    let (start, after_stem) = text.split_at_checked(stem.len())?;
    if !start.eq_ignore_ascii_case(stem) {
        return None;
    }
    let captures = TAIL.captures(after_stem)?;
    let tail = captures.name("numbered").or(captures.name("named"))?;
    Some(text.split_at(stem.len() + tail.end()))
}

/// Whether `word` is like `ac1_locks_the_account`. With a capital and a colon, it was meant as an ID after all.
fn is_test_name(word: &str, rest: &str) -> bool {
    static WORDS_AFTER_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[0-9][a-z]?_[A-Za-z]{2}").expect("valid"));
    let is_written_as_id = word.starts_with(char::is_uppercase) && rest.starts_with(':');
    WORDS_AFTER_NUMBER.is_match(word) && !is_written_as_id
}

/// The valid ID nearest to `written`, differing only in case, separators and leading zeros.
pub fn nearest_id(written: &str, grammar: &Grammar) -> Option<String> {
    if grammar.is_id(written) {
        return Some(written.to_owned());
    }
    let (series, digits) = split_number(written)?;
    if !written.ends_with(digits) {
        return None;
    }
    let words: Vec<&str> = series.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let series = words.join("-").to_uppercase();
    let number = digits.trim_start_matches('0');
    for separator in ["-", "", "_", " "] {
        for width in 1..=4 {
            let id = format!("{series}{separator}{number:0>width$}");
            if grammar.is_id(&id) {
                return Some(id);
            }
        }
    }
    None
}

/// A pattern for IDs shaped like `written`, if that is a shape a team would choose: `FR-[0-9]+` for `FR-001`.
pub fn pattern_for(written: &str) -> Option<String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+(?<letter>[a-z])?").expect("valid"));
    let is_plain = written.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if !is_plain || !written.starts_with(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let escaped = written.replace('.', r"\.");
    let pattern = NUMBER.replace_all(
        &escaped,
        |number: &Captures<'_>| {
            if number.name("letter").is_some() { "[0-9]+[a-z]?" } else { "[0-9]+" }
        },
    );
    Some(pattern.into_owned())
}
