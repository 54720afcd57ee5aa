//! Lines that were probably meant as criteria, and what would make them so.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{lookalike, loose};
use crate::ids::{Definitions, Grammar};
use crate::markdown::{Line, LineKind};
use crate::wording::shorten;

/// How many characters of the line's text a fix repeats.
const LONGEST_QUOTE: usize = 60;

/// A line that looks like a criterion and defines none, such as `ac-1: Locks` or, under strict rules, `AC-1 - Locks`.
#[derive(Debug, Serialize, Deserialize)]
pub struct NearMiss {
    pub line: u32,
    /// The ID that it seems to mean, or else the ID as written.
    pub id: String,
    /// The line's text.
    pub source: String,
    /// Why it defines nothing.
    pub cause: String,
    /// What would make it a criterion.
    pub fix: String,
}

impl NearMiss {
    /// The near miss on `line`, unless it merely starts with the ID of a `defined` criterion.
    pub fn find(line: &Line, defined: &FxHashSet<&str>, grammar: &Grammar) -> Option<Self> {
        if matches!(line.kind, LineKind::Blank | LineKind::Divider | LineKind::Attestation | LineKind::Comment) {
            return None;
        }
        let attempt =
            attempt_at_start(line, defined, grammar).or_else(|| attempt_further_on(line, defined, grammar))?;
        if is_loose(grammar) && loose::goes_on_to_more_ids(attempt.rest, grammar) {
            return None;
        }
        let nearest_id = lookalike::nearest_id(attempt.id, grammar);
        let rewrite = match nearest_id.as_deref() {
            Some(id) if !defined.contains(id) => format!("write `{id}: {}`", attempt.quoted_text()),
            _ => format!("give it a free ID that matches `{}`", grammar.pattern),
        };
        let (cause, fix) = cause_and_fix(line, &attempt, &rewrite, grammar);
        let id = nearest_id.unwrap_or_else(|| attempt.id.to_owned());
        Some(Self { line: line.number, id, source: line.plain.clone(), cause, fix })
    }

    /// An item under "Acceptance Criteria" that Kiro's form gives no ID.
    pub fn unnumbered(line: &Line) -> Self {
        Self {
            line: line.number,
            id: line.plain.clone(),
            source: line.plain.clone(),
            cause: "it is no numbered item under a `Requirement` heading".to_owned(),
            fix: "number the list `1.`, `2.` and so on, below a heading such as `### Requirement 1`".to_owned(),
        }
    }
}

/// A line split at what its writer seems to have meant as an ID.
struct AttemptedDefinition<'a> {
    /// As written, so it may not match the pattern.
    id: &'a str,
    rest: &'a str,
    id_opens_line: bool,
}

impl AttemptedDefinition<'_> {
    /// The start of the criterion's text, for a fix to show.
    fn quoted_text(&self) -> String {
        let is_mark = |c: char| c.is_whitespace() || "|:：-.)]*~".contains(c) || lookalike::HYPHENS.contains(&c);
        let text = self.rest.trim_start_matches(is_mark).trim_end_matches([' ', '|', '*', '~']);
        if text.is_empty() { "what must hold".to_owned() } else { shorten(text, LONGEST_QUOTE) }
    }
}

/// An undefined ID, or a lookalike, that opens the line.
fn attempt_at_start<'a>(
    line: &'a Line,
    defined: &FxHashSet<&str>,
    grammar: &Grammar,
) -> Option<AttemptedDefinition<'a>> {
    let start = line.plain.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (id, rest) = match grammar.split_pattern(start) {
        Some((id, _)) if defined.contains(id) => return None,
        Some(split) => split,
        None => lookalike::split(start, grammar)?,
    };
    Some(AttemptedDefinition { id, rest, id_opens_line: true })
}

/// An undefined ID that would open the line but for a number, a tag, a label or a line break in HTML.
fn attempt_further_on<'a>(
    line: &'a Line,
    defined: &FxHashSet<&str>,
    grammar: &Grammar,
) -> Option<AttemptedDefinition<'a>> {
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        let label = r"(?i-u:(?:acceptance )?criteri(?:on|a)|scenario|story|requirement):?";
        let tag = r"[0-9]+(?:\.[0-9]+)*\.?|\[[^\]]*\]|\([^)]*\)|:[a-z_]+:";
        Regex::new(&format!(r"^(?:(?:{label}|{tag}) *)+$|^\| *[0-9.]* *\| *$")).expect("valid")
    });
    let has_line_break = line.content.contains("<br");
    for range in grammar.ids(&line.plain) {
        let before = &line.plain[..range.start];
        let rest = &line.plain[range.end..];
        let id = &line.plain[range];
        if !defined.contains(id) {
            let would_open_line = if has_line_break {
                // In plain text, a `<br>` has become a space.
                rest.starts_with(':') && before.ends_with(' ')
            } else {
                rest.trim_start().starts_with([':', '|']) && LEAD.is_match(before)
            };
            if would_open_line {
                return Some(AttemptedDefinition { id, rest, id_opens_line: false });
            }
        }
        // Without a line break, only the first ID can be meant to open the line.
        if !has_line_break {
            break;
        }
    }
    None
}

/// Why `line` defines nothing, and what to do. `rewrite` is the advice on its ID and text, which each fix opens with.
fn cause_and_fix(line: &Line, attempt: &AttemptedDefinition<'_>, rewrite: &str, grammar: &Grammar) -> (String, String) {
    let or_loosen = if is_loose(grammar) { "" } else { ", or set `definitions: loose`" };
    if line.kind == LineKind::Code && !grammar.dialect.fenced_definitions {
        let fix = format!("{rewrite} outside any code block, or set `fenced_definitions: true`");
        return ("it is in a code block".to_owned(), fix);
    }
    if line.kind == LineKind::FrontMatter {
        return ("it is in the front matter".to_owned(), format!("{rewrite} below the front matter"));
    }
    if line.kind == LineKind::Row && !is_loose(grammar) {
        return ("it is a table row".to_owned(), format!("{rewrite} on a line of its own{or_loosen}"));
    }
    if !attempt.id_opens_line {
        return ("a criterion's ID must open its line".to_owned(), format!("{rewrite} on a line of its own"));
    }
    if grammar.is_id(attempt.id) {
        return ("a criterion is its ID, a colon and its text".to_owned(), format!("{rewrite}{or_loosen}"));
    }
    let cause = format!("`{}` does not match the ID pattern `{}`", attempt.id, grammar.pattern);
    let fix = match lookalike::pattern_for(attempt.id) {
        Some(pattern) => format!("{rewrite}, or widen `id_pattern` to match `{pattern}`"),
        None => rewrite.to_owned(),
    };
    (cause, fix)
}

fn is_loose(grammar: &Grammar) -> bool {
    grammar.dialect.definitions == Definitions::Loose
}
