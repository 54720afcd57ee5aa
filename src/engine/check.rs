//! `check`, `gate`, `ci` and `checklist`.

use anyhow::Result;

use super::approval::Approval;
use super::finish::finish;
use super::inputs::{Inputs, Selection};
use super::pages::PageSource;
use super::provenance::provenance;
use super::pull_request::PullRequestReview;
use super::workspace::{Version, Workspace};
use crate::adopt::sightings;
use crate::config::Policy;
use crate::finding::{self, Finding, Place, Rule};
use crate::gate::{Question, WithoutCriteria};
use crate::index::Project;
use crate::report::{self, CriterionReport, Details, Report, Threshold};
use crate::review::{self, ChecklistEntry};

/// One run of the gate. `check`, `gate` and `ci` differ only in the values that they give here.
#[derive(Default)]
pub struct Check<'a> {
    pub selection: Selection<'a>,
    pub question: Question<'a>,
    pub threshold: Threshold,
    /// What the caller knows, and the report should say.
    pub hints: Vec<String>,
    /// A checklist to review beside the gate.
    pub pull_request: Option<PullRequestReview<'a>>,
    /// Whether to gather what the HTML page shows.
    pub wants_details: bool,
    /// Whether to sum up what the change did to criteria.
    pub wants_summary: bool,
    /// The values of `--accept`.
    pub accept: &'a [String],
}

pub fn check(workspace: &Workspace, mut check: Check<'_>) -> Result<Report> {
    let inputs = Inputs::read(workspace, check.selection)?;
    let approval = Approval::of(check.accept, &inputs)?;
    approval.demand_known("--accept")?;
    let is_compared = !inputs.bases.is_empty();
    let unread_specs = unread_specs(&inputs.head, &check.question)?;
    let has_issue = check.pull_request.as_ref().is_some_and(|review| review.issue.is_some());
    if has_issue && !unread_specs.is_empty() {
        check.question.without_criteria = WithoutCriteria::Pass;
    }
    let mut outcome = if is_compared {
        inputs.evaluate_change(workspace, &check.question, Policy::New)?
    } else {
        inputs.evaluate(&check.question)?
    };
    inputs.demand_results(outcome.coverage.specs())?;
    if !has_issue {
        outcome.findings.extend(unread_specs);
    }

    let mut hints = Vec::new();
    hints.extend(report::no_test_file(&outcome));
    hints.extend(check.hints);
    if is_compared && check.question.phase.is_none() {
        hints.extend(report::phase_for_new_specs(&outcome, &inputs.base_projects(), check.threshold));
    }
    let mut reviews = Vec::new();
    if let Some(pull_request) = &check.pull_request {
        reviews.extend(pull_request.review(workspace, &inputs, &outcome.coverage, &check.question)?);
    }
    let mut details = None;
    if check.wants_details {
        let provenance = provenance(workspace, check.selection, &inputs.head, check.question.phase);
        details = Some(Details::gather(&outcome.coverage, provenance)?);
    }
    let mut changes = Vec::new();
    if check.wants_summary {
        changes = inputs.summarise(&outcome.coverage, &check.question)?.unwrap_or_default();
    }
    workspace.save_index();
    let criteria = CriterionReport::all(&outcome.coverage);
    let mut report = Report {
        criteria,
        findings: outcome.findings,
        reviews,
        hints,
        threshold: check.threshold,
        is_compared,
        changes,
        details,
        ..Report::default()
    };
    approval.apply(&mut report);
    Ok(finish(workspace, &inputs.head, report))
}

/// A finding for each method whose specs are there, if the settings read no criterion at all.
fn unread_specs(project: &Project, question: &Question<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if question.without_criteria == WithoutCriteria::Pass
        || project.files().iter().any(|file| !file.criteria().is_empty())
    {
        return Ok(findings);
    }
    for sighting in sightings::find_anywhere(project)? {
        let Some(page) = sighting.specs.first() else { continue };
        let title = sighting.method.definition().title;
        let message = format!("the settings read no criterion, but this page has some, as {title} writes them");
        let place = Place::new(&page.path, page.criteria[0].line);
        findings.push(Finding::new(Rule::UnrecognizedCriteria, place, message, "run `acgate init`").subject(title));
    }
    Ok(finding::at_severities(findings, |rule| project.config.settings.severity(rule)))
}

/// The checklist that the evidence supports for one instance.
pub struct SupportedChecklist {
    pub entries: Vec<ChecklistEntry>,
    /// Whether the project has other instances, so that a reviewer must be told which one this is for.
    pub needs_name: bool,
}

pub fn checklist(
    workspace: &Workspace,
    selection: Selection<'_>,
    question: Question<'_>,
) -> Result<SupportedChecklist> {
    let inputs = Inputs::read(workspace, selection)?;
    let coverage = inputs.evaluate(&question)?.coverage;
    inputs.demand_results(coverage.specs())?;
    let entries = review::checklist_entries(&coverage)?;
    workspace.save_index();
    Ok(SupportedChecklist { entries, needs_name: coverage.specs().instances.len() > 1 })
}

/// An unchecked entry for each criterion of `issue`. It needs no requirements file.
pub fn checklist_of_issue(
    workspace: &Workspace,
    version: Version<'_>,
    issue: &PageSource<'_>,
) -> Result<Vec<ChecklistEntry>> {
    Ok(review::entries_of_issue(&issue.read_issue(workspace, &workspace.project(version)?)?))
}
