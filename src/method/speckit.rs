//! Spec Kit: labelled requirements such as `FR-001`, and the numbered scenarios of each user story.

use compact_str::format_compact;

use super::definition::MethodDefinition;
use super::page::{PageDetails, PageInput, PageReading};
use super::tasks;
use crate::ids::Spellings;
use crate::markdown::Line;
use crate::spec::{Criterion, CriterionKind, definitions};

pub static SPEC_KIT: MethodDefinition = MethodDefinition {
    name: "speckit",
    title: "Spec Kit",
    places: &["specs/**/spec.md"],
    instance_nouns: ["feature", "features"],
    markers: &[".specify"],
    shape: Some(r"(?m)^#+ +(Feature Specification:|User Scenarios (&|and) Testing)"),
    record_names: &[tasks::FILE_NAME],
    positional_ids: Some("(?:US[0-9]+[a-z]?-)?AS[0-9]+[a-z]?"),
    labelled_ids: Some("FR-[0-9]+[a-z]?"),
    spellings: Spellings { story_scenarios: true, ..Spellings::NONE },
    read_page,
    read_record: tasks::read,
    instances: tasks::instances_with_task_lists,
};

fn read_page(page: &PageInput<'_>) -> PageReading {
    let name = page.folder_name();
    let number = &name[..name.bytes().take_while(u8::is_ascii_digit).count()];
    let keys = if number.is_empty() { Vec::new() } else { vec![number.to_owned()] };
    let mut criteria = scenarios(page.lines);
    if let Some(labelled) = page.labelled {
        for requirement in definitions::read(page.lines, labelled) {
            criteria.push(Criterion { kind: CriterionKind::Requirement, ..requirement });
        }
    }
    criteria.sort_by_key(|criterion| criterion.line);
    PageReading {
        criteria,
        details: PageDetails { name: name.to_owned(), keys, ..PageDetails::default() },
        ..PageReading::default()
    }
}

fn scenarios(lines: &[&Line]) -> Vec<Criterion> {
    let mut criteria = Vec::new();
    let mut story = None;
    for line in lines {
        if line.is_heading()
            && let Some(rest) = line.plain.strip_prefix("User Story ")
        {
            story = rest.split(' ').next().map(|number| format_compact!("US{number}"));
        }
        if let Some(number) = line.ordinal
            && line.plain.starts_with("Given")
        {
            let id = match &story {
                Some(story) => format_compact!("{story}-AS{number}"),
                None => format_compact!("AS{number}"),
            };
            criteria.push(Criterion {
                id,
                line: line.number,
                text: line.plain.clone(),
                kind: CriterionKind::Scenario,
                story: story.clone(),
                ..Criterion::default()
            });
        }
    }
    criteria
}
