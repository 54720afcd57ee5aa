//! The numbers of a list or range that a method's spelling opens, such as the `2` and `4` of `AC: 1, 2-4`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::shorthand::is_quantity;

/// An item's number, such as `2`, `2a` or `1bis`.
pub const ITEM_NUMBER: &str = "[0-9]{1,3}(?:bis|ter|[a-z])?";

static NEXT_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let mark = r",? and |, ?| ?(?:[/&+、・…〜～~–]|\.\.\.?=?) ?|-| through ";
    let word = "#|A[SC]-?|[Ss]cenario ";
    Regex::new(&format!(r"^(?<mark>{mark})(?<word>{word})?(?<number>{ITEM_NUMBER})(?-u:\b)")).expect("valid")
});

/// A number after the first of a list.
pub struct ListedNumber<'text> {
    pub number: &'text str,
    /// With the word before it, as in `AS2` and `#2`.
    pub bytes: Range<usize>,
}

/// The rest of the list whose first number ends at `end`. `words` are those that may be repeated before a number.
/// None if that first number is only the start of something else, such as `1.2`, `12:34` or `12-3456`.
pub fn rest_of_list<'text>(text: &'text str, mut end: usize, words: &[&str]) -> Option<Vec<ListedNumber<'text>>> {
    let mut numbers = Vec::new();
    while let Some(next) = next_number(text, end, words) {
        end = next.bytes.end;
        numbers.push(next);
    }
    if number_goes_on(&text[end..]) {
        // Without the last number, there may be none left.
        numbers.pop()?;
    }
    Some(numbers)
}

fn next_number<'text>(text: &'text str, end: usize, words: &[&str]) -> Option<ListedNumber<'text>> {
    let parts = NEXT_NUMBER.captures(&text[end..])?;
    let mark = &parts["mark"];
    let number = parts.name("number")?;
    let after = &text[end + number.end()..];
    let is_listed = match parts.name("word") {
        Some(word) => words.iter().any(|allowed| word.as_str().starts_with(allowed)),
        None => {
            let is_status_or_size = number.as_str().bytes().filter(u8::is_ascii_digit).count() > 2;
            let is_next_key = after.strip_prefix('/').is_some_and(|rest| rest.starts_with(['A', 'F', 'U']));
            let opens_phrase = is_quantity(mark, after) && !NEXT_NUMBER.is_match(after);
            !is_status_or_size && !is_next_key && !opens_phrase
        }
    };
    is_listed.then(|| ListedNumber { number: number.as_str(), bytes: end + mark.len()..end + number.end() })
}

fn number_goes_on(after: &str) -> bool {
    matches!(after.as_bytes(), [b'.' | b'-' | b':', b'0'..=b'9', ..])
}
