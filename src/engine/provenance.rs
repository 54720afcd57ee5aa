//! Which commit a run is about, and whether the files that it read differ from it.

use anyhow::Result;

use super::inputs::Selection;
use super::workspace::{Version, Workspace};
use crate::index::Project;
use crate::report::{Difference, Provenance, ShownCommit};
use crate::snapshot::{self, Oid, Repository};

pub fn provenance(
    workspace: &Workspace,
    selection: Selection<'_>,
    project: &Project,
    phase: Option<&str>,
) -> Provenance {
    // A damaged branch costs the page its commit, and not its verdict.
    let commit = shown_commit(workspace, selection.version, project).unwrap_or_default();
    Provenance {
        project: workspace.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        commit,
        bases: selection.bases.iter().map(Oid::to_string).collect(),
        phase: phase.map(str::to_owned),
    }
}

fn shown_commit(workspace: &Workspace, version: Version<'_>, project: &Project) -> Result<Option<ShownCommit>> {
    let Some(repository) = &workspace.repository else { return Ok(None) };
    let commit = match version {
        Version::Revision(revision) => Some(repository.commit(revision)?),
        Version::Commit(commit) => Some(commit),
        Version::WorkingTree | Version::Staged | Version::Tree(_) => repository.head()?,
    };
    let Some(commit) = commit else { return Ok(None) };
    let of_tree = |tree: Oid| -> Result<Difference> {
        Ok(if tree == repository.tree_of(commit)? { Difference::None } else { Difference::StagedChanges })
    };
    let difference = match version {
        Version::Revision(_) | Version::Commit(_) => Difference::None,
        Version::Staged => of_tree(repository.staged_tree()?)?,
        Version::Tree(tree) => of_tree(tree)?,
        Version::WorkingTree => of_working_tree(workspace, repository, project),
    };
    Ok(Some(ShownCommit { id: commit.to_string(), subject: repository.subject_of(commit)?, difference }))
}

/// An untracked file is a difference only if the gate read it. The file that the page is going to is none.
fn of_working_tree(workspace: &Workspace, repository: &Repository, project: &Project) -> Difference {
    let Ok(changes) = repository.git.uncommitted() else { return Difference::Unknown };
    let prefix = repository.prefix_of(&workspace.root);
    let was_read = |path: &Vec<u8>| {
        let Some(path) = path.strip_prefix(prefix.as_slice()) else { return false };
        let path = snapshot::display_path(path);
        project.listing.get(&path).is_some() || *path == *project.config.path
    };
    if changes.has_tracked || changes.untracked.iter().any(was_read) {
        Difference::ChangedWorkingTree
    } else {
        Difference::CleanWorkingTree
    }
}
