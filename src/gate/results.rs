//! What the JUnit results say of the tests that cite criteria.

use anyhow::Result;

use super::evidence::Shortfall;
use super::{Citation, Outcome, Status};
use crate::config::Level;
use crate::finding::{Finding, Place, Rule};
use crate::runs::{self, Run, TestReports};

pub fn apply(outcome: &mut Outcome<'_>, results: &TestReports) -> Result<()> {
    let runs = runs::match_reports(outcome.project, results)?;
    for graded in &mut outcome.criteria {
        if graded.citations.iter().any(|citation| runs.of(citation.index()) == Some(&Run::Passed)) {
            graded.evidence = Level::Passed;
        }
    }
    outcome.runs = Some(runs);
    let failures = failures(outcome);
    outcome.findings.extend(failures);
    Ok(())
}

impl Outcome<'_> {
    pub fn run_of(&self, citation: &Citation<'_>) -> Option<&Run> {
        self.runs.as_ref()?.of(citation.index())
    }

    /// Why the live test or group at `place` has not passed, if it has not.
    pub fn run_shortfall(&self, citation: &Citation<'_>, place: &Place) -> Option<Shortfall> {
        let (predicate, fix) = match self.run_of(citation) {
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
            None if self.runs.is_none() => (
                "has no result, as none were read".to_owned(),
                "run the tests, and name their JUnit XML with --results",
            ),
            None => ("is not in the results".to_owned(), "run the test, and see that `results` matches its report"),
        };
        Some(Shortfall { cause: format!("the test at {place} {predicate}"), fix })
    }
}

const FIX_FAILURE: &str = "fix the code or the test, and run the tests again";

fn failures(outcome: &Outcome<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for graded in
        outcome.selected().filter(|graded| !matches!(outcome.status(graded), Status::Retired | Status::NotDue))
    {
        for citation in &graded.citations {
            let Some(Run::Failed { line, report, namesake }) = outcome.run_of(citation) else { continue };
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
