//! How much each criterion's references prove. Parsing is dear, so it stops at one live test for each criterion.

use std::collections::BTreeSet;

use anyhow::Result;
use index_vec::{IndexVec, index_vec};

use super::citation::Citation;
use super::linked::Linked;
use super::links::inline_test_files;
use crate::config::Level;
use crate::finding::{CriterionIndex, Finding, Place, Rule};
use crate::index::{FileIndex, ReferenceIndex};
use crate::runs::{self, Run, Runs, TestReports};

/// Rounds that pick one file for a criterion, before all of its other files are parsed at once.
const THRIFTY_ROUNDS: usize = 2;

/// The evidence for one criterion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Grade {
    pub level: Level,
    /// Whether it is cited, and every reference is known not to be on a live test.
    pub is_hollow: bool,
}

/// The grade of every criterion. One that the run does not ask about is not graded, unless its test passed.
pub struct Evidence {
    pub grades: IndexVec<CriterionIndex, Grade>,
    /// None when no results were read.
    pub runs: Option<Runs>,
    /// The files that had to be parsed, and are past a limit of the parser.
    pub findings: Vec<Finding>,
}

impl Evidence {
    pub fn grade(linked: &Linked<'_>, reports: Option<&TestReports>) -> Result<Self> {
        let mut grades = index_vec![Grade { level: Level::None, is_hollow: false }; linked.specs.criteria.len()];
        let mut cited = Vec::new();
        for criterion in linked.specs.selected_criteria() {
            if !linked.links.citations(criterion.index).is_empty() {
                grades[criterion.index].level = Level::Tested;
                cited.push(criterion.index);
            }
        }
        let only_mentioned = without_live_test(linked, cited)?;
        for &criterion in &only_mentioned {
            let mut is_hollow = true;
            for citation in linked.links.citations(criterion) {
                is_hollow &= citation.placement(linked.project)?.is_some();
            }
            grades[criterion] = Grade { level: Level::Mentioned, is_hollow };
        }
        let findings = files_past_a_limit(linked, &only_mentioned)?;

        let Some(reports) = reports else { return Ok(Self { grades, runs: None, findings }) };
        let runs = runs::match_reports(linked.project, reports)?;
        for (criterion, grade) in grades.iter_mut_enumerated() {
            if linked.links.citations(criterion).iter().any(|citation| runs.of(citation.index) == Some(&Run::Passed)) {
                *grade = Grade { level: Level::Passed, is_hollow: false };
            }
        }
        Ok(Self { grades, runs: Some(runs), findings })
    }

    /// What the results say of the test that `citation` is on.
    pub fn run_of(&self, citation: &Citation<'_>) -> Option<&Run> {
        self.runs.as_ref()?.of(citation.index)
    }
}

/// Those of `criteria` that no live test cites. It parses as few files as it can, starting with what is known.
fn without_live_test(linked: &Linked<'_>, mut criteria: Vec<CriterionIndex>) -> Result<Vec<CriterionIndex>> {
    let project = linked.project;
    for round in 0.. {
        let mut unproven = Vec::new();
        let mut unparsed_files: Vec<Vec<FileIndex>> = Vec::new();
        for criterion in criteria {
            if let Some(files) = files_left_to_parse(linked, criterion) {
                unproven.push(criterion);
                unparsed_files.push(files);
            }
        }
        criteria = unproven;
        if unparsed_files.iter().all(Vec::is_empty) {
            break;
        }
        if round < THRIFTY_ROUNDS {
            project.prefetch_structures(few_that_cover(&unparsed_files, project.files().len()))?;
        } else {
            project.prefetch_structures(unparsed_files.concat())?;
        }
    }
    Ok(criteria)
}

/// The files that cite `criterion` and are not parsed yet. None if a live test is already known to cite it.
fn files_left_to_parse(linked: &Linked<'_>, criterion: CriterionIndex) -> Option<Vec<FileIndex>> {
    let mut unparsed = Vec::new();
    for citation in linked.links.citations(criterion) {
        let ReferenceIndex { file, nth } = citation.index;
        if unparsed.last() == Some(&file) || linked.project.files()[file].language().is_none() {
            continue;
        }
        let Some(structure) = linked.project.known_structure(file) else {
            unparsed.push(file);
            continue;
        };
        if structure.placement(nth as usize).is_some_and(|placement| placement.standing.is_ok()) {
            return None;
        }
    }
    Some(unparsed)
}

/// Picks one file of each list, preferring those that many lists hold.
fn few_that_cover(lists: &[Vec<FileIndex>], file_count: usize) -> Vec<FileIndex> {
    let mut lists_holding: IndexVec<FileIndex, Vec<usize>> = index_vec![Vec::new(); file_count];
    for (list, files) in lists.iter().enumerate() {
        for &file in files {
            lists_holding[file].push(list);
        }
    }
    // How many lists that have no pick yet hold each file.
    let mut gain: IndexVec<FileIndex, usize> = lists_holding.iter().map(Vec::len).collect();
    let mut has_pick = vec![false; lists.len()];
    let mut picked = Vec::new();
    for (list, files) in lists.iter().enumerate() {
        if has_pick[list] {
            continue;
        }
        let Some(&best) = files.iter().max_by_key(|&&file| gain[file]) else { continue };
        picked.push(best);
        for &served in &lists_holding[best] {
            if !has_pick[served] {
                has_pick[served] = true;
                for &file in &lists[served] {
                    gain[file] -= 1;
                }
            }
        }
    }
    picked
}

/// Only the files that are parsed whatever the cache holds are reported, so that output never depends on the cache.
fn files_past_a_limit(linked: &Linked<'_>, only_mentioned: &[CriterionIndex]) -> Result<Vec<Finding>> {
    let project = linked.project;
    let mut always_parsed: BTreeSet<FileIndex> = BTreeSet::new();
    for &criterion in only_mentioned {
        always_parsed.extend(linked.links.citing_files(criterion));
    }
    if linked.specs.are_all_selected || !only_mentioned.is_empty() {
        always_parsed.extend(inline_test_files(project));
    }
    let mut findings = Vec::new();
    for index in always_parsed {
        let file = &project.files()[index];
        if file.language().is_some()
            && let Err(limit) = &project.structure(index)?.placements
        {
            let effect =
                if file.has_inline_tests() { "nothing in it counts" } else { "its references are only mentions" };
            let message = format!("{} {limit}, so {effect}", file.path);
            let fix = "split or reformat it; failing that, list it under `exclude`";
            findings.push(Finding::new(Rule::SkippedFile, Place::new(&file.path, 1), message, fix));
        }
    }
    Ok(findings)
}
