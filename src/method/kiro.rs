//! Kiro and cc-sdd: the numbered criteria under each requirement, as `2.3`.

use super::definition::MethodDefinition;
use super::page::{PageDetails, PageInput, PageReading};
use super::tasks;
use crate::ids::{Definitions, Spellings};
use crate::spec::definitions;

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
    let mut criteria = Vec::new();
    if let Some(labelled) = page.labelled {
        criteria = definitions::read(page.lines, &labelled.with_definitions(Definitions::Kiro));
    }
    PageReading {
        criteria,
        details: PageDetails { name: page.folder_name().to_owned(), ..PageDetails::default() },
        ..PageReading::default()
    }
}
