//! What a cited place points at in its file: lines, or a test.

use std::fmt;
use std::ops::RangeInclusive;

use super::pattern::{CITED, near_start};

/// The part of a location after its path: `:3-5` or `::test_locks`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Lines(RangeInclusive<u32>),
    /// A test's name, and whatever words follow it, since a title may hold spaces.
    Test(String),
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines(lines) if lines.start() == lines.end() => write!(f, ":{}", lines.start()),
            Self::Lines(lines) => write!(f, ":{}-{}", lines.start(), lines.end()),
            Self::Test(name) => write!(f, "::{name}"),
        }
    }
}

/// The spots in a list such as `3, 7-9 and L12`. `rest` is the text after the list.
pub fn line_spots(list: &str, rest: &str) -> Vec<Spot> {
    let mut ranges: Vec<&str> = list.split(',').flat_map(|part| part.split(" and")).collect();
    ranges.pop_if(|last| is_count(last, rest));
    ranges.into_iter().map(line_spot).collect()
}

/// Whether the last number of a list counts the word after it, as the 3 of `x.py:4, 3 cases` does.
fn is_count(number: &str, rest: &str) -> bool {
    let is_bare_number = number.starts_with(' ') && number.trim().chars().all(|c| c.is_ascii_digit());
    let Some(words) = rest.strip_prefix(' ') else {
        return false;
    };
    let next_word = words.split(' ').next().unwrap_or_default();
    let is_noun = next_word.starts_with(char::is_alphabetic) && !["and", "in", "for"].contains(&next_word);
    is_bare_number && is_noun && !CITED.is_match(next_word)
}

fn line_spot(range: &str) -> Spot {
    let (first, last) = range.split_once(['-', '–', '—', '.']).unwrap_or((range, range));
    Spot::Lines(line_number(first)..=line_number(last))
}

/// The 12 of `L12C4`. A number that is too large lies past the end of any file.
fn line_number(text: &str) -> u32 {
    let digits = text.trim_start_matches([' ', ':', 'L', '.']).split('C').next().unwrap_or_default();
    digits.parse().unwrap_or(u32::MAX)
}

/// The tests that are named after a `::`, and how many bytes of `rest` they take.
/// `before_path` is the text before the place, which may open a code span.
pub fn test_spots(before_path: &str, rest: &str) -> (Vec<Spot>, usize) {
    let (written, length) = match rest.chars().next() {
        Some(quote @ ('`' | '"' | '\'')) => {
            let name = up_to(quote, &rest[1..]);
            (name, 1 + name.len())
        }
        _ if before_path.ends_with('`') => {
            let name = up_to('`', rest);
            (name, name.len())
        }
        _ => {
            let length = unquoted_name_length(rest);
            (rest[..length].trim_end_matches([' ', ',', ';', '.', '*']).trim_end_matches(" and"), length)
        }
    };
    let name = written.replace("\\_", "_");
    if name.is_empty() {
        return (Vec::new(), length);
    }
    // `test_a, test_b and test_c` are three tests. In any other name, commas and "and" are part of a title.
    let parts: Vec<&str> = name.split(", ").flat_map(|part| part.split(" and ")).collect();
    if parts.iter().all(|part| is_test_function(part)) {
        return (parts.into_iter().map(|part| Spot::Test(part.to_owned())).collect(), length);
    }
    (vec![Spot::Test(name)], length)
}

fn up_to(closer: char, text: &str) -> &str {
    text.split(closer).next().unwrap_or_default()
}

fn is_test_function(name: &str) -> bool {
    !name.contains(' ') && (name.starts_with("test_") || name.starts_with("Test"))
}

/// A test's name runs to the end of its line, code span or link, or to the next cited place.
fn unquoted_name_length(text: &str) -> usize {
    // The end of the last word that was tried, so that none is searched twice.
    let mut searched_to = 0;
    for (offset, c) in text.char_indices() {
        if matches!(c, '\n' | '`') || text[offset..].starts_with("](") {
            return offset;
        }
        if matches!(c, ' ' | ',' | ';') && offset + 1 >= searched_to {
            let from_word = text[offset + 1..].trim_start();
            let word = near_start(from_word).split(char::is_whitespace).next().unwrap_or_default();
            if CITED.is_match(word) {
                return offset;
            }
            searched_to = text.len() - from_word.len() + word.len();
        }
    }
    text.len()
}
