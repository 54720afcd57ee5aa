//! The marks that excuse a criterion from having a test: `(retired)`, strikethrough and `(planned)`.

/// What the marks on a criterion say of it.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub retired: bool,
    pub planned: bool,
}

impl Marks {
    /// Notes a leading `(retired)` or `(planned)`, and returns what follows it. None if `text` opens with neither.
    pub fn take_word<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some(rest) = strip_bracketed("retired", text) {
            self.retired = true;
            return Some(rest);
        }
        let rest = strip_bracketed("planned", text)?;
        self.planned = true;
        Some(rest)
    }

    /// Notes a leading word in brackets, or else a stroke through all of `text`, and returns the text without it.
    pub fn take<'a>(&mut self, text: &'a str) -> &'a str {
        if let Some(rest) = self.take_word(text) {
            return rest.trim_start_matches([':', ' ']);
        }
        let Some(inside) = strip_strike(text) else { return text };
        self.retired = true;
        inside
    }
}

/// What follows a leading `(word)`, `[word]` or `(word: why)`.
fn strip_bracketed<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let (open, close) = match text.chars().next()? {
        '(' => ('(', ')'),
        '[' => ('[', ']'),
        _ => return None,
    };
    let (written, rest) = text[1..].split_at_checked(word.len())?;
    if !written.eq_ignore_ascii_case(word) || !rest.starts_with([close, ':']) {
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
