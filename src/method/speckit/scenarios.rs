//! Decides which entries of a Spec Kit page are scenarios, and gives each its ID.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use super::entries::{self, ScenarioEntry};
use super::parts::{PartRole, SpecPart};
use crate::method::own_number::{OwnNumber, number_list};
use crate::spec::{Criterion, CriterionKind, NearMiss, definitions};

/// The scenarios of a page, and a near miss for each label that promises some and has none.
/// `labelled_lines` are the numbers of the lines that define labelled requirements.
pub fn read(parts: &[SpecPart<'_>], labelled_lines: &FxHashSet<u32>) -> (Vec<Criterion>, Vec<NearMiss>) {
    let mut criteria = Vec::new();
    let mut near_misses = Vec::new();
    // The parts of one story, or of a stretch between stories.
    for group in parts.chunk_by(|part, next| part.story == next.story && !next.opens_story) {
        if group[0].story.is_some() {
            let found = scenario_lists(group, labelled_lines, true);
            near_misses.extend(empty_label(group, &found, labelled_lines));
            let mut last_number = 0;
            for list in found {
                add_criteria(&mut criteria, &list, group[0].story.as_deref(), &mut last_number);
            }
        }
    }
    // Beside stories that have scenarios, a list of "Acceptance Criteria" for the whole feature sums them up.
    let reads_criteria = criteria.is_empty();
    let mut last_number = 0;
    for group in parts.chunk_by(|part, next| part.story == next.story).filter(|group| group[0].story.is_none()) {
        let found = scenario_lists(group, labelled_lines, reads_criteria);
        if reads_criteria {
            near_misses.extend(empty_label(group, &found, labelled_lines));
        }
        for list in found {
            add_criteria(&mut criteria, &list, None, &mut last_number);
        }
    }
    (criteria, near_misses)
}

/// The lists of scenarios in the parts of `group`. A label says that a list is one, or else its wording does.
fn scenario_lists<'a>(
    group: &[SpecPart<'a>],
    labelled_lines: &FxHashSet<u32>,
    reads_criteria: bool,
) -> Vec<Vec<ScenarioEntry<'a>>> {
    let mut lists = Vec::new();
    let mut last_numbered_list = Vec::new();
    for part in group.iter().filter(|part| part.role != PartRole::Aside) {
        let mut entries = entries::in_prose(&part.lines);
        // `SC-001` is a measure of success, and no scenario.
        entries.retain(|entry| !labelled_lines.contains(&entry.first.number) && !entry.first.plain.starts_with("SC-"));
        let is_in_story = part.story.is_some();
        if part.role == PartRole::Scenarios || (part.role == PartRole::Criteria && reads_criteria) {
            if entries.is_empty() {
                entries = entries::in_gherkin(&part.lines);
            }
        } else if entries.iter().any(|entry| is_worded_as_scenario(entry, is_in_story)) {
            entries.retain(|entry| is_worded_as_scenario(entry, is_in_story) || entry.number.is_some());
        } else {
            entries.retain(|entry| is_in_story && entry.number.is_some());
            if !entries.is_empty() {
                last_numbered_list = entries;
            }
            continue;
        }
        if !entries.is_empty() {
            lists.push(entries);
        }
    }
    // In a language that acgate does not know, a story still ends with its numbered scenarios.
    let has_label = group.iter().any(|part| matches!(part.role, PartRole::Scenarios | PartRole::Criteria));
    if lists.is_empty() && !has_label && !last_numbered_list.is_empty() {
        lists.push(last_numbered_list);
    }
    lists
}

fn is_worded_as_scenario(entry: &ScenarioEntry<'_>, is_in_story: bool) -> bool {
    (entry.has_given && entry.has_then) || (entry.has_title && (is_in_story || entry.has_then))
}

/// The label of `group` that promises scenarios, if none were `found`.
fn empty_label(
    group: &[SpecPart<'_>],
    found: &[Vec<ScenarioEntry<'_>>],
    labelled_lines: &FxHashSet<u32>,
) -> Option<NearMiss> {
    let label = group.iter().find(|part| matches!(part.role, PartRole::Scenarios | PartRole::Criteria))?;
    let mut labelled_parts = group.iter().filter(|part| part.role == label.role);
    let lists_requirements =
        labelled_parts.any(|part| part.lines.iter().any(|line| labelled_lines.contains(&line.number)));
    if !found.is_empty() || lists_requirements {
        return None;
    }
    let name = label.story.as_deref().unwrap_or("Acceptance Scenarios").to_owned();
    Some(NearMiss {
        line: label.label_line,
        id: name.clone(),
        source: name,
        cause: "no scenario can be read under this label".to_owned(),
        fix: "list the scenarios under it, as `1. **Given** …, **When** …, **Then** …`".to_owned(),
    })
}

/// `last_number` is the highest number so far in `story`, or outside the stories.
fn add_criteria(criteria: &mut Vec<Criterion>, list: &[ScenarioEntry<'_>], story: Option<&str>, last_number: &mut u32) {
    let own_numbers: Vec<Option<OwnNumber>> = list.iter().map(|entry| entry.number.clone()).collect();
    for (entry, mut number) in list.iter().zip(number_list(&own_numbers, last_number)) {
        let mut story = story.map(CompactString::from);
        // `Scenario 1.2` and `US1-AS2` say all of their ID themselves.
        if let (Some(story_number), Some(own)) = (entry.story_number, &entry.number) {
            story.get_or_insert_with(|| format_compact!("US{story_number}"));
            number = format_compact!("{}{}", own.number, own.suffix);
        }
        let (text, detail) = entry.text_and_detail();
        let mut criterion = Criterion { line: entry.first.number, detail, ..Criterion::default() };
        definitions::fill_wording(&mut criterion, &text, entry.first.kind);
        let id = match &story {
            Some(story) => format_compact!("{story}-AS{number}"),
            None => format_compact!("AS{number}"),
        };
        criteria.push(Criterion { id, kind: CriterionKind::Scenario, story, ..criterion });
    }
}
