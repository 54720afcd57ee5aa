//! Bytes to text, the same however the file was saved.

use std::borrow::Cow;

use super::Skip;

/// Identifies a text whatever its encoding and line ends, so a checked-out file equals its blob.
pub type Digest = [u8; 16];

pub fn digest(text: &str) -> Digest {
    xxhash_rust::xxh3::xxh3_128(text.as_bytes()).to_le_bytes()
}

/// Decodes by the byte order mark, else as UTF-8, and makes every line end `\n`.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Skip> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if memchr::memchr(0, &text.as_bytes()[..text.len().min(8000)]).is_some() {
        return Err(Skip::Binary);
    }
    Ok(match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text,
    })
}

/// Turns ascending byte offsets into line numbers in one pass.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn line_at(&mut self, offset: usize) -> u32 {
        self.line += memchr::memchr_iter(b'\n', &self.text[self.offset..offset]).count() as u32;
        self.offset = offset;
        self.line
    }
}
