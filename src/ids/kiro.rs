//! Kiro's IDs, which are bare numbers such as `2.1`.

/// The most digits on either side of the dot.
const MOST_DIGITS: usize = 9;

/// The length of the `2.1` that `text` starts with. `2.1.3` and `2.1a` start with none.
pub fn number_length(text: &str) -> Option<usize> {
    let after_dot = strip_digits(text)?.strip_prefix('.')?;
    let rest = strip_digits(after_dot)?;
    // Underscores that end the word are Markdown's emphasis.
    let next = rest.trim_start_matches('_').as_bytes();
    let goes_on = matches!(next, [b'.', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..]);
    if goes_on { None } else { Some(text.len() - rest.len()) }
}

/// What follows the number that `text` starts with.
fn strip_digits(text: &str) -> Option<&str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if (1..=MOST_DIGITS).contains(&digits) { Some(&text[digits..]) } else { None }
}

pub fn is_id(text: &str) -> bool {
    number_length(text) == Some(text.len())
}

/// Splits `2.1` or `Requirement 2.1` off the start.
pub fn split_id(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("Requirement ").unwrap_or(text);
    Some(text.split_at(number_length(text)?))
}
