//! `definitions: kiro`: the numbered criteria under `Requirement 2` are `2.1` and `2.2`, cited as `Requirement 2.1`.

use std::ops::Range;

use compact_str::{CompactString, format_compact};

use crate::ids::kiro::{number_length, split_id};
use crate::markdown::{Line, LineKind};

/// Kiro writes its headings in the user's language.
#[rustfmt::skip]
const REQUIREMENT: &[&str] = &[
    "requirement", "anforderung", "exigence", "requisito", "requerimiento", "vereiste", "wymaganie",
    "požadavek", "gereksinim", "krav", "persyaratan", "yêu cầu", "требование", "вимога", "要件", "要求", "需求", "요구사항",
];

/// A quick look for a requirement's heading.
pub fn may_hold_requirements(text: &str) -> bool {
    let labels = text.lines().map(str::trim_start).filter(|line| line.starts_with(['#', '*', '_']));
    labels.filter_map(|line| line.split_once(|c: char| c.is_ascii_digit())).any(|(word, _)| is_requirement(word))
}

fn is_requirement(word: &str) -> bool {
    let word = word.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches([' ', '-', '#']);
    REQUIREMENT.contains(&word.to_lowercase().as_str())
}

fn requirement_number(line: &Line) -> Option<u32> {
    line.label_level()?;
    let label = line.plain.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = label.split_at(label.find(|c: char| c.is_ascii_digit())?);
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();

    let is_whole = number_length(rest).is_none() && !rest[digits..].starts_with(|c: char| c.is_ascii_alphabetic());
    rest[..digits].parse().ok().filter(|_| is_requirement(word) && is_whole)
}

/// What to call a line in an unclosed comment or fence that would have been a requirement or a criterion.
pub fn hidden(line: &Line) -> Option<&str> {
    let is_criterion = line.ordinal.is_some() && line.plain.contains("SHALL");
    let is_heading =
        line.plain.strip_prefix("Requirement ").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_heading { line.plain.split(':').next() } else { is_criterion.then_some("a criterion") }
}

pub fn is_criteria_label(line: &Line) -> bool {
    let words = || line.plain.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    line.is_prose()
        && line.plain.len() < 60
        && (words() == "acceptance criteria"
            || line.label_level().is_some() && words().starts_with("acceptance criteria"))
}

/// The lines after the label at `at`, down to the next of its rank. One that is no heading ends at any heading.
pub fn section(lines: &[&Line], at: usize) -> Range<usize> {
    let rank = if let LineKind::Heading(level) = lines[at].kind { level } else { 6 };
    let ends = |line: &&&Line| {
        matches!(line.kind, LineKind::Heading(level) if level <= rank) || requirement_number(line).is_some()
    };
    at + 1..at + 1 + lines[at + 1..].iter().take_while(|line| !ends(line)).count()
}

/// The outermost items of the list that follows the label at `at`, or of every list in a heading's section.
pub fn items_under(lines: &[&Line], at: usize, within: &Range<usize>) -> Vec<usize> {
    let mut range = section(lines, at);
    range.end = range.end.min(within.end);
    let first = range.clone().find(|&at| lines[at].kind == LineKind::Item);
    let is_other_label = |&next: &usize| {
        Some(next) > first && !matches!(lines[at].kind, LineKind::Heading(_)) && lines[next].label_level().is_some()
    };
    let items: Vec<usize> =
        range.take_while(|at| !is_other_label(at)).filter(|&at| lines[at].kind == LineKind::Item).collect();
    let outermost = items.iter().map(|&at| lines[at].indent).min().unwrap_or_default();
    items.into_iter().filter(|&at| lines[at].indent < outermost + 2).collect()
}

pub fn mark_definitions(lines: &[&Line], ids: &mut [Option<CompactString>]) {
    for (heading, number) in (0..lines.len()).filter_map(|at| Some((at, requirement_number(lines[at])?))) {
        let body = section(lines, heading);
        let prefix = format!("{number}.");
        let spelt_out = |&at: &usize| {
            let (id, _) = split_id(&lines[at].plain).filter(|_| lines[at].is_prose())?;
            let is_wrapped_prose = lines[at].kind == LineKind::Wrapped
                && split_id(&lines[at - 1].plain).is_none()
                && !is_criteria_label(lines[at - 1]);
            (id.starts_with(&prefix) && !is_wrapped_prose).then_some((at, id.into()))
        };
        let mut found: Vec<(usize, CompactString)> = body.clone().filter_map(|at| spelt_out(&at)).collect();
        if found.is_empty() {
            let label = body.clone().find(|&at| is_criteria_label(lines[at])).unwrap_or(heading);
            let items = items_under(lines, label, &body).into_iter().filter_map(|at| Some((at, lines[at].ordinal?)));
            let items: Vec<(usize, u32)> = items.collect();
            // Markdown counts for those who write `1.` throughout.
            let is_lazy = items.iter().all(|(_, ordinal)| *ordinal == 1);
            let id = |(nth, (at, ordinal))| (at, format_compact!("{prefix}{}", if is_lazy { nth } else { ordinal }));
            found.extend((1..).zip(items).map(id));
        }
        found.into_iter().for_each(|(at, id)| _ = ids[at].get_or_insert(id));
    }
}

/// The first item under each "Acceptance Criteria" label that is no criterion.
pub fn unread<'a>(lines: &[&'a Line], is_defined: impl Fn(u32) -> bool) -> Vec<&'a Line> {
    let labels: Vec<usize> = (0..lines.len()).filter(|&at| is_criteria_label(lines[at])).collect();
    let ends = labels.iter().skip(1).copied().chain([lines.len()]);
    let lists = labels.iter().zip(ends).map(|(&label, end)| items_under(&lines[..end], label, &(0..end)));
    lists.filter_map(|items| items.into_iter().map(|at| lines[at]).find(|line| !is_defined(line.number))).collect()
}
