//! Whether git, in this clone, would really run acgate for a project, and what to do if not.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::managers::{self, Manager};
use super::script::{self, Owner};
use super::slot::{is_own_scope, project_name, turns_hooks_off};
use super::trail::{Reach, Trail, is_executable};
use crate::cli::args::GitHook;
use crate::engine::Workspace;
use crate::report::{HookState, HookStates};

pub fn states(workspace: &Workspace) -> Result<HookStates> {
    let Some(repository) = &workspace.repository else {
        let state = HookState::idle("this is no git repository", "run `git init`, then `acgate install`");
        return Ok(HookStates { pre_commit: state.clone(), pre_push: state });
    };
    let hooks_path = repository.git.setting("core.hooksPath")?;
    let folder = match hooks_path {
        Some(_) => repository.git.path_of("hooks")?,
        None => repository.paths.common_dir.join("hooks"),
    };
    let checkout = Checkout { workspace, top: &repository.paths.top, folder, hooks_path };
    Ok(HookStates { pre_commit: checkout.state(GitHook::PreCommit)?, pre_push: checkout.state(GitHook::PrePush)? })
}

/// A working tree, and where git looks for its hooks.
struct Checkout<'a> {
    workspace: &'a Workspace,
    top: &'a Path,
    folder: PathBuf,
    /// The scope and value of `core.hooksPath`.
    hooks_path: Option<(String, String)>,
}

impl Checkout<'_> {
    fn state(&self, hook: GitHook) -> Result<HookState> {
        if let Some((scope, path)) = &self.hooks_path
            && turns_hooks_off(path)
        {
            let fix = format!("run `git config --{scope} --unset core.hooksPath`");
            return Ok(HookState::idle("core.hooksPath turns hooks off", fix));
        }
        let path = self.folder.join(hook.name());
        let shown = self.workspace.display(&path);
        let text = managers::read(&path);
        let manager = Manager::of_script(&text, &self.folder);
        if let Some(switch) = manager.and_then(Manager::off_switch) {
            return Ok(HookState::idle(format!("${switch} turns hooks off"), format!("run `unset {switch}`")));
        }
        let line = script::line_to_add(hook, &project_name(self.workspace))?;
        Ok(match self.trail(hook).through_script(&path, false) {
            Reach::Acgate if !is_executable(&path) => {
                let fix = format!("run `chmod +x {}`", shlex::try_quote(&path.to_string_lossy())?);
                HookState::idle(format!("{shown} is not executable"), fix)
            }
            Reach::Acgate => HookState::InForce { through: manager.map_or(shown, |one| one.name().to_owned()) },
            Reach::Flawed(flaw) => HookState::idle(format!("its script {flaw}"), format!("start it with `{line}`")),
            Reach::OtherProject => HookState::idle("it checks only other projects", self.fix(hook, &text, &line)),
            Reach::Nothing => HookState::idle(self.cause(&path, manager), self.fix(hook, &text, &line)),
        })
    }

    fn trail(&self, hook: GitHook) -> Trail<'_> {
        Trail::new(hook, self.top, &self.workspace.root)
    }

    /// Why the hook at `path` never comes to acgate.
    fn cause(&self, path: &Path, manager: Option<Manager>) -> String {
        match (manager, &self.hooks_path) {
            (Some(manager), _) => format!("{} does not run acgate", manager.name()),
            _ if path.exists() => format!("{} does not run acgate", self.workspace.display(path)),
            (_, Some((_, folder))) => format!("core.hooksPath is {folder}, which has none"),
            (_, None) => "it is not installed".to_owned(),
        }
    }

    /// How to have the hook run acgate. `text` is its script, which is empty if there is none.
    fn fix(&self, hook: GitHook, text: &str, line: &str) -> String {
        let name = hook.name();
        // A fresh clone or a linked working tree has the team's settings for a manager, and not yet its hooks.
        for manager in Manager::ALL {
            if self.trail(hook).through_manager(manager, "") == Reach::Acgate {
                return format!("run `{}`", manager.install_command(hook));
            }
        }
        let is_shared = self.hooks_path.as_ref().is_some_and(|(scope, _)| !is_own_scope(scope));
        match (Manager::of_script(text, &self.folder), script::owner(text)) {
            _ if self.folder.ends_with(".husky/_") => format!("add `{line}` to .husky/{name}"),
            (Some(manager), _) => {
                format!("have {} run `{}`", manager.name(), line.trim_end_matches(" || exit"))
            }
            (None, owner) if is_shared || matches!(owner, Owner::Edited) => {
                format!("add `{line}` to {}", self.workspace.display(&self.folder.join(name)))
            }
            (None, Owner::Other) if !text.is_empty() => "run `acgate install --chain`".to_owned(),
            (None, _) => "run `acgate install`".to_owned(),
        }
    }
}
