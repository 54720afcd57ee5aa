//! One way to read a checklist's item: a wording, and the evidence or the reason after it.

use std::sync::LazyLock;

use regex::Regex;

use super::markers::{BLOCKED, COVERED, DASH, strip_marker};
use crate::markdown::inline;
use crate::spec::location::Location;
use crate::spec::placeholder::is_placeholder;

/// What templates leave in place of a reason, besides the usual placeholders.
const REASON_SLOTS: [&str; 6] = ["why", "the reason", "your reason", "reason here", "path:line", "file:line"];

/// An item cut in two. `AC-1: Locks — covered by a.py:3` may have the wording `Locks` and the tail `covered by a.py:3`.
pub struct Reading<'a> {
    /// Without the ID. Empty when the item gives none, or a placeholder.
    pub wording: String,
    /// The evidence or the reason, as written.
    pub(super) tail: &'a str,
}

impl Reading<'_> {
    /// The places that the tail cites.
    pub fn locations(&self) -> Vec<Location> {
        let Some(first_marker) = COVERED.find(self.tail) else {
            return Location::in_evidence(self.tail);
        };
        let mut locations = Location::in_prose(&self.tail[..first_marker.start()]);
        for evidence in COVERED.split(self.tail).skip(1) {
            locations.extend(Location::in_evidence(evidence));
        }
        locations
    }

    /// What the tail says blocks the criterion. None when that is missing or a placeholder.
    pub fn reason(&self) -> Option<String> {
        let tail = self.tail.trim_start_matches(|c: char| c.is_whitespace() || "-–—".contains(c));
        let plain = inline::plain(strip_marker(&BLOCKED, tail).unwrap_or(tail));
        // The tail of `(blocked: no device)` starts inside the parentheses.
        let reason = if plain.contains('(') { &plain } else { plain.trim_end_matches(')') };
        let mut parts = DASH.split(tail).flat_map(|part| part.split('('));
        if says_nothing(reason) || parts.all(says_nothing) { None } else { Some(reason.to_owned()) }
    }
}

/// Whether `text` is no more than a placeholder, after any words such as "blocked on".
fn says_nothing(text: &str) -> bool {
    static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)^[ *_]*(?:blocked|covered)\b[ *_:-]*(?:(?:by|on|in|at)\b[ *_:]*)?").expect("valid")
    });
    let plain = inline::plain(&LEAD_IN.replace(text, ""));
    let words = plain.trim_end_matches(['.', ')']);
    is_placeholder(words) || REASON_SLOTS.contains(&words.to_lowercase().as_str())
}
