//! The lines that define criteria, and the text that goes with each.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{kiro, loose, near_miss};
use crate::ids::{Definitions, Grammar};
use crate::markdown::{Line, LineKind, inline};
use crate::text::Span;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Criterion {
    pub id: CompactString,
    pub line: u32,
    /// Where the ID stands on that line. None if the criterion has only a position, as in a numbered list.
    pub span: Option<Span>,
    pub retired: bool,
    pub text: String,
    /// The lines nested under it, which are part of its wording.
    pub detail: String,
}

impl Criterion {
    /// The text and its nested lines.
    pub fn wording(&self) -> String {
        format!("{} {}", self.text, self.detail).trim_end().to_owned()
    }

    /// The wording without spacing, which reflow changes.
    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.text.chars().chain(self.detail.chars()).filter(|c| !c.is_whitespace())
    }

    pub fn reads_like(&self, other: &Self) -> bool {
        (self.text == other.text && self.detail == other.detail) || self.letters().eq(other.letters())
    }
}

/// A line split as `ID: text`.
pub struct Opening<'a> {
    pub id: &'a str,
    pub retired: bool,
    pub text: String,
}

/// Marks of emphasis that the parser left as text, as it does in `**AC-1:**text`.
const LEFTOVERS: [char; 3] = ['*', '_', '`'];

impl<'a> Opening<'a> {
    pub fn of(plain: &'a str, grammar: &Grammar) -> Option<Self> {
        let start = plain.trim_start_matches(LEFTOVERS);
        let unstruck = start.strip_prefix("~~").map(|rest| rest.trim_start_matches(LEFTOVERS));
        let (id, rest) = grammar.split_pattern(unstruck.unwrap_or(start))?;
        let is_struck = unstruck.is_some() && rest.contains("~~");
        let rest = if is_struck { rest.replacen("~~", "", 1) } else { rest.to_owned() };
        let rest = rest.trim_start_matches(LEFTOVERS);
        let marked_before = strip_retired(rest.trim_start());
        let mut text = marked_before.unwrap_or(rest).trim_start_matches(LEFTOVERS).strip_prefix(':')?;
        if start.len() < plain.len() {
            text = text.trim_start_matches(LEFTOVERS);
        }
        let text = text.trim();
        let marked_after = strip_retired(text).or_else(|| strip_strike(text));
        let retired = is_struck || marked_before.is_some() || marked_after.is_some();
        Some(Self { id, retired, text: marked_after.unwrap_or(text).trim().to_owned() })
    }
}

/// What follows a leading `(retired)`, `[retired]` or `(retired: why)`.
pub fn strip_retired(text: &str) -> Option<&str> {
    let (open, close) = [('(', ')'), ('[', ']')].into_iter().find(|(open, _)| text.starts_with(*open))?;
    let (word, rest) = text[1..].split_at_checked("retired".len())?;
    if !word.eq_ignore_ascii_case("retired") || !rest.starts_with([close, ':']) {
        return None;
    }
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })?;
    Some(&rest[end + 1..])
}

/// The inside of a text that is struck through from end to end.
pub fn strip_strike(text: &str) -> Option<&str> {
    text.trim_end_matches('.').strip_prefix("~~")?.strip_suffix("~~").filter(|inside| !inside.contains("~~"))
}

/// Every definition among `lines`, in order, with any repeats.
pub fn read(lines: &[&Line], grammar: &Grammar) -> Vec<Criterion> {
    let is_read = |line: &Line| line.is_prose() || line.kind == LineKind::Code && grammar.dialect.fenced_definitions;
    let strict = |line: &&Line| Some(Opening::of(&line.plain, grammar).filter(|_| is_read(line))?.id.into());
    let mut ids: Vec<Option<CompactString>> = lines.iter().map(strict).collect();
    match grammar.dialect.definitions {
        Definitions::Strict => {}
        Definitions::Loose => loose::mark_definitions(lines, &mut ids, grammar),
        Definitions::Kiro => kiro::mark_definitions(lines, &mut ids),
    }
    let defined: rustc_hash::FxHashSet<&str> = ids.iter().flatten().map(CompactString::as_str).collect();
    let starts: Vec<(usize, &CompactString)> =
        ids.iter().enumerate().filter_map(|(at, id)| Some((at, id.as_ref()?))).collect();
    let mut criteria = Vec::new();
    for (nth, &(start, id)) in starts.iter().enumerate() {
        let (line, below) = (lines[start], &lines[start + 1..starts.get(nth + 1).map_or(lines.len(), |next| next.0)]);
        let runs_on =
            |next: &&&Line| next.kind == LineKind::Wrapped && near_miss::find(next, &defined, grammar).is_none();
        let (wrapped, below) = below.split_at(below.iter().take_while(runs_on).count());
        let contents: Vec<&str> = std::iter::once(&line).chain(wrapped).map(|line| line.content.as_str()).collect();
        let joined = inline::plain(&contents.join(" "));
        let mut criterion = Criterion {
            id: id.clone(),
            line: line.number,
            span: None,
            retired: false,
            text: String::new(),
            detail: detail(line, below),
        };
        let opening = Opening::of(&joined, grammar).or_else(|| Opening::of(&line.plain, grammar));
        match (opening.filter(|it| it.id == id && line.kind != LineKind::Row), grammar.dialect.definitions) {
            (Some(Opening { retired: false, text, .. }), Definitions::Strict | Definitions::Kiro)
                if text.is_empty() =>
            {
                continue;
            }
            (Some(opening), _) => (criterion.retired, criterion.text) = (opening.retired, opening.text),
            (None, _) => loose::word(&mut criterion, &joined, line.kind == LineKind::Row),
        }
        criteria.push(criterion);
    }
    criteria
}

/// The text of the lines in `below` that are nested under `line`.
fn detail(line: &Line, below: &[&Line]) -> String {
    let opens_list = line.kind != LineKind::Item && below.first().is_some_and(|next| next.kind == LineKind::Item);
    let is_nested = |next: &&&Line| match (line.kind, next.kind) {
        (LineKind::Heading(own), LineKind::Heading(other)) => other > own,
        (LineKind::Heading(_), _) | (_, LineKind::Blank | LineKind::Wrapped) => true,
        (_, LineKind::Heading(_)) | (LineKind::Row, _) => false,
        (_, kind) => next.indent > line.indent || (opens_list && kind == LineKind::Item),
    };
    let is_wording = |next: &&&Line| next.is_prose() || matches!(next.kind, LineKind::Row | LineKind::Code);
    let contents: Vec<&str> =
        below.iter().take_while(is_nested).filter(is_wording).map(|next| next.content.as_str()).collect();
    inline::plain(&contents.join(" "))
}
