//! Whether references sit on live tests. Parsing is dear, so it stops at one live test for each criterion.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Citation, Graded, Outcome};
use crate::config::Level;
use crate::finding::{Finding, Place, Rule};
use crate::index::{FileIndex, Project};
use crate::runs::Run;
use crate::suite::{Placement, Structure};

/// Rounds that pick one file for a criterion, before all of its other files are parsed at once.
const THRIFTY_ROUNDS: usize = 2;

/// The structures that a run has asked for so far, by position in the project's files.
pub struct Parsed<'p> {
    project: &'p Project,
}

impl<'p> Parsed<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project }
    }

    pub fn get(&self, file: usize) -> Option<&Structure> {
        self.project.known_structure(file.into())
    }

    pub fn placement(&self, citation: &Citation<'_>) -> Option<&Placement> {
        self.get(citation.file_index as usize)?.placement(citation.nth as usize)
    }

    pub fn is_live(&self, citation: &Citation<'_>) -> bool {
        self.placement(citation).is_some_and(|placement| placement.standing.is_ok())
    }

    pub fn load(&mut self, files: impl IntoIterator<Item = usize>) -> Result<()> {
        self.project.prefetch_structures(files.into_iter().map(FileIndex::new))
    }
}

/// Gives each criterion that was asked about its level, up to `tested`.
pub fn grade(outcome: &mut Outcome<'_>) -> Result<()> {
    let Outcome { criteria, instances, parsed, project, .. } = outcome;
    let is_parsable: Vec<bool> = project.files().iter().map(|file| file.language().is_some()).collect();
    let mut pending: Vec<&mut Graded<'_>> =
        criteria.iter_mut().filter(|it| instances[it.instance].is_selected && !it.citations.is_empty()).collect();
    pending.iter_mut().for_each(|graded| graded.evidence = Level::Mentioned);
    for round in 0.. {
        pending.retain_mut(|graded| {
            if graded.citations.iter().any(|citation| parsed.is_live(citation)) {
                graded.evidence = Level::Tested;
            }
            graded.evidence == Level::Mentioned
        });
        let is_unread = |file: &usize| is_parsable[*file] && parsed.get(*file).is_none();
        let choices: Vec<Vec<usize>> = pending.iter().map(|it| it.citing_files().filter(is_unread).collect()).collect();
        let next = if round < THRIFTY_ROUNDS { few_that_cover(&choices, is_parsable.len()) } else { choices.concat() };
        if next.is_empty() {
            break;
        }
        parsed.load(next)?;
    }
    // Only these files are parsed whatever the cache holds, so only these can be reported.
    let mut unproven: BTreeSet<usize> = pending.iter().flat_map(|graded| graded.citing_files()).collect();
    unproven.extend(inline_test_files(project).filter(|_| instances.are_all_selected || !pending.is_empty()));
    let findings: Vec<Finding> = unproven.into_iter().filter_map(|file| past_limit(parsed, file)).collect();
    outcome.findings.extend(findings);
    Ok(())
}

/// The Rust source files whose references cannot be told from production code without parsing.
pub fn inline_test_files<'a>(project: &'a Project) -> impl Iterator<Item = usize> + 'a {
    let files = project.files().iter().enumerate();
    files.filter(|(_, file)| file.has_inline_tests() && file.cites_anything()).map(|(at, _)| at)
}

/// Picks one of each list of files, preferring those that many lists hold.
fn few_that_cover(choices: &[Vec<usize>], files: usize) -> Vec<usize> {
    let mut served: Vec<Vec<usize>> = vec![Vec::new(); files];
    for (list, files) in choices.iter().enumerate() {
        files.iter().for_each(|&file| served[file].push(list));
    }
    let mut gain: Vec<usize> = served.iter().map(Vec::len).collect();
    let (mut is_served, mut picked) = (vec![false; choices.len()], Vec::new());
    for (list, files) in choices.iter().enumerate() {
        let Some(&best) = files.iter().filter(|_| !is_served[list]).max_by_key(|&&file| gain[file]) else { continue };
        picked.push(best);
        for &other in &served[best] {
            if !std::mem::replace(&mut is_served[other], true) {
                choices[other].iter().for_each(|&file| gain[file] -= 1);
            }
        }
    }
    picked
}

fn past_limit(parsed: &Parsed<'_>, at: usize) -> Option<Finding> {
    let (file, limit) = (&parsed.project.files()[at], parsed.get(at)?.placements.as_ref().err()?);
    let effect = if file.has_inline_tests() { "nothing in it counts" } else { "its references are only mentions" };
    let fix = "split or reformat it, or list it under `exclude`";
    Some(Finding::new(Rule::SkippedFile, Place::new(&file.path, 1), format!("{} {limit}, so {effect}", file.path), fix))
}

/// Why a reference proves less than was asked of it.
pub struct Shortfall {
    pub cause: String,
    pub fix: &'static str,
}

impl<'p> Outcome<'p> {
    /// Parses every file that cites one of these criteria, for those who want more than the verdict.
    pub fn examine(&mut self, is_wanted: impl Fn(&Graded<'p>) -> bool) -> Result<()> {
        let files = self.criteria.iter().filter(|graded| is_wanted(graded)).flat_map(Graded::citing_files);
        self.parsed.load(files.filter(|&file| self.project.files()[file].language().is_some()))
    }

    /// Whether every reference is known not to be on a live test.
    pub fn is_hollow(&self, graded: &Graded<'p>) -> bool {
        graded.evidence == Level::Mentioned && graded.citations.iter().all(|it| self.parsed.placement(it).is_some())
    }

    pub fn has_failing_test(&self, graded: &Graded<'p>) -> bool {
        graded.citations.iter().any(|citation| matches!(self.run_of(citation), Some(Run::Failed { .. })))
    }

    /// Why `citation` does not reach `level`, if it does not. Its file must have been examined.
    pub fn shortfall(&self, citation: &Citation<'p>, level: Level) -> Option<Shortfall> {
        let path = &citation.file.path;
        let placements = self.parsed.get(citation.file_index as usize).map(|it| &it.placements);
        let (cause, fix) = match (self.parsed.placement(citation).map(|it| &it.standing), placements) {
            _ if level <= Level::Mentioned => return None,
            (Some(Err(reason)), _) => (reason.describe(path), reason.fix()),
            (Some(Ok(_)), _) if level == Level::Tested => return None,
            (Some(Ok(line)), _) => return self.run_shortfall(citation, &Place::new(path, *line)),
            (None, Some(Err(limit))) => (format!("{path} {limit}"), "split or reformat the file"),
            (None, _) => (
                format!("acgate does not parse the language of {path}"),
                "set `require: mentioned` for this instance, under `instances`",
            ),
        };
        Some(Shortfall { cause, fix })
    }
}
