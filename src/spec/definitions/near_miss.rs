//! Lines that were probably meant as criteria, and what would make them so.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::pieces::{self, BuriedDefinition, PieceStart};
use super::{lookalike, loose};
use crate::ids::{Definitions, Grammar};
use crate::markdown::{Line, LineKind, inline};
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
        let attempt = attempt_at_start(line, defined, grammar)
            .or_else(|| attempt_in_row(line, defined, grammar))
            .or_else(|| attempt_in_piece(line, defined, grammar))?;
        if is_loose(grammar) && loose::goes_on_to_more_ids(&attempt.rest, grammar) {
            return None;
        }
        let nearest_id = lookalike::nearest_id(&attempt.id, grammar);
        let rewrite = match nearest_id.as_deref() {
            Some(id) if !defined.contains(id) => format!("write `{id}: {}`", attempt.quoted_text()),
            _ => format!("give it a free ID that matches `{}`", grammar.pattern),
        };
        let (cause, fix) = cause_and_fix(line, &attempt, &rewrite, grammar);
        let id = nearest_id.unwrap_or(attempt.id);
        Some(Self { line: line.number, id, source: inline::plain(&line.content), cause, fix })
    }

    /// An item under "Acceptance Criteria" that Kiro's form gives no ID.
    pub fn unnumbered(line: &Line) -> Self {
        Self {
            line: line.number,
            id: line.plain.clone(),
            source: inline::plain(&line.content),
            cause: "it is no numbered item under a `Requirement` heading".to_owned(),
            fix: "number the list `1.`, `2.` and so on, below a heading such as `### Requirement 1`".to_owned(),
        }
    }
}

/// A line split at what its writer seems to have meant as an ID.
struct AttemptedDefinition {
    /// It may not match the pattern.
    id: String,
    rest: String,
    id_opens_line: bool,
    /// Whether `id` is written with a character that it does not have.
    is_misspelt: bool,
}

impl AttemptedDefinition {
    fn new(id: &str, rest: &str, id_opens_line: bool) -> Self {
        Self { id: id.to_owned(), rest: inline::without_guards(rest), id_opens_line, is_misspelt: false }
    }

    /// The start of the criterion's text, for a fix to show.
    fn quoted_text(&self) -> String {
        let is_mark = |c: char| c.is_whitespace() || "|:：-.)]*~".contains(c) || lookalike::HYPHENS.contains(&c);
        let text = self.rest.trim_start_matches(is_mark).trim_end_matches([' ', '|', '*', '~']);
        if text.is_empty() { "what must hold".to_owned() } else { shorten(text, LONGEST_QUOTE) }
    }
}

/// An undefined ID, or a lookalike, that opens the line.
fn attempt_at_start(line: &Line, defined: &FxHashSet<&str>, grammar: &Grammar) -> Option<AttemptedDefinition> {
    let start = line.plain.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (id, rest) = match grammar.split_pattern(start) {
        Some((id, _)) if defined.contains(id) => return None,
        Some(split) => split,
        None => lookalike::split(start, grammar)?,
    };
    Some(AttemptedDefinition::new(id, rest, true))
}

/// An undefined ID that fills a cell, after one that only numbers the row.
fn attempt_in_row(line: &Line, defined: &FxHashSet<&str>, grammar: &Grammar) -> Option<AttemptedDefinition> {
    let (before, _) = line.plain.rsplit_once('|')?;
    let range = grammar.ids(before).next()?;
    let (id, rest) = (&line.plain[range.clone()], &line.plain[range.end..]);
    let is_attempt =
        !defined.contains(id) && rest.trim_start().starts_with('|') && !pieces::has_words(&before[..range.start]);
    is_attempt.then(|| AttemptedDefinition::new(id, rest, false))
}

/// An undefined ID and a colon, with no words between them and the start of the line, or of a piece of it.
fn attempt_in_piece(line: &Line, defined: &FxHashSet<&str>, grammar: &Grammar) -> Option<AttemptedDefinition> {
    for piece in pieces::split(line) {
        let plain = piece.plain(line);
        let mut buried = BuriedDefinition::find(&plain, grammar);
        if buried.is_none() && matches!(piece.start, PieceStart::Break | PieceStart::ListItem) {
            buried = BuriedDefinition::find_lookalike(&plain, grammar);
        }
        if let Some(BuriedDefinition { id, rest, is_misspelt }) = buried
            && !defined.contains(id.as_str())
        {
            return Some(AttemptedDefinition { is_misspelt, ..AttemptedDefinition::new(&id, &rest, false) });
        }
    }
    None
}

/// Why `line` defines nothing, and what to do. `rewrite` is the advice on its ID and text, which each fix opens with.
fn cause_and_fix(line: &Line, attempt: &AttemptedDefinition, rewrite: &str, grammar: &Grammar) -> (String, String) {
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
    if attempt.is_misspelt {
        return ("its ID holds a stray character, which may be invisible".to_owned(), rewrite.to_owned());
    }
    if !attempt.id_opens_line {
        return ("a criterion's ID must open its line".to_owned(), format!("{rewrite} on a line of its own"));
    }
    if grammar.is_id(&attempt.id) {
        return ("a criterion is its ID, a colon and its text".to_owned(), format!("{rewrite}{or_loosen}"));
    }
    let cause = format!("`{}` does not match the ID pattern `{}`", attempt.id, grammar.pattern);
    let fix = match lookalike::pattern_for(&attempt.id) {
        Some(pattern) => format!("{rewrite}; failing that, widen `id_pattern` to match `{pattern}`"),
        None => rewrite.to_owned(),
    };
    (cause, fix)
}

fn is_loose(grammar: &Grammar) -> bool {
    grammar.dialect.definitions == Definitions::Loose
}
