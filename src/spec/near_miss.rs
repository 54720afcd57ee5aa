//! Lines that were probably meant as criteria, and what would make them so.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::loose;
use crate::ids::{Definitions, Grammar, split_number};
use crate::markdown::{Line, LineKind};
use crate::wording::shorten;

const HYPHENS: [char; 9] = ['‐', '‑', '‒', '–', '—', '―', '−', '－', '﹣'];

#[derive(Debug, Serialize, Deserialize)]
pub struct NearMiss {
    pub line: u32,
    /// The ID that it seems to mean, or else the ID as written.
    pub id: String,
    pub source: String,
    pub cause: String,
    pub fix: String,
}

/// The near miss on `line`, unless it merely starts with the ID of a `defined` criterion.
pub fn find(line: &Line, defined: &FxHashSet<&str>, grammar: &Grammar) -> Option<NearMiss> {
    if matches!(line.kind, LineKind::Blank | LineKind::Divider | LineKind::Attestation | LineKind::Comment) {
        return None;
    }
    let start = line.plain.trim_start_matches(|c: char| !c.is_alphanumeric());
    let opening = match grammar.split_pattern(start) {
        Some((id, _)) if defined.contains(id) => None,
        exact => exact.or_else(|| split_lookalike(start, grammar).filter(|(word, rest)| !is_test_name(word, rest))),
    };
    let (written, rest) = opening.or_else(|| split_late_id(line, defined, grammar))?;
    let is_loose = grammar.dialect.definitions == Definitions::Loose;
    if is_loose && loose::goes_on_to_more_ids(rest, grammar) {
        return None;
    }
    let is_mark = |c: char| c.is_whitespace() || "|:：-.)]*~".contains(c) || HYPHENS.contains(&c);
    let text = rest.trim_start_matches(is_mark).trim_end_matches([' ', '|', '*', '~']);
    let corrected = correct(written, grammar);
    let free = corrected.as_deref().filter(|id| !defined.contains(id));
    let text = if text.is_empty() { "what must hold".to_owned() } else { shorten(text, 60) };
    let rewrite = match free {
        Some(id) => format!("write `{id}: {text}`"),
        None => format!("give it a free ID that matches `{}`", grammar.pattern),
    };
    let or_loosen = if is_loose { "" } else { ", or set `definitions: loose`" };
    let (cause, fix) = match line.kind {
        LineKind::Code if !grammar.dialect.fenced_definitions => (
            "it is in a code block".to_owned(),
            format!("{rewrite} outside any code block, or set `fenced_definitions: true`"),
        ),
        LineKind::FrontMatter => ("it is in the front matter".to_owned(), format!("{rewrite} below the front matter")),
        LineKind::Row if !is_loose => {
            ("it is a table row".to_owned(), format!("{rewrite} on a line of its own{or_loosen}"))
        }
        _ if opening.is_none() => {
            ("a criterion's ID must open its line".to_owned(), format!("{rewrite} on a line of its own"))
        }
        _ if corrected.as_deref() == Some(written) => {
            ("a criterion is its ID, a colon and its text".to_owned(), format!("{rewrite}{or_loosen}"))
        }
        _ => {
            let cause = format!("`{written}` does not match the ID pattern `{}`", grammar.pattern);
            match pattern_for(written) {
                Some(pattern) => (cause, format!("{rewrite}, or widen `id_pattern` to match `{pattern}`")),
                None => (cause, rewrite),
            }
        }
    };
    let id = corrected.unwrap_or_else(|| written.to_owned());
    Some(NearMiss { line: line.number, id, source: line.plain.clone(), cause, fix })
}

/// An item under "Acceptance Criteria" that Kiro's form gives no ID.
pub fn unnumbered(line: &Line) -> NearMiss {
    NearMiss {
        line: line.number,
        id: line.plain.clone(),
        source: line.plain.clone(),
        cause: "it is no numbered item under a `Requirement` heading".to_owned(),
        fix: "number the list `1.`, `2.` and so on, below a heading such as `### Requirement 1`".to_owned(),
    }
}

/// Splits at an undefined ID that would open the line but for a number, a tag or a line break in HTML.
fn split_late_id<'a>(line: &'a Line, defined: &FxHashSet<&str>, grammar: &Grammar) -> Option<(&'a str, &'a str)> {
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        let label = r"(?i-u:(?:acceptance )?criteri(?:on|a)|scenario|story|requirement):?";
        let tag = r"[0-9]+(?:\.[0-9]+)*\.?|\[[^\]]*\]|\([^)]*\)|:[a-z_]+:";
        Regex::new(&format!(r"^(?:(?:{label}|{tag}) *)+$|^\| *[0-9.]* *\| *$")).expect("valid")
    });
    let (text, mut ids) = (line.plain.as_str(), grammar.ids(&line.plain));
    let is_undefined = |id: &std::ops::Range<usize>| !defined.contains(&text[id.clone()]);
    let id = if line.content.contains("<br") {
        ids.filter(is_undefined).find(|id| text[id.end..].starts_with(':') && text[..id.start].ends_with(' '))
    } else {
        let is_set_off = |id: &std::ops::Range<usize>| text[id.end..].trim_start().starts_with([':', '|']);
        ids.next().filter(|id| is_undefined(id) && is_set_off(id) && LEAD.is_match(&text[..id.start]))
    }?;
    Some((&text[id.clone()], &text[id.end..]))
}

/// `ac1_locks_the_account`, unless it is written in capitals and a colon follows.
fn is_test_name(word: &str, rest: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9][a-z]?_[A-Za-z]{2}").expect("valid"));
    WORDS.is_match(word) && !(word.starts_with(char::is_uppercase) && rest.starts_with(':'))
}

/// Splits off something that has the pattern's first letters and a number, but is no ID.
fn split_lookalike<'a>(text: &'a str, grammar: &Grammar) -> Option<(&'a str, &'a str)> {
    static TAIL: LazyLock<Regex> = LazyLock::new(|| {
        let hyphen = format!("[-_{}]", String::from_iter(HYPHENS));
        let numbered = format!(
            r"(?:(?:{hyphen}[A-Za-z]+)+{hyphen}?| ?(?:{hyphen}|[:：#.])? ?)\d+(?:(?:{hyphen}|\.)?[A-Za-z0-9]+)*"
        );
        Regex::new(&format!(r"^(?:({numbered})|((?:{hyphen}[A-Z]+)+) ?:)")).expect("valid")
    });
    grammar.stems().iter().find_map(|stem| {
        let (_, tail) = text.split_at_checked(stem.len()).filter(|(start, _)| start.eq_ignore_ascii_case(stem))?;
        let found = TAIL.captures(tail)?;
        Some(text.split_at(stem.len() + found.get(1).or(found.get(2))?.end()))
    })
}

/// The valid ID nearest to `written`, differing only in case, separators and leading zeros.
fn correct(written: &str, grammar: &Grammar) -> Option<String> {
    if grammar.is_id(written) {
        return Some(written.to_owned());
    }
    let (series, digits) = split_number(written).filter(|(_, digits)| written.ends_with(digits))?;
    let words: Vec<&str> = series.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let (series, number) = (words.join("-").to_uppercase(), digits.trim_start_matches('0'));
    let spellings = ["-", "", "_", " "].into_iter().flat_map(|mark| (1..=4).map(move |width| (mark, width)));
    spellings.map(|(mark, width)| format!("{series}{mark}{number:0>width$}")).find(|id| grammar.is_id(id))
}

/// A pattern for IDs shaped like `written`, if that is a shape a team would choose.
pub fn pattern_for(written: &str) -> Option<String> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+[a-z]?").expect("valid"));
    let is_plain = written.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (is_plain && written.starts_with(|c: char| c.is_ascii_uppercase())).then(|| {
        let number = |found: &regex::Captures<'_>| match found[0].ends_with(|c: char| c.is_ascii_digit()) {
            true => "[0-9]+",
            false => "[0-9]+[a-z]?",
        };
        DIGITS.replace_all(&written.replace('.', r"\."), number).into_owned()
    })
}

/// A sign that a file numbers its criteria in a way that the settings do not read.
#[derive(Debug, Serialize, Deserialize)]
pub struct OtherNumbering {
    pub line: u32,
    pub example: String,
    /// The setting that would read it.
    pub setting: String,
}

pub fn other_numbering(lines: &[&Line]) -> Option<OtherNumbering> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[|\[ ]*(?:(Requirement [0-9]+)|([A-Z]+(?:[-_][A-Z]+)*[-_]?[0-9]+(?:[-.][0-9]+)*))(?-u:\b)(:)?")
            .expect("valid")
    });
    let mut seen: FxHashSet<String> = FxHashSet::default();
    lines.iter().filter(|line| line.is_prose() || line.kind == LineKind::Row).find_map(|line| {
        let found = NUMBERED.captures(&line.plain)?;
        let (example, setting) = match (found.get(1), found.get(2)) {
            (Some(heading), _) => (heading.as_str(), "definitions: kiro".to_owned()),
            (_, id) => (id?.as_str(), format!("id_pattern: '{}'", pattern_for(id?.as_str())?)),
        };
        // One `S3 buckets…` is prose. `FR-001: x`, or a second of a series, is a numbering.
        let is_clear = (found.get(3).is_some() && example.contains(['-', ' ']))
            || line.label_level().is_some() && example.contains(' ');
        (is_clear || !seen.insert(setting.clone())).then(|| OtherNumbering {
            line: line.number,
            example: example.to_owned(),
            setting,
        })
    })
}
