//! What the pre-commit framework, or prek, tells a hook in the environment's variables.
//!
//! It runs hooks for git, and also on request: `pre-commit run`, as CI does, with no commit or push under way.

use anyhow::{Context, Result};

use crate::cli::environment::variable;
use crate::snapshot::{Oid, Repository};

/// The value of `PRE_COMMIT_NAME`.
pub fn value(name: &str) -> Option<String> {
    Some(variable(&format!("PRE_COMMIT_{name}"))?.to_string_lossy().into_owned())
}

pub fn is_running() -> bool {
    variable("PRE_COMMIT").is_some()
}

/// The commits of `pre-commit run --from-ref A --to-ref B`.
pub struct Range {
    /// `A...B`.
    pub name: String,
    pub tip: Oid,
    /// The merge base, as for the framework's own list of files. None for unrelated histories.
    pub base: Option<Oid>,
}

pub fn range(repository: &Repository) -> Result<Option<Range>> {
    let (Some(from), Some(to)) = (value("FROM_REF"), value("TO_REF")) else { return Ok(None) };
    let tip = repository.commit(&to).context("--to-ref")?;
    let base = repository.base_between(repository.commit(&from).context("--from-ref")?, tip)?;
    Ok(Some(Range { name: format!("{from}...{to}"), tip, base }))
}

/// Whether the framework runs the pre-commit hook on request. For a commit, git names the index.
pub fn runs_without_a_commit() -> bool {
    (is_running() || value("TO_REF").is_some()) && variable("GIT_INDEX_FILE").is_none()
}

/// Whether the framework runs the pre-push hook on request. For a push, it names the remote and the branch.
pub fn runs_without_a_push() -> bool {
    if value("REMOTE_NAME").is_some() || value("LOCAL_BRANCH").is_some() {
        return false;
    }
    // Someone's own git hook may call `pre-commit run`, and git sets this variable for its hooks.
    value("TO_REF").is_some() || (is_running() && variable("GIT_EXEC_PATH").is_none())
}
