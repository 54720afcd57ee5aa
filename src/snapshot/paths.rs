//! The three spellings of a path: the system's `Path`, git's bytes, and the text that acgate shows.
//!
//! Shown text is never turned back into bytes. Whatever must open a file keeps its `Origin`.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;

/// A path that git printed: raw bytes on Unix, UTF-8 on Windows.
pub fn os_path(bytes: &[u8]) -> Cow<'_, Path> {
    bytes.to_path_lossy()
}

/// The way from `top` down to `path`, as git spells it.
pub fn git_path_between(top: &Path, path: &Path) -> Vec<u8> {
    let relative = path.strip_prefix(top).unwrap_or(path);
    let bytes = relative.as_os_str().as_encoded_bytes();
    if cfg!(windows) { bytes.replace("\\", "/") } else { bytes.to_vec() }
}

/// The way from `top` down to `folder`, with a closing `/` unless they are the same.
pub fn prefix_between(top: &Path, folder: &Path) -> Vec<u8> {
    let mut prefix = git_path_between(top, folder);
    if !prefix.is_empty() {
        prefix.push(b'/');
    }
    prefix
}

/// A path as acgate shows it. A byte that is not UTF-8 is written like `\xE9`, so that two such names stay distinct.
pub fn display_path(bytes: &[u8]) -> String {
    let mut shown = String::new();
    push_displayed(&mut shown, bytes);
    shown
}

/// Appends `display_path(bytes)` to `shown`.
pub fn push_displayed(shown: &mut String, bytes: &[u8]) {
    for chunk in bytes.utf8_chunks() {
        shown.push_str(chunk.valid());
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02X}");
        }
    }
}

/// Whether `shown` could be how a name that is not UTF-8 is displayed.
pub fn may_be_escaped(shown: &[u8]) -> bool {
    shown.contains_str("\\x")
}
