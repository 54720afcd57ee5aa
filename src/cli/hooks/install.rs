//! `acgate install` and `acgate uninstall`. Neither ever loses a hook that someone else wrote.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::script::{self, Owner};
use crate::cli::args::{GitHook, SourceFlags};
use crate::cli::site::Site;
use crate::cli::workspace::{self, Workspace};
use crate::cli::{console, files};
use crate::config;
use crate::gate::{self, Request};
use crate::snapshot::{Repository, display_path};

const TOP_LEVEL: &str = ".";

/// One hook's place in the hooks folder.
struct HookSlot {
    hook: GitHook,
    path: PathBuf,
    /// Where a hook that was there first is kept.
    chained: PathBuf,
    /// None when there is no hook.
    owner: Option<Owner>,
}

impl HookSlot {
    fn all(folder: &Path, hooks: &[GitHook]) -> Vec<Self> {
        let wanted =
            [GitHook::PreCommit, GitHook::PrePush].into_iter().filter(|hook| hooks.is_empty() || hooks.contains(hook));
        let slot = |hook: GitHook| {
            let path = folder.join(hook.name());
            let owner = exists(&path).then(|| script::owner(&fs::read_to_string(&path).unwrap_or_default()));
            Self { hook, chained: path.with_extension("before-acgate"), path, owner }
        };
        wanted.map(slot).collect()
    }

    fn write(&self, projects: &[String]) -> Result<()> {
        let binary = std::env::current_exe().context("cannot find acgate's own path")?;
        let script =
            script::write(self.hook, &binary.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), projects)?;
        files::replace(&self.path, script.as_bytes(), 0o755)
    }

    /// Refuses, with the way forward, unless the hook can be installed here without loss.
    fn check(&self, project: &str, chain: bool) -> Result<()> {
        let (name, path) = (self.hook.name(), self.path.display());
        let projects = if project == TOP_LEVEL {
            String::new()
        } else {
            format!(" {}", script::project_flags(&[project.to_owned()])?)
        };
        let line = format!("acgate hook {name}{projects} || exit");
        match &self.owner {
            _ if self.path.parent().is_some_and(|folder| folder.ends_with(".husky/_")) => {
                bail!("husky rewrites {path}. Add this line to .husky/{name} instead:\n\n    {line}")
            }
            None | Some(Owner::Acgate(_)) => Ok(()),
            Some(Owner::Edited) => bail!(
                "{path} was edited after acgate wrote it. Delete it and install again, or see that it runs:\n\n    {line}"
            ),
            Some(Owner::Other) if !chain => {
                bail!(
                    "{path} is not acgate's. Run `acgate install --chain` to keep it and run it first, or add this line to it:\n\n    {line}"
                )
            }
            Some(Owner::Other) if exists(&self.chained) => {
                bail!(
                    "{path} cannot be chained, as {} holds an earlier hook. Merge the two, or remove one",
                    self.chained.display()
                )
            }
            Some(Owner::Other) => Ok(()),
        }
    }
}

/// True of a broken link too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn project_name(repository: &Repository, root: &Path) -> String {
    display_path(&repository.prefix_of(root)).strip_suffix('/').unwrap_or(TOP_LEVEL).to_owned()
}

pub fn install(site: &Site, hooks: &[GitHook], chain: bool) -> Result<()> {
    if site.config_file.is_some() {
        bail!("--config cannot be installed: hooks read .aidlc/config.yaml from what is being committed or pushed");
    }
    let repository = site.repository()?;
    let workspace = Workspace::new(site, Some(&repository), true);
    let project = project_name(&repository, &workspace.root);
    let slots = HookSlot::all(&hooks_folder(&repository)?, hooks);
    let refusals: Vec<String> =
        slots.iter().filter_map(|slot| slot.check(&project, chain).err()).map(|it| it.to_string()).collect();
    if !refusals.is_empty() {
        bail!("nothing was installed.\n{}", refusals.join("\n\n"));
    }
    for slot in slots {
        let mut projects = if let Some(Owner::Acgate(projects)) = &slot.owner { projects.clone() } else { Vec::new() };
        projects.extend((!projects.contains(&project)).then(|| project.clone()));
        let is_chaining = matches!(slot.owner, Some(Owner::Other));
        if is_chaining {
            fs::rename(&slot.path, &slot.chained).with_context(|| format!("cannot move {}", slot.path.display()))?;
        }
        slot.write(&projects).inspect_err(|_| _ = is_chaining.then(|| fs::rename(&slot.chained, &slot.path)))?;
        let scope = if projects == [TOP_LEVEL] { String::new() } else { format!(" for {}", projects.join(", ")) };
        let first = if exists(&slot.chained) {
            format!("; {} runs first", workspace.display(&slot.chained))
        } else {
            String::new()
        };
        console::say(&format!("Installed {}{scope}{first}", workspace.display(&slot.path)))?;
    }
    match workspace.head(&SourceFlags { staged: true, ..SourceFlags::default() }) {
        Ok(staged) if workspace::has_requirements(&staged) => {
            // So that the first commit is as quick as the rest.
            _ = gate::evaluate(&staged, &Request::default());
            workspace.save();
        }
        Ok(_) if awaits_settings(&workspace) => {
            console::say(&format!("The hooks read staged settings, so `git add {}` to start them", config::PATH))?;
        }
        Ok(_) => {
            console::warn("git tracks no requirements file, so the hooks have nothing to check until you `git add` one")
        }
        Err(error) => console::warn(&format!("the hooks cannot run until this is put right: {error:#}")),
    }
    Ok(())
}

/// Whether git tracks requirements files that only the settings on disk would find.
fn awaits_settings(workspace: &Workspace<'_>) -> bool {
    let staged = workspace.snapshot(&SourceFlags { staged: true, ..SourceFlags::default() });
    let project =
        staged.and_then(|it| workspace.read_with(&Arc::new(it), workspace.config(&workspace.disk())?.settings));
    project.is_ok_and(|project| workspace::has_requirements(&project))
}

fn hooks_folder(repository: &Repository) -> Result<PathBuf> {
    match repository.git.setting("core.hooksPath")? {
        Some((_, path)) if path.is_empty() || path == "/dev/null" => {
            bail!("core.hooksPath turns hooks off here. Run `git config --unset core.hooksPath`, then install again")
        }
        Some((scope, path)) if scope != "local" && scope != "worktree" => bail!(
            "the {scope} core.hooksPath ({path}) serves every repository, so acgate leaves it alone.\n\
             Run `git config core.hooksPath .git/hooks` and install again, or add these lines to the hooks there:\n\n    \
             acgate hook pre-commit || exit\n    acgate hook pre-push || exit"
        ),
        _ => repository.git.path_of("hooks"),
    }
}

/// In a project below the top level, takes out that project alone.
pub fn uninstall(site: &Site, hooks: &[GitHook]) -> Result<()> {
    let repository = site.repository()?;
    let workspace = Workspace::new(site, Some(&repository), false);
    let project = project_name(&repository, &workspace.root);
    let folder = hooks_folder(&repository).unwrap_or_else(|_| repository.paths.common_dir.join("hooks"));
    for mut slot in HookSlot::all(&folder, hooks) {
        let path = workspace.display(&slot.path);
        let outcome = match slot.owner.take() {
            None => format!("No {} hook is installed", slot.hook.name()),
            Some(Owner::Other) => format!("Left {path}, which is not acgate's"),
            Some(Owner::Edited) => format!("Left {path}, which was edited after acgate wrote it"),
            Some(Owner::Acgate(mut projects)) => {
                projects.retain(|other| *other != project && project != TOP_LEVEL);
                if !projects.is_empty() {
                    slot.write(&projects)?;
                    format!("Kept {path} for {}", projects.join(", "))
                } else if exists(&slot.chained) {
                    fs::rename(&slot.chained, &slot.path).with_context(|| format!("cannot restore {path}"))?;
                    format!("Restored your own {path}")
                } else {
                    fs::remove_file(&slot.path).with_context(|| format!("cannot remove {path}"))?;
                    format!("Removed {path}")
                }
            }
        };
        console::say(&outcome)?;
    }
    if HookSlot::all(&folder, &[]).iter().all(|slot| !matches!(slot.owner, Some(Owner::Acgate(_)))) {
        _ = fs::remove_dir_all(repository.paths.common_dir.join("acgate"));
    }
    Ok(())
}
