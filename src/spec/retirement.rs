//! The two marks that retire a criterion: the word `(retired)`, and strikethrough.

/// What follows a leading `(retired)`, `[retired]` or `(retired: why)`.
pub fn strip_retired(text: &str) -> Option<&str> {
    let (open, close) = match text.chars().next()? {
        '(' => ('(', ')'),
        '[' => ('[', ']'),
        _ => return None,
    };
    let (word, rest) = text[1..].split_at_checked("retired".len())?;
    if !word.eq_ignore_ascii_case("retired") || !rest.starts_with([close, ':']) {
        return None;
    }
    // The reason may have brackets of its own.
    let mut depth = 1;
    for (offset, c) in rest.char_indices() {
        if c == open {
            depth += 1;
        } else if c == close {
            depth -= 1;
        }
        if depth == 0 {
            return Some(&rest[offset + 1..]);
        }
    }
    None
}

/// The inside of a text that is struck through from end to end.
pub fn strip_strike(text: &str) -> Option<&str> {
    let inside = text.trim_end_matches('.').strip_prefix("~~")?.strip_suffix("~~")?;
    if inside.contains("~~") { None } else { Some(inside) }
}
