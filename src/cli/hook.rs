//! `acgate hook`: what git is about to record or send, against what it builds on.

use std::env;

use anyhow::{Context, Result, bail};
use owo_colors::OwoColorize;
use rustc_hash::FxHashSet;

use super::args::{GitHook, Hook, HookFlags};
use super::site::Site;
use super::workspace::{self, Workspace};
use super::{Passed, console};
use crate::compare;
use crate::config::{Policy, Settings};
use crate::gate::Request;
use crate::render::{Format, Threshold, escape};
use crate::snapshot::{Oid, Repository, Snapshot, parse_oid};

pub fn run(site: &Site, hook: &Hook) -> Result<Passed> {
    let (result, name) = match hook {
        Hook::PreCommit(flags) => (pre_commit(site, flags), "commit"),
        Hook::PrePush { flags, .. } => (pre_push(site, flags), "push"),
        Hook::AgentStop(flags) => return agent_stop(site, flags).context("acgate could not check this work"),
    };
    result.with_context(|| format!("acgate could not check this {name}, so it is refused"))
}

fn pre_commit(site: &Site, flags: &HookFlags) -> Result<Passed> {
    let git = site.git()?;
    std::thread::scope(|scope| {
        // Naming the staged tree is the slowest step, and the index can be loaded meanwhile.
        let staged = scope.spawn(|| git.staged_tree());
        let repository = site.repository()?;
        let parents = repository.parents_of_next_commit()?;
        let workspaces = workspaces(site, &repository, flags)?;
        for (workspace, parent) in workspaces.iter().zip(parents.iter().take(1).cycle()) {
            // Any trouble will come up again below, unless this commit repairs it.
            _ = workspace.commit(*parent).and_then(|snapshot| workspace.read(snapshot).map(drop));
        }
        let staged = staged.join().expect("running git does not panic")?;
        let mut passed = true;
        for workspace in &workspaces {
            let change = HookChange { hook: Some(GitHook::PreCommit), name: "this commit", bases: &parents };
            passed &= check(site, workspace, workspace.tree(staged)?, &change, flags)?;
            workspace.save();
        }
        Ok(passed)
    })
}

fn pre_push(site: &Site, flags: &HookFlags) -> Result<Passed> {
    let repository = site.repository()?;
    let updates = updates(&repository)?;
    let tips: Vec<Oid> = updates.iter().map(|update| update.tip).collect();
    let pushed: Vec<Oid> = updates.iter().filter_map(|update| update.replaces).collect();
    let names: rustc_hash::FxHashMap<Oid, &str> =
        updates.iter().rev().map(|update| (update.tip, update.name.as_str())).collect();
    let changes = repository.pushed_bases(&tips, &pushed)?;
    let mut passed = true;
    for workspace in workspaces(site, &repository, flags)? {
        let mut seen = FxHashSet::default();
        for (tip, bases) in &changes {
            let snapshot = workspace.commit(*tip)?;
            if seen.insert((snapshot.tree(), bases)) {
                let change =
                    HookChange { hook: Some(GitHook::PrePush), name: &format!("the push of {}", names[tip]), bases };
                passed &= check(site, &workspace, snapshot, &change, flags)?;
            }
        }
        workspace.save();
    }
    Ok(passed)
}

/// Whether the agent was already sent back to work once, as its Stop hook's input says.
pub fn has_stopped_once() -> bool {
    let input = console::hook_input().ok().and_then(|input| serde_json::from_str::<serde_json::Value>(&input).ok());
    input.is_some_and(|input| input["stop_hook_active"] == true)
}

fn agent_stop(site: &Site, flags: &HookFlags) -> Result<Passed> {
    let repository = site.repository_unless(!flags.projects.is_empty())?;
    let (workspaces, bases) = match &repository {
        Some(repository) => {
            let head = Vec::from_iter(repository.head()?);
            let pushed = repository.pushed_bases(&head, &[])?.pop().map(|(_, bases)| bases);
            (workspaces(site, repository, flags)?, pushed.filter(|bases| !bases.is_empty()).unwrap_or(head))
        }
        None => (vec![Workspace::new(site, None, false)], Vec::new()),
    };
    let change = HookChange { hook: None, name: "this work", bases: &bases };
    workspaces.iter().try_fold(true, |passed, workspace| {
        let is_passed = check(site, workspace, workspace.disk(), &change, flags)?;
        workspace.save();
        Ok(passed && is_passed)
    })
}

/// A commit being pushed.
struct Update {
    name: String,
    tip: Oid,
    /// What the remote has there now, if this clone knows that commit.
    replaces: Option<Oid>,
}

fn updates(repository: &Repository) -> Result<Vec<Update>> {
    let known = |object: Oid| if repository.has(object) { repository.peel(object) } else { Ok(None) };
    let input = console::hook_input()?;
    let mut updates = Vec::new();
    for line in input.lines().filter(|line| !line.trim().is_empty()) {
        // The local ref may hold spaces.
        let fields: Vec<&str> = line.trim_end().rsplitn(4, ' ').collect();
        let [Some(remote), _, Some(local), _] = fields.iter().map(|field| parse_oid(field)).collect::<Vec<_>>()[..]
        else {
            bail!("expected `<local ref> <local id> <remote ref> <remote id>` on standard input, not `{line}`");
        };
        if let Some(tip) = (!local.is_zero()).then(|| repository.peel(local)).transpose()?.flatten() {
            updates.push(Update {
                name: fields[1].trim_start_matches("refs/heads/").to_owned(),
                tip,
                replaces: known(remote)?,
            });
        }
    }
    // The pre-commit framework consumes git's list, and names no commits when the root commit is pushed.
    let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
    let named = variable("PRE_COMMIT_TO_REF").or(variable("PRE_COMMIT_LOCAL_BRANCH"));
    let is_from_git =
        variable("GIT_EXEC_PATH").is_some() && variable("PRE_COMMIT").is_none() && !console::is_input_a_terminal();
    // From git itself, an empty list means that nothing is being pushed.
    if input.trim().is_empty() && (named.is_some() || !is_from_git) {
        let name = named.unwrap_or_else(|| "HEAD".to_owned());
        let from = variable("PRE_COMMIT_FROM_REF").and_then(|from| repository.commit(&from).ok());
        updates.push(Update { tip: repository.commit(&name)?, name, replaces: from });
    }
    Ok(updates)
}

fn workspaces<'a>(
    site: &'a Site,
    repository: &'a std::sync::Arc<Repository>,
    flags: &HookFlags,
) -> Result<Vec<Workspace<'a>>> {
    if flags.projects.is_empty() {
        return Ok(vec![Workspace::new(site, Some(repository), !flags.no_cache)]);
    }
    let workspace = |project: &std::path::PathBuf| {
        use std::path::Component::{CurDir, Normal};
        if !project.components().all(|part| matches!(part, CurDir | Normal(_))) {
            bail!("--project {}: give a folder relative to the git top level, without `..`", project.display());
        }
        let root = repository.paths.top.join(project).components().collect();
        Ok(Workspace::at(root, site, Some(repository), !flags.no_cache))
    };
    flags.projects.iter().map(workspace).collect()
}

struct HookChange<'a> {
    /// None for a coding agent's Stop hook.
    hook: Option<GitHook>,
    /// Completes "acgate refused …".
    name: &'a str,
    bases: &'a [Oid],
}

fn check<'a>(
    site: &Site,
    workspace: &Workspace<'a>,
    snapshot: Snapshot,
    change: &HookChange<'_>,
    flags: &HookFlags,
) -> Result<Passed> {
    let head = workspace.read(snapshot)?;
    let pasts = change.bases.iter().map(|base| workspace.past(*base, &head.config)).collect::<Result<Vec<_>>>()?;
    let sides = || pasts.iter().map(|past| past.in_force()).chain([&head]);
    let policy_in = |settings: &Settings| match change.hook {
        Some(GitHook::PreCommit) => settings.hooks.pre_commit,
        Some(GitHook::PrePush) => settings.hooks.pre_push,
        None => Policy::New,
    };
    let policy = sides().map(|side| policy_in(&side.config.settings)).max().unwrap_or(Policy::Off);
    if policy == Policy::Off || !sides().any(workspace::has_requirements) {
        return Ok(true);
    }
    let has_only_news_to_tell = policy != Policy::All && flags.output.format == Format::Text && !site.is_verbose;
    if let [past] = &pasts[..]
        && has_only_news_to_tell
        && compare::is_inert(past.in_force(), &head)?
    {
        return Ok(true);
    }
    let fork = match *change.bases {
        [one, other] => workspace.repository()?.git.merge_base(one, other)?,
        _ => None,
    };
    let fork = fork.map(|commit| workspace.past(commit, &head.config)).transpose()?;
    let mut outcome = workspace::judge(
        &head,
        &pasts,
        fork.as_ref(),
        &Request { require: flags.require, stops_at_tested: true, ..Request::default() },
        Some(policy),
    )?;
    let standard = Threshold { only_new: policy != Policy::All, deny_warnings: flags.output.deny_warnings };
    let findings = std::mem::take(&mut outcome.findings);
    let mut report = workspace.report(&outcome, findings, standard);
    if flags.output.format != Format::Text {
        console::print(&report.render(flags.output.format))?;
    } else if site.is_verbose || !report.passes() || report.current().any(|finding| finding.new) {
        report.hint_at_phases();
        let prefix = workspace.prefix();
        let project = if prefix.is_empty() { prefix } else { format!(" in {prefix}") };
        let verb = if report.passes() { "checked" } else { "refused" };
        let heading = escape::terminal(&format!("acgate {verb} {}{project}:", change.name));
        console::print_to_stderr(&format!("{}\n\n{}", heading.bold(), report.render(Format::Text)));
    }
    Ok(report.passes())
}
