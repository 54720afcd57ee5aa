//! Reads one page: an accepted spec, or the delta that a change proposes for one.

use std::collections::hash_map::Entry;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::heading::{self, after_label};
use super::location::PageLocation;
use super::namesakes;
use crate::ids::title::slug;
use crate::markdown::{Line, LineKind, inline};
use crate::method::page::{PageDetails, PageInput, PageReading};
use crate::method::requirement_block::{Operation, RequirementBlock};
use crate::spec::{Criterion, CriterionKind, NearMiss};

const REQUIREMENT_LEVEL: u8 = 3;
const SCENARIO_LEVEL: u8 = 4;

pub fn read(page: &PageInput<'_>) -> PageReading {
    let Some(location) = PageLocation::of(page.path) else { return PageReading::default() };
    let keys = location.capability.rsplit_once('/').map(|(_, last)| last.to_owned()).into_iter().collect();
    let details = PageDetails { name: location.capability.replace('/', "-"), keys, ..PageDetails::default() };
    let mut reading = PageReading { details, ..PageReading::default() };

    let mut section = DeltaSection::Added;
    for part in page.lines.chunk_by(|_, next| !starts_part(next)) {
        let first = part[0];
        if matches!(first.kind, LineKind::Heading(level) if level < REQUIREMENT_LEVEL) && !is_requirement(first) {
            let words = inline::label_words(&first.plain);
            if matches!(words.as_str(), "requirements" | "added requirements" | "modified requirements") {
                reading.details.criteria_heading.get_or_insert(first.number);
            }
            if location.change.is_some() {
                section = DeltaSection::named(&words);
            }
        }
        match section {
            DeltaSection::Added => read_requirement(part, Operation::Add, page, &mut reading),
            DeltaSection::Modified => read_requirement(part, Operation::Modify, page, &mut reading),
            DeltaSection::Removed => reading.details.requirements.extend(part.iter().filter_map(|line| removal(line))),
            DeltaSection::Renamed => reading.details.requirements.extend(renamings(part, page)),
        }
    }
    drop_repeats(&mut reading.criteria);
    for (position, id) in namesakes::new_ids(reading.criteria.iter()) {
        reading.criteria[position].id = id;
    }
    reading
}

/// A section of a delta, such as `## ADDED Requirements`.
#[derive(Clone, Copy)]
enum DeltaSection {
    Added,
    Modified,
    Removed,
    Renamed,
}

impl DeltaSection {
    /// Scenarios under any other heading are taken as added, so that none is lost.
    fn named(words: &str) -> Self {
        match words {
            "modified requirements" => Self::Modified,
            "removed requirements" => Self::Removed,
            "renamed requirements" => Self::Renamed,
            _ => Self::Added,
        }
    }
}

/// Whether the line is the heading of a section or a requirement.
fn starts_part(line: &Line) -> bool {
    let is_high = matches!(line.kind, LineKind::Heading(level) if level <= REQUIREMENT_LEVEL);
    (is_high && scenario_title(line).is_none()) || is_requirement(line)
}

fn is_requirement(line: &Line) -> bool {
    line.is_heading() && after_label(&line.plain, "Requirement").is_some()
}

fn scenario_title(line: &Line) -> Option<&str> {
    if line.is_heading() { after_label(&line.plain, "Scenario") } else { None }
}

/// Reads the `lines` from one heading of a section or a requirement to the next.
fn read_requirement(lines: &[&Line], operation: Operation, page: &PageInput<'_>, reading: &mut PageReading) {
    let first = lines[0];
    let mut name = "";
    if is_requirement(first) || (first.kind == LineKind::Heading(REQUIREMENT_LEVEL) && starts_part(first)) {
        name = after_label(&first.plain, "Requirement").unwrap_or(&first.plain);
    }
    reading.details.requirements.push(RequirementBlock { name: name.to_owned(), line: first.number, operation });
    let requirement = heading::labelled_requirement(name, page.labelled);
    let story = requirement.as_ref().map(|requirement| requirement.id.clone());
    let takes_plain_headings = is_requirement(first) || requirement.is_some();
    let has_labelled_scenario = lines.iter().any(|line| scenario_title(line).is_some());

    let starts_piece = |line: &Line| line.kind == LineKind::Heading(SCENARIO_LEVEL) || scenario_title(line).is_some();
    let pieces: Vec<&[&Line]> = lines.chunk_by(|_, next| !starts_piece(next)).collect();
    if let Some(requirement) = requirement {
        reading.criteria.push(Criterion { line: first.number, detail: wording(&pieces[0][1..]), ..requirement });
    }
    for piece in pieces {
        let (head, body) = (piece[0], &piece[1..]);
        // OpenSpec takes any heading at this level for a scenario. Beside labelled ones, one with no steps is a note.
        let is_unlabelled_scenario = takes_plain_headings
            && head.number != first.number
            && (!has_labelled_scenario || body.iter().any(|line| is_step(line)));
        let title = scenario_title(head).or(if is_unlabelled_scenario { Some(&head.plain) } else { None });
        if let Some(title) = title {
            let scenario = heading::criterion(&head.plain, title, CriterionKind::Scenario);
            let id = CompactString::from(slug(&scenario.text));
            if id.is_empty() {
                reading.near_misses.push(near_miss(head, "", "the scenario has no title to be cited by"));
            } else {
                let (detail, story, requirement) = (wording(body), story.clone(), Some(slug(name).into()));
                reading.criteria.push(Criterion { id, line: head.number, detail, story, requirement, ..scenario });
            }
        }
        if takes_plain_headings {
            reading.near_misses.extend(body.iter().filter_map(|line| scenario_without_heading(line)));
        }
    }
}

fn is_step(line: &Line) -> bool {
    let first_word = line.plain.split([' ', ':']).next().unwrap_or_default();
    ["given", "when", "then"].iter().any(|word| first_word.eq_ignore_ascii_case(word))
}

/// The text of the lines under a heading.
fn wording(lines: &[&Line]) -> String {
    let mut texts: Vec<&str> = Vec::new();
    for line in lines {
        if line.is_prose() || line.kind == LineKind::Row {
            texts.push(&line.plain);
        } else if line.kind == LineKind::Code && !line.content.is_empty() {
            texts.push(&line.content);
        }
    }
    texts.join(" ")
}

/// A scenario that is written as a bold line or an item, which OpenSpec does not read either.
fn scenario_without_heading(line: &Line) -> Option<NearMiss> {
    if !line.is_prose() || (line.kind == LineKind::Wrapped && !line.is_label()) || line.content.starts_with('`') {
        return None;
    }
    let title = after_label(&line.plain, "Scenario")?;
    Some(near_miss(line, title, "a scenario starts with a heading"))
}

fn near_miss(line: &Line, title: &str, cause: &str) -> NearMiss {
    NearMiss {
        line: line.number,
        id: slug(title),
        source: line.plain.clone(),
        cause: cause.to_owned(),
        fix: format!("write `#### Scenario: {}`", if title.is_empty() { "TITLE" } else { title }),
    }
}

/// The name in a requirement's heading, or in one that is quoted, as in "- `### Requirement: Checkout`".
fn requirement_name(text: &str) -> Option<&str> {
    after_label(text.trim_start_matches(['#', ' ']), "Requirement")
}

fn removal(line: &Line) -> Option<RequirementBlock> {
    if !line.is_heading() && line.kind != LineKind::Item {
        return None;
    }
    let name = requirement_name(&line.plain)?.to_owned();
    Some(RequirementBlock { name, line: line.number, operation: Operation::Remove })
}

/// Each `FROM:` line that a `TO:` line follows.
fn renamings(lines: &[&Line], page: &PageInput<'_>) -> Vec<RequirementBlock> {
    let mut blocks = Vec::new();
    let mut old_name = None;
    for line in lines.iter().filter(|line| line.is_prose()) {
        if let Some(from) = after_label(&line.plain, "FROM") {
            old_name = requirement_name(from);
        } else if let Some(name) = after_label(&line.plain, "TO").and_then(requirement_name)
            && let Some(old_name) = old_name.take()
        {
            let labelled = heading::labelled_requirement(name, page.labelled);
            let labelled = labelled.map(|requirement| (requirement.id, requirement.text));
            let operation = Operation::Rename { name: name.to_owned(), labelled };
            blocks.push(RequirementBlock { name: old_name.to_owned(), line: line.number, operation });
        }
    }
    blocks
}

/// A repeat of both names defines nothing. Titles that only share a slug, as `a < b` and `a > b` do, are both kept,
/// and so are reported.
fn drop_repeats(criteria: &mut Vec<Criterion>) {
    let mut kept: Vec<Criterion> = Vec::new();
    let mut positions: FxHashMap<_, usize> = FxHashMap::default();
    for criterion in criteria.drain(..) {
        let title = criterion.text.trim_end_matches('.').to_lowercase();
        match positions.entry((criterion.requirement.clone(), criterion.id.clone(), title)) {
            Entry::Vacant(entry) => {
                entry.insert(kept.len());
                kept.push(criterion);
            }
            // A mark on one must not take its repeat out of the required set.
            Entry::Occupied(entry) => {
                kept[*entry.get()].retired &= criterion.retired;
                kept[*entry.get()].planned &= criterion.planned;
            }
        }
    }
    *criteria = kept;
}
