//! `fix`, up to the writing of its edits.

use anyhow::Result;

use super::base::Base;
use super::inputs::{Inputs, Selection};
use super::workspace::{Version, Workspace};
use crate::adopt::{OwnerSearch, Repair};
use crate::gate::{self, Question};
use crate::snapshot::Oid;

/// How many changes to the rival specs are searched for the collision.
const MOST_COMMITS: usize = 200;

/// Learns whose the ambiguous references were, from the merge base with `base` or else from history.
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
    let repairs = Repair::plan_all(&search)?;
    workspace.save_index();
    Ok(repairs)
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
    let paths: Vec<String> = paths.into_iter().map(|path| workspace.prefix() + path).collect();
    for commit in repository.git.commits_that_touch(commits[0], &paths, MOST_COMMITS)? {
        commits.extend(repository.parents_of(commit)?.into_iter().filter(|parent| repository.has(*parent)));
    }
    Ok(commits)
}
