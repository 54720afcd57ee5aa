//! `fix`, up to the writing of its edits.

use anyhow::Result;

use super::base::Base;
use super::inputs::{Inputs, Selection};
use super::workspace::{Version, Workspace};
use crate::gate::{self, Linked, Question};
use crate::repair::{OutdatedTests, OwnerSearch, Repair};
use crate::snapshot::Oid;

/// How many changes to the rival specs are searched for the collision.
const MOST_COMMITS: usize = 200;
/// How many changes to the specs are searched for a renumbering that was committed without its tests.
const MOST_RENUMBERINGS: usize = 20;

/// Learns whose the ambiguous references were, and which IDs have moved, from the merge base with `base` or else from history.
pub fn fix(workspace: &Workspace, base: Option<&str>) -> Result<Vec<Repair>> {
    let inputs = Inputs::read(workspace, Selection::default())?;
    let linked = gate::link(&inputs.head, &Question::default())?;
    let mut search = OwnerSearch::new(&linked);
    let commits = match base {
        Some(revision) => vec![workspace.merge_base(revision, Version::WorkingTree)?],
        None => commits_to_consult(workspace, &search)?,
    };
    for commit in commits {
        if !search.is_unsettled() {
            break;
        }
        let base = Base::read(workspace, commit, &inputs.head.config)?;
        search.consult(&gate::link(&base.project, &Question::default())?)?;
    }
    let repairs = Repair::plan_all(&search, &outdated_tests(workspace, &linked, base)?)?;
    workspace.save_index();
    Ok(repairs)
}

fn outdated_tests<'p>(workspace: &Workspace, head: &'p Linked<'p>, base: Option<&str>) -> Result<OutdatedTests<'p>> {
    let repository = workspace.demand_repository()?;
    let bases = match base {
        Some(revision) => vec![workspace.merge_base(revision, Version::WorkingTree)?],
        None => repository.parents_of_next_commit()?,
    };
    let mut outdated = OutdatedTests::new(head);
    let mut commits = bases.clone();
    if base.is_none()
        && let Some(&last) = bases.first()
    {
        commits.extend(commits_before_changes(workspace, last, &outdated.cited_specs(), MOST_RENUMBERINGS)?);
    }
    for commit in commits {
        let earlier = Base::read(workspace, commit, &head.project.config)?;
        // Long after a renumbering, a test that has been edited since may well mean the ID that it has.
        outdated.consult(&gate::link(&earlier.project, &Question::default())?, bases.contains(&commit))?;
    }
    Ok(outdated)
}

/// HEAD, and then the commit before each change to the rival specs or the settings, the newest first.
fn commits_to_consult(workspace: &Workspace, search: &OwnerSearch<'_>) -> Result<Vec<Oid>> {
    let repository = workspace.demand_repository()?;
    let mut commits = repository.parents_of_next_commit()?;
    if commits.is_empty() || !search.is_unsettled() {
        return Ok(commits);
    }
    let mut paths = search.rival_specs();
    paths.push(&search.head.project.config.path);
    commits.extend(commits_before_changes(workspace, commits[0], &paths, MOST_COMMITS)?);
    Ok(commits)
}

/// The parents of the `most` last commits up to `last` that change one of `paths`, the newest first.
fn commits_before_changes(workspace: &Workspace, last: Oid, paths: &[&str], most: usize) -> Result<Vec<Oid>> {
    let repository = workspace.demand_repository()?;
    let mut commits = Vec::new();
    if paths.is_empty() {
        return Ok(commits);
    }
    let paths: Vec<String> = paths.iter().map(|path| workspace.prefix() + path).collect();
    for commit in repository.git.commits_that_touch(last, &paths, most)? {
        commits.extend(repository.parents_of(commit)?.into_iter().filter(|parent| repository.has(*parent)));
    }
    Ok(commits)
}
