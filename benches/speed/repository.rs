//! A throw-away git repository, cut off from the user's git settings.

use std::fs;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// A path and its text.
pub type File = (String, String);

pub const CONFIG: &str = ".aidlc/config.yaml";

/// A git repository in a temporary folder, which is deleted with it.
pub struct Repository(TempDir);

impl Repository {
    /// One commit of `files` on `main`, which `origin` is taken to have. Nothing is checked out.
    pub fn of(files: impl IntoIterator<Item = File>) -> Result<Self> {
        let repository = Self(TempDir::new()?);
        repository.git("init -q -b main")?;
        for setting in ["user.name bench", "user.email bench@example.invalid", "gc.auto 0", "maintenance.auto false"] {
            repository.git(&format!("config {setting}"))?;
        }
        repository.import([("main".to_owned(), files)], "")?;
        repository.git("update-ref refs/remotes/origin/main main")?;
        Ok(repository)
    }

    /// Adds a commit for each branch, on top of `main`.
    pub fn add_branches(&self, branches: impl IntoIterator<Item = (String, Vec<File>)>) -> Result<()> {
        self.import(branches, "from refs/heads/main^0\n")
    }

    /// Adds a commit to an existing branch, without touching git's index.
    pub fn commit_on(&self, branch: &str, file: File) -> Result<()> {
        self.import([(branch.to_owned(), [file])], &format!("from refs/heads/{branch}^0\n"))
    }

    /// Adds a commit to `main` that deletes `folder` and adds `files`.
    pub fn replace_folder(&self, folder: &str, files: impl IntoIterator<Item = File>) -> Result<()> {
        self.import([("main".to_owned(), files)], &format!("from refs/heads/main^0\nD {folder}\n"))
    }

    /// Adds a commit for each branch. `parent` is the `from` line for `git fast-import` and any deletions, or is empty.
    ///
    /// The files are streamed, since a child's peak memory starts from this process's.
    fn import(
        &self,
        commits: impl IntoIterator<Item = (String, impl IntoIterator<Item = File>)>,
        parent: &str,
    ) -> Result<()> {
        let mut importer = self.command("git", "fast-import --quiet --depth=0").stdin(Stdio::piped()).spawn()?;
        let mut stream = BufWriter::new(importer.stdin.take().context("git has no input")?);
        for (branch, files) in commits {
            write!(
                stream,
                "commit refs/heads/{branch}\ncommitter b <bench@example.invalid> 0 +0000\ndata 0\n{parent}"
            )?;
            for (path, text) in files {
                write!(stream, "M 100644 inline {path}\ndata {}\n{text}\n", text.len())?;
            }
        }
        drop(stream.into_inner()?);
        ensure!(importer.wait()?.success(), "git fast-import failed");
        Ok(())
    }

    pub fn checked_out(self) -> Result<Self> {
        self.git("reset -q --hard")?;
        Ok(self)
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.0.path().join(".git/none"));
        command
    }

    pub fn git(&self, arguments: &str) -> Result<String> {
        let output = self.command("git", arguments).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "`git {arguments}` failed");
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    pub fn read(&self, path: &str) -> Result<String> {
        Ok(fs::read_to_string(self.0.path().join(path))?)
    }

    pub fn append(&self, path: &str, text: &str) -> Result<()> {
        let mut file = fs::File::options().append(true).create(true).open(self.0.path().join(path))?;
        Ok(file.write_all(text.as_bytes())?)
    }
}
