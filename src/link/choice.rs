//! What a person or an agent chose, and the lines in which `--apply` takes it.

use anyhow::{Result, bail};

use crate::finding::{CriterionIndex, InstanceIndex};
use crate::gate::{Linked, Specs};
use crate::index::{FileIndex, Project};
use crate::wording;

const FORMS: &str = "write `INSTANCE/ID PATH:LINE` for a test, or `INSTANCE PATH` for a file's ambiguous references";
const MOST_FAULTS_SHOWN: usize = 10;
const MOST_WORDS_IN_NAME: usize = 40;

/// One link to write.
#[derive(Clone, PartialEq, Eq)]
pub struct Choice {
    pub subject: Subject,
    pub file: FileIndex,
    pub line: u32,
    /// For messages: where it was read, and what it said. Empty for one of acgate's own proposals.
    pub source: String,
}

/// What a choice gives to a place in a test file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The test that holds the line checks this criterion.
    Criterion(CriterionIndex),
    /// The ambiguous references are this instance's, from the line to the file's next such choice or its end.
    Instance(InstanceIndex),
}

/// One choice for each line of `text`, which came from `origin`. Empty lines and those that start with `#` say nothing.
pub fn read_choices(text: &str, origin: &str, linked: &Linked<'_>) -> Result<Vec<Choice>> {
    let mut choices = Vec::new();
    let mut faults = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = without_list_mark(line.trim()).trim_matches('`');
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let source = format!("{origin}:{number}: `{}`", wording::shorten(line, 200));
        match read_choice(line, linked) {
            Ok((subject, file, line)) => choices.push(Choice { subject, file, line, source }),
            Err(cause) => faults.push(format!("{source}: {cause}")),
        }
        if faults.len() == MOST_FAULTS_SHOWN {
            break;
        }
    }
    if !faults.is_empty() {
        bail!("{}\nNothing was written.", faults.join("\n"));
    }
    Ok(choices)
}

fn without_list_mark(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] = if after_number == line { &["- ", "* ", "+ "] } else { &[". ", ") "] };
    marks.iter().find_map(|mark| after_number.strip_prefix(mark)).map_or(line, str::trim_start)
}

fn read_choice(line: &str, linked: &Linked<'_>) -> Result<(Subject, FileIndex, u32)> {
    // A name and a path may both hold spaces, so the name is the longest opening that is one.
    let spaces = line.match_indices(char::is_whitespace).take(MOST_WORDS_IN_NAME);
    let splits: Vec<(&str, &str)> = spaces.map(|(space, _)| line.split_at(space)).collect();
    let is_name = |words: &str| {
        let (instance, id) = words.rsplit_once('/').unwrap_or((words, ""));
        !linked.specs.named(instance).is_empty() && !id.contains(char::is_whitespace)
    };
    let Some(&(name, place)) = splits.iter().rfind(|(words, _)| is_name(words)).or(splits.first()) else {
        bail!(FORMS)
    };

    let subject = subject_named(name, &linked.specs)?;
    let (path, line) = split_place(place.trim());
    let file = test_file(path, linked.project)?;
    match (subject, line) {
        (_, Some(0)) => bail!("lines count from 1"),
        (Subject::Criterion(_), None) => bail!("it names no line; {FORMS}"),
        (_, line) => Ok((subject, file, line.unwrap_or(1))),
    }
}

fn subject_named(name: &str, specs: &Specs<'_>) -> Result<Subject> {
    let (instance_name, id) = match name.rsplit_once('/') {
        Some((instance, id)) => (instance, Some(id)),
        None => (name, None),
    };
    let instance = match specs.named(instance_name) {
        [] if id.is_none() && !specs.definers(name).is_empty() => bail!("it names no instance; {FORMS}"),
        [] => bail!(specs.unknown(instance_name)),
        [only] => *only,
        several => {
            let names = wording::list(several.iter().map(|&instance| specs[instance].name), 4);
            bail!("`{instance_name}` stands for {names}; use the whole name")
        }
    };
    let Some(id) = id else { return Ok(Subject::Instance(instance)) };
    match specs.criterion(instance, id) {
        Some(criterion) if criterion.is_retired() => bail!("{} is retired, and needs no test", criterion.name()),
        Some(criterion) => Ok(Subject::Criterion(criterion.index)),
        None => {
            let ids: Vec<&str> = specs.criteria_of(instance).map(|criterion| criterion.id()).collect();
            bail!("`{instance_name}` has no criterion {id}; it has {}", wording::list(ids.iter(), 12))
        }
    }
}

/// The path and the line of `PATH:14`, or of `PATH:14-19`.
fn split_place(place: &str) -> (&str, Option<u32>) {
    if let Some((path, lines)) = place.rsplit_once(':')
        && let Some(Ok(line)) = lines.split('-').next().map(str::parse)
    {
        return (path, Some(line));
    }
    (place, None)
}

fn test_file(written: &str, project: &Project) -> Result<FileIndex> {
    let with_slashes = written.replace('\\', "/");
    let path = with_slashes.trim_start_matches("./");
    let file = project.listing.index_of(written).or(project.listing.index_of(path));
    if let Some(file) = file.filter(|&file| project.files()[file].references().is_some()) {
        return Ok(file);
    }
    if project.origin(path)?.is_none() {
        bail!("the project has no file {written}; paths start at the project's root");
    }
    match project.config.layout.explain(path) {
        Err(why_no_test) => bail!("{written} {why_no_test}"),
        Ok(_) => bail!("{written} is not read as a test file"),
    }
}
