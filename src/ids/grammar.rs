//! What an ID looks like, and where one starts and ends.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::Extractor;
use serde::{Deserialize, Serialize};

use super::kiro;

const LONGEST_ID: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Definitions {
    #[default]
    Strict,
    Loose,
    Kiro,
}

/// The settings that widen what a scan reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    pub definitions: Definitions,
    pub fenced_definitions: bool,
    pub loose_references: bool,
    pub context: bool,
}

pub struct Grammar {
    pub pattern: String,
    pub dialect: Dialect,
    anywhere: Regex,
    /// The letters that IDs start with, such as `AC`. Empty when the pattern fixes none.
    stems: OnceLock<Vec<String>>,
    syntax: Hir,
}

impl Grammar {
    pub fn new(pattern: &str, dialect: Dialect) -> Result<Self> {
        let (anywhere, syntax) = compile(pattern)?;
        Ok(Self { pattern: pattern.to_owned(), dialect, anywhere, stems: OnceLock::new(), syntax })
    }

    /// Equal for two grammars that read every file alike.
    pub fn fingerprint(&self) -> String {
        format!("{} {:?}", self.pattern, self.dialect)
    }

    pub fn is_kiro(&self) -> bool {
        self.dialect.definitions == Definitions::Kiro
    }

    /// How a test cites `id`.
    pub fn citation(&self, id: &str) -> String {
        if self.is_kiro() && kiro::is_id(id) { format!("Requirement {id}") } else { id.to_owned() }
    }

    /// Every ID in `text`. `AC-1.2` and `AC-1-2` hold none.
    pub fn ids<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.anywhere.find_iter(text).map(|found| found.range()).filter(|id| {
            let goes_on = matches!(text.as_bytes()[id.end..], [b'.' | b'-', b'0'..=b'9', ..]);
            // Kiro's numbers count only after their word, even where the pattern matches them.
            !goes_on && id.len() <= LONGEST_ID && !(self.is_kiro() && kiro::is_id(&text[id.clone()]))
        })
    }

    /// The ID that `text` starts with, and the rest, where an ID is expected.
    pub fn split_id<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        self.split_pattern(text).or_else(|| self.is_kiro().then(|| kiro::split_id(text)).flatten())
    }

    /// Like `split_id`, for text in which a bare number is more likely a number.
    pub fn split_pattern<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let window = text.char_indices().nth(LONGEST_ID + 2).map_or(text, |(end, _)| &text[..end]);
        self.ids(window).next().filter(|id| id.start == 0).map(|id| text.split_at(id.end))
    }

    pub fn is_id(&self, text: &str) -> bool {
        self.split_id(text).is_some_and(|(_, rest)| rest.is_empty())
    }

    pub fn stems(&self) -> &[String] {
        self.stems.get_or_init(|| {
            let prefixes = Extractor::new().extract(&self.syntax);
            let stem = |prefix: &[u8]| {
                let letters = prefix.iter().position(|byte| !byte.is_ascii_alphabetic())?;
                (letters > 0).then(|| String::from_utf8_lossy(&prefix[..letters]).into_owned())
            };
            let mut stems: Vec<String> =
                prefixes.literals().unwrap_or_default().iter().filter_map(|prefix| stem(prefix.as_bytes())).collect();
            stems.sort();
            stems.dedup();
            stems
        })
    }
}

/// Compiles a pattern from the settings to match between ASCII word boundaries.
fn compile(pattern: &str) -> Result<(Regex, Hir)> {
    let syntax = regex_syntax::parse(pattern)?;
    if syntax.properties().minimum_len().is_none_or(|length| length == 0) {
        bail!("`{pattern}` must match at least one character");
    }
    if syntax.properties().look_set().contains_anchor() {
        bail!("`{pattern}` is searched for inside lines, so leave out `^` and `$`");
    }
    let regex = RegexBuilder::new(&format!(r"(?-u:\b)(?:{pattern})(?-u:\b)")).size_limit(1 << 20).build()?;
    Ok((regex, syntax))
}

/// An ID's series and its last number: `AC-LOC-007` is 7 of `AC-LOC-`.
pub fn split_number(id: &str) -> Option<(&str, &str)> {
    let through_digits = id.trim_end_matches(|c: char| !c.is_ascii_digit());
    let series = through_digits.trim_end_matches(|c: char| c.is_ascii_digit());
    (!through_digits.is_empty()).then(|| through_digits.split_at(series.len()))
}
