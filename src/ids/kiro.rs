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

/// The same, but with the suffix of an item that was put between two others: `2.1a` or `2.1bis`.
pub fn length_with_suffix(text: &str) -> Option<usize> {
    let after_number = strip_digits(strip_digits(text)?.strip_prefix('.')?)?;
    let rest = after_number.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    match &after_number.as_bytes()[..after_number.len() - rest.len()] {
        [b'a'..=b'z'] | b"bis" | b"ter" => Some(text.len() - rest.len()),
        _ => number_length(text),
    }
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
    let text = text.strip_prefix("Requirement ").or(text.strip_prefix("Requirements ")).unwrap_or(text);
    Some(text.split_at(number_length(text)?))
}

/// The same, where the number may have a suffix.
pub fn split_id_with_suffix(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("Requirement ").unwrap_or(text);
    Some(text.split_at(length_with_suffix(text)?))
}
