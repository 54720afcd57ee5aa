//! BMAD's `sprint-status.yaml`, which has a line for each story under `development_status`.

use super::number_in_name;
use crate::method::instances::{MethodFiles, Progress};
use crate::method::page::PageDetails;
use crate::method::record::{Record, StatedStatus};
use crate::method::story::StatusWords;
use crate::text::split_path;

pub const FILE_NAMES: &[&str] = &["sprint-status.yaml", "sprint-status.yml"];

/// Gives each status under the story's name, and under its number. Agents edit this file as text, and leave repeated
/// keys and loose remarks that a YAML parser refuses. So it is read by the line, and only its statuses must be sound.
pub fn read(text: &str, words: &StatusWords) -> Record {
    let unreadable = |line, cause: &str| Record { problem: Some((line, cause.to_owned())), ..Record::default() };
    let mut statuses = Vec::new();
    let mut has_section = false;
    let mut is_in_section = false;
    // The story of a `status:` that is nested under its name.
    let mut open_name = "";
    for (number, written) in (1..).zip(text.lines()) {
        if written.starts_with("<<<<<<<") {
            return unreadable(number, "it has a merge conflict");
        }
        let line = written.split(" #").next().unwrap_or_default().trim();
        if line.is_empty() || line.starts_with('#') || matches!(line, "---" | "...") {
            continue;
        }
        let entry = line.split_once(':').map(|(key, value)| (unquoted(key), unquoted(value)));
        let is_indented = written.starts_with([' ', '\t']);
        match entry {
            Some(("development_status", "" | "{}")) => (has_section, is_in_section) = (true, true),
            Some((key, _)) if !is_indented && number_in_name(key).is_none() => is_in_section = false,
            _ if !is_in_section => {}
            Some((name, "")) => open_name = name,
            Some((key, value)) if !value.starts_with(['[', '{']) => {
                let name = if key == "status" { open_name } else { key.trim_start_matches("- ") };
                let status = words.read(value, number);
                statuses.extend(number_in_name(name).map(|story| (story, status.clone())));
                statuses.push((name.to_owned(), status));
            }
            _ => return unreadable(number, "this line is not `STORY: STATUS`"),
        }
    }
    if !has_section {
        return unreadable(1, "it has no `development_status:` with a line for each story below it");
    }
    statuses.sort_by(|(name, _), (other, _)| name.cmp(other));
    Record { statuses, ..Record::default() }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// The status files of a project, by path. None for one that cannot be read.
pub struct Sprints<'p>(Vec<(&'p str, Option<&'p Record>)>);

impl<'p> Sprints<'p> {
    pub fn of(files: &MethodFiles<'p>) -> Self {
        let mut sprints = Vec::new();
        for (&path, record) in files.records.iter().filter(|(path, _)| FILE_NAMES.contains(&split_path(path).1)) {
            sprints.push((path, record.filter(|record| record.problem.is_none())));
        }
        sprints.sort_by_key(|&(path, _)| path);
        Self(sprints)
    }

    pub fn has_story(&self, name: &str) -> bool {
        self.0.iter().filter_map(|(_, record)| *record).any(|record| !statuses_of(record, name).is_empty())
    }

    /// What the status files say of the story at `story_path`, and the paths of those that are its own.
    ///
    /// The nearest files are its own, and may know it by its number. Any other must have its whole name, as after a move.
    pub fn progress_of(&self, story_path: &str, story: &PageDetails) -> (Vec<Progress<'p>>, Vec<&'p str>) {
        let nearest = self.0.iter().map(|(path, _)| nearness(path, story_path)).max();
        let mut progress = Vec::new();
        let mut paths = Vec::new();
        for &(path, record) in &self.0 {
            let is_own = Some(nearness(path, story_path)) == nearest;
            let mut statuses = record.map_or(&[][..], |record| statuses_of(record, &story.name));
            if is_own {
                paths.push(path);
                match (record, story.keys.first()) {
                    (None, _) => progress.push(Progress::unreadable(path)),
                    (Some(record), Some(number)) if statuses.is_empty() => statuses = statuses_of(record, number),
                    _ => {}
                }
            }
            progress.extend(statuses.iter().map(|(_, status)| Progress::stated(path, status)));
        }
        (progress, paths)
    }
}

fn statuses_of<'p>(record: &'p Record, name: &str) -> &'p [(String, StatedStatus)] {
    let from_name = &record.statuses[record.statuses.partition_point(|(other, _)| other.as_str() < name)..];
    &from_name[..from_name.partition_point(|(other, _)| other == name)]
}

/// How many folders a status file shares with a story, and then whether the story is within the file's folder.
fn nearness(path: &str, story_path: &str) -> (usize, bool) {
    let shared = path.split('/').zip(story_path.split('/')).take_while(|(folder, other)| folder == other).count();
    (shared, shared > 0 && shared == path.matches('/').count())
}
