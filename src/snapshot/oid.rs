//! Object ids as git prints them.

use git2::{ObjectFormat, Oid};

/// Reads a full SHA-1 or SHA-256 id. An abbreviated one is None.
pub fn parse_oid(hex: &str) -> Option<Oid> {
    let format = match hex.len() {
        40 => ObjectFormat::Sha1,
        64 => ObjectFormat::Sha256,
        _ => return None,
    };
    Oid::from_str_ext(hex, format).ok()
}

/// The words of `text` that are object ids.
pub fn oids_in(text: &[u8]) -> impl Iterator<Item = Oid> {
    text.split(u8::is_ascii_whitespace).filter_map(|word| parse_oid(str::from_utf8(word).ok()?))
}
