//! Questions about a text, asked in the byte offsets that an outline holds.

use std::ops::Range;

/// Empty where `bytes` is no part of `text`.
pub fn slice<'text>(text: &'text str, bytes: &Range<u32>) -> &'text str {
    text.get(bytes.start as usize..bytes.end as usize).unwrap_or_default()
}

/// The number of line breaks in `bytes`, or None if there is more than white space.
pub fn breaks_in_gap(text: &str, bytes: Range<u32>) -> Option<usize> {
    let mut breaks = 0;
    for byte in slice(text, &bytes).bytes().rev() {
        if byte == b'\n' {
            breaks += 1;
        } else if !byte.is_ascii_whitespace() {
            return None;
        }
    }
    Some(breaks)
}

/// Whether only indentation stands before `offset` on its line.
pub fn starts_line(text: &str, offset: u32) -> bool {
    let before = slice(text, &(0..offset)).trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Whether only spaces stand after `offset` on its line.
pub fn ends_line(text: &str, offset: u32) -> bool {
    let after = slice(text, &(offset..text.len() as u32)).trim_start_matches([' ', '\t']);
    after.is_empty() || after.starts_with('\n')
}
