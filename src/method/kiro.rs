//! Kiro and cc-sdd: the numbered criteria under each requirement, as `2.3`.

mod bugfix;
mod requirements;
mod statement;

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::MethodDefinition;
use super::page::{PageDetails, PageInput, PageReading};
use super::tasks;
use crate::ids::{Grammar, Spellings};
use crate::markdown::Line;
use crate::spec::NearMiss;
use crate::spec::definitions::{self, kiro};
use statement::{says_shall, written_id};

pub static KIRO: MethodDefinition = MethodDefinition {
    name: "kiro",
    title: "Kiro",
    places: &[".kiro/specs/*/requirements.md", ".kiro/specs/*/bugfix.md"],
    instance_nouns: ["spec", "specs"],
    markers: &[".kiro/specs"],
    shape: Some(r"(?m)^###? +Requirement [0-9]+\b(?s:.*)^#### +Acceptance Criteria"),
    record_names: &[tasks::FILE_NAME],
    positional_ids: None,
    labelled_ids: Some("AC-[1-9][0-9]*"),
    spellings: Spellings { requirement_numbers: true, ..Spellings::NONE },
    read_page,
    read_record: tasks::read,
    instances: tasks::instances_with_task_lists,
};

fn read_page(page: &PageInput<'_>) -> PageReading {
    let Some(grammar) = page.labelled else { return PageReading::default() };
    let lines = page.lines;
    let mut details = PageDetails { name: page.folder_name().to_owned(), ..PageDetails::default() };
    let mut ids = labelled_ids(lines, grammar);
    let is_bugfix = page.file_name().eq_ignore_ascii_case("bugfix.md");
    if is_bugfix {
        // Its numbers are those of a requirements.md in the same folder, so the two cannot be one instance.
        details.longer_name = Some(format!("{}-bugfix", details.name));
    }

    let headings = requirements::headings(lines);
    let has_bugfix_sections = lines.iter().any(|line| bugfix::section_number(line).is_some());
    let statements =
        if is_bugfix && (has_bugfix_sections || headings.is_empty()) { bugfix::statements(lines) } else { Vec::new() };
    if statements.is_empty() {
        for &(heading, requirement) in &headings {
            for (index, id) in requirements::definitions(lines, heading, requirement) {
                ids[index].get_or_insert(id);
            }
        }
        mark_stray_numbers(lines, &mut ids);
    }
    let mut defect_lines = FxHashSet::default();
    for statement in statements {
        if statement.describes_defect {
            defect_lines.insert(lines[statement.index].number);
            details.citable_ids.push(statement.id.to_string());
        }
        ids[statement.index] = Some(statement.id);
    }

    details.citable_ids.sort_unstable();
    details.citable_ids.dedup();

    let mut criteria = definitions::read_marked(lines, &ids, grammar);
    let mut near_misses = page.labelled_near_misses(&criteria);
    let mut known_lines: FxHashSet<u32> = criteria.iter().map(|criterion| criterion.line).collect();
    known_lines.extend(near_misses.iter().map(|miss| miss.line));
    let unread = kiro::first_unread_items(lines, &known_lines, kiro::is_criteria_label_in_any_language);
    near_misses.extend(unread.into_iter().map(NearMiss::unnumbered));
    criteria.retain(|criterion| !defect_lines.contains(&criterion.line));
    for criterion in &mut criteria {
        criterion.story = criterion.id.split_once('.').map(|(requirement, _)| requirement.into());
    }

    let is_label =
        |line: &Line| kiro::is_criteria_label_in_any_language(line) || bugfix::section_number(line) > Some(1);
    let label = lines.iter().find(|line| is_label(line));
    details.criteria_heading = label.or(headings.first().map(|&(index, _)| &lines[index])).map(|line| line.number);
    known_lines.extend(near_misses.iter().map(|miss| miss.line));
    let sections = (0..lines.len()).filter(|&index| is_bugfix && bugfix::section_number(lines[index]) > Some(1));
    for label in headings.iter().map(|&(index, _)| index).chain(sections) {
        near_misses.extend(empty_section(lines, label, &known_lines));
    }
    near_misses.extend(deeper_numbers(lines, &known_lines));
    near_misses.sort_by_key(|miss| miss.line);
    PageReading { criteria, near_misses, details }
}

/// For each line, the ID that it defines with a label such as `AC-1:`. Where those start again under each
/// requirement, they are only a way to number its items.
fn labelled_ids(lines: &[&Line], grammar: &Grammar) -> Vec<Option<CompactString>> {
    let ids: Vec<Option<&str>> = lines.iter().map(|line| definitions::strictly_defined_id(line, grammar)).collect();
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for id in ids.iter().flatten() {
        *counts.entry(id).or_default() += 1;
    }
    if counts.values().any(|count| *count > 1) && lines.iter().any(|line| kiro::requirement_number(line).is_some()) {
        return vec![None; lines.len()];
    }
    ids.into_iter().map(|id| id.map(CompactString::from)).collect()
}

/// Adds the lines such as `2.1 WHEN … SHALL …` that stand under no heading with their number.
fn mark_stray_numbers(lines: &[&Line], ids: &mut [Option<CompactString>]) {
    let mut seen: FxHashSet<CompactString> = ids.iter().flatten().cloned().collect();
    for (index, line) in lines.iter().enumerate() {
        if ids[index].is_none()
            && let Some(id) = written_id(line)
            && says_shall(line)
            && seen.insert(id.into())
        {
            ids[index] = Some(id.into());
        }
    }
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
