//! The lines by which a Rust file brings other files into its crate. Finding them takes no parser.

use compact_str::CompactString;
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::lang::rust_cfg;
use super::outline::names::split_word;

/// How far back from a `mod` its line and attributes are looked for, in bytes.
const LONGEST_LEAD: usize = 400;

/// One way in which a file may bring in another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ModuleLine {
    /// `mod name;`
    Declares(CompactString),
    /// The same, indented. It may be inside another module, and so mean a file in some other folder.
    DeclaresNested(CompactString),
    /// A string that ends in this file name, as that of `#[path]` or `include!` does.
    NamesFile(CompactString),
    /// A macro declares modules, so any file may be one.
    Generates,
}

impl ModuleLine {
    pub fn scan(text: &str) -> Box<[Self]> {
        let mut found = Vec::new();
        for start in memmem::find_iter(text.as_bytes(), "mod ") {
            found.extend(Self::declaration_at(text, start));
        }
        for dot in memmem::find_iter(text.as_bytes(), ".rs\"") {
            let lead = lead_up_to(text, dot);
            let line = lead.rsplit('\n').next().unwrap_or_default();
            if line.contains("path") || lead.contains("include!") {
                let stem = line.rsplit(['/', '\\', '"']).next().unwrap_or_default();
                found.push(Self::NamesFile(format!("{stem}.rs").into()));
            }
        }
        if memmem::find(text.as_bytes(), b"automod::").is_some() {
            found.push(Self::Generates);
        }
        found.into()
    }

    fn declaration_at(text: &str, start: usize) -> Option<Self> {
        let (name, rest) = split_word(text[start + "mod ".len()..].trim_start_matches(' ').trim_start_matches("r#"));
        if name.is_empty() || !rest.trim_start().starts_with(';') {
            return None;
        }
        let lead = lead_up_to(text, start);
        let line = lead.rsplit('\n').next().unwrap_or_default();
        let is_in_block_comment = lead.rsplit_once("/* ").is_some_and(|(_, comment)| !comment.contains("*/"));
        // Its attributes follow the end of the item before.
        let attributes: String = lead.rsplit([';', '{', '}']).next().unwrap_or_default().split_whitespace().collect();
        let mut attributes = attributes.split("#[").zip(attributes.split("#[").skip(1));
        if line.contains("//")
            || is_in_block_comment
            || attributes.any(|(before, attribute)| !before.contains("//") && rust_cfg::is_never_met(attribute))
        {
            None
        } else if name.starts_with('$') {
            Some(Self::Generates)
        } else if line.starts_with([' ', '\t']) || line.contains('{') {
            Some(Self::DeclaresNested(name.into()))
        } else {
            Some(Self::Declares(name.into()))
        }
    }
}

fn lead_up_to(text: &str, end: usize) -> &str {
    let start = (end.saturating_sub(LONGEST_LEAD)..end).find(|&start| text.is_char_boundary(start));
    &text[start.unwrap_or(end)..end]
}
