//! Bytes to text, the same however the file was saved.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// How many bytes at the start of a text are searched for a NUL, as git does to tell a binary file.
const BINARY_PROBE_LENGTH: usize = 8000;

/// What `decode` leaves in place of bytes that are not in the file's encoding.
pub const LOST_BYTE: char = char::REPLACEMENT_CHARACTER;

/// A hash of a decoded text. Encoding and line ends do not change it, so a checked-out file equals its blob.
pub type Digest = [u8; 16];

pub fn digest(text: &str) -> Digest {
    xxhash_rust::xxh3::xxh3_128(text.as_bytes()).to_le_bytes()
}

/// Decodes by the byte order mark, else as UTF-8, and makes every line end `\n`.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NoText> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let start = &text.as_bytes()[..text.len().min(BINARY_PROBE_LENGTH)];
    if memchr::memchr(0, start).is_some() {
        return Err(NoText::Binary);
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return Ok(text);
    }
    Ok(Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// The reason why a file gives no text. It is shown after the file's name: "a.png is binary".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NoText {
    Binary,
    TooLarge { size: u64, limit: u64 },
    SymbolicLink,
    LfsPointer,
    Unreadable(String),
}

impl fmt::Display for NoText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => f.write_str("is binary (a NUL in its first 8,000 bytes)"),
            Self::TooLarge { size, limit } => write!(f, "is too large ({size} bytes; the limit is {limit})"),
            Self::SymbolicLink => f.write_str("is a symbolic link"),
            Self::LfsPointer => f.write_str("is a Git LFS pointer"),
            Self::Unreadable(cause) => write!(f, "cannot be read ({cause})"),
        }
    }
}
