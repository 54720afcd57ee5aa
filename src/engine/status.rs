//! `status`.

use anyhow::Result;

use super::inputs::{Inputs, Selection, WithoutRequirements};
use super::workspace::Workspace;
use crate::config::{self, Level};
use crate::gate::{Question, WithoutCriteria};
use crate::report::{HookStates, Overview};

/// `find_hooks` says what the clone's hooks would run. It waits on git, so it runs beside the gate.
pub fn status(
    workspace: &Workspace,
    selection: Selection<'_>,
    require: Option<Level>,
    find_hooks: impl FnOnce() -> Result<HookStates> + Send,
) -> Result<Overview> {
    std::thread::scope(|scope| {
        let of_clone = scope.spawn(|| anyhow::Ok((find_hooks()?, has_untracked_settings(workspace)?)));
        let inputs =
            Inputs::read(workspace, Selection { without_requirements: WithoutRequirements::Allow, ..selection })?;
        let question =
            Question { require, without_criteria: WithoutCriteria::LookForOtherNumbering, ..Question::default() };
        let question = inputs.within_reach(question);
        let outcome = inputs.evaluate(&question)?;
        let (hooks, has_untracked_settings) = of_clone.join().expect("reading hooks does not panic")?;
        let mut overview = Overview::new(&outcome, hooks, has_untracked_settings)?;
        overview.changes = inputs.summarise(&outcome.coverage, &question)?;
        workspace.save_index();
        Ok(overview)
    })
}

/// The hooks read the settings that git has, so these would not reach them.
fn has_untracked_settings(workspace: &Workspace) -> Result<bool> {
    let Some(repository) = &workspace.repository else { return Ok(false) };
    let path = format!("{}{}", workspace.prefix(), config::PATH);
    Ok(workspace.root.join(config::PATH).exists() && !repository.git.tracks(&path)?)
}
