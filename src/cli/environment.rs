//! Where acgate was started: the folder, the repository around it, and the project to open there.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::args::{Global, SourceFlags};
use super::console;
use crate::config;
use crate::engine::{Caching, RunSetup, Version, Workspace};
use crate::snapshot::{Git, Repository};

/// What the global flags and the environment's variables say.
pub struct Environment {
    pub setup: RunSetup,
    /// None outside a repository.
    git: Option<Git>,
}

impl Environment {
    pub fn find(global: &Global) -> Result<Self> {
        let start = env::current_dir().context("cannot find the current folder")?;
        let wanted = global.folder.as_deref().unwrap_or(&start);
        let folder = dunce::canonicalize(wanted).with_context(|| format!("-C {}", wanted.display()))?;
        if !folder.is_dir() {
            bail!("-C {}: not a folder", wanted.display());
        }
        let config_file = global.config.as_ref().map(|file| folder.join(file));
        let ci_workspace = ci_workspace();
        let git = locate_git(&start, &folder, ci_workspace.as_deref());
        let setup =
            RunSetup { folder, config_file, ci_workspace, is_verbose: global.verbose > 0, files_read: Arc::default() };
        Ok(Self { setup, git })
    }

    /// Moves to the same place in the checkout around `folder`, if that is another worktree of this repository.
    pub fn follow_into_worktree(&mut self, folder: &Path) {
        let (Some(own), Ok(folder)) = (&self.git, dunce::canonicalize(folder)) else { return };
        let common_dir = |git: &Git| dunce::canonicalize(git.paths_and_head().ok()?.0.common_dir).ok();
        // The nearest checkout may be a submodule of the worktree.
        for top in folder.ancestors().filter(|top| top.join(".git").exists()) {
            if top == own.folder {
                return;
            }
            let other = Git { folder: top.to_owned(), environment: Vec::new(), is_trusted: own.is_trusted };
            if common_dir(&other).is_some_and(|of_other| Some(of_other) == common_dir(own)) {
                let same_place = top.join(self.setup.folder.strip_prefix(&own.folder).unwrap_or(Path::new("")));
                self.setup.folder = same_place.components().collect();
                self.git = Some(other);
                return;
            }
        }
    }

    fn git(&self) -> Result<&Git> {
        self.git
            .as_ref()
            .with_context(|| format!("{} is not in a git repository, which this needs", self.setup.folder.display()))
    }

    pub fn repository(&self) -> Result<Arc<Repository>> {
        let mut repository = Repository::open(self.git()?.clone())?;
        repository.paths.top = dunce::canonicalize(&repository.paths.top)?;
        Ok(Arc::new(repository))
    }

    /// The repository, for work that can do without one. It warns of one that is there and cannot be opened.
    pub fn optional_repository(&self) -> Option<Arc<Repository>> {
        self.git.as_ref()?;
        match self.repository() {
            Ok(repository) => Some(repository),
            Err(error) => {
                console::warn(&format!(
                    "reading the files without git, so any that match .gitignore are left out: {error:#}"
                ));
                None
            }
        }
    }

    /// The project here, for a command that reads `source` and may compare it with `base`.
    pub fn workspace_for(&self, source: &SourceFlags, base: Option<&str>) -> Result<Workspace> {
        let repository = match (source.version(), base) {
            (Version::WorkingTree, None) => self.optional_repository(),
            _ => Some(self.repository()?),
        };
        Ok(self.workspace(repository, if source.no_cache { Caching::Off } else { Caching::On }))
    }

    /// The project here.
    pub fn workspace(&self, repository: Option<Arc<Repository>>, caching: Caching) -> Workspace {
        Workspace::new(self.setup.clone(), self.project_root(repository.as_deref()), repository, caching)
    }

    /// The nearest folder upward with a config file, else the git top level, else the current folder.
    fn project_root(&self, repository: Option<&Repository>) -> PathBuf {
        let top = match repository {
            Some(repository) => Some(&repository.paths.top),
            None => self.git.as_ref().map(|git| &git.folder),
        };
        let mut root = top.unwrap_or(&self.setup.folder).as_path();
        for folder in self.setup.folder.ancestors() {
            if top.is_some_and(|top| !folder.starts_with(top)) {
                break;
            }
            if folder.join(config::PATH).symlink_metadata().is_ok() {
                root = folder;
                break;
            }
        }
        let nearer: Vec<&Path> = self.setup.folder.ancestors().take_while(|folder| *folder != root).collect();
        repository.and_then(|repository| first_with_skipped_config(&nearer, repository)).unwrap_or(root).to_owned()
    }
}

/// The first of `folders` whose config file a sparse checkout leaves out.
fn first_with_skipped_config<'a>(folders: &[&'a Path], repository: &Repository) -> Option<&'a Path> {
    let mut config_files = Vec::new();
    for folder in folders {
        config_files.push(folder.strip_prefix(&repository.paths.top).ok()?.join(config::PATH));
    }
    if config_files.is_empty() {
        return None;
    }
    // An index that git cannot read is reported by whatever needs it next.
    let skipped = repository.git.skipped_among(&config_files).ok()?;
    Some(folders[config_files.iter().position(|file| skipped.contains(file))?])
}

/// Finds the working tree without running git, so that a hook can put its questions to git all at once.
fn locate_git(start: &Path, folder: &Path, ci_workspace: Option<&Path>) -> Option<Git> {
    let top = if let Some(work_tree) = variable("GIT_WORK_TREE") {
        start.join(work_tree)
    } else if let Some(enclosing) = folder.ancestors().find(|folder| folder.join(".git").exists()) {
        enclosing.to_owned()
    } else if variable("GIT_DIR").is_some() {
        start.to_owned()
    } else {
        return None;
    };
    let mut environment = Vec::new();
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        let Some(value) = variable(name) else { continue };
        // git sets these relative to the top level, where it starts hooks; a hook may since have changed folder.
        let path = if start.join(&value).exists() { start.join(&value) } else { top.join(&value) };
        environment.push((name, path.into_os_string()));
    }
    Some(Git { is_trusted: ci_workspace.is_some_and(|workspace| top.starts_with(workspace)), folder: top, environment })
}

fn ci_workspace() -> Option<PathBuf> {
    for (flag, workspace) in [("GITHUB_ACTIONS", "GITHUB_WORKSPACE"), ("GITLAB_CI", "CI_PROJECT_DIR")] {
        if variable(flag).is_some()
            && let Some(Ok(folder)) = variable(workspace).map(dunce::canonicalize)
        {
            return Some(folder);
        }
    }
    None
}

/// None if it is unset or empty.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
