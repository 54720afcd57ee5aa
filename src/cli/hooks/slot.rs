//! A hook's place in git's hooks folder, and what is there now.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::own_name;
use super::script::{self, Owner, TOP_LEVEL};
use crate::cli::args::GitHook;
use crate::cli::files::{self, FileKind};
use crate::engine::Workspace;
use crate::snapshot::Repository;

/// What a hook's script calls the project.
pub fn project_name(workspace: &Workspace) -> String {
    workspace.prefix().strip_suffix('/').unwrap_or(TOP_LEVEL).to_owned()
}

/// One hook's place in the hooks folder.
pub struct HookSlot {
    pub hook: GitHook,
    pub path: PathBuf,
    /// Where a hook that was there first is kept.
    pub chained: PathBuf,
    /// None when there is no hook.
    pub owner: Option<Owner>,
}

/// What else in a working tree decides whether a hook can be installed.
pub struct HookSite<'a> {
    pub top: &'a Path,
    /// The folder of a husky that has not been set up yet, as messages show it.
    pub awaited_husky: Option<String>,
}

impl HookSlot {
    /// The places of `hooks`, or of all hooks if that is empty.
    pub fn all(folder: &Path, hooks: &[GitHook]) -> Vec<Self> {
        let mut slots = Vec::new();
        for hook in [GitHook::PreCommit, GitHook::PrePush] {
            if !hooks.is_empty() && !hooks.contains(&hook) {
                continue;
            }
            let path = folder.join(hook.name());
            let owner =
                if exists(&path) { Some(script::owner(&fs::read_to_string(&path).unwrap_or_default())) } else { None };
            slots.push(Self { hook, chained: path.with_extension("before-acgate"), path, owner });
        }
        slots
    }

    pub fn has_chained_hook(&self) -> bool {
        exists(&self.chained)
    }

    /// Writes acgate's script for `projects`. Someone else's hook is moved aside, to be run first.
    pub fn write(&self, projects: &[String]) -> Result<()> {
        let binary = std::env::current_exe().context("cannot find acgate's own path")?;
        let script =
            script::write(self.hook, &binary.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), projects)?;
        let is_chaining = matches!(self.owner, Some(Owner::Other));
        if is_chaining {
            fs::rename(&self.path, &self.chained).with_context(|| format!("cannot move {}", self.path.display()))?;
        }
        let written = files::replace(&self.path, script.as_bytes(), FileKind::Script);
        if written.is_err() && is_chaining {
            _ = fs::rename(&self.chained, &self.path);
        }
        written
    }

    /// Why the hook cannot be installed here without loss, and the way forward. None if it can.
    pub fn obstacle(&self, project: &str, may_chain: bool, surroundings: &HookSite<'_>) -> Result<Option<String>> {
        let name = self.hook.name();
        let path = self.path.display();
        let line = script::line_to_add(self.hook, project)?;
        if self.path.parent().is_some_and(|folder| folder.ends_with(".husky/_")) {
            return Ok(Some(format!("husky rewrites {path}. Add this line to .husky/{name} instead:\n\n    {line}")));
        }
        if let Some(folder) = &surroundings.awaited_husky {
            return Ok(Some(format!(
                "this project uses husky, so git will stop reading {path} after `npm install`. \
                 Run that, with this line in {folder}/{name}:\n\n    {line}\n\n\
                 If husky is no longer used, run `git config core.hooksPath .git/hooks` and install again."
            )));
        }
        Ok(match &self.owner {
            Some(Owner::Edited) => Some(format!(
                "{path} was edited after acgate wrote it. Delete it and install again, or see that it runs:\n\n    {line}"
            )),
            Some(Owner::Other) if own_name::may_be_read_by(&self.path, surroundings.top) => Some(format!(
                "{path} is not acgate's, and cannot be chained: it may go by its own file name, and do nothing under another. \
                 Have it run this line:\n\n    {line}"
            )),
            Some(Owner::Other) if !may_chain => Some(format!(
                "{path} is not acgate's. Run `acgate install --chain` to keep it and run it first, or add this line to it:\n\n    {line}"
            )),
            Some(Owner::Other) if self.has_chained_hook() => Some(format!(
                "{path} cannot be chained, as {} holds an earlier hook. Merge the two, or remove one",
                self.chained.display()
            )),
            Some(Owner::Other | Owner::Acgate(_)) | None => None,
        })
    }
}

/// True of a broken link too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether this value of `core.hooksPath` is one that people set to have no hooks.
pub fn turns_hooks_off(hooks_path: &str) -> bool {
    hooks_path.is_empty() || hooks_path == "/dev/null"
}

/// Whether a git setting of this scope serves this repository alone.
pub fn is_own_scope(scope: &str) -> bool {
    scope == "local" || scope == "worktree"
}

/// The folder whose hooks git runs. Fails where that is not this repository's to write in.
pub fn hooks_folder(repository: &Repository) -> Result<PathBuf> {
    match repository.git.setting("core.hooksPath")? {
        Some((_, path)) if turns_hooks_off(&path) => {
            bail!("core.hooksPath turns hooks off here. Run `git config --unset core.hooksPath`, then install again")
        }
        Some((scope, path)) if !is_own_scope(&scope) => bail!(
            "the {scope} core.hooksPath ({path}) serves every repository, so acgate leaves it alone.\n\
             Run `git config core.hooksPath .git/hooks` and install again, or add these lines to the hooks there:\n\n    \
             acgate hook pre-commit || exit\n    acgate hook pre-push || exit"
        ),
        _ => repository.git.path_of("hooks"),
    }
}
