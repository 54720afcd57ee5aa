//! Lists of names, kept short enough to read at a glance.

/// Names separated by spaces. A `*` at either end of one stands for any text.
#[derive(Clone, Copy)]
pub struct NameList(pub &'static str);

impl NameList {
    pub const NONE: Self = Self("");

    pub fn has(self, name: &str) -> bool {
        self.0.split_ascii_whitespace().any(|pattern| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(_), Some(_)) => name.contains(pattern.trim_matches('*')),
            (Some(suffix), None) => name.ends_with(suffix),
            (None, Some(prefix)) => name.starts_with(prefix),
            (None, None) => name == pattern,
        })
    }
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The identifier that `text` starts with, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()))
}

/// `C` of `a.b.C<T>(x)` or `a::b::C`.
pub fn simple_name(path: &str) -> &str {
    let path = path.split(['(', '<', '[']).next().unwrap_or_default();
    path.trim_end().rsplit(|c| !is_word_char(c)).next().unwrap_or_default()
}
