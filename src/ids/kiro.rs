//! Kiro's IDs, which are bare numbers such as `2.1`.

/// The length of the `2.1` that `text` starts with.
pub fn number_length(text: &str) -> Option<usize> {
    let digits = |text: &str| Some(text.bytes().take_while(u8::is_ascii_digit).count()).filter(|n| (1..10).contains(n));
    let major = digits(text)?;
    let length = major + 1 + digits(text[major..].strip_prefix('.')?)?;
    // Underscores that end the word are Markdown's emphasis.
    let rest = text[length..].trim_start_matches('_').as_bytes();
    let goes_on = matches!(rest, [b'.', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..]);
    (!goes_on).then_some(length)
}

pub fn is_id(text: &str) -> bool {
    number_length(text) == Some(text.len())
}

/// Splits `2.1` or `Requirement 2.1` off the start.
pub fn split_id(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("Requirement ").unwrap_or(text);
    Some(text.split_at(number_length(text)?))
}
