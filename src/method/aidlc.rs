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
    let mut statuses: Vec<StatedStatus> = lines.iter().filter_map(overall_status).collect();
    if statuses.is_empty() {
        statuses.extend(lines.iter().filter_map(current_stage));
    }
    statuses.extend(lines.iter().filter_map(build_and_test));
    // Of equals the last is taken, and the first says it best.
    let status = statuses.into_iter().rev().max_by_key(|status| status.stage);
    Record { statuses: status.into_iter().map(|status| (String::new(), status)).collect(), ..Record::default() }
}

/// `**Status**: Running`. In the older form, a longer text there is a remark on some stage.
fn overall_status(line: &Line) -> Option<StatedStatus> {
    let written = story::field(line, "status")?;
    let status = STATUSES.read(written, line.number);
    let text = words_of(written);
    let mut words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    let is_whole = says_done(words.next()?) || words.next().is_none() || text.contains("workflow complete");
    (is_whole || status.stage != Stage::Testing).then_some(status)
}

/// The older form's `**Current Stage**:`, which has no fixed words.
fn current_stage(line: &Line) -> Option<StatedStatus> {
    let text = words_of(story::field(line, "current stage")?);
    let is_early = EARLY_STAGES.iter().any(|stage| text.contains(stage));
    let is_built =
        ["operations", "construction complete", "construction phase complete"].iter().any(|end| text.contains(end));
    Some(status_of_line(line, is_built || !is_early))
}

/// The box of the Build and Test stage, or a line that calls that stage done.
fn build_and_test(line: &Line) -> Option<StatedStatus> {
    let stage = story::field(line, "current stage");
    let text = words_of(stage.unwrap_or(&line.plain));
    let (before, after) = text.split_once("build and test")?;
    let is_about_it = stage.is_some()
        || before.replace("construction", "").split_whitespace().all(|word| !word.contains(char::is_alphabetic));
    let is_done = line.checkbox.unwrap_or_else(|| says_done(after));
    (is_about_it && (is_done || line.checkbox.is_some())).then(|| status_of_line(line, is_done))
}

fn status_of_line(line: &Line, is_built: bool) -> StatedStatus {
    let stage = if is_built { Stage::Testing } else { Stage::Implementation };
    let tick = if line.checkbox == Some(true) { "[x] " } else { "" };
    StatedStatus { stage, line: line.number, as_written: format!("{tick}{}", line.plain) }
}

/// `build and test` for `Build & Test` and for `build-and-test`.
fn words_of(text: &str) -> String {
    text.to_lowercase().replace('&', "and").replace('-', " ")
}

fn says_done(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    text.contains(['✅', '✓', '✔'])
        || words.any(|word| matches!(word, "complete" | "completed" | "done" | "完了" | "완료" | "完成"))
}
