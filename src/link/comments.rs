//! Turns choices into comments.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashSet;

use super::choice::{Choice, Subject};
use super::chosen_tests::ChosenFile;
use crate::edit::{self, Draft, Insertion, Standing, Standings, comment};
use crate::finding::{CriterionIndex, InstanceIndex};
use crate::gate::{Linked, Specs};
use crate::index::FileIndex;
use crate::snapshot::Origin;
use crate::suite::Outline;

/// The comments for one test file.
pub struct CommentedFile {
    pub path: Arc<str>,
    pub origin: Option<Origin>,
    pub text: String,
    /// Ascending. Or why the file must be left alone.
    pub insertions: Result<Vec<Insertion>, String>,
    /// The criteria that the comments cite, or whose references they settle.
    pub criteria: Vec<CriterionIndex>,
}

/// In path order, without the files that have their comments already. Fails at a choice that names no live test.
pub fn plan_comments(linked: &Linked<'_>, choices: &[Choice]) -> Result<Vec<CommentedFile>> {
    let project = linked.project;
    let standings = Standings::of(linked);
    let mut by_file: BTreeMap<FileIndex, Vec<&Choice>> = BTreeMap::new();
    for choice in choices {
        by_file.entry(choice.file).or_default().push(choice);
    }
    let mut files = Vec::new();
    let mut drafts = Vec::new();
    for (index, choices) in by_file {
        let file = &project.files()[index];
        let left_alone = |cause: String| CommentedFile {
            path: file.path.clone(),
            origin: None,
            text: String::new(),
            insertions: Err(cause),
            criteria: Vec::new(),
        };
        let Ok(text) = project.reread(file, str::to_owned) else {
            files.push(left_alone("it changed after acgate read it; run acgate again".to_owned()));
            continue;
        };
        let outline = project.outline(file)?;
        let planner = FilePlanner {
            linked,
            index,
            text: &text,
            outline: outline.as_deref(),
            standings: standings.in_file(index),
        };
        let tests = planner.tests_to_link(&choices)?;
        match planner.draft(&tests, &choices) {
            Ok(draft) if draft.insertions.is_empty() => {}
            Ok(draft) => drafts.push(draft),
            Err(cause) => files.push(left_alone(cause)),
        }
    }
    let outcomes = edit::try_out(linked, &drafts)?;
    for (Draft { file, text, insertions, .. }, outcome) in drafts.into_iter().zip(outcomes) {
        let path = project.files()[file].path.clone();
        let (insertions, criteria) = match outcome {
            Ok(criteria) => (Ok(insertions), criteria),
            Err(cause) => (Err(cause), Vec::new()),
        };
        files.push(CommentedFile { origin: project.origin(&path)?, path, text, insertions, criteria });
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// Plans the comments of one file.
struct FilePlanner<'a, 'p> {
    linked: &'a Linked<'p>,
    index: FileIndex,
    text: &'a str,
    outline: Option<&'a Outline>,
    standings: &'a [Standing<'p>],
}

impl FilePlanner<'_, '_> {
    fn path(&self) -> &str {
        &self.linked.project.files()[self.index].path
    }

    /// Each test, as its position in the outline, with a criterion that it does not cite yet.
    fn tests_to_link(&self, choices: &[&Choice]) -> Result<Vec<(usize, CriterionIndex)>> {
        let file = ChosenFile::new(self.path(), self.text, self.outline, self.standings);
        let mut chosen = Vec::new();
        for choice in choices {
            if let Subject::Criterion(criterion) = choice.subject {
                chosen.push((criterion, choice));
            }
        }
        let added = self.lines_that_choices_add(choices);
        if chosen.iter().all(|(criterion, choice)| file.was_linked(*criterion, choice.line, &added)) {
            return Ok(Vec::new());
        }
        let mut tests = Vec::new();
        for (criterion, choice) in chosen {
            let test = file.live_test_at(choice.line);
            let test = test.map_err(|cause| anyhow!("{}: {cause}\nNothing was written.", choice.source))?;
            if !file.cites(test, criterion) {
                tests.push((test, criterion));
            }
        }
        tests.sort_unstable();
        tests.dedup();
        Ok(tests)
    }

    /// The lines of the file that are just such comments as `choices` write.
    fn lines_that_choices_add(&self, choices: &[&Choice]) -> Vec<u32> {
        let mut citations = FxHashSet::default();
        let mut adds_directives = false;
        for choice in choices {
            match choice.subject {
                Subject::Criterion(criterion) => _ = citations.insert(citation(&self.linked.specs, criterion)),
                Subject::Instance(_) => adds_directives = true,
            }
        }
        let mut added = Vec::new();
        for (number, line) in (1..).zip(self.text.lines()) {
            let Some((_, words)) = line.trim().split_once(' ') else { continue };
            if citations.contains(words) || (adds_directives && words.starts_with(edit::DIRECTIVE)) {
                added.push(number);
            }
        }
        added
    }

    /// Fails with the reason that the file can take no comment.
    fn draft(&self, tests: &[(usize, CriterionIndex)], choices: &[&Choice]) -> Result<Draft, String> {
        let mut draft = Draft::new(self.index, self.text);
        draft.settle(self.linked, self.outline, self.standings, &self.owners(choices))?;
        let Some(outline) = self.outline else { return Ok(draft) };
        for &(test, criterion) in tests {
            let case = &outline.cases[test];
            let words = citation(&self.linked.specs, criterion);
            let insertion = comment::above(self.path(), self.text, self.outline, case.head.start, &words);
            match insertion {
                Some(insertion) if comment::can_hold(&words) => draft.cite(insertion, criterion, test),
                _ => {
                    return Err(format!(
                        "line {} cannot take the comment `{words}`; cite it there yourself",
                        case.line
                    ));
                }
            }
        }
        Ok(draft)
    }

    /// The instance that `choices` give to each ambiguous reference, by its position in `standings`.
    fn owners(&self, choices: &[&Choice]) -> Vec<Option<InstanceIndex>> {
        let mut parts: BTreeMap<u32, InstanceIndex> = BTreeMap::new();
        for choice in choices {
            if let Subject::Instance(instance) = choice.subject {
                parts.insert(choice.line, instance);
            }
        }
        let owner = |standing: &Standing<'_>| {
            let (_, &instance) = parts.range(..=standing.citation.reference.line).next_back()?;
            if standing.is_open() { Some(instance) } else { None }
        };
        self.standings.iter().map(owner).collect()
    }
}

/// `NAME/ID`. A name of several words cannot stand before an ID, so then a key stands for it.
fn citation(specs: &Specs<'_>, criterion: CriterionIndex) -> String {
    let criterion = &specs[criterion];
    let instance = &specs[criterion.instance];
    let keys = instance.method_keys.iter().map(String::as_str).chain(instance.key);
    let is_usable = |name: &&str| !name.contains(char::is_whitespace) && specs.named(name) == [instance.index];
    let name = [instance.name].into_iter().chain(keys).find(is_usable).unwrap_or(instance.name);
    format!("{name}/{}", criterion.id())
}
