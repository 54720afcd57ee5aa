//! One item of a checklist: its ID, its wording, and the evidence or reason after that.
//!
//! A criterion's own wording may hold dashes and the words "covered by", so where an item's wording ends
//! cannot be told from the item alone. Each possible reading is offered, and the criterion picks one.

use std::sync::LazyLock;

use regex::Regex;

use super::location::Location;
use super::placeholder::is_placeholder;
use crate::ids::Grammar;
use crate::markdown::inline;
use crate::wording::is_active;

/// How many of an item's first dashes or markers are tried as the end of its wording. The last one always is.
const MOST_READINGS: usize = 64;

static COVERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)[*_]*\bcovered[ _-]+(?:by|in|at)\b[*_:]*").expect("valid"));
static BLOCKED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i-u)[*_]*\bblocked[*_ ]*:[*_]*").expect("valid"));
static DASH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" [-–−‒‐﹣]{1,3}(?: |$)|[—―－﹘⸺⸻→]|--+|– |\n").expect("valid"));
static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)^[ *_]*(?:blocked|covered)\b[ *_:-]*(?:(?:by|on|in|at)\b[ *_:]*)?").expect("valid")
});

#[derive(Debug)]
pub struct Claim {
    pub line: u32,
    /// None when it has no check box that can be read.
    pub is_checked: Option<bool>,
    pub instance: Option<String>,
    pub id: Option<String>,
    /// As written, with a line break before each nested line.
    pub body: String,
}

pub struct Reading<'a> {
    /// Without the ID. Empty when the item gives none, or a placeholder.
    pub wording: String,
    /// The evidence or the reason, as written.
    tail: &'a str,
}

impl Reading<'_> {
    pub fn locations(&self) -> Vec<Location> {
        let mut parts: Vec<&str> = COVERED.split(self.tail).collect();
        let mut locations = if parts.len() > 1 { Location::in_prose(parts.remove(0)) } else { Vec::new() };
        locations.extend(parts.into_iter().flat_map(Location::in_evidence));
        locations
    }

    /// None when it is missing or a placeholder.
    pub fn reason(&self) -> Option<String> {
        let tail = self.tail.trim_start_matches(|c: char| c.is_whitespace() || "-–—".contains(c));
        let label = BLOCKED.find(tail).filter(|label| label.start() == 0);
        let reason = inline::plain(&tail[label.map_or(0, |label| label.end())..]);
        let reason = if reason.contains('(') { &reason } else { reason.trim_end_matches(')') };
        let says_nothing = |part: &str| is_slot(&inline::plain(&LEAD_IN.replace(part, "")));
        let is_empty = says_nothing(reason) || DASH.split(tail).flat_map(|part| part.split('(')).all(says_nothing);
        (!is_empty).then(|| reason.to_owned())
    }
}

impl Claim {
    pub fn new(line: u32, is_checked: Option<bool>, body: String, grammar: &Grammar) -> Self {
        // Chat programs and word processors put in the forms that do not break.
        let body = body.replace('\u{2011}', "-").replace(['\u{a0}', '\u{202f}'], " ");
        // All that is left of a dash in a file that was saved in a Windows code page.
        let body = body.replace(" \u{fffd} ", " — ");
        let plain = inline::plain(body.lines().next().unwrap_or_default());
        let name = split_name(&plain, grammar);
        let instance = name.and_then(|(instance, ..)| instance).map(str::to_owned);
        Self { line, is_checked, instance, id: name.map(|(_, id, _)| id.to_owned()), body }
    }

    /// Every way to read it. The first is the one to take when no criterion fits another.
    pub fn readings<'a>(&'a self, grammar: &'a Grammar) -> impl Iterator<Item = Reading<'a>> {
        let body = self.body.as_str();
        let is_checked = self.is_checked != Some(false);
        let markers: Vec<usize> =
            if is_checked { &COVERED } else { &BLOCKED }.find_iter(body).map(|it| it.start()).collect();
        let dashes: Vec<_> = DASH.find_iter(body).map(|dash| (dash.start(), dash.end())).collect();
        let is_set_off = |at: &&usize| body[..**at].trim_end_matches(' ').ends_with(|c: char| !c.is_alphanumeric());
        let marker = markers.iter().find(is_set_off).or(markers.first()).map(|&at| (at, at));
        let nested = body.find('\n').map(|at| (at, at + 1));
        let dash = if is_checked { dashes.last() } else { dashes.first() };
        let whole = (body.len(), body.len());
        let usual = [marker.or(dash.copied()), nested].into_iter().flatten().min().unwrap_or(whole);
        // Words between a dash and "covered by" are still wording, and must agree with the criterion.
        let others = dashes.into_iter().filter(|_| !is_checked || markers.is_empty()).collect::<Vec<_>>();
        let few = |splits: Vec<(usize, usize)>| {
            splits.last().copied().into_iter().chain(splits.into_iter().take(MOST_READINGS))
        };
        let splits = [usual, whole].into_iter().chain(nested).chain(few(others));
        splits.chain(few(markers.iter().map(|&at| (at, at)).collect())).map(move |(end, start)| {
            let plain = inline::plain(&body[..end]);
            let wording = split_name(&plain, grammar).map_or(plain.as_str(), |(.., wording)| wording);
            let wording = wording.trim_end_matches(is_separator);
            let is_unworded = self.id.is_some() && stands_for_wording(wording);
            Reading { wording: if is_unworded { String::new() } else { wording.to_owned() }, tail: &body[start..] }
        })
    }
}

/// What a template leaves for its user to replace.
fn is_slot(text: &str) -> bool {
    let text = text.trim_end_matches(['.', ')']);
    let slots = ["why", "the reason", "your reason", "reason here", "path:line", "file:line"];
    is_placeholder(text) || slots.contains(&text.to_lowercase().as_str())
}

/// Stricter than for a reason, since "Todo lists sort by date" is a wording that may have drifted.
fn stands_for_wording(text: &str) -> bool {
    let is_whole = !text.contains(' ') || text.starts_with(['<', '{', '[']) && text.ends_with(['>', '}', ']']);
    let words = text.trim_matches(['(', ')']).to_lowercase();
    is_whole && is_placeholder(text) || ["text", "criterion", "criterion text"].contains(&words.as_str())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || "-–—―−‒‐－﹘﹣⸺⸻→|:：,;(".contains(c)
}

/// The instance and ID that `plain` opens with, and the text after them.
pub fn split_name<'a>(plain: &'a str, grammar: &Grammar) -> Option<(Option<&'a str>, &'a str, &'a str)> {
    let start = plain.trim_start_matches(|c: char| "*_`[(| ".contains(c) || !c.is_ascii() && !c.is_alphanumeric());
    let qualified = || {
        let (name, rest) = start.split_once(['/', ':', '#']).filter(|(name, _)| !name.contains(' '))?;
        Some((Some(name), grammar.split_id(rest)?))
    };
    let (instance, (id, rest)) = grammar.split_id(start).map(|split| (None, split)).or_else(qualified)?;
    let rest = rest.trim_start_matches(['*', '_', '`', ']', ')', '.']);
    Some((instance, id, rest.trim_start_matches(|c| is_separator(c) && c != '(')))
}

/// Whether `text` says where something is covered, or what blocks it.
pub fn makes_claim(text: &str) -> bool {
    let names_place = |marker: regex::Match<'_>| {
        let rest = text[marker.end()..].trim();
        rest.is_empty()
            || rest.split(' ').next().is_some_and(|word| word.trim_end_matches('.').contains(['/', '.', '`', '[']))
            || !Location::in_evidence(rest).is_empty()
    };
    BLOCKED.is_match(text) || COVERED.find_iter(text).last().is_some_and(names_place)
}

pub fn opens_with_claim(text: &str) -> bool {
    [&COVERED, &BLOCKED].iter().any(|marker| marker.find(text).is_some_and(|found| found.start() == 0))
}

/// A wording without what may differ between two copies of it: case, spacing, decoration and a final stop.
pub fn comparable(wording: &str) -> String {
    let is_decoration = |c: &char| c.is_whitespace() || is_active(*c) || "*_`~\\".contains(*c);
    let plain = wording.chars().filter(|c| !is_decoration(c)).flat_map(char::to_lowercase).map(|c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' | '\u{2011}' | '\u{fffd}' => '-',
        'ς' => 'σ',
        other => other,
    });
    let plain: String = plain.collect();
    plain.trim_matches(|c| is_separator(c) || ".。])\"".contains(c)).to_owned()
}
