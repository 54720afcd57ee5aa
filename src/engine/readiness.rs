//! Whether hooks that have just been installed have anything to check.

use std::sync::Arc;

use anyhow::Result;

use super::workspace::{Version, Workspace};
use crate::gate::Question;
use crate::index::Project;

/// What the hooks would find in what is staged.
pub enum Readiness {
    Ready,
    /// git tracks requirements files that only the settings on disk would find.
    AwaitsSettings,
    NoRequirements,
}

/// Also fills the index, so that the first commit is as quick as the rest.
pub fn prepare_for_hooks(workspace: &Workspace) -> Result<Readiness> {
    let staged = workspace.project(Version::Staged)?;
    if staged.has_requirements() {
        _ = crate::gate::evaluate(&staged, &Question::default(), None);
        workspace.save_index();
        return Ok(Readiness::Ready);
    }
    match staged_under_settings_on_disk(workspace) {
        Ok(project) if project.has_requirements() => Ok(Readiness::AwaitsSettings),
        _ => Ok(Readiness::NoRequirements),
    }
}

fn staged_under_settings_on_disk(workspace: &Workspace) -> Result<Project> {
    let on_disk = workspace.snapshot(Version::WorkingTree)?;
    workspace.project_with(&workspace.snapshot(Version::Staged)?, Arc::new(workspace.config(&on_disk)?))
}
