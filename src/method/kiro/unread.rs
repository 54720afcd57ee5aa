//! The lines of a Kiro page that were meant as criteria, and define none.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::statement::says_shall;
use crate::markdown::Line;
use crate::spec::NearMiss;
use crate::spec::definitions::kiro;

/// `labels` are the indexes of the lines that open a requirement or a section of a bugfix.md, ascending.
/// `known_lines` are the numbers of those that define something, or are reported already.
pub fn near_misses(lines: &[&Line], labels: &[usize], mut known_lines: FxHashSet<u32>) -> Vec<NearMiss> {
    let items = kiro::first_unread_items(lines, &known_lines, kiro::is_criteria_label_in_any_language);
    let mut near_misses: Vec<NearMiss> = items.into_iter().map(NearMiss::unnumbered).collect();
    known_lines.extend(near_misses.iter().map(|miss| miss.line));
    for (position, &label) in labels.iter().enumerate() {
        let end = labels.get(position + 1).map_or(lines.len(), |&next| next.max(label + 1));
        near_misses.extend(empty_section(&lines[..end], label, &known_lines));
    }
    near_misses.extend(deeper_numbers(lines, &known_lines));
    near_misses
}

/// A near miss for the requirement, or the section of a bugfix.md, that `label` opens, if it demands something
/// and no line of it is known.
fn empty_section(lines: &[&Line], label: usize, known_lines: &FxHashSet<u32>) -> Option<NearMiss> {
    let body = &lines[kiro::section(lines, label)];
    let demands = |line: &&Line| kiro::is_criteria_label_in_any_language(line) || says_shall(line);
    if !body.iter().any(demands) || body.iter().any(|line| known_lines.contains(&line.number)) {
        return None;
    }
    Some(NearMiss {
        cause: "no criterion can be read under this heading".to_owned(),
        fix: "list its criteria below it as `1. WHEN … THEN the system SHALL …`".to_owned(),
        ..NearMiss::unnumbered(lines[label])
    })
}

/// A near miss for each statement such as `2.1.1 WHEN … SHALL …` that is not nested under a criterion.
fn deeper_numbers(lines: &[&Line], known_lines: &FxHashSet<u32>) -> Vec<NearMiss> {
    static THREE_PARTS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[0-9]+\.[0-9]+\.[0-9]+\.? ").expect("valid"));
    let mut near_misses = Vec::new();
    for line in lines {
        if line.indent < 2
            && THREE_PARTS.is_match(&line.plain)
            && says_shall(line)
            && !known_lines.contains(&line.number)
        {
            near_misses.push(NearMiss {
                cause: "its number has three parts".to_owned(),
                fix: "number it like `2.1a`, or indent it under the criterion that it is part of".to_owned(),
                ..NearMiss::unnumbered(line)
            });
        }
    }
    near_misses
}
