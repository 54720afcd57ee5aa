//! Kiro and cc-sdd: the numbered criteria under each requirement, as `2.3`.

mod bugfix;
mod requirements;
mod statement;
mod unread;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::MethodDefinition;
use super::page::{PageDetails, PageInput, PageReading};
use super::tasks;
use crate::ids::{Grammar, Spellings};
use crate::markdown::Line;
use crate::spec::definitions::{self, kiro};
use statement::{says_shall, written_id};

pub static KIRO: MethodDefinition = MethodDefinition {
    name: "kiro",
    title: "Kiro",
    places: &[".kiro/specs/*/requirements.md", ".kiro/specs/*/bugfix.md"],
    instance_nouns: ["spec", "specs"],
    markers: &[".kiro/specs"],
    shape: Some(r"(?m)^###? +Requirement [0-9]+(?-u:\b)(?s:.*)^#### +Acceptance Criteria"),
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
    let mut labels: Vec<usize> = headings.iter().map(|&(index, _)| index).collect();
    if is_bugfix {
        labels.extend((0..lines.len()).filter(|&index| bugfix::opens_obligations(lines[index])));
        labels.sort_unstable();
    }
    near_misses.extend(unread::near_misses(lines, &labels, known_lines));
    near_misses.sort_by_key(|miss| miss.line);

    criteria.retain(|criterion| !defect_lines.contains(&criterion.line));
    for criterion in &mut criteria {
        criterion.story = criterion.id.split_once('.').map(|(requirement, _)| requirement.into());
    }

    let label =
        lines.iter().find(|line| kiro::is_criteria_label_in_any_language(line) || bugfix::opens_obligations(line));
    details.criteria_heading = label.or(headings.first().map(|&(index, _)| &lines[index])).map(|line| line.number);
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
