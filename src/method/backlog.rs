//! Backlog.md: a task in each file, with its ID and status in the front matter.

use super::definition::MethodDefinition;
use super::instances::{MethodFiles, MethodInstance, Progress};
use super::page::{PageInput, PageReading};
use super::record::{Record, Stage};
use super::story::{self, PageForm, StatusWords};
use crate::ids::Spellings;

pub static BACKLOG: MethodDefinition = MethodDefinition {
    name: "backlog",
    title: "Backlog.md",
    places: &[
        "backlog/tasks/**/*.md",
        "backlog/completed/**/*.md",
        ".backlog/tasks/**/*.md",
        ".backlog/completed/**/*.md",
    ],
    instance_nouns: ["task", "tasks"],
    markers: &["backlog/config.yml", "backlog/config.yaml", ".backlog", "backlog.config.yml"],
    shape: Some(r"(?m)^<!-- AC:BEGIN -->"),
    record_names: &[],
    positional_ids: Some(story::IDS_OF_ONE_STORY),
    labelled_ids: None,
    spellings: Spellings { ac_numbers: true, ..Spellings::NONE },
    read_page,
    read_record: |_, _| Record::default(),
    instances,
};

const STATUSES: StatusWords = StatusWords(&[
    (Stage::Abandoned, &["wontdo", "wontfix", "willnotdo", "abandoned", "cancelled", "canceled"]),
    (Stage::Design, &["todo", "draft", "backlog"]),
    (Stage::Implementation, &["inprogress"]),
]);

fn read_page(page: &PageInput<'_>) -> PageReading {
    // Backlog.md puts a page about itself in each of its folders.
    if page.file_stem().eq_ignore_ascii_case("readme") {
        return PageReading::default();
    }
    let mut reading = story::read(page, PageForm::OneStory);
    let details = &mut reading.details;
    // The file is called `task-12 - Title.md`.
    let id_in_name = page.file_stem().split(' ').next().unwrap_or_default();
    let id = story::front_matter_value(page.text, "id").map_or(id_in_name, |(_, id)| id);
    details.name = id.to_lowercase();
    details.keys = vec![id.to_uppercase()];
    // Two branches can each take the next ID.
    let title_words =
        page.file_stem().split(|c: char| !c.is_alphanumeric() && c != '.').filter(|word| !word.is_empty());
    details.longer_name = Some(title_words.collect::<Vec<_>>().join("-").to_lowercase());
    details.status = story::front_matter_value(page.text, "status").map(|(line, status)| STATUSES.read(status, line));
    if details.status.as_ref().is_some_and(|status| status.stage == Stage::Abandoned) {
        details.criteria_heading = None;
    }
    reading
}

fn instances<'p>(files: &MethodFiles<'p>) -> Vec<MethodInstance<'p>> {
    files.specs().map(|(path, page)| MethodInstance::of_page(path, page, Progress::of_page(path, page))).collect()
}
