//! `acgate ci`: the full gate, reported as GitHub Actions wants it.

use anyhow::{Context, Result, bail};

use super::review::page_source;
use crate::cli::args::{CiFlags, ReviewMode};
use crate::cli::console;
use crate::cli::environment::Environment;
use crate::cli::github::event::{Event, EventBase};
use crate::cli::github::outputs;
use crate::cli::verdict::Verdict;
use crate::engine::{self, Caching, Check, PullRequestReview, Selection, Version, WithoutRequirements};
use crate::gate::{Question, WithoutCriteria};
use crate::report::{self, Threshold};

pub fn run(environment: &Environment, flags: &CiFlags) -> Result<Verdict> {
    if flags.fetch_list {
        print_fetch_list(environment)?;
        return Ok(Verdict::Passed);
    }
    gate(environment, flags).inspect_err(outputs::publish_failure)
}

fn print_fetch_list(environment: &Environment) -> Result<()> {
    let event = Event::from_environment(&environment.setup)?;
    if let Some(repository) = environment.optional_repository() {
        for name in event.fetch_list(&repository)? {
            console::say(&name)?;
        }
    }
    Ok(())
}

fn gate(environment: &Environment, flags: &CiFlags) -> Result<Verdict> {
    let event = Event::from_environment(&environment.setup)?;
    let workspace = environment.workspace(environment.optional_repository(), Caching::Off);
    let repository = workspace.repository.as_deref();

    let mut hints = Vec::new();
    let mut bases = Vec::new();
    match event.base(repository)? {
        EventBase::Commit(commit) => bases.push(commit),
        EventBase::Missing(cause) if flags.only_new => bail!("--only-new has nothing to compare with: {cause}"),
        EventBase::Missing(cause) if event.names_a_base() => {
            hints.push(format!("not compared with a base, so a weakened gate would go unnoticed: {cause}"));
        }
        EventBase::Missing(_) | EventBase::Empty => {}
    }
    if let Some(repository) = repository
        && event.is_pull_request_unseen(repository)?
    {
        let cause = "the checkout does not hold this pull request's head, so its files were not checked";
        hints.push(format!("{cause}; run on `pull_request`, with the default checkout"));
    }
    let pull_request = pull_request_review(&event, flags)?;
    // An issue stands in for requirements only where a checklist will be held against it.
    let has_an_issue = pull_request.as_ref().is_some_and(|review| review.issue.is_some());
    let check = Check {
        selection: Selection {
            version: Version::WorkingTree,
            bases: &bases,
            results: flags.evidence.results(),
            without_requirements: if has_an_issue { WithoutRequirements::Allow } else { WithoutRequirements::Refuse },
        },
        question: Question {
            instances: &flags.instances,
            phase: flags.phase.as_deref(),
            require: flags.evidence.require,
            without_criteria: WithoutCriteria::LookForOtherNumbering,
            ..Question::default()
        },
        threshold: Threshold { only_new: flags.only_new, deny_warnings: flags.deny_warnings },
        hints,
        pull_request,
        wants_details: flags.html_file.is_some(),
        wants_summary: true,
        accept: &flags.approval.accept,
    };
    let mut report = engine::check(&workspace, check)?;
    report.hints.extend(report::approval(&report, report::ApprovalBy::ActionInput));
    let sarif_file = flags.sarif_file.as_ref().map(|file| environment.setup.folder.join(file));
    let html_file = flags.html_file.as_ref().map(|file| environment.setup.folder.join(file));
    outputs::publish(&report, sarif_file.as_deref(), html_file.as_deref())?;
    Ok(Verdict::of(&report))
}

fn pull_request_review<'a>(event: &'a Event, flags: &'a CiFlags) -> Result<Option<PullRequestReview<'a>>> {
    let Some(pull_request) = &event.pull_request else { return Ok(None) };
    if flags.review == ReviewMode::Off {
        return Ok(None);
    }
    Ok(Some(PullRequestReview {
        body: pull_request.body.as_deref().unwrap_or_default(),
        tip: event.head(),
        is_required: flags.review == ReviewMode::Required,
        issue: flags.issue.as_deref().map(page_source).transpose().context("--issue")?,
    }))
}
