//! BMAD: a story in each file. It is due by the later of its own status and that in `sprint-status.yaml`.

mod sprint;

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::definition::MethodDefinition;
use super::instances::{MethodFiles, MethodInstance, Progress};
use super::page::{MethodPage, PageInput, PageReading};
use super::record::Stage;
use super::story::{self, PageForm, StatusWords};
use crate::ids::Spellings;
use crate::text::split_path;

pub static BMAD: MethodDefinition = MethodDefinition {
    name: "bmad",
    title: "BMAD",
    places: &[
        "docs/stories/**/*.md",
        "docs/sprint-artifacts/**/*.md",
        "docs/implementation-artifacts/**/*.md",
        "_bmad-output/implementation-artifacts/**/*.md",
        "_bmad-output/**/stories/*.md",
    ],
    instance_nouns: ["story", "stories"],
    markers: &[".bmad-core", "_bmad", ".bmad", "_bmad-output", "docs/sprint-artifacts/sprint-status.yaml"],
    shape: Some(r"(?m)^# +Story [0-9]+[a-z]?[.-][0-9]+(?s:.*)^## +Acceptance Criteria(?s:.*)^## +(Tasks|Dev Notes)"),
    record_names: sprint::FILE_NAMES,
    positional_ids: Some(story::IDS_OF_ONE_STORY),
    labelled_ids: None,
    spellings: Spellings { ac_numbers: true, ..Spellings::NONE },
    read_page,
    read_record: |text, _| sprint::read(text, &STATUSES),
    instances,
};

const STATUSES: StatusWords = StatusWords(&[
    (
        Stage::Design,
        &["draft", "drafted", "approved", "backlog", "todo", "contexted", "readyfordev", "readyfordevelopment"],
    ),
    (Stage::Implementation, &["inprogress"]),
]);

fn read_page(page: &PageInput<'_>) -> PageReading {
    // BMAD keeps these beside its stories. They repeat the stories' criteria, or have those of a whole epic.
    static OTHER_PAGE: LazyLock<Regex> = LazyLock::new(|| {
        let kinds = "readme|index$|prd|epics?|tech-spec-epic|retrospective|validation-report|atdd|test-design|spike";
        Regex::new(&format!(r"(?i-u)^(?:{kinds})(?:[-_.]|$)")).expect("valid")
    });
    let name = page.file_stem();
    let title = page.lines.iter().find(|line| line.is_heading());
    let number_in_title = title.and_then(|title| story::story_number(&title.plain));
    let is_story_of_epic = name.to_lowercase().starts_with("epic") && number_in_title.is_some();
    if OTHER_PAGE.is_match(name) && !is_story_of_epic {
        return PageReading::default();
    }
    let mut reading = story::read(page, PageForm::OneStory);
    let details = &mut reading.details;
    details.name = name.to_owned();
    let folders = split_path(page.path).0.split('/').filter(|folder| !matches!(*folder, "" | "docs" | "_bmad-output"));
    details.longer_name = Some(folders.chain([name]).collect::<Vec<_>>().join("-"));
    details.keys = number_of(name, number_in_title).map_or_else(Vec::new, |number| story::keys_of_number(&number));
    details.status = story::stated_status(page, details.criteria_heading, &STATUSES);
    reading
}

/// A story's number, as `4.2`. Only its title can tell whether `4-2-3-columns` is story 4.2 or 4.2.3.
fn number_of(name: &str, in_title: Option<String>) -> Option<String> {
    let in_name = number_in_name(name);
    let is_in_name = |number: &String| format!(".{}.", name.replace(['-', '_'], ".")).contains(&format!(".{number}."));
    match in_title {
        Some(number) if in_name.is_none() || is_in_name(&number) => Some(number),
        _ => in_name,
    }
}

/// The `4.2` of `4.2.cart`, `4-2-cart` and `story-4.2`.
fn number_in_name(name: &str) -> Option<String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let part = "[0-9]{1,3}[a-z]?";
        Regex::new(&format!(r"^(?i-u:(?:story|spec)[-_. ]?)?({part}(?:\.{part})+|{part}(?:-{part})+)(?:[-_. ]|$)"))
            .expect("valid")
    });
    Some(NUMBER.captures(name)?[1].replace('-', "."))
}

fn instances<'p>(files: &MethodFiles<'p>) -> Vec<MethodInstance<'p>> {
    let main_pages = files.specs().filter(|(_, page)| !may_be_companion(page));
    let numbers: FxHashSet<&String> = main_pages.filter_map(|(_, page)| page.details.keys.first()).collect();
    let sprints = sprint::Sprints::of(files);
    let mut instances = Vec::new();
    for (path, page) in files.specs() {
        let details = &page.details;
        let shares_number = details.keys.first().is_some_and(|number| numbers.contains(number));
        if shares_number && may_be_companion(page) && !sprints.has_story(&details.name) {
            continue;
        }

        let (in_sprints, records) = sprints.progress_of(path, details);
        let progress =
            in_sprints.into_iter().chain(Progress::of_page(path, page)).max_by_key(|progress| progress.stage);
        instances.push(MethodInstance { records, ..MethodInstance::of_page(path, page, progress) });
    }
    instances
}

/// Whether the page is called like a test plan or a review, and has no status. Where a story has its number, it is
/// about that story.
fn may_be_companion(page: &MethodPage) -> bool {
    const WORDS: &[&str] = &["plan", "review", "report", "notes", "summary", "checklist", "validation", "context"];
    let name = page.details.name.to_lowercase();
    page.details.status.is_none() && name.split(['-', '_', '.']).any(|word| WORDS.contains(&word))
}
