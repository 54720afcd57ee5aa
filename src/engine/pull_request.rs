//! The checklist in a pull request's body. Its lines are those of the pull request's head, not of the merge.

use anyhow::Result;

use super::inputs::{Inputs, Selection, WithoutRequirements};
use super::pages::PageSource;
use super::workspace::{Version, Workspace};
use crate::gate::{self, Attestations, Coverage, Linked, Question};
use crate::index::Project;
use crate::review::{self, Page, Review, Terms};
use crate::runs::Runs;
use crate::snapshot::Oid;
use crate::spec::ChecklistPage;
use crate::text;

/// What `ci` knows of a pull request.
pub struct PullRequestReview<'a> {
    pub body: &'a str,
    /// Its own last commit.
    pub tip: Option<Oid>,
    /// Whether it must have a checklist, and a complete one.
    pub is_required: bool,
    pub issue: Option<PageSource<'a>>,
}

impl PullRequestReview<'_> {
    /// None when the body claims nothing, and need not. `checkout` is the gate on what the job checked out.
    pub(super) fn review(
        &self,
        workspace: &Workspace,
        inputs: &Inputs,
        checkout: &Coverage<'_>,
        question: &Question<'_>,
    ) -> Result<Option<Review>> {
        let Question { instances, require, .. } = *question;
        let body = self.body.replace('\0', "");
        let page = Page {
            path: "<pull request body>".into(),
            text: text::decode(body.as_bytes()).unwrap_or_default().into_owned(),
        };
        let scanned = ChecklistPage::scan(&page.text, &inputs.head.config.grammar);
        // With no requirements file the checklist is all that there is to check.
        let is_required = self.is_required || !inputs.head.has_requirements();
        if !is_required && !claims_anything(&scanned) {
            return Ok(None);
        }
        let review_in = |linked: &Linked<'_>, attestations: &Attestations, runs: Option<&Runs>, bases: &[&Project]| {
            let issue = self.issue.as_ref().map(|issue| issue.read_issue(workspace, &inputs.head)).transpose()?;
            let terms = Terms {
                instances,
                issue: issue.as_ref(),
                runs,
                require: require.unwrap_or(inputs.head.config.settings.require()),
                demands_completeness: is_required,
                ..Terms::new(linked, attestations, bases)
            };
            review::review(&page, &scanned, terms).map(Some)
        };
        let (repository, tip) = match (&workspace.repository, self.tip) {
            (Some(repository), Some(tip)) if repository.has(tip) => (repository, tip),
            _ => {
                return review_in(
                    &checkout.linked,
                    &checkout.attestations,
                    checkout.evidence.runs.as_ref(),
                    &inputs.base_projects(),
                );
            }
        };
        let mut branch_point = None;
        if let Some(base) = inputs.bases.first() {
            branch_point = repository.base_between(base.commit, tip)?;
        }
        let selection = Selection {
            version: Version::Commit(tip),
            bases: branch_point.as_slice(),
            without_requirements: WithoutRequirements::Allow,
            ..Selection::default()
        };
        let at_tip = Inputs::read(workspace, selection)?;
        let linked = gate::link(&at_tip.head, &Question { instances, require, ..Question::default() })?;
        let runs = inputs.runs_in(&at_tip.head)?;
        review_in(&linked, &Attestations::find(&linked)?, runs.as_ref(), &at_tip.base_projects())
    }
}

/// A template's label with nothing under it claims nothing.
fn claims_anything(scanned: &ChecklistPage) -> bool {
    let has_items = scanned.fenced.is_some() || scanned.checklists.iter().any(|checklist| !checklist.claims.is_empty());
    scanned.is_labelled && has_items
}
