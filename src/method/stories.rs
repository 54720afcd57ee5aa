//! Plain stories: any pages that list criteria under an "Acceptance criteria" label. They are always due.

use std::sync::LazyLock;

use regex::Regex;

use super::definition::MethodDefinition;
use super::instances::{MethodFiles, MethodInstance};
use super::page::{PageInput, PageReading};
use super::record::Record;
use super::story::{self, PageForm};
use crate::ids::Spellings;

pub static STORIES: MethodDefinition = MethodDefinition {
    name: "stories",
    title: "Plain stories",
    places: &["**/requirements.md"],
    instance_nouns: ["page", "pages"],
    markers: &[],
    shape: None,
    record_names: &[],
    positional_ids: Some(story::IDS_OF_SEVERAL_STORIES),
    labelled_ids: None,
    spellings: Spellings { ac_numbers: true, ..Spellings::NONE },
    read_page,
    read_record: |_, _| Record::default(),
    instances,
};

fn read_page(page: &PageInput<'_>) -> PageReading {
    let mut reading = story::read(page, PageForm::Stories);
    let (folder, stem) = (page.folder_name(), page.file_stem());
    let name = if page.is_named_by_folder { folder } else { stem };
    reading.details.name = name.to_owned();
    reading.details.longer_name = Some(format!("{folder}-{stem}"));
    reading.details.keys = keys_of(name);
    reading
}

/// The ticket or story number in a name: `tea-12` of `tea-12-kettle`, `4.2` and `4-2` of `story-4.2-kettle`, `006` of
/// `006-kettle`. A date is none.
fn keys_of(name: &str) -> Vec<String> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let date = "(?:(?:19|20)[0-9]{2}-?[01][0-9]-?[0-3][0-9][-_. ]?)?";
        let story = r"(?:(?i:story)[-_ ]?|[0-9]+[-_])??(?<story>[0-9]+[a-z]?(?:\.[0-9]+[a-z]?)+)";
        let dashed = r"(?i:story[-_ ]?)?(?<dashed>[0-9]+(?:-[0-9]+)*)";
        let ticket = r"(?:[0-9]+[-_])??(?<ticket>[A-Za-z]+[-_]?[0-9]+(?:\.[0-9]+)*)";
        Regex::new(&format!(r"^{date}(?:{story}|{dashed}|{ticket}|)(?:[-_. ]|$|(?-u:\b))")).expect("valid")
    });
    let Some(captures) = KEY.captures(name) else { return Vec::new() };
    if let Some(ticket) = captures.name("ticket") {
        return vec![ticket.as_str().to_owned()];
    }
    let number = captures.name("story").or(captures.name("dashed"));
    number.map_or_else(Vec::new, |number| story::keys_of_number(number.as_str()))
}

fn instances<'p>(files: &MethodFiles<'p>) -> Vec<MethodInstance<'p>> {
    files.specs().map(|(path, page)| MethodInstance::of_page(path, page, None)).collect()
}
