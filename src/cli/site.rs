//! Where acgate was started: the folder, the repository around it, and the flags that apply everywhere.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use anyhow::{Context, Result, anyhow, bail};

use super::args::Global;
use super::console;
use crate::config;
use crate::snapshot::{self, Git, Repository};
use crate::text::{self, NoText};

pub struct Site {
    /// The current folder, or that of `-C`.
    pub folder: PathBuf,
    pub config_file: Option<PathBuf>,
    pub is_verbose: bool,
    /// The checkout, when a CI system names one.
    pub ci_workspace: Option<PathBuf>,
    /// Counted for the progress line.
    pub files_read: Arc<AtomicU64>,
    git: Option<Git>,
}

impl Site {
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
        Ok(Self { git, ci_workspace, folder, config_file, is_verbose: global.verbose > 0, files_read: Arc::default() })
    }

    pub fn git(&self) -> Result<&Git> {
        self.git
            .as_ref()
            .with_context(|| format!("{} is not in a git repository, which this needs", self.folder.display()))
    }

    pub fn repository(&self) -> Result<Arc<Repository>> {
        let mut repository = Repository::open(self.git()?.clone())?;
        repository.paths.top = dunce::canonicalize(&repository.paths.top)?;
        Ok(Arc::new(repository))
    }

    /// The repository, for work that can do without one.
    pub fn repository_unless(&self, is_needed: bool) -> Result<Option<Arc<Repository>>> {
        match self.repository() {
            Err(error) if !is_needed => {
                if self.git.is_some() {
                    console::warn(&format!(
                        "reading the files without git, so any that match .gitignore are left out: {error:#}"
                    ));
                }
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// The nearest folder upward with a config file, else the git top level, else the current folder.
    pub fn project_root(&self, repository: Option<&Repository>) -> PathBuf {
        let top = repository.map(|it| &it.paths.top).or(self.git.as_ref().map(|git| &git.folder));
        let mut upward = self.folder.ancestors().take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
        let configured = upward.find(|folder| folder.join(config::PATH).symlink_metadata().is_ok());
        configured.or(top.map(PathBuf::as_path)).unwrap_or(&self.folder).to_owned()
    }

    /// The text of a file that the user named, which may be anywhere.
    pub fn read(&self, path: &Path, limit: u64) -> Result<String> {
        let text = snapshot::read_from_disk(&self.folder.join(path), limit)
            .and_then(|bytes| Ok(text::decode(&bytes)?.into_owned()));
        text.map_err(|skip: NoText| anyhow!("{} {skip}", path.display()))
    }
}

/// Finds the working tree without running git, so that a hook can put its questions to git all at once.
fn locate_git(start: &Path, folder: &Path, ci_workspace: Option<&Path>) -> Option<Git> {
    let enclosing = folder.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
    let top = variable("GIT_WORK_TREE")
        .map(|tree| start.join(tree))
        .or(enclosing)
        .or(variable("GIT_DIR").map(|_| start.to_owned()))?;
    // git sets these relative to the top level, where it starts hooks; a hook may since have changed folder.
    let absolute = |name: &'static str| {
        let value = variable(name)?;
        let path = Some(start.join(&value)).filter(|path| path.exists()).unwrap_or_else(|| top.join(&value));
        Some((name, path.into_os_string()))
    };
    let environment = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"].into_iter().filter_map(absolute).collect();
    Some(Git { is_trusted: ci_workspace.is_some_and(|workspace| top.starts_with(workspace)), folder: top, environment })
}

fn ci_workspace() -> Option<PathBuf> {
    let systems = [("GITHUB_ACTIONS", "GITHUB_WORKSPACE"), ("GITLAB_CI", "CI_PROJECT_DIR")];
    systems.iter().find_map(|(flag, workspace)| dunce::canonicalize(variable(flag).and(variable(workspace))?).ok())
}

fn variable(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
