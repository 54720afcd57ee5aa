//! The narrowest readable pattern for a set of IDs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

/// Any ID that a team might choose: `AC-1`, `FR_001`, `R1`, `AC-LOC-007`, `US1-AC2`, `AC-V3`, `FR-01-2`, `AC-1.2b`,
/// `REQ-d0027`.
pub const ANY: &str = r"[A-Z][A-Z0-9]*(?:[-_][A-Z][A-Z0-9]*)*(?:[-_]?|-[a-z][0-9]{2})[0-9]+(?:[-.][0-9]+)*[a-z]?";

/// The stem of Kiro's `2.1`, which has no letters.
pub const KIRO_STEM: &str = "";

const SEPARATORS: [char; 3] = ['-', '_', '.'];

/// The letters that an ID starts with, such as the `AC` of `AC-1`.
pub fn stem_of(id: &str) -> &str {
    let length = id.bytes().take_while(u8::is_ascii_alphabetic).count();
    &id[..length]
}

/// A pattern that matches all of `ids`, and the IDs that would follow them.
pub fn covering<'a>(ids: impl IntoIterator<Item = &'a str>) -> String {
    let mut parts_by_stem: BTreeMap<&str, IdParts<'_>> = BTreeMap::new();
    for id in ids {
        parts_by_stem.entry(stem_of(id)).or_default().add(id);
    }
    let mut stems_by_rest: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (stem, parts) in &parts_by_stem {
        stems_by_rest.entry(parts.pattern_after_stem()).or_default().push(stem);
    }
    let mut patterns = Vec::new();
    for (rest, stems) in stems_by_rest {
        match stems[..] {
            [stem] => patterns.push(format!("{stem}{rest}")),
            _ => patterns.push(format!("(?:{}){rest}", stems.join("|"))),
        }
    }
    patterns.sort();
    patterns.join("|")
}

/// The same, and also the IDs that differ from them only in their first letters.
pub fn covering_any_stem<'a>(ids: impl IntoIterator<Item = &'a str>) -> String {
    let mut parts = IdParts::default();
    for id in ids {
        parts.add(id);
    }
    format!("[A-Z]+{}", parts.pattern_after_stem())
}

/// The texts that one part of an ID has been seen to have. The empty text is among them if some ID lacks that part.
type PartTexts<'a> = BTreeSet<&'a str>;

/// Some IDs, taken apart. Each field's comment gives that part of `US1-PAY-AC2.3b`.
#[derive(Default)]
struct IdParts<'a> {
    /// `1`
    stem_numbers: PartTexts<'a>,
    /// `-`
    separators: PartTexts<'a>,
    /// `PAY-`
    words: PartTexts<'a>,
    /// `AC`
    letters: PartTexts<'a>,
    /// `2`
    numbers: PartTexts<'a>,
    /// `.3`
    subnumbers: PartTexts<'a>,
    /// `b`
    suffixes: PartTexts<'a>,
}

impl<'a> IdParts<'a> {
    fn add(&mut self, id: &'a str) {
        static PARTS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"^([A-Z]+)([0-9]*)([-_]?)((?:[A-Z][A-Z0-9]*[-_])*)([A-Z]*|[a-z])([0-9]+)((?:[-.][0-9]+)*)([a-z]?)$",
            )
            .expect("valid")
        });
        let Some(captures) = PARTS.captures(id) else { return };
        let (_, [stem, mut stem_number, separator, words, letters, mut number, subnumbers, suffix]) =
            captures.extract();
        if separator.is_empty() && words.is_empty() && letters.is_empty() {
            // In `R12` the digits are all one number.
            let digit_count = stem_number.len() + number.len();
            number = &id[stem.len()..stem.len() + digit_count];
            stem_number = "";
        }
        self.stem_numbers.insert(stem_number);
        self.separators.insert(separator);
        self.words.insert(words);
        self.letters.insert(letters);
        self.numbers.insert(number);
        self.subnumbers.insert(subnumbers);
        self.suffixes.insert(suffix);
    }

    fn pattern_after_stem(&self) -> String {
        let word_has_digits = self.words.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()));
        let word = if word_has_digits { "[A-Z][A-Z0-9]*" } else { "[A-Z]+" };
        let has_small_letter = self.letters.iter().any(|letters| letters.starts_with(char::is_lowercase));
        [
            single_part(&self.stem_numbers, "[0-9]+"),
            single_part(&self.separators, &separator_pattern(&self.separators)),
            repeatable_part(&self.words, &format!("{word}{}", separator_pattern(&self.words))),
            single_part(&self.letters, if has_small_letter { "[A-Za-z]+" } else { "[A-Z]+" }),
            self.number_pattern(),
            repeatable_part(&self.subnumbers, &format!("{}[0-9]+", separator_pattern(&self.subnumbers))),
            single_part(&self.suffixes, "[a-z]"),
        ]
        .concat()
    }

    fn number_pattern(&self) -> String {
        let is_padded = self.numbers.iter().any(|number| number.starts_with('0'));
        if !is_padded {
            return "[1-9][0-9]*".to_owned();
        }
        let widths: BTreeSet<usize> = self.numbers.iter().map(|number| number.len()).collect();
        match widths.first() {
            // A series may well outgrow two digits, so only a wider number has its width fixed.
            Some(&width) if widths.len() == 1 && width >= 3 => format!("[0-9]{{{width}}}"),
            _ => "[0-9]+".to_owned(),
        }
    }
}

/// A pattern for one of the separators that occur in `spellings`, such as `-` or `[-_]`.
fn separator_pattern(spellings: &PartTexts<'_>) -> String {
    let mut used = String::new();
    for separator in SEPARATORS {
        if spellings.iter().any(|spelling| spelling.contains(separator)) {
            used.push(separator);
        }
    }
    match used.as_str() {
        "." => r"\.".to_owned(),
        "" | "-" | "_" => used,
        _ => format!("[{used}]"),
    }
}

/// `pattern`, for a part that an ID has once at most. It is left out if no ID has it, and optional if only some do.
fn single_part(spellings: &PartTexts<'_>, pattern: &str) -> String {
    if !spellings.contains("") {
        return pattern.to_owned();
    }
    if spellings.len() == 1 {
        return String::new();
    }
    match pattern.strip_suffix('+') {
        Some(repeated) if matches_one_character(repeated) => format!("{repeated}*"),
        _ if matches_one_character(pattern) => format!("{pattern}?"),
        _ => format!("(?:{pattern})?"),
    }
}

/// The same for a part that may repeat, as `.2` and `.3` do in `AC-1.2.3`.
fn repeatable_part(spellings: &PartTexts<'_>, pattern: &str) -> String {
    let repeats = spellings.iter().any(|spelling| spelling.matches(SEPARATORS).count() > 1);
    if !repeats {
        single_part(spellings, pattern)
    } else if spellings.contains("") {
        format!("(?:{pattern})*")
    } else {
        format!("(?:{pattern})+")
    }
}

/// Whether `pattern` is one character or one class, and so needs no group before a `?` or a `*`.
fn matches_one_character(pattern: &str) -> bool {
    let is_one_class = pattern.starts_with('[') && pattern.find(']') == Some(pattern.len() - 1);
    pattern.len() == 1 || is_one_class
}
