//! What shows one line of a Kiro page to be a statement such as `2.1 WHEN … THEN the system SHALL …`.

use crate::ids::kiro::split_id_with_suffix;
use crate::markdown::{Line, LineKind};

/// The `2.1` or `2.1a` that opens a line, unless a sentence happens to wrap just before that number.
pub fn written_id(line: &Line) -> Option<&str> {
    let (id, rest) = split_id_with_suffix(&line.plain)?;
    let goes_on_with_sentence = rest.trim_start().starts_with(char::is_lowercase) || rest.starts_with([',', ')', '%']);
    if !line.is_prose() || (line.kind == LineKind::Wrapped && goes_on_with_sentence) { None } else { Some(id) }
}

/// Whether `line` demands something in the words of the template, which translations often keep.
pub fn says_shall(line: &Line) -> bool {
    line.is_prose() && (line.plain.contains("SHALL") || line.plain.contains(" shall "))
}
