//! OpenSpec: the scenarios of each capability, by their titles, in its accepted spec and in the open changes to it.

mod capability;
mod heading;
mod instances;
mod location;
mod namesakes;
mod page;

use super::definition::MethodDefinition;
use super::tasks;
use crate::ids::Spellings;

pub static OPEN_SPEC: MethodDefinition = MethodDefinition {
    name: "openspec",
    title: "OpenSpec",
    places: &["openspec/specs/**/spec.md", "openspec/changes/*/specs/**/spec.md"],
    instance_nouns: ["capability", "capabilities"],
    markers: &["openspec/config.yaml", "openspec/project.md"],
    shape: Some(r"(?ms)^### +Requirement:.*^#### +Scenario:"),
    record_names: &[tasks::FILE_NAME],
    positional_ids: None,
    labelled_ids: Some("AC-[1-9][0-9]*"),
    spellings: Spellings { scenario_titles: true, ..Spellings::NONE },
    read_page: page::read,
    read_record: tasks::read,
    instances: instances::find,
};
