//! The IDs of a Kiro requirements.md. This is what `definitions: kiro` reads, and more: headings in any language,
//! items with a suffix, and lists of bullets. Functions take and return indexes into `lines`.

use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::kiro::number_length;
use crate::markdown::{Line, LineKind};
use crate::method::own_number::{OwnNumber, number_list};
use crate::spec::definitions::kiro;

/// In characters. A heading with more before its number is a title that happens to have one.
const LONGEST_WORD: usize = 24;

/// The index of each requirement's heading, and its number.
pub fn headings(lines: &[&Line]) -> Vec<(usize, u32)> {
    let mut known = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some(number) = kiro::requirement_number(line) {
            known.push((index, number));
        }
    }
    if known.is_empty() { headings_by_shape(lines) } else { known }
}

/// With no word for "Requirement" that acgate knows, it is the word that most often opens a numbered heading
/// with criteria below. cc-sdd also allows none, as in `### 1. Sign in`.
fn headings_by_shape(lines: &[&Line]) -> Vec<(usize, u32)> {
    let mut by_word: FxHashMap<(&str, u8), (usize, Vec<(usize, u32)>)> = FxHashMap::default();
    for (index, line) in lines.iter().enumerate() {
        let LineKind::Heading(level) = line.kind else { continue };
        let Some((word, number)) = split_heading(&line.plain) else { continue };
        let body = &lines[kiro::section(lines, index)];
        let has_label = body.iter().any(|line| kiro::is_criteria_label_in_any_language(line));
        let has_list = body.iter().any(|line| line.ordinal.is_some() && line.kind == LineKind::Item);
        let has_shall = body.iter().any(|line| line.plain.contains("SHALL") || line.plain.contains(" shall "));
        let weight = usize::from(has_label || has_shall) * 4 + usize::from(has_list && !word.is_empty());
        let (total, headings) = by_word.entry((word, level)).or_default();
        *total += weight;
        headings.push((index, number));
    }
    // Of equals, the deeper heading is the requirement, and the other is a chapter.
    let best = by_word.into_iter().max_by_key(|&((word, level), (total, _))| (total, level, word));
    match best {
        Some((_, (total, headings))) if total > 0 => headings,
        _ => Vec::new(),
    }
}

/// The word and the number of a heading such as `Vaatimus 2: Kirjautuminen`.
fn split_heading(text: &str) -> Option<(&str, u32)> {
    let (word, from_number) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let rest = from_number.trim_start_matches(|c: char| c.is_ascii_digit());
    let goes_on = number_length(from_number).is_some() || rest.starts_with(|c: char| c.is_ascii_alphabetic());
    if goes_on || word.chars().count() > LONGEST_WORD {
        return None;
    }
    Some((word.trim(), from_number[..from_number.len() - rest.len()].parse().ok()?))
}

/// The lines that define the criteria of one requirement, each with its ID.
pub fn definitions(lines: &[&Line], heading: usize, requirement: u32) -> Vec<(usize, CompactString)> {
    let written = kiro::written_ids(lines, heading, requirement);
    if !written.is_empty() {
        return written;
    }
    let body = kiro::section(lines, heading);
    let lines = &lines[..body.end];
    let label = body.clone().find(|&index| kiro::is_criteria_label_in_any_language(lines[index]));
    // In a language that acgate does not know, the criteria still have the first heading with a numbered list.
    let has_numbered_list =
        |&index: &usize| kiro::items_under(lines, index).iter().any(|&item| lines[item].ordinal.is_some());
    let first_number =
        body.clone().find(|&index| lines[index].kind == LineKind::Item && lines[index].ordinal.is_some());
    let inner_heading = (body.start..first_number.unwrap_or(body.start)).rev().find(|&index| lines[index].is_heading());
    let top = label.or(inner_heading.filter(has_numbered_list)).unwrap_or(heading);

    let mut items = kiro::items_under(lines, top);
    if items.iter().any(|&index| lines[index].ordinal.is_some()) || label.is_none() {
        items.retain(|&index| lines[index].ordinal.is_some());
    }
    // Markdown takes `2a.` for text, so those are not among the items.
    let listed: FxHashSet<usize> = items.iter().copied().collect();
    for index in kiro::section(lines, top) {
        let has_suffix = OwnNumber::of(lines[index]).is_some_and(|(own, _)| !own.suffix.is_empty());
        if has_suffix && lines[index].is_prose() && !listed.contains(&index) {
            items.push(index);
        }
    }
    items.sort_unstable();
    let own_numbers: Vec<Option<OwnNumber>> = items.iter().map(|&index| Some(OwnNumber::of(lines[index])?.0)).collect();
    let numbers = number_list(&own_numbers, &mut 0);
    items.into_iter().zip(numbers).map(|(index, number)| (index, format_compact!("{requirement}.{number}"))).collect()
}
