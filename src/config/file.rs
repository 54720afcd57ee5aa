//! The config file as YAML: reading its `traceability:` section, and finding the line of a key.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::limits;
use super::settings::Settings;

pub const PATH: &str = ".aidlc/config.yaml";
pub const SECTION: &str = "traceability";

/// The whole config file. Keys beside `traceability` belong to other programs.
#[derive(Deserialize)]
#[serde(expecting = "a mapping with a `traceability` key")]
struct ConfigFile {
    traceability: Option<Settings>,
}

/// The same file with its section read as any YAML. Read this way, a key that is given twice is an error.
#[derive(Deserialize)]
struct UntypedConfigFile {
    traceability: Option<serde_yaml::Value>,
}

/// The settings in the text of a config file. None if it has no `traceability:` section.
pub fn read_section(text: &str) -> Result<Option<Settings>> {
    limits::check_text(text)?;
    check_keys(text)?;
    let file: Option<ConfigFile> = serde_yaml::from_str(text)?;
    Ok(file.and_then(|file| file.traceability))
}

/// Refuses what would otherwise be dropped in silence: a key given twice, and a misspelling of `traceability`.
fn check_keys(text: &str) -> Result<()> {
    // For a text that is not a mapping, reading the settings gives the better message.
    let Ok(Some(top_level)) = serde_yaml::from_str::<Option<BTreeMap<String, IgnoredAny>>>(text) else { return Ok(()) };
    let file: UntypedConfigFile = serde_yaml::from_str(text)?;
    if file.traceability.is_some() || top_level.contains_key(SECTION) {
        return Ok(());
    }
    for key in top_level.keys() {
        if strsim::damerau_levenshtein(&key.to_lowercase(), SECTION) <= 2 {
            bail!("`{key}` is not read; write `{SECTION}`");
        }
    }
    Ok(())
}

/// Rewords an error of the YAML library, which speaks of Rust's types and names no fix.
pub fn in_plain_words(error: &str) -> String {
    let mut message = error
        .replace("unknown variant", "unknown value")
        .replace("unknown field", "unknown key")
        .replace("expected u64", "expected a number of bytes")
        .replace("recursion limit exceeded", limits::TOO_DEEP)
        .replace("repetition limit exceeded", "its aliases repeat too much; write the values out");
    let is_syntax_error =
        ["while scanning", "while parsing", "unknown anchor"].iter().any(|sign| message.contains(sign));
    if is_syntax_error {
        message.push_str("\nIndent with spaces, and put globs and patterns in single quotes, as in '*.py'.");
    }
    message
}

/// The line that sets the last of these nested keys of the section. A key that `text` lacks is passed over.
pub fn line_of(text: &str, keys: &[&str]) -> u32 {
    let mut offset = find_key(text, 0, SECTION).unwrap_or(0);
    for key in keys {
        offset = find_key(text, offset, key).unwrap_or(offset);
    }
    1 + text[..offset].matches('\n').count() as u32
}

/// The first offset, from `start` on, at which `key` is a whole word with a colon after it.
fn find_key(text: &str, start: usize, key: &str) -> Option<usize> {
    for (distance, _) in text[start..].match_indices(key) {
        let offset = start + distance;
        let is_inside_word = text[..offset].ends_with(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
        let has_colon = text[offset + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':');
        if !is_inside_word && has_colon {
            return Some(offset);
        }
    }
    None
}
