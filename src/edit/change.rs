//! Changes to a user's file, with every other byte kept.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::{Match, Regex};

/// Text to add at one place in a file, such as a comment above a test.
pub struct Insertion {
    /// The place, in the file's text as `text::decode` gives it.
    pub offset: usize,
    /// Its lines end in `\n`, whatever the file's do.
    pub text: String,
}

impl Insertion {
    pub fn as_edit(&self) -> Edit {
        Edit { bytes: self.offset..self.offset, text: self.text.clone() }
    }
}

/// Text to put in place of some of a file's, such as a new ID for an old one.
#[derive(Clone)]
pub struct Edit {
    /// In the file's text as `text::decode` gives it, and within one line.
    pub bytes: Range<usize>,
    /// Its lines end in `\n`, whatever the file's do.
    pub text: String,
}

/// `text` with ascending `insertions` made.
pub fn apply_to_text(text: &str, insertions: &[&Insertion]) -> String {
    edited_text(text, &insertions.iter().map(|insertion| insertion.as_edit()).collect::<Vec<_>>())
}

/// `text` with ascending `edits` made.
pub fn edited_text(text: &str, edits: &[Edit]) -> String {
    let mut edited = String::new();
    let mut copied = 0;
    for edit in edits {
        edited.push_str(&text[copied..edit.bytes.start]);
        edited.push_str(&edit.text);
        copied = edit.bytes.end;
    }
    edited.push_str(&text[copied..]);
    edited
}

/// `bytes`, whose text is `text`, with ascending `edits` made in the file's own encoding and line ends.
///
/// Only the new text is encoded. The rest is copied, so bytes that do not decode are kept too.
pub fn edited_bytes(bytes: &[u8], text: &str, edits: &[Edit]) -> Vec<u8> {
    static LINE_END: LazyLock<Regex> = LazyLock::new(|| Regex::new("\r\n|\n|\r").expect("valid"));

    let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (bom, mut remaining) = bytes.split_at(bom_length);
    // This is `text`, but with the file's own line ends.
    let (saved_text, _) = encoding.decode_without_bom_handling(remaining);
    let line_ends: Vec<Match<'_>> = LINE_END.find_iter(&saved_text).collect();
    let line_feeds: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();

    let mut edited = bom.to_vec();
    let mut copied = 0;
    for edit in edits {
        let lines_above = line_feeds.partition_point(|&line_feed| line_feed < edit.bytes.start);
        let column = edit.bytes.start - line_feeds[..lines_above].last().map_or(0, |line_feed| line_feed + 1);
        let offset = line_ends[..lines_above].last().map_or(0, Match::end) + column;
        let (kept, rest) = split_after(remaining, &saved_text[copied..offset], encoding);
        edited.extend_from_slice(kept);
        (_, remaining) = split_after(rest, &text[edit.bytes.clone()], encoding);
        copied = offset + edit.bytes.len();

        // New lines end as this line does. A last line may have no end, and then the first line decides.
        let line_end = line_ends.get(lines_above).or(line_ends.first()).map_or("\n", Match::as_str);
        edited.extend(encode(&edit.text.replace('\n', line_end), encoding));
    }
    edited.extend_from_slice(remaining);
    edited
}

/// Splits `bytes` after those that decode to `opening`.
fn split_after<'a>(bytes: &'a [u8], opening: &str, encoding: &'static Encoding) -> (&'a [u8], &'a [u8]) {
    let length = if encoding == UTF_8 {
        // A stray byte decodes to a character of three bytes, so count characters and not bytes.
        let characters = bytes.char_indices().take(opening.chars().count());
        characters.last().map_or(0, |(_, end, _)| end)
    } else {
        encode(opening, encoding).len()
    };
    // A UTF-16 file may end in half a character.
    bytes.split_at(length.min(bytes.len()))
}

/// encoding_rs reads UTF-16 but does not write it, so the standard library does that.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.as_bytes().to_vec()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Inserts `addition` before each `@` of the file.
    fn insert_at_marks(bytes: &[u8], addition: &str) -> Vec<u8> {
        let text = crate::text::decode(bytes).unwrap();
        let edits: Vec<Edit> =
            text.match_indices('@').map(|(at, _)| Edit { bytes: at..at, text: addition.to_owned() }).collect();
        edited_bytes(bytes, &text, &edits)
    }

    #[test]
    fn new_lines_end_as_their_neighbours_do() {
        assert_eq!(insert_at_marks(b"@a\r\n@b\n@c\r@d", "+\n"), b"+\r\n@a\r\n+\n@b\n+\r@c\r+\r\n@d");
        assert_eq!(insert_at_marks(b"@", "+\n"), b"+\n@");
    }

    #[test]
    fn bytes_that_are_not_utf8_are_kept() {
        assert_eq!(
            insert_at_marks(b"\xEF\xBB\xBF@\xE9\xF0\x9F\n\xED\xA0\x80 \xC3\xA9\xFF@\xE2\x82", "+"),
            b"\xEF\xBB\xBF+@\xE9\xF0\x9F\n\xED\xA0\x80 \xC3\xA9\xFF+@\xE2\x82",
        );
    }

    #[test]
    fn units_that_are_not_utf16_are_kept() {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            // A lone surrogate, a pair, a unit with the bytes of CR and LF, and at the end half a unit.
            let file = |rest: &str| -> Vec<u8> {
                let units = [0xFEFF, 0xD800, 0xD83D, 0xDE00, 0x0D0A].into_iter().chain(rest.encode_utf16());
                units.flat_map(to_bytes).chain([b'x']).collect()
            };
            assert_eq!(insert_at_marks(&file("\r\n@a @"), "é\n"), file("\r\né\r\n@a é\r\n@"));
        }
    }
}
