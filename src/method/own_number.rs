//! The number that an item of Spec Kit or Kiro gives itself, which beats its position.

use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use regex::Regex;

use crate::markdown::Line;

/// A number and what may follow it, as in `2`, `2a` and `1 bis`.
#[derive(Clone, PartialEq)]
pub struct OwnNumber {
    pub number: u32,
    /// In lower case. Empty for most.
    pub suffix: CompactString,
}

impl OwnNumber {
    /// The number that opens `line`, and the text after it. Markdown knows `2.`, and takes `2a.` for text.
    pub fn of(line: &Line) -> Option<(Self, &str)> {
        static SUFFIXED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^(?<number>[0-9]{1,9})(?<suffix>[a-z]|[ -]?(?:bis|ter))[.)] ").expect("valid")
        });
        if let Some(captures) = SUFFIXED.captures(&line.plain) {
            return Some((Self::new(&captures["number"], &captures["suffix"])?, &line.plain[captures[0].len()..]));
        }
        Some((Self { number: line.ordinal?, suffix: CompactString::default() }, &line.plain))
    }

    /// None unless `digits` are at most nine, as in Markdown, so that counting on from them cannot overflow.
    pub fn new(digits: &str, suffix: &str) -> Option<Self> {
        if digits.len() > 9 {
            return None;
        }
        let suffix = suffix.trim_start_matches([' ', '-']).to_lowercase().into();
        Some(Self { number: digits.parse().ok()?, suffix })
    }
}

/// The last part of each ID in a list, such as `2` or `2a`, given the number that each item has, if any.
///
/// `last` is the highest number of the lists that this one goes on from, and is kept up to date.
pub fn number_list(own_numbers: &[Option<OwnNumber>], last: &mut u32) -> Vec<CompactString> {
    let mut plain_numbers = Vec::new();
    for own in own_numbers.iter().flatten().filter(|own| own.suffix.is_empty()) {
        plain_numbers.push(own.number);
    }
    // Markdown does the counting for those who write `1.` throughout.
    let is_all_ones = plain_numbers.iter().all(|number| *number == 1);
    let starts_again = *last > 0 && plain_numbers.first() == Some(&1);
    let is_counted = is_all_ones || starts_again;
    if !is_counted {
        // An item with no number must not take that of a later one.
        *last = plain_numbers.iter().copied().fold(*last, u32::max);
    }
    let mut numbers = Vec::new();
    for own in own_numbers {
        match own {
            Some(own) if !is_counted || !own.suffix.is_empty() => {
                numbers.push(format_compact!("{}{}", own.number, own.suffix));
            }
            _ => {
                *last = last.saturating_add(1);
                numbers.push(format_compact!("{last}"));
            }
        }
    }
    numbers
}
