//! `link`, up to the writing of its comments.

use anyhow::Result;

use super::inputs::{Inputs, Selection};
use super::workspace::Workspace;
use crate::config::Level;
use crate::gate::{Coverage, Question};
use crate::index::FileIndex;
use crate::link::{self, Choice, CommentedFile, Commit, Proposals};

/// How far back history is read, for the commits that changed both a spec and a test.
const MOST_COMMITS: usize = 3000;

/// The working tree as `link` has read it. Proposals and choices hold for this reading, however long a person takes.
pub struct Linking<'a> {
    workspace: &'a Workspace,
    coverage: Coverage<'a>,
}

/// Reads the working tree, and hands it to `work`. Proposals are only for `instances`, if any are named.
pub fn link<T>(workspace: &Workspace, instances: &[String], work: impl FnOnce(&Linking<'_>) -> Result<T>) -> Result<T> {
    let inputs = Inputs::read(workspace, Selection::default())?;
    let question = Question { instances, require_at_most: Some(Level::Tested), ..Question::default() };
    let result = work(&Linking { workspace, coverage: inputs.evaluate(&question)?.coverage })?;
    workspace.save_index();
    Ok(result)
}

impl Linking<'_> {
    pub fn proposals(&self) -> Result<Proposals> {
        link::propose(&self.coverage, || history(self.workspace))
    }

    /// The choices in `text`, which came from `origin`.
    pub fn read_choices(&self, text: &str, origin: &str) -> Result<Vec<Choice>> {
        link::read_choices(text, origin, &self.coverage.linked)
    }

    pub fn plan(&self, choices: &[Choice]) -> Result<Vec<CommentedFile>> {
        link::plan_comments(&self.coverage.linked, choices)
    }

    /// Fails if the file has changed since it was read.
    pub fn text_of(&self, file: FileIndex) -> Result<String> {
        let project = self.coverage.project();
        project.reread(&project.files()[file], str::to_owned)
    }
}

/// The newest commits. History is only one signal, so whatever keeps git from telling it is no error.
pub(super) fn history(workspace: &Workspace) -> Vec<Commit> {
    let Some(repository) = &workspace.repository else { return Vec::new() };
    let prefix = workspace.prefix();
    let mut commits = Vec::new();
    for paths in repository.git.recent_changes(MOST_COMMITS).unwrap_or_default() {
        commits.push(paths.iter().filter_map(|path| path.strip_prefix(&prefix)).map(str::to_owned).collect());
    }
    commits
}
