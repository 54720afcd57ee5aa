//! What the JUnit results say of the tests that cite criteria.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::{Catalogue, Fit, TestId};
use super::junit::{CaseResult, ReportedCase};
use crate::finding::Place;
use crate::index::{File, FileIndex, Project, ReferenceIndex};
use crate::suite::{CaseKind, Language, Outline};

pub struct TestReports {
    pub files: Vec<TestReport>,
    /// The project root on disk, whose last folders a runner started above it puts before each path.
    pub root: String,
}

pub struct TestReport {
    pub path: Arc<str>,
    pub cases: Vec<ReportedCase>,
}

/// What became of a test, or of the tests in a group. The greatest decides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Run {
    Skipped,
    /// Its subtests passed, and it has no result of its own.
    OnlySubtests,
    /// Its result also fits the test there.
    Confused(Place),
    Passed,
    Failed {
        line: u32,
        report: Arc<str>,
        namesake: Option<Place>,
    },
}

/// What became of the test that each reference is on.
pub struct Runs(FxHashMap<ReferenceIndex, Run>);

impl Runs {
    /// None if the reports do not hold its test.
    pub fn of(&self, reference: ReferenceIndex) -> Option<&Run> {
        self.0.get(&reference)
    }
}

/// A test file, parsed.
pub struct TestFile<'p> {
    pub index: FileIndex,
    pub file: &'p File,
    pub language: Language,
    pub outline: Arc<Outline>,
}

/// Finds the result of each citing test in `results`.
pub fn match_reports(project: &Project, results: &TestReports) -> Result<Runs> {
    // Files that cite nothing are parsed too, since a result may be their test's.
    let suites = suites(project)?;
    let by_test = runs_by_test(&suites, &Catalogue::new(&suites, project, &results.root)?, results);
    let mut runs = FxHashMap::default();
    for (at, suite) in suites.iter().enumerate().filter(|(_, suite)| suite.file.cites_anything()) {
        let (outline, by_item) = (&suite.outline, runs_by_item(at, &suite.outline, &by_test));
        for (nth, reference) in suite.file.references().iter().flat_map(|found| &found.references).enumerate() {
            let run = match outline.standing(reference.offset) {
                Ok(item) => by_item[item].clone(),
                // A hollow test cannot pass for a criterion, but it can fail.
                Err(reason) => outline
                    .case_at(reference.offset)
                    .filter(|&item| reason.is_of_test() && outline.cases[item].not_live.is_some())
                    .and_then(|item| by_item[item].clone().filter(|run| matches!(run, Run::Failed { .. }))),
            };
            runs.extend(run.map(|run| (ReferenceIndex { file: suite.index, nth: nth as u32 }, run)));
        }
    }
    Ok(Runs(runs))
}

fn suites(project: &Project) -> Result<Vec<TestFile<'_>>> {
    let tests: Vec<(FileIndex, &File)> =
        project.files().iter_enumerated().filter(|(_, file)| file.references().is_some()).collect();
    let parsed = crate::index::in_parallel(&tests, |&(index, file)| {
        let Some(language) = file.language() else { return Ok(None) };
        if file.has_inline_tests() && !project.reread(file, |text| text.contains("test"))? {
            return Ok(None);
        }
        Ok(project.outline(file)?.map(|outline| TestFile { index, file, language, outline }))
    })?;
    Ok(parsed.into_iter().flatten().collect())
}

fn runs_by_test(suites: &[TestFile<'_>], catalogue: &Catalogue, results: &TestReports) -> FxHashMap<TestId, Run> {
    let place = |(suite, item): TestId| Place::new(&suites[suite].file.path, suites[suite].outline.cases[item].line);
    let fitted: Vec<_> = results
        .files
        .iter()
        .flat_map(|report| by_name(report).map(move |named| (report, named)))
        .map(|(report, named)| (report, catalogue.fit(named.last, &report.path, suites), named))
        .collect();
    let is_sure = |fit: &&Fit| fit.tests.len() == 1 && fit.deeper.is_empty();
    let accounted: FxHashSet<TestId> = fitted.iter().map(|it| &it.1).filter(is_sure).map(|fit| fit.tests[0]).collect();
    let mut runs: FxHashMap<TestId, Run> = FxHashMap::default();
    for (report, Fit { mut tests, deeper, may_be_shared }, named) in fitted {
        tests.extend(deeper.into_iter().filter(|test| !accounted.contains(test)));
        for &test in &tests {
            let verdict = match named.greatest {
                // gotestsum writes a case for each attempt.
                _ if suites[test.0].language == Language::Go => named.last.verdict,
                // The pass may be the template's, and the skip this test's.
                CaseResult::Passed if may_be_shared => named.least,
                greatest => greatest,
            };
            let run = match (verdict, tests.iter().find(|other| **other != test).map(|other| place(*other))) {
                (CaseResult::Failed, namesake) => {
                    Run::Failed { line: place(test).line, report: Arc::clone(&report.path), namesake }
                }
                (_, Some(namesake)) => Run::Confused(namesake),
                (CaseResult::Passed, None) => Run::Passed,
                (CaseResult::Skipped, None) => Run::Skipped,
            };
            runs.entry(test).and_modify(|known| *known = run.clone().max(known.clone())).or_insert(run);
        }
    }
    runs
}

/// The cases of one name in one report. They fit the same tests, so the name is looked up once.
struct Namesakes<'r> {
    last: &'r ReportedCase,
    least: CaseResult,
    greatest: CaseResult,
}

fn by_name(report: &TestReport) -> impl Iterator<Item = Namesakes<'_>> {
    let mut named: FxHashMap<[&str; 4], Namesakes<'_>> = FxHashMap::default();
    for last in &report.cases {
        let (name, verdict) = ([&last.name, &last.class, &last.file, &last.suites].map(String::as_str), last.verdict);
        let known = named.entry(name).or_insert(Namesakes { last, least: verdict, greatest: verdict });
        *known = Namesakes { last, least: verdict.min(known.least), greatest: verdict.max(known.greatest) };
    }
    named.into_values()
}

/// Each test's run, passed up to its groups.
fn runs_by_item(suite: usize, outline: &Outline, by_test: &FxHashMap<TestId, Run>) -> Vec<Option<Run>> {
    let mut runs: Vec<Option<Run>> = vec![None; outline.cases.len()];
    for (at, item) in outline.cases.iter().enumerate().rev() {
        let counts = |run: &&Run| matches!(run, Run::Failed { .. }) || item.not_live.is_none();
        let own = by_test.get(&(suite, at)).filter(|_| item.kind == CaseKind::Test).filter(counts);
        runs[at] = match (runs[at].take(), own) {
            (Some(failure @ Run::Failed { .. }), _) => Some(failure),
            (inner, _) if item.kind != CaseKind::Test => inner,
            // A test can fail after its subtests have passed, and node:test then writes no failure.
            (Some(Run::Passed | Run::OnlySubtests), None) => Some(Run::OnlySubtests),
            (inner, own) => own.cloned().or(inner),
        };
        if let Some(parent) = item.group {
            runs[parent] = runs[parent].take().max(runs[at].clone());
        }
    }
    runs
}
