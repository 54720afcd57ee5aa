//! Reads the checklist or the issue that a user hands in.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::workspace::Workspace;
use crate::index::Project;
use crate::review::{Issue, Page};
use crate::spec::issue;

/// Where a page comes from.
pub enum PageSource<'a> {
    File(&'a Path),
    /// What was on standard input.
    Input(String),
}

impl PageSource<'_> {
    pub const SIZE_LIMIT: u64 = 4 << 20;

    /// A file of the project comes from the snapshot under review, if that has it.
    pub(super) fn read(&self, workspace: &Workspace, project: &Project) -> Result<Page> {
        let file = match self {
            Self::Input(text) => return Ok(Page { path: "<stdin>".into(), text: text.clone() }),
            Self::File(file) => file,
        };
        let path = workspace.display(&workspace.setup.folder.join(file));
        if project.is_recorded()
            && let Some(Ok(text)) = project.text(&path)?
        {
            return Ok(Page { path: path.into(), text });
        }
        Ok(Page { path: path.into(), text: workspace.setup.read_file(file, Self::SIZE_LIMIT)? })
    }

    pub(super) fn read_issue(&self, workspace: &Workspace, project: &Project) -> Result<Issue> {
        let page = self.read(workspace, project).context("--issue")?;
        let criteria = issue::criteria(&page.text, &project.config.grammar);
        if criteria.is_empty() {
            bail!("--issue: {} has no criteria; list them under a heading \"Acceptance criteria\"", page.path);
        }
        Ok(Issue { page, criteria })
    }
}
