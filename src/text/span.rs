//! A stretch of one line.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Where on its line something stands, counted in characters: in `see AC-1`, the ID is `4..8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    /// One past the last character.
    pub end: u32,
}

impl Span {
    /// The first place where `line` has `id`, and not just part of a longer one.
    pub fn of_id(line: &str, id: &str) -> Option<Self> {
        for (offset, _) in line.match_indices(id) {
            let is_word_part = |c: char| c.is_ascii_alphanumeric();
            if !line[..offset].ends_with(is_word_part) && !line[offset + id.len()..].starts_with(is_word_part) {
                let start = line[..offset].chars().count() as u32;
                return Some(Self { start, end: start + id.chars().count() as u32 });
            }
        }
        None
    }

    /// The same stretch as byte offsets. None if `line` is too short to hold it.
    pub fn bytes_in(self, line: &str) -> Option<Range<usize>> {
        let offset_of =
            |column: u32| line.char_indices().map(|(offset, _)| offset).chain([line.len()]).nth(column as usize);
        Some(offset_of(self.start)?..offset_of(self.end)?)
    }
}
