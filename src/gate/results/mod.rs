//! What the JUnit results say of the tests that cite criteria.

mod catalogue;
mod heirs;
mod names;
mod units;

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Shortfall;
use super::{Citation, Outcome, Status};
use crate::config::Level;
use crate::finding::{Finding, Place, Rule};
use crate::index::{File, Project};
use crate::scan::junit::{Case, Verdict};
use crate::scan::outline::{Kind, Language, Outline};
use catalogue::{Catalogue, Fit, TestId};

pub struct Results {
    pub files: Vec<ResultsFile>,
    /// The project root on disk, whose last folders a runner started above it puts before each path.
    pub root: String,
}

pub struct ResultsFile {
    pub path: Arc<str>,
    pub cases: Vec<Case>,
}

/// What became of a test, or of the tests in a group. The greatest decides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Run {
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

/// By file and reference. None when no results were read.
#[derive(Default)]
pub struct Runs(Option<FxHashMap<(u32, u32), Run>>);

impl Runs {
    fn of(&self, citation: &Citation<'_>) -> Option<&Run> {
        self.0.as_ref()?.get(&(citation.file_index, citation.nth))
    }

    pub fn has_failed(&self, citation: &Citation<'_>) -> bool {
        matches!(self.of(citation), Some(Run::Failed { .. }))
    }

    /// Why the live test or group at `place` has not passed, if it has not.
    pub fn shortfall(&self, citation: &Citation<'_>, place: &Place) -> Option<Shortfall> {
        let (predicate, fix) = match self.of(citation) {
            Some(Run::Passed) => return None,
            Some(Run::Failed { report, .. }) => (format!("failed in {report}"), FIX_FAILURE),
            Some(Run::Skipped) => ("was skipped in the results".to_owned(), "run the test where it is not skipped"),
            Some(Run::OnlySubtests) => {
                ("has results only for its subtests".to_owned(), "cite the criterion on the subtest that checks it")
            }
            Some(Run::Confused(other)) => (
                format!("has a result that also fits the test at {other}"),
                "give the two tests different names, or have the runner write each test's whole path",
            ),
            None if self.0.is_none() => (
                "has no result, as none were read".to_owned(),
                "run the tests, and name their JUnit XML with --results",
            ),
            None => ("is not in the results".to_owned(), "run the test, and see that `results` matches its report"),
        };
        Some(Shortfall { cause: format!("the test at {place} {predicate}"), fix })
    }
}

const FIX_FAILURE: &str = "fix the code or the test, and run the tests again";

/// A test file, parsed.
struct Suite<'p> {
    index: usize,
    file: &'p File,
    language: Language,
    outline: Outline,
}

pub fn apply(outcome: &mut Outcome<'_>, results: &Results) -> Result<()> {
    // Files that cite nothing are parsed too, since a result may be their test's.
    let suites = suites(outcome.project)?;
    let by_test = runs_by_test(&suites, &Catalogue::new(&suites, outcome.project, &results.root)?, results);
    let mut runs = FxHashMap::default();
    for (at, suite) in suites.iter().enumerate().filter(|(_, suite)| suite.file.cites_anything()) {
        let (outline, by_item) = (&suite.outline, runs_by_item(at, &suite.outline, &by_test));
        for (nth, reference) in suite.file.references().iter().flat_map(|found| &found.references).enumerate() {
            let run = match outline.standing(reference.offset) {
                Ok(item) => by_item[item].clone(),
                // A hollow test cannot pass for a criterion, but it can fail.
                Err(reason) => outline
                    .item_at(reference.offset)
                    .filter(|&item| reason.is_of_test() && outline.items[item].hollow.is_some())
                    .and_then(|item| by_item[item].clone().filter(|run| matches!(run, Run::Failed { .. }))),
            };
            runs.extend(run.map(|run| ((suite.index as u32, nth as u32), run)));
        }
    }
    outcome.runs = Runs(Some(runs));
    for graded in &mut outcome.criteria {
        if graded.citations.iter().any(|citation| outcome.runs.of(citation) == Some(&Run::Passed)) {
            graded.evidence = Level::Passed;
        }
    }
    let failures = failures(outcome);
    outcome.findings.extend(failures);
    Ok(())
}

fn suites<'p>(project: &'p Project<'p>) -> Result<Vec<Suite<'p>>> {
    let listed = project.files().iter().enumerate().filter(|(_, file)| file.references().is_some());
    let listed: Vec<_> = listed.filter_map(|(index, file)| Some((index, file, file.language()?))).collect();
    let files: Vec<&File> = listed.iter().map(|(_, file, _)| *file).collect();
    let outlines = project.reread_all(&files, |file, text| {
        let may_hold_tests = !file.has_inline_tests() || text.contains("test");
        Outline::parse(text, file.language().filter(|_| may_hold_tests)?).ok()
    })?;
    let suite = |((index, file, language), outline): (_, Option<Outline>)| {
        Some(Suite { index, file, language, outline: outline? })
    };
    Ok(listed.into_iter().zip(outlines).filter_map(suite).collect())
}

fn runs_by_test(suites: &[Suite<'_>], catalogue: &Catalogue, results: &Results) -> FxHashMap<TestId, Run> {
    let place = |(suite, item): TestId| Place::new(&suites[suite].file.path, suites[suite].outline.items[item].line);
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
                Verdict::Passed if may_be_shared => named.least,
                greatest => greatest,
            };
            let run = match (verdict, tests.iter().find(|other| **other != test).map(|other| place(*other))) {
                (Verdict::Failed, namesake) => {
                    Run::Failed { line: place(test).line, report: Arc::clone(&report.path), namesake }
                }
                (_, Some(namesake)) => Run::Confused(namesake),
                (Verdict::Passed, None) => Run::Passed,
                (Verdict::Skipped, None) => Run::Skipped,
            };
            runs.entry(test).and_modify(|known| *known = run.clone().max(known.clone())).or_insert(run);
        }
    }
    runs
}

/// The cases of one name in one report. They fit the same tests, so the name is looked up once.
struct Named<'r> {
    last: &'r Case,
    least: Verdict,
    greatest: Verdict,
}

fn by_name(report: &ResultsFile) -> impl Iterator<Item = Named<'_>> {
    let mut named: FxHashMap<[&str; 4], Named<'_>> = FxHashMap::default();
    for last in &report.cases {
        let (name, verdict) = ([&last.name, &last.class, &last.file, &last.suites].map(String::as_str), last.verdict);
        let known = named.entry(name).or_insert(Named { last, least: verdict, greatest: verdict });
        *known = Named { last, least: verdict.min(known.least), greatest: verdict.max(known.greatest) };
    }
    named.into_values()
}

/// Each test's run, passed up to its groups.
fn runs_by_item(suite: usize, outline: &Outline, by_test: &FxHashMap<TestId, Run>) -> Vec<Option<Run>> {
    let mut runs: Vec<Option<Run>> = vec![None; outline.items.len()];
    for (at, item) in outline.items.iter().enumerate().rev() {
        let counts = |run: &&Run| matches!(run, Run::Failed { .. }) || item.hollow.is_none();
        let own = by_test.get(&(suite, at)).filter(|_| item.kind == Kind::Test).filter(counts);
        runs[at] = match (runs[at].take(), own) {
            (Some(failure @ Run::Failed { .. }), _) => Some(failure),
            (inner, _) if item.kind != Kind::Test => inner,
            // A test can fail after its subtests have passed, and node:test then writes no failure.
            (Some(Run::Passed | Run::OnlySubtests), None) => Some(Run::OnlySubtests),
            (inner, own) => own.cloned().or(inner),
        };
        if let Some(parent) = item.parent {
            runs[parent] = runs[parent].take().max(runs[at].clone());
        }
    }
    runs
}

fn failures(outcome: &Outcome<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for graded in
        outcome.selected().filter(|graded| !matches!(outcome.status(graded), Status::Retired | Status::NotDue))
    {
        for citation in &graded.citations {
            let Some(Run::Failed { line, report, namesake }) = outcome.runs.of(citation) else { continue };
            let predicate = format!("is cited by a test that failed in {report}");
            let finding = outcome.finding(Rule::FailingTest, graded, &predicate, FIX_FAILURE);
            let mut finding = Finding { place: Place::new(&citation.file.path, *line), ..finding };
            finding.notes.extend(namesake.iter().map(|other| format!("the result also fits the test at {other}")));
            findings.push(finding);
        }
    }
    findings.dedup_by(|a, b| (&a.place, &a.message) == (&b.place, &b.message));
    findings
}
