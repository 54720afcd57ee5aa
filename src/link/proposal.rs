//! What `link` proposes. A proposal is sure when it is safe to write unread.

use std::sync::Arc;

use serde::Serialize;

use super::catalog::{Catalog, LiveTest};
use super::choice::{Choice, Subject};
use crate::finding::{CriterionIndex, InstanceIndex};
use crate::index::FileIndex;

/// All the proposals of one run.
pub struct Proposals {
    /// For each file with ambiguous references, its parts from the top down. Most files have one.
    pub files: Vec<Vec<InstanceProposal>>,
    pub criteria: Vec<CriterionProposal>,
    /// Every test that could have been proposed.
    pub catalog: Catalog,
}

/// The instance that a test file's ambiguous references probably mean, from one line on.
#[derive(Serialize)]
pub struct InstanceProposal {
    #[serde(skip)]
    pub index: InstanceIndex,
    #[serde(skip)]
    pub file: FileIndex,
    pub path: Arc<str>,
    /// 1 for the whole file. A part goes on to the next part, or to the end.
    pub line: u32,
    pub instance: String,
    pub sure: bool,
    pub reasons: Vec<String>,
    /// The references that would then count.
    pub references: Vec<SettledReference>,
}

/// An ambiguous reference, and the criterion that a proposal takes it to mean.
#[derive(Serialize)]
pub struct SettledReference {
    #[serde(skip)]
    pub criterion: CriterionIndex,
    pub line: u32,
    pub id: String,
    /// The criterion's.
    pub text: String,
}

/// A criterion that no test covers, and the tests that may.
#[derive(Serialize)]
pub struct CriterionProposal {
    #[serde(skip)]
    pub index: CriterionIndex,
    pub instance: String,
    pub id: String,
    /// With the lines nested under it.
    pub text: String,
    pub path: Arc<str>,
    pub line: u32,
    /// The best first.
    pub candidates: Vec<CandidateTest>,
}

/// A live test that may check a criterion.
#[derive(Clone, Serialize)]
pub struct CandidateTest {
    #[serde(skip)]
    pub file: FileIndex,
    pub path: Arc<str>,
    pub line: u32,
    pub end_line: u32,
    pub title: String,
    pub sure: bool,
    pub reasons: Vec<String>,
}

impl CandidateTest {
    pub(super) fn new(test: &LiveTest, sure: bool, reasons: Vec<String>) -> Self {
        let LiveTest { file, line, end_line, .. } = *test;
        Self { file, path: Arc::clone(&test.path), line, end_line, title: test.title.clone(), sure, reasons }
    }
}

impl Proposals {
    /// What `--yes` writes.
    pub fn sure_choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        choices.extend(self.files.iter().flatten().filter(|part| part.sure).map(InstanceProposal::choice));
        for criterion in &self.criteria {
            choices.extend(criterion.candidates.iter().filter(|test| test.sure).map(|test| criterion.choice(test)));
        }
        choices
    }
}

impl InstanceProposal {
    pub fn choice(&self) -> Choice {
        Choice { subject: Subject::Instance(self.index), file: self.file, line: self.line, source: String::new() }
    }
}

impl CriterionProposal {
    pub fn name(&self) -> String {
        format!("{}/{}", self.instance, self.id)
    }

    pub fn choice(&self, test: &CandidateTest) -> Choice {
        Choice { subject: Subject::Criterion(self.index), file: test.file, line: test.line, source: self.name() }
    }
}
