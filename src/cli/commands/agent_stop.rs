//! `acgate hook agent-stop`: checks a coding agent's work as it is about to finish.

use anyhow::{Context, Result};

use super::hook::{hook_check, with_heading, workspaces};
use crate::cli::args::{Agent, AgentStopFlags, Global};
use crate::cli::console;
use crate::cli::environment::Environment;
use crate::cli::hooks::agent::{self, StopEvent};
use crate::engine::{self, Caching, HookCheck, HookMoment, Version};
use crate::render::{self, Format};
use crate::report::Report;
use crate::snapshot::{Oid, Repository};

/// Returns the exit status, whose meaning is the agent's own.
pub fn run(global: &Global, flags: &AgentStopFlags) -> Result<u8> {
    let event = StopEvent::read();
    if event.must_go_through() {
        return Ok(0);
    }
    let reports = match check(global, flags, &event).context("acgate could not check this work") {
        Ok(reports) => reports,
        Err(error) => {
            let reason = console::error_text(&error) + "If your work did not cause this, tell the user.\n";
            return agent::send_back(flags.agent, &event, &reason);
        }
    };
    let passes = reports.iter().all(Report::passes);
    let format = flags.hook.output.format;
    let mut output = String::new();
    for report in &reports {
        let rendered = render::report(report, format);
        output += &if format == Format::Text { with_heading(report, "this work", &rendered) } else { rendered };
    }
    // Other agents take all that is on stdout for the hook's answer.
    if format != Format::Text && flags.agent == Agent::Claude {
        console::print(&output)?;
        return Ok(if passes { 0 } else { 2 });
    }
    if !passes {
        return agent::send_back(flags.agent, &event, &output);
    }
    console::print_to_stderr(&output);
    agent::let_go(flags.agent, &event);
    Ok(0)
}

/// A report for each project of which there is something to say.
fn check(global: &Global, flags: &AgentStopFlags, event: &StopEvent) -> Result<Vec<Report>> {
    let mut environment = Environment::find(global)?;
    if let Some(folder) = event.folder() {
        environment.follow_into_worktree(folder);
    }
    let needs_git = !flags.hook.projects.is_empty() || flags.base.is_some();
    let repository = if needs_git { Some(environment.repository()?) } else { environment.optional_repository() };
    let workspaces = match &repository {
        Some(repository) => workspaces(&environment, repository, &flags.hook)?,
        None => vec![environment.workspace(None, Caching::Off)],
    };
    let bases = match (&flags.base, &repository) {
        (Some(revision), _) => vec![workspaces[0].merge_base(revision, Version::WorkingTree)?],
        (None, Some(repository)) => bases_of_unpushed_work(repository)?,
        (None, None) => Vec::new(),
    };
    let check = HookCheck {
        finished_instances: &flags.instances,
        ..hook_check(HookMoment::AgentStop, Version::WorkingTree, &bases, &flags.hook)
    };
    engine::demand_projects(&workspaces, check.version, check.bases)?;
    let mut reports = Vec::new();
    for workspace in &workspaces {
        reports.extend(engine::check_change(workspace, &check)?);
        workspace.save_index();
    }
    Ok(reports)
}

/// The pushed commits that HEAD builds on, or HEAD itself if it is pushed or builds on none.
fn bases_of_unpushed_work(repository: &Repository) -> Result<Vec<Oid>> {
    let head = Vec::from_iter(repository.head()?);
    match repository.pushed_bases(&head, &[])?.into_values().next() {
        Some(bases) if !bases.is_empty() => Ok(bases),
        _ => Ok(head),
    }
}
