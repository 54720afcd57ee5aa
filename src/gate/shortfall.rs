//! Why a reference proves less than was asked of it.

use anyhow::Result;

use super::citation::Citation;
use super::coverage::Coverage;
use crate::config::Level;
use crate::runs::Run;

pub const FIX_FAILURE: &str = "fix the code or the test, and run the tests again";

/// What keeps a reference from a level of evidence, such as "the test at a.py:4 is skipped", and the way to mend it.
pub struct Shortfall {
    pub cause: String,
    pub fix: &'static str,
    /// The line of the reference's file that `cause` is a sentence about, if it is about one.
    pub about_line: Option<u32>,
}

impl Coverage<'_> {
    /// Why `citation` does not reach `level`, if it does not.
    pub fn shortfall(&self, citation: &Citation<'_>, level: Level) -> Result<Option<Shortfall>> {
        if level <= Level::Mentioned {
            return Ok(None);
        }
        let path = &citation.file.path;
        let Some(placement) = citation.placement(self.project())? else {
            return self.of_unparsed_file(citation).map(Some);
        };
        Ok(match &placement.standing {
            Err(reason) => {
                Some(Shortfall { cause: reason.describe(path), fix: reason.fix(), about_line: reason.subject_line() })
            }
            Ok(_) if level == Level::Tested => None,
            Ok(line) => Shortfall::of_run(self.evidence.run_of(citation), self.evidence.runs.is_some(), path, *line),
        })
    }

    fn of_unparsed_file(&self, citation: &Citation<'_>) -> Result<Shortfall> {
        let path = &citation.file.path;
        if citation.file.language().is_some()
            && let Err(limit) = &self.project().structure(citation.index.file)?.placements
        {
            return Ok(Shortfall {
                cause: format!("{path} {limit}"),
                fix: "split or reformat the file",
                about_line: None,
            });
        }
        let fix = "write a test that checks it in a language that acgate parses; failing that, set `require: mentioned` for this instance, under `instances`";
        Ok(Shortfall { cause: format!("acgate does not parse the language of {path}"), fix, about_line: None })
    }
}

impl Shortfall {
    /// Why the live test or group at `line` has not passed, if it has not.
    pub fn of_run(run: Option<&Run>, has_results: bool, path: &str, line: u32) -> Option<Self> {
        let (predicate, fix) = match run {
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
            None if !has_results => (
                "has no result, as none were read".to_owned(),
                "run the tests, and name their JUnit XML with --results",
            ),
            None => ("is not in the results".to_owned(), "run the test, and see that `results` matches its report"),
        };
        let cause = format!("the test at {path}:{line} {predicate}");
        Some(Self { cause, fix, about_line: Some(line) })
    }
}
