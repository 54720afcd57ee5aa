//! `acgate hook`: works out what git is about to record or send, and what that builds on.

use std::ffi::OsString;
use std::path::Component;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use owo_colors::OwoColorize;
use rustc_hash::FxHashSet;

use crate::cli::args::HookFlags;
use crate::cli::console;
use crate::cli::environment::{Environment, variable};
use crate::cli::hooks::{framework, push};
use crate::cli::verdict::Verdict;
use crate::engine::{self, Audience, Caching, HookCheck, HookMoment, Version, Workspace};
use crate::render::{self, Format, escape};
use crate::report::Report;
use crate::snapshot::{Oid, Repository};

pub fn commit(environment: &Environment, flags: &HookFlags) -> Result<Verdict> {
    pre_commit(environment, flags).context("acgate could not check this commit, so it is refused")
}

/// `remote` is its name and address, as git passes them.
pub fn push(environment: &Environment, flags: &HookFlags, remote: &[OsString]) -> Result<Verdict> {
    let remote = remote.first().map(|name| name.to_string_lossy().into_owned());
    pre_push(environment, flags, remote).context("acgate could not check this push, so it is refused")
}

fn pre_commit(environment: &Environment, flags: &HookFlags) -> Result<Verdict> {
    let repository = environment.repository()?;
    // `pre-commit run` alone is for what is staged, and a hook cannot tell it from `--all-files` in any other way.
    if framework::runs_without_a_commit()
        && (framework::value("TO_REF").is_some() || !repository.has_staged_changes()?)
    {
        return on_request(environment, &repository, HookMoment::Range, flags);
    }
    std::thread::scope(|scope| {
        // The cache can be loaded while the staged tree is being named.
        let staged = scope.spawn(|| repository.staged_tree());
        let parents = repository.parents_of_next_commit()?;
        let workspaces = workspaces(environment, &repository, flags)?;
        if let Some(&head) = parents.first() {
            for workspace in &workspaces {
                engine::preload(workspace, head);
            }
        }
        let staged = staged.join().expect("reading the index does not panic")?;
        check_in_each(
            &workspaces,
            &hook_check(HookMoment::Commit, Version::Tree(staged), &parents, flags),
            "this commit",
            flags,
        )
    })
}

fn pre_push(environment: &Environment, flags: &HookFlags, remote: Option<String>) -> Result<Verdict> {
    let repository = environment.repository()?;
    let list = console::hook_input()?;
    if list.trim().is_empty() && framework::runs_without_a_push() {
        return on_request(environment, &repository, HookMoment::Push, flags);
    }
    let changes = push::changes(&repository, &list, remote)?;
    let workspaces = workspaces(environment, &repository, flags)?;
    for change in &changes {
        engine::demand_projects(&workspaces, Version::Commit(change.tip), &change.bases)?;
    }
    let mut verdict = Verdict::Passed;
    for workspace in &workspaces {
        // Two refs that make the same change to the project are checked once.
        let mut seen = FxHashSet::default();
        let mut last_refused = None;
        for change in &changes {
            let version = Version::Commit(change.tip);
            if last_refused != Some(&change.name) && seen.insert((workspace.snapshot(version)?.tree(), &change.bases)) {
                let check = hook_check(HookMoment::Push, version, &change.bases, flags);
                let title = format!("the push of {}", change.name);
                if check_and_print(workspace, &check, &title, flags)? == Verdict::Failed {
                    verdict = Verdict::Failed;
                    last_refused = Some(&change.name);
                }
            }
        }
        workspace.save_index();
    }
    Ok(verdict)
}

/// `pre-commit run`, with no commit or push under way: checks its range of commits, or else every file.
fn on_request(
    environment: &Environment,
    repository: &Arc<Repository>,
    of_range: HookMoment,
    flags: &HookFlags,
) -> Result<Verdict> {
    let workspaces = workspaces(environment, repository, flags)?;
    let Some(range) = framework::range(repository)? else {
        let check = hook_check(HookMoment::AllFiles, Version::WorkingTree, &[], flags);
        return check_in_each(&workspaces, &check, "these files", flags);
    };
    let check = hook_check(of_range, Version::Commit(range.tip), range.base.as_slice(), flags);
    check_in_each(&workspaces, &check, &range.name, flags)
}

/// The projects of `--project`, or else the one here.
pub(super) fn workspaces(
    environment: &Environment,
    repository: &Arc<Repository>,
    flags: &HookFlags,
) -> Result<Vec<Workspace>> {
    let caching = if flags.no_cache { Caching::Off } else { Caching::On };
    if flags.projects.is_empty() {
        return Ok(vec![environment.workspace(Some(Arc::clone(repository)), caching)]);
    }
    let mut workspaces = Vec::new();
    for project in &flags.projects {
        if !project.components().all(|part| matches!(part, Component::CurDir | Component::Normal(_))) {
            bail!("--project {}: give a folder relative to the git top level, without `..`", project.display());
        }
        let root = repository.paths.top.join(project).components().collect();
        workspaces.push(Workspace::new(environment.setup.clone(), root, Some(Arc::clone(repository)), caching));
    }
    Ok(workspaces)
}

pub(super) fn hook_check<'a>(
    moment: HookMoment,
    version: Version<'a>,
    bases: &'a [Oid],
    flags: &HookFlags,
) -> HookCheck<'a> {
    let audience = if flags.output.format == Format::Text { Audience::Person } else { Audience::Program };
    let accept = variable("ACGATE_ACCEPT").map(|names| names.to_string_lossy().into_owned());
    HookCheck {
        moment,
        version,
        bases,
        finished_instances: &[],
        require: flags.require,
        deny_warnings: flags.output.deny_warnings,
        audience,
        accept,
    }
}

fn check_in_each(workspaces: &[Workspace], check: &HookCheck<'_>, change: &str, flags: &HookFlags) -> Result<Verdict> {
    engine::demand_projects(workspaces, check.version, check.bases)?;
    let mut verdict = Verdict::Passed;
    for workspace in workspaces {
        verdict = verdict.max(check_and_print(workspace, check, change, flags)?);
        workspace.save_index();
    }
    Ok(verdict)
}

/// `change` completes "acgate refused …".
fn check_and_print(workspace: &Workspace, check: &HookCheck<'_>, change: &str, flags: &HookFlags) -> Result<Verdict> {
    let Some(report) = engine::check_change(workspace, check)? else { return Ok(Verdict::Passed) };
    let output = render::report(&report, flags.output.format);
    if check.audience == Audience::Program {
        console::print(&output)?;
    } else {
        console::print_to_stderr(&with_heading(&report, change, &output));
    }
    Ok(Verdict::of(&report))
}

/// `output`, below a line that says what acgate did with `change`.
pub(super) fn with_heading(report: &Report, change: &str, output: &str) -> String {
    let verb = if report.passes() { "checked" } else { "refused" };
    let project = if report.prefix.is_empty() { String::new() } else { format!(" in {}", report.prefix) };
    let heading = escape::terminal(&format!("acgate {verb} {change}{project}:"));
    format!("{}\n\n{output}", heading.bold())
}
