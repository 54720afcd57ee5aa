//! Throw-away projects, and what came of running a command in one.
//!
//! Command lines are split as a shell would split them. Checks panic with the command and all of its output.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use serde_json::Value;
use tempfile::TempDir;

pub const ACGATE: &str = env!("CARGO_BIN_EXE_acgate");
pub const CONFIG: &str = ".aidlc/config.yaml";
/// The files of [`Repo::login`].
pub const SPEC: &str = "specs/login/requirements.md";
pub const TEST: &str = "tests/test_login.py";
/// In two halves, or acgate would obey it when it gates this repository.
pub const DIRECTIVE: &str = concat!("acgate-", "instance:");

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n\
                          [gc]\nauto = 0\n[maintenance]\nauto = false\n";
const AMBIENT: &[&str] =
    &["ACGATE_ACCEPT", "GIT_", "GITHUB_", "GITLAB_", "RUNNER_", "PRE_COMMIT", "CI", "NO_COLOR", "CLICOLOR"];

/// Live Python tests, one for each citation. The nth citation is on line 3n - 2.
pub fn citing(citations: &[&str]) -> String {
    let test = |(n, citation)| format!("# {citation}\ndef test_case_{n}():\n    assert run({n}) == {n}\n");
    citations.iter().enumerate().map(test).collect()
}

/// A folder to run commands in, cut off from the user's git settings and from any CI system's variables.
#[derive(Clone)]
pub struct Repo {
    sandbox: Rc<TempDir>,
    pub root: PathBuf,
    variables: Vec<(String, String)>,
    input: Vec<u8>,
}

impl Repo {
    pub fn without_git() -> Self {
        let sandbox = TempDir::new().unwrap();
        fs::write(sandbox.path().join(".gitconfig"), GIT_CONFIG).unwrap();
        // The space and the accent catch bad quoting in every test.
        let root = dunce::canonicalize(sandbox.path()).unwrap().join("café project");
        fs::create_dir(&root).unwrap();
        Self { sandbox: Rc::new(sandbox), root, variables: Vec::new(), input: Vec::new() }
    }

    /// An empty repository on `main`.
    pub fn new() -> Self {
        let repo = Self::without_git();
        repo.git("init -q");
        repo
    }

    /// One commit, in which [`TEST`] covers the two criteria of [`SPEC`].
    pub fn login() -> Self {
        let repo = Self::new();
        repo.write_login().commit();
        repo
    }

    /// The same two files, outside any repository.
    pub fn login_without_git() -> Self {
        let repo = Self::without_git();
        repo.write_login();
        repo
    }

    pub fn write_login(&self) -> &Self {
        self.write(SPEC, "AC-1: A user signs in\nAC-2: A user signs out\n").write(TEST, citing(&["AC-1", "AC-2"]))
    }

    /// Adds an empty bare repository as `origin`, and returns it.
    pub fn add_remote(&self) -> Self {
        self.git("init -q --bare ../origin.git");
        self.git("remote add origin ../origin.git");
        self.at("../origin.git")
    }

    /// The same sandbox, seen from another folder.
    pub fn at(&self, folder: &str) -> Self {
        Self { root: self.path(folder), ..self.clone() }
    }

    pub fn env(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let mut repo = self.clone();
        repo.variables.push((name.to_owned(), value.as_ref().to_str().unwrap().to_owned()));
        repo
    }

    pub fn stdin(&self, input: impl AsRef<[u8]>) -> Self {
        Self { input: input.as_ref().to_vec(), ..self.clone() }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn write_script(&self, path: &str, content: &str) -> &Self {
        self.write(path, content);
        #[cfg(unix)]
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    pub fn append(&self, path: &str, more: &str) -> &Self {
        self.write(path, self.read(path) + more)
    }

    pub fn remove(&self, path: &str) -> &Self {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    /// Writes YAML lines under `traceability:`.
    pub fn settings(&self, yaml: &str) -> &Self {
        let lines: Vec<String> = yaml.lines().map(|line| format!("  {line}\n")).collect();
        self.write(CONFIG, format!("traceability:\n{}", lines.concat()))
    }

    pub fn stage(&self) -> &Self {
        self.git("add -A");
        self
    }

    /// Commits everything, past any hook.
    pub fn commit(&self) -> &Self {
        self.stage().git("commit -q --no-verify --allow-empty -m change");
        self
    }

    /// Runs git, which must succeed, and returns its trimmed output.
    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.try_git(line).exits(0).stdout.trim().to_owned()
    }

    pub fn try_git(&self, line: &str) -> Run {
        self.run("git", line)
    }

    pub fn acgate(&self, line: &str) -> Run {
        self.run(ACGATE, line)
    }

    /// Runs acgate with `--format json`.
    pub fn report(&self, line: &str) -> Run {
        self.acgate(&format!("{line} --format json"))
    }

    pub fn run(&self, program: impl AsRef<Path>, line: &str) -> Run {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(&self.input).and_then(|()| input.rewind()).unwrap();
        let line_run = format!("{} {line}", program.as_ref().display());
        let output = self.command(program, line).stdin(input).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {line_run}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { line: line_run, status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// For tests that wire up the process themselves.
    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        for (name, _) in std::env::vars_os() {
            if AMBIENT.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        let home = dunce::canonicalize(self.sandbox.path()).unwrap();
        command
            .args(shlex::split(line).expect("quotes are balanced"))
            .current_dir(&self.root)
            .envs(["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "GIT_CEILING_DIRECTORIES"].map(|name| (name, &home)))
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true"), ("LC_ALL", "C")])
            .envs(self.variables.iter().cloned());
        command
    }
}

/// A finished command. The methods from `json` on read a JSON report on its stdout.
pub struct Run {
    line: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{self}");
        self
    }

    /// Looks on stdout and stderr.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.stdout.contains(words) || self.stderr.contains(words), "expected {words:?} from {self}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(!self.stdout.contains(words) && !self.stderr.contains(words), "unexpected {words:?} from {self}");
        self
    }

    #[track_caller]
    pub fn is_silent(&self) -> &Self {
        assert!(self.stdout.is_empty() && self.stderr.is_empty(), "expected silence from {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("not JSON ({error}): {self}"))
    }

    #[track_caller]
    pub fn rows(&self, key: &str) -> Vec<Value> {
        self.json()[key].as_array().unwrap_or_else(|| panic!("no list of {key} from {self}")).clone()
    }

    /// The criterion called `name`, such as `login/AC-1`.
    #[track_caller]
    pub fn criterion(&self, name: &str) -> Value {
        let found = self.rows("criteria").into_iter().find(|row| name_of(row) == name);
        found.unwrap_or_else(|| panic!("no criterion {name} from {self}"))
    }

    /// The first finding of `rule`.
    #[track_caller]
    pub fn finding(&self, rule: &str) -> Value {
        let found = self.rows("findings").into_iter().find(|row| row["rule"] == rule);
        found.unwrap_or_else(|| panic!("no {rule} from {self}"))
    }

    /// Exactly these criteria exist, in any order.
    #[track_caller]
    pub fn defines(&self, names: &[&str]) -> &Self {
        self.lists("criteria", self.rows("criteria").iter().map(name_of), names)
    }

    /// Exactly these criteria are covered, in any order.
    #[track_caller]
    pub fn covers(&self, names: &[&str]) -> &Self {
        self.lists("covered", self.rows("criteria").iter().filter(|row| row["covered"] == true).map(name_of), names)
    }

    /// `rule` is found at exactly these `path:line` places, in any order.
    #[track_caller]
    pub fn finds(&self, rule: &str, places: &[&str]) -> &Self {
        self.lists(rule, self.rows("findings").iter().filter(|row| row["rule"] == rule).map(place_of), places)
    }

    /// The findings have exactly these rules, one for each finding, in any order.
    #[track_caller]
    pub fn finds_only(&self, rules: &[&str]) -> &Self {
        self.lists("findings", self.rows("findings").iter().map(|row| row["rule"].as_str().unwrap().to_owned()), rules)
    }

    #[track_caller]
    fn lists(&self, what: &str, actual: impl Iterator<Item = String>, expected: &[&str]) -> &Self {
        let (mut actual, mut expected) = (actual.collect::<Vec<_>>(), expected.to_vec());
        actual.sort();
        expected.sort();
        assert_eq!(actual, expected, "{what} from {self}");
        self
    }
}

impl Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`\n--- stdout\n{}--- stderr\n{}", self.line, self.stdout, self.stderr)
    }
}

fn name_of(criterion: &Value) -> String {
    format!("{}/{}", criterion["instance"].as_str().unwrap(), criterion["id"].as_str().unwrap())
}

/// The `path:line` of a criterion, finding or reference.
pub fn place_of(row: &Value) -> String {
    format!("{}:{}", row["path"].as_str().unwrap(), row["line"])
}
