//! The checklist in a pull request's body. Its lines are those of the pull request's head, not of the merge.

use anyhow::Result;

use super::args::{CiFlags, ReviewMode};
use super::github::event::Event;
use super::review::read_issue;
use super::site::Site;
use super::workspace::{self, Workspace};
use crate::gate::{self, Outcome, Request};
use crate::review::{self, Page, Review, Terms};
use crate::snapshot::Oid;
use crate::spec::ChecklistPage;
use crate::text;

pub fn review(
    site: &Site,
    workspace: &Workspace<'_>,
    checkout: &Outcome<'_>,
    base: Option<Oid>,
    event: &Event,
    flags: &CiFlags,
) -> Result<Option<Review>> {
    let Some(pull_request) = event.pull_request.as_ref().filter(|_| flags.review != ReviewMode::Off) else {
        return Ok(None);
    };
    let text = text::decode(pull_request.body.as_deref().unwrap_or_default().replace('\0', "").as_bytes())
        .unwrap_or_default()
        .into_owned();
    let page = Page { path: "<pull request body>".into(), text };
    let hand_in = ChecklistPage::scan(&page.text, &checkout.project.config.grammar);
    // With no requirements file the checklist is all that there is to check.
    let is_required = flags.review == ReviewMode::Required || !workspace::has_requirements(checkout.project);
    // A template's label with nothing under it claims nothing.
    if !is_required
        && (!hand_in.is_labelled
            || hand_in.fenced.is_none() && hand_in.checklists.iter().all(|it| it.claims.is_empty()))
    {
        return Ok(None);
    }
    let tip = workspace
        .repository()
        .ok()
        .and_then(|repository| Some((repository, event.head().filter(|tip| repository.has(*tip))?)));
    let at_tip = tip.map(|(_, tip)| workspace.read(workspace.commit(tip)?)).transpose()?;
    let request = Request { instances: &flags.instances, skips_grading: true, ..Request::default() };
    let at_tip = at_tip.as_ref().map(|project| gate::evaluate(project, &request)).transpose()?;
    let outcome = at_tip.as_ref().unwrap_or(checkout);
    let base = match base.zip(tip) {
        Some((base, (repository, tip))) => repository.base_between(base, tip)?,
        None => base,
    };
    let past = base.map(|commit| workspace.past(commit, &outcome.project.config)).transpose()?;
    let issue = flags.issue.as_deref().map(|file| read_issue(site, workspace, checkout.project, file)).transpose()?;
    let bases = Vec::from_iter(past.iter().map(|past| past.project()));
    let terms =
        Terms { instances: &flags.instances, issue: issue.as_ref(), bases: &bases, demands_completeness: is_required };
    review::review(&page, &hand_in, outcome, terms).map(Some)
}
