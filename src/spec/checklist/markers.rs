//! The words and dashes that end an item's wording, and open its evidence or its reason.

use std::sync::LazyLock;

use regex::Regex;

use crate::spec::location::Location;

/// "covered by", "covered in" or "covered at", with any emphasis.
pub static COVERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)[*_]*\bcovered[ _-]+(?:by|in|at)\b[*_:]*").expect("valid"));
/// "blocked:", with any emphasis.
pub static BLOCKED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i-u)[*_]*\bblocked[*_ ]*:[*_]*").expect("valid"));
/// A dash or an arrow between two parts of an item, or the break before a nested line.
pub static DASH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" [-–−‒‐﹣]{1,3}(?: |$)|[—―－﹘⸺⸻→]|--+|– |\n").expect("valid"));

/// Whether `text` says where something is covered, or what blocks it. "Covered by the warranty" does not.
pub fn makes_claim(text: &str) -> bool {
    if BLOCKED.is_match(text) {
        return true;
    }
    let Some(marker) = COVERED.find_iter(text).last() else {
        return false;
    };
    let evidence = text[marker.end()..].trim();
    let first_word = evidence.split(' ').next().unwrap_or_default();
    let opens_like_path = first_word.trim_end_matches('.').contains(['/', '.', '`', '[']);
    evidence.is_empty() || opens_like_path || !Location::in_evidence(evidence).is_empty()
}

/// Whether `text` starts with "covered by" or "blocked:".
pub fn opens_with_marker(text: &str) -> bool {
    strip_marker(&COVERED, text).is_some() || strip_marker(&BLOCKED, text).is_some()
}

/// What follows `marker`, if `text` starts with it.
pub fn strip_marker<'a>(marker: &Regex, text: &'a str) -> Option<&'a str> {
    let first = marker.find(text)?;
    if first.start() == 0 { Some(&text[first.end()..]) } else { None }
}
