//! `definitions: loose`: an ID that opens a list item, heading, paragraph or table row, with any separator.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::criteria::{Criterion, strip_retired, strip_strike};
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};

/// Gherkin's words for a scenario or an outline, in each of the languages that Cucumber lists.
static SCENARIO: LazyLock<FxHashSet<&str>> = LazyLock::new(|| include_str!("scenario_keywords.txt").lines().collect());
const LONGEST_KEYWORD: usize = 80;

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ":：-–—―−.)）]】|→=".contains(c)
}

/// Marks the first definition of each ID, given the lines that define one strictly.
pub fn mark_definitions(lines: &[&Line], ids: &mut [Option<CompactString>], grammar: &Grammar) {
    let mut first: FxHashMap<CompactString, (bool, usize)> = FxHashMap::default();
    let mut above: Option<&Line> = None;
    for (at, line) in lines.iter().enumerate() {
        let is_read = line.is_prose()
            || line.kind == LineKind::Row
            || line.kind == LineKind::Code && grammar.dialect.fenced_definitions;
        let opening = is_read.then(|| opening(&line.plain, grammar)).flatten();
        let found = ids[at].take().map(|id| (id, false)).or_else(|| {
            let (id, rest, is_scenario) = opening.filter(|(_, rest, _)| !goes_on_to_more_ids(rest, grammar))?;
            let is_set_off = is_scenario
                || line.content.starts_with(['*', '_'])
                || rest.trim_start().starts_with([':', '：', '—', '–', '|'])
                || rest.starts_with(" - ");
            let is_in_run = above.is_some_and(|above| above.indent == line.indent);
            // Prose may wrap before an ID, and a bare ID may only point elsewhere, so these give way to a clearer line.
            let is_doubtful = match line.kind {
                LineKind::Wrapped if !is_set_off && !is_in_run => return None,
                LineKind::Wrapped | LineKind::Code => !is_set_off,
                LineKind::Heading(_) => false,
                _ => rest.trim_matches(is_separator).is_empty(),
            };
            Some((id.into(), is_doubtful))
        });
        above = found.as_ref().map(|_| *line).filter(|line| line.kind != LineKind::Item);
        if let Some((id, is_doubtful)) = found {
            first.entry(id).and_modify(|known| *known = (*known).min((is_doubtful, at))).or_insert((is_doubtful, at));
        }
    }
    first.into_iter().for_each(|(id, (_, at))| ids[at] = Some(id));
}

/// The ID that opens `plain`, the rest, and whether a word for "Scenario" came first.
fn opening<'a>(plain: &'a str, grammar: &Grammar) -> Option<(&'a str, &'a str, bool)> {
    let start = plain.trim_start_matches(|c: char| !c.is_alphanumeric());
    let id = grammar.ids(&start[..start.floor_char_boundary(2 * LONGEST_KEYWORD)]).next()?;
    let lead = start[..id.start].trim_end_matches(|c: char| !c.is_alphabetic());
    let (id, rest) = grammar.split_pattern(&start[id.start..]).filter(|_| !start[..id.start].ends_with(['/', '#']))?;
    let is_scenario = !lead.is_empty() && SCENARIO.contains(lead.to_lowercase().as_str());
    let is_word_part =
        rest.starts_with(['\'', '’']) || rest.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic));
    ((lead.is_empty() || is_scenario) && !is_word_part).then_some((id, rest, is_scenario))
}

/// Whether the ID before `rest` opens a list or a range of them.
pub fn goes_on_to_more_ids(rest: &str, grammar: &Grammar) -> bool {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^ ?(?:(?<tight>/|\.\.+|[…〜～~])|[,&+、・–-]|と|(?:and|or|to|through) ) ?(?:and )?")
            .expect("valid")
    });
    JOINT.captures(rest).is_some_and(|joint| {
        let next = &rest[joint.get_match().end()..];
        let is_tight = joint.name("tight").is_some() || !joint[0].contains(' ');
        grammar.split_pattern(next).is_some() || is_tight && next.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Gives `criterion` its text, from the `plain` line that defines it in any form but the strict one.
pub fn word(criterion: &mut Criterion, plain: &str, is_row: bool) {
    let own_id = plain.find(criterion.id.as_str()).filter(|&at| !plain[..at].contains(char::is_numeric));
    let own_id = own_id.filter(|&at| at == 0 || !crate::ids::kiro::is_id(&criterion.id));
    let (before, rest) = own_id.map_or(("", plain), |at| (&plain[..at], &plain[at + criterion.id.len()..]));
    let is_struck = before.contains("~~") && rest.contains("~~");
    let rest = if is_struck { rest.replacen("~~", "", 1) } else { rest.to_owned() };
    let mut text = rest.trim_start_matches(|c| is_separator(c) || c == '*');
    let marked = strip_retired(text);
    text = marked.unwrap_or(text).trim_start_matches(is_separator);
    if is_row {
        // A status or a test's name is no part of the wording, or ticking one off would reword the criterion.
        let cells = text.split('|').map(str::trim).filter(|cell| !cell.is_empty());
        let is_sentence =
            |cell: &&str| cell.split(' ').count() >= 3 || cell.chars().filter(|c| *c >= '\u{2e80}').count() >= 8;
        let sentences: Vec<&str> = cells.clone().filter(is_sentence).collect();
        text = sentences.first().copied().or(cells.clone().next()).unwrap_or_default();
        criterion.detail = sentences.get(1..).unwrap_or_default().join(" | ");
    }
    let struck = strip_strike(text);
    criterion.retired = is_struck || marked.is_some() || struck.is_some();
    criterion.text = struck.unwrap_or(text).trim().to_owned();
    if criterion.text.is_empty() {
        criterion.text = std::mem::take(&mut criterion.detail);
    }
}
