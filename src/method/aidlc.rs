//! AI-DLC: the user stories of each intent, which are due once its `aidlc-state.md` says that it is built.

use super::definition::MethodDefinition;
use super::instances::{MethodFiles, MethodInstance, Progress, RecordFile};
use super::page::{PageInput, PageReading};
use super::record::{Record, Stage, StatedStatus};
use super::story::{self, PageForm, StatusWords};
use crate::ids::{Grammar, Spellings};
use crate::markdown::{self, Line};
use crate::text::split_path;

pub static AI_DLC: MethodDefinition = MethodDefinition {
    name: "aidlc",
    title: "AI-DLC",
    places: &[
        "aidlc/spaces/*/intents/*/inception/user-stories/stories.md",
        "aidlc-docs/**/inception/user-stories/stories.md",
    ],
    instance_nouns: ["intent", "intents"],
    markers: &["aidlc/spaces", "aidlc-docs"],
    shape: None,
    record_names: &[STATE_FILE],
    positional_ids: Some(story::IDS_OF_SEVERAL_STORIES),
    labelled_ids: None,
    spellings: Spellings { ac_numbers: true, ..Spellings::NONE },
    read_page,
    read_record: read_state,
    instances,
};

const STATE_FILE: &str = "aidlc-state.md";
const STATUSES: StatusWords = StatusWords(&[(Stage::Implementation, &["running", "inprogress", "inflight", "active"])]);
/// The phases and stages up to Build and Test.
#[rustfmt::skip]
const EARLY_STAGES: &[&str] = &[
    "ideation", "inception", "construction", "workspace detection", "reverse engineering", "requirements", "user stories",
    "planning", "design", "units generation", "code generation", "build and test",
];

fn read_page(page: &PageInput<'_>) -> PageReading {
    let mut reading = story::read(page, PageForm::Intent);
    let intent = page.path.rsplit_once("/inception/").map_or(split_path(page.path).0, |(intent, _)| intent);
    reading.details.name = if intent.is_empty() { "default" } else { split_path(intent).1 }.to_owned();
    // Two spaces, or two projects in one repository, may have intents of one name.
    let folders = intent.split('/').filter(|folder| !matches!(*folder, "aidlc" | "spaces" | "intents"));
    reading.details.longer_name = Some(folders.collect::<Vec<_>>().join("-")).filter(|name| !name.is_empty());
    reading
}

fn instances<'p>(files: &MethodFiles<'p>) -> Vec<MethodInstance<'p>> {
    let mut instances = Vec::new();
    for (path, page) in files.specs() {
        let state = state_file(files, path);
        let progress = state.and_then(|state| match state.record {
            Some(record) => Some(Progress::stated(state.path, &record.statuses.first()?.1)),
            None => Some(Progress::unreadable(state.path)),
        });
        let mut instance = MethodInstance::of_page(path, page, progress);
        instance.records.extend(state.map(|state| state.path));
        instances.push(instance);
    }
    instances
}

/// The state file in the nearest folder around the stories at `path` that has one.
fn state_file<'p>(files: &MethodFiles<'p>, mut path: &str) -> Option<RecordFile<'p>> {
    while !path.is_empty() {
        if let Some(state) = files.record_beside(path, STATE_FILE) {
            return Some(state);
        }
        path = split_path(path).0;
    }
    None
}

/// A record with one status, or none if the file does not say how far the intent has come.
fn read_state(text: &str, _: &Grammar) -> Record {
    let lines = markdown::lines(text, 0);
    if let Some(marker) = lines.iter().find(|line| line.content.starts_with("<<<<<<<")) {
        return Record { problem: Some((marker.number, "it has a merge conflict".to_owned())), ..Record::default() };
    }
    let status = lines.iter().filter_map(status_on).max_by_key(|status| status.stage);
    Record { statuses: status.into_iter().map(|status| (String::new(), status)).collect(), ..Record::default() }
}

/// What one line of a state file says of the whole intent. The older form has no fixed words.
fn status_on(line: &Line) -> Option<StatedStatus> {
    let text = line.plain.to_lowercase().replace('&', "and").replace('-', " ");
    let stated = |stage| Some(StatedStatus { stage, line: line.number, as_written: line.plain.clone() });
    let is_build_and_test = text.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with("build and test");
    if is_build_and_test && (line.checkbox == Some(true) || (line.checkbox.is_none() && says_done(&text))) {
        return stated(Stage::Testing);
    }
    if is_build_and_test && line.checkbox == Some(false) {
        return stated(Stage::Implementation);
    }
    if let Some(status) = story::field(line, "status") {
        // A longer text is a remark on some stage.
        let status = STATUSES.read(status, line.number);
        let is_word =
            status.as_written.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() == 1;
        return (is_word || status.stage != Stage::Testing).then_some(status);
    }
    story::field(line, "stage").filter(|_| text.contains("current stage"))?;
    let is_built = text.split_once("build and test").is_some_and(|(_, after)| says_done(after));
    if is_built || text.contains("operations") {
        return stated(Stage::Testing);
    }
    if EARLY_STAGES.iter().any(|stage| text.contains(stage)) {
        return stated(Stage::Implementation);
    }
    if says_done(&text) { stated(Stage::Testing) } else { None }
}

fn says_done(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    text.contains(['✅', '✓', '✔'])
        || words.any(|word| matches!(word, "complete" | "completed" | "done" | "完了" | "완료" | "完成"))
}
