//! Files that number their criteria in a way that the settings do not read.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::lookalike::pattern_for;
use crate::markdown::{Line, LineKind};

/// Kiro's `Requirement 2`, or an ID of any series, at the start of a line.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    let id = r"[A-Z]+(?:[-_][A-Z]+)*[-_]?[0-9]+(?:[-.][0-9]+)*";
    Regex::new(&format!(r"^[|\[ ]*(?<example>(?<kiro>Requirement [0-9]+)|{id})(?-u:\b)(?<colon>:)?")).expect("valid")
});

/// A sign that other settings would find criteria in a file, such as `FR-001: Locks` when the pattern is for `AC-1`.
#[derive(Debug, Serialize, Deserialize)]
pub struct OtherNumbering {
    pub line: u32,
    /// The ID or the heading on that line.
    pub example: String,
    /// The setting that would read it.
    pub setting: String,
}

impl OtherNumbering {
    /// One `S3 buckets…` is prose. It takes a clear line such as `FR-001: text`, or the second of a series.
    pub fn find(lines: &[&Line]) -> Option<Self> {
        let mut seen_settings: FxHashSet<String> = FxHashSet::default();
        for line in lines {
            if !line.is_prose() && line.kind != LineKind::Row {
                continue;
            }
            let Some(captures) = NUMBERED.captures(&line.plain) else { continue };
            let example = &captures["example"];
            let has_colon = captures.name("colon").is_some();
            let (setting, is_clear) = if captures.name("kiro").is_some() {
                ("definitions: kiro".to_owned(), has_colon || line.is_label())
            } else {
                let Some(pattern) = pattern_for(example) else { continue };
                (format!("id_pattern: '{pattern}'"), has_colon && example.contains('-'))
            };
            if is_clear || seen_settings.contains(&setting) {
                return Some(Self { line: line.number, example: example.to_owned(), setting });
            }
            seen_settings.insert(setting);
        }
        None
    }
}
