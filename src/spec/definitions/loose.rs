//! `definitions: loose`: an ID that opens a list item, heading, paragraph or table row, with any separator.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::FIRST_CJK;
use super::{kiro, strict};
use crate::ids::{self, Grammar};
use crate::markdown::{Line, LineKind};
use crate::spec::criterion::Criterion;
use crate::spec::marks::Marks;

/// Gherkin's words for a scenario or an outline, in each of the languages that Cucumber lists.
static SCENARIO_KEYWORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("scenario_keywords.txt").lines().collect());
/// Labels that say that the ID after them is the line's own: `**Requirement ID:** REQ-1`.
const ID_LABELS: &[&str] = &["id", "requirement id", "req id", "criterion id", "identifier"];
/// Labels that say so only in a heading. Elsewhere, `Requirement: REQ-1` points to a requirement.
const HEADING_LABELS: &[&str] = &["requirement", "criterion", "acceptance criterion"];
/// How many bytes at the start of a line are searched for an ID. That leaves room for the longest keyword.
const SEARCHED_LENGTH: usize = 160;

/// How surely a line that opens with an ID defines it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clarity {
    /// Under an "Acceptance criteria" heading, or after a label.
    Certain,
    Clear,
    /// A table's row that is under no such heading, and may only give a status.
    Tabled,
    /// Prose that may just have wrapped before an ID, or a bare ID that may only point elsewhere.
    Doubtful,
}

/// Leaves one definition of each ID in `ids`: its first clear line, or else its first doubtful one.
/// A row of a table gives way to a later line that is certain.
///
/// `ids` has an entry for each of `lines`, and comes in with the IDs that they define strictly.
pub fn mark_definitions(lines: &[&Line], ids: &mut [Option<CompactString>], grammar: &Grammar) {
    let mut chosen: FxHashMap<CompactString, (usize, Clarity)> = FxHashMap::default();
    // The indent of the line above, if that is a definition and no list item.
    let mut run_indent: Option<usize> = None;
    // The level of the "Acceptance criteria" label that the line is under.
    let mut criteria_level: Option<u8> = None;
    for (index, line) in lines.iter().enumerate() {
        criteria_level = level_after(line, criteria_level);
        let definition = match ids[index].take() {
            Some(id) => Some((id, Clarity::Clear)),
            None => loose_definition(line, run_indent, grammar),
        };
        let Some((id, clarity)) = definition else {
            run_indent = None;
            continue;
        };
        let clarity = match clarity {
            Clarity::Clear if criteria_level.is_some() => Clarity::Certain,
            Clarity::Clear if line.kind == LineKind::Row => Clarity::Tabled,
            _ => clarity,
        };
        run_indent = if line.kind == LineKind::Item { None } else { Some(line.indent) };
        let (chosen_index, chosen_clarity) = chosen.entry(id).or_insert((index, clarity));
        let is_better = match *chosen_clarity {
            Clarity::Doubtful => clarity != Clarity::Doubtful,
            Clarity::Tabled => clarity == Clarity::Certain,
            Clarity::Clear | Clarity::Certain => false,
        };
        if is_better {
            *chosen_index = index;
            *chosen_clarity = clarity;
        }
    }
    for (id, (index, _)) in chosen {
        ids[index] = Some(id);
    }
}

/// The ID that `line` may define, whatever stands around it.
pub fn defined_id(line: &Line, grammar: &Grammar) -> Option<CompactString> {
    loose_definition(line, None, grammar).map(|(id, _)| id)
}

/// The level of the "Acceptance criteria" label that is in force after `line`. One that is no heading ends at any.
fn level_after(line: &Line, level: Option<u8>) -> Option<u8> {
    match line.kind {
        LineKind::Heading(own) if kiro::is_criteria_label_in_any_language(line) => Some(own),
        LineKind::Heading(own) => level.filter(|&level| level < own),
        _ if level.is_none() && line.is_label() && kiro::is_criteria_label_in_any_language(line) => Some(u8::MAX),
        _ => level,
    }
}

/// Whether `line` is only a label and `id`, as `**Requirement ID:** REQ-1` is. Its wording is in the lines below it.
pub fn is_label_only(line: &Line, id: &str) -> bool {
    line.plain.strip_suffix(id).is_some_and(|before| is_among(ID_LABELS, before))
}

/// Whether the text before an ID is one of the labels that `labelled_definitions` reads.
pub fn is_id_label(before_id: &str) -> bool {
    is_among(ID_LABELS, before_id) || is_among(HEADING_LABELS, before_id)
}

fn is_among(labels: &[&str], before_id: &str) -> bool {
    let words = before_id.trim_matches(|c: char| !c.is_alphabetic());
    before_id.contains([':', '：']) && labels.iter().any(|label| words.eq_ignore_ascii_case(label))
}

/// The ID that `line` may define. `run_indent` is the indent at which it would go on with a run of definitions.
fn loose_definition(line: &Line, run_indent: Option<usize>, grammar: &Grammar) -> Option<(CompactString, Clarity)> {
    if !strict::may_define(line, grammar) && line.kind != LineKind::Row {
        return None;
    }
    let LeadingId { id, rest, follows_keyword, follows_label } = LeadingId::parse(line, grammar)?;
    if goes_on_to_more_ids(rest, grammar) {
        return None;
    }
    let is_set_off = follows_keyword
        || line.content.starts_with(['*', '_'])
        || rest.trim_start().starts_with([':', '：', '—', '–', '|'])
        || rest.starts_with(" - ");
    let clarity = match line.kind {
        _ if follows_label => Clarity::Certain,
        LineKind::Heading(_) => Clarity::Clear,
        LineKind::Wrapped | LineKind::Code if is_set_off => Clarity::Clear,
        LineKind::Wrapped if run_indent != Some(line.indent) => return None,
        LineKind::Wrapped | LineKind::Code => Clarity::Doubtful,
        _ if rest.chars().all(is_separator) => Clarity::Doubtful,
        _ => Clarity::Clear,
    };
    Some((id.into(), clarity))
}

/// An ID with nothing before it on its line but marks, a label, or a word for "Scenario": `Scenario: AC-1 locks`.
struct LeadingId<'a> {
    id: &'a str,
    rest: &'a str,
    /// Whether a word for "Scenario" came first.
    follows_keyword: bool,
    /// Whether a label such as `Requirement ID:` did.
    follows_label: bool,
}

impl<'a> LeadingId<'a> {
    fn parse(line: &'a Line, grammar: &Grammar) -> Option<Self> {
        let text = line.plain.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first_id = grammar.ids(&text[..text.floor_char_boundary(SEARCHED_LENGTH)]).next()?;
        let (before, from_id) = text.split_at(first_id.start);
        // `login/AC-1` and `#AC-1` refer to a criterion.
        if before.ends_with(['/', '#']) {
            return None;
        }
        let words_before = before.trim_end_matches(|c: char| !c.is_alphabetic());
        let is_label = is_among(ID_LABELS, before) || (line.is_heading() && is_among(HEADING_LABELS, before));
        // In a code block, `id: REQ-1` is data, and mostly a link.
        let follows_label = is_label && grammar.dialect.labelled_definitions && line.kind != LineKind::Code;
        let follows_keyword = !words_before.is_empty() && !follows_label;
        if follows_keyword && !SCENARIO_KEYWORDS.contains(words_before.to_lowercase().as_str()) {
            return None;
        }
        let (id, rest) = grammar.split_pattern(from_id)?;
        if continues_word(rest) { None } else { Some(Self { id, rest, follows_keyword, follows_label }) }
    }
}

/// Whether `rest` makes the ID before it part of a word, as in `AC-1's` and `AC-1-related`.
fn continues_word(rest: &str) -> bool {
    match rest.strip_prefix('-') {
        Some(after_hyphen) => after_hyphen.starts_with(char::is_alphabetic),
        None => rest.starts_with(['\'', '’']),
    }
}

/// Whether the ID before `rest` opens a list or a range of them, as in `AC-1 and AC-2` and `AC-1..3`.
pub fn goes_on_to_more_ids(rest: &str, grammar: &Grammar) -> bool {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^ ?(?:(?<tight>/|\.\.+|[…〜～~])|[,&+、・–-]|と|(?:and|or|to|through) ) ?(?:and )?")
            .expect("valid")
    });
    let Some(joint) = JOINT.captures(rest) else {
        return false;
    };
    let next = &rest[joint.get_match().end()..];
    // A bare number stands for an ID only after a tight joint: in `AC-1 - 3 tries` it opens the text.
    let is_tight = joint.name("tight").is_some() || !joint[0].contains(' ');
    grammar.split_pattern(next).is_some() || (is_tight && next.starts_with(|c: char| c.is_ascii_digit()))
}

/// Gives `criterion` its text, and its marks. `plain` defines it in any form but the strict one.
pub fn fill_wording(criterion: &mut Criterion, plain: &str, kind: LineKind) {
    let (before, rest) = split_around_id(plain, &criterion.id).unwrap_or(("", plain));
    let is_id_struck = before.contains("~~") && rest.contains("~~");
    let rest = if is_id_struck { rest.replacen("~~", "", 1) } else { rest.to_owned() };
    let rest = rest.trim_start_matches(|c| is_separator(c) || c == '*');
    let mut marks = Marks { retired: is_id_struck, planned: false };
    let after_mark = marks.take_word(rest);
    let mut text = after_mark.unwrap_or(rest).trim_start_matches(is_separator);
    if kind == LineKind::Row {
        (text, criterion.detail) = wording_of_row(text);
    }
    criterion.text = marks.take(text).trim().to_owned();
    criterion.add_marks(marks);
    if criterion.text.is_empty() {
        criterion.text = std::mem::take(&mut criterion.detail);
    }
}

/// What stands before and after `id`, if it labels `plain` and is not just part of its text.
fn split_around_id<'a>(plain: &'a str, id: &str) -> Option<(&'a str, &'a str)> {
    let (before, after) = plain.split_once(id)?;
    // Kiro's `2.1` is only a number anywhere but at the very start.
    let is_label = before.is_empty() || !(before.contains(char::is_numeric) || ids::kiro::is_id(id));
    if is_label { Some((before, after)) } else { None }
}

/// The text and the detail in the cells of a row: its first sentence and the others, or else its first cell.
///
/// A status or a test's name is no part of the wording, or ticking one off would reword the criterion.
fn wording_of_row(row: &str) -> (&str, String) {
    let mut cells = row.split('|').map(str::trim).filter(|cell| !cell.is_empty());
    let sentences: Vec<&str> = cells.clone().filter(|cell| is_sentence(cell)).collect();
    match sentences.split_first() {
        Some((first, others)) => (first, others.join(" | ")),
        None => (cells.next().unwrap_or_default(), String::new()),
    }
}

fn is_sentence(cell: &str) -> bool {
    cell.split(' ').count() >= 3 || cell.chars().filter(|c| *c >= FIRST_CJK).count() >= 8
}

/// Whether `c` may stand between an ID and its text.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || ":：-–—―−.)）]】|→=".contains(c)
}
