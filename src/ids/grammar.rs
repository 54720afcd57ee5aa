//! What an ID looks like, and where one starts and ends.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use compact_str::CompactString;
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::{ExtractKind, Extractor};

use super::dialect::{Definitions, Dialect};
use super::{kiro, title};

/// In bytes. A longer match of the pattern is no ID.
const LONGEST_ID: usize = 128;

/// A project's way of writing IDs: its compiled `id_pattern`, such as `AC-[1-9][0-9]*`, and its dialect.
#[derive(Clone)]
pub struct Grammar {
    pub pattern: String,
    pub dialect: Dialect,
    /// The pattern between ASCII word boundaries.
    regex: Regex,
    /// The parsed pattern, from which `stems` are worked out when they are first needed.
    syntax: Hir,
    stems: OnceLock<Vec<String>>,
}

impl Grammar {
    pub fn new(pattern: &str, dialect: Dialect) -> Result<Self> {
        let syntax = regex_syntax::parse(pattern)?;
        if syntax.properties().minimum_len().is_none_or(|length| length == 0) {
            bail!("`{pattern}` must match at least one character");
        }
        if syntax.properties().look_set().contains_anchor() {
            bail!("`{pattern}` is searched for inside lines, so leave out `^` and `$`");
        }
        for (edge, verb) in [(ExtractKind::Prefix, "start"), (ExtractKind::Suffix, "end")] {
            if !may_have_word_edge(&syntax, edge) {
                bail!("`{pattern}` can never match a word, so make it {verb} with an ASCII letter or a digit");
            }
        }
        let regex = RegexBuilder::new(&format!(r"(?-u:\b)(?:{pattern})(?-u:\b)")).size_limit(1 << 20).build()?;
        Ok(Self { pattern: pattern.to_owned(), dialect, regex, syntax, stems: OnceLock::new() })
    }

    /// Equal for two grammars that read every file alike.
    pub fn fingerprint(&self) -> String {
        format!("{} {:?}", self.pattern, self.dialect)
    }

    pub fn is_kiro(&self) -> bool {
        self.dialect.definitions == Definitions::Kiro || self.dialect.spellings.requirement_numbers
    }

    /// How a test cites `id`.
    pub fn citation(&self, id: &str) -> String {
        let word = if self.dialect.spellings.requirement_numbers { "Requirements" } else { "Requirement" };
        if self.is_kiro_number(id) { format!("{word} {id}") } else { id.to_owned() }
    }

    /// Every ID in `text`. `AC-1.2` and `AC-1-2` hold none.
    pub fn ids<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.regex.find_iter(text).map(|matched| matched.range()).filter(|range| {
            let number_goes_on = matches!(text.as_bytes()[range.end..], [b'.' | b'-', b'0'..=b'9', ..]);
            // Kiro's numbers count only after the word "Requirement", even where the pattern matches them.
            !number_goes_on && range.len() <= LONGEST_ID && !self.is_kiro_number(&text[range.clone()])
        })
    }

    /// The ID that `text` starts with, and the rest. This is for places where an ID is expected, so it takes
    /// Kiro's `2.1` too.
    pub fn split_id<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        match self.split_pattern(text) {
            None if self.dialect.spellings.requirement_numbers => kiro::split_id_with_suffix(text),
            None if self.is_kiro() => kiro::split_id(text),
            split => split,
        }
    }

    /// Like `split_id`, for the start of an attestation or a checklist's item. Any word has the form of a scenario's ID,
    /// so one counts only before a colon.
    pub fn split_entry_id<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        match self.split_id(text) {
            None if self.dialect.spellings.scenario_titles => {
                title::split_id(text).filter(|(_, rest)| *rest == ":" || rest.starts_with(": "))
            }
            split => split,
        }
    }

    /// Like `split_id`, for text in which a bare number is more likely a number.
    pub fn split_pattern<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        // The two characters after an ID show whether its number goes on. The rest need not be searched.
        let start = match text.char_indices().nth(LONGEST_ID + 2) {
            Some((end, _)) => &text[..end],
            None => text,
        };
        let first = self.ids(start).next()?;
        if first.start == 0 { Some(text.split_at(first.end)) } else { None }
    }

    pub fn is_id(&self, text: &str) -> bool {
        self.split_id(text).is_some_and(|(_, rest)| rest.is_empty())
    }

    /// The letters that IDs start with, such as `AC`. Empty when the pattern fixes none.
    pub fn stems(&self) -> &[String] {
        self.stems.get_or_init(|| stems_of(&self.syntax))
    }

    /// The length of the Kiro number that `text` starts with. Only under the method may it have a suffix.
    pub fn kiro_number_length(&self, text: &str) -> Option<usize> {
        if self.dialect.spellings.requirement_numbers {
            kiro::length_with_suffix(text)
        } else {
            kiro::number_length(text)
        }
    }

    fn is_kiro_number(&self, text: &str) -> bool {
        self.is_kiro() && self.kiro_number_length(text) == Some(text.len())
    }
}

/// Whether some match of `pattern` may have a character of a word at this edge. `#[0-9]+` has none at its start.
fn may_have_word_edge(pattern: &Hir, edge: ExtractKind) -> bool {
    let edges = Extractor::new().kind(edge).limit_class(100).limit_literal_len(1).extract(pattern);
    let Some(literals) = edges.literals() else { return true };
    literals.iter().any(|literal| literal.as_bytes().iter().all(|&byte| regex_syntax::is_word_byte(byte)))
}

fn stems_of(pattern: &Hir) -> Vec<String> {
    let prefixes = Extractor::new().extract(pattern);
    let mut stems = Vec::new();
    for prefix in prefixes.literals().unwrap_or_default() {
        let prefix = prefix.as_bytes();
        let letters = prefix.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        // A prefix of nothing but letters may be only the start of a stem.
        if letters > 0 && letters < prefix.len() {
            stems.push(String::from_utf8_lossy(&prefix[..letters]).into_owned());
        }
    }
    stems.sort();
    stems.dedup();
    stems
}

/// An ID's series and its last number: `AC-LOC-007` is 7 of `AC-LOC-`.
pub fn split_number(id: &str) -> Option<(&str, &str)> {
    let through_digits = id.trim_end_matches(|c: char| !c.is_ascii_digit());
    if through_digits.is_empty() {
        return None;
    }
    let series = through_digits.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(through_digits.split_at(series.len()))
}

/// `AC-2` for `AC-02`.
pub fn without_leading_zeros(id: &str) -> CompactString {
    let mut short = CompactString::default();
    let mut characters = id.chars().peekable();
    while let Some(c) = characters.next() {
        let opens_number = !short.ends_with(|last: char| last.is_ascii_digit());
        if c != '0' || !opens_number || !characters.peek().is_some_and(char::is_ascii_digit) {
            short.push(c);
        }
    }
    short
}
