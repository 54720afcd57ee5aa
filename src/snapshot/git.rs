//! The questions that only git itself can answer, a function for each.
//!
//! libgit2 refuses split and sparse indexes and reftables, so git names trees and commits, and libgit2 reads them.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};
use git2::Oid;

/// How to run git for one working tree.
#[derive(Clone)]
pub struct Git {
    pub folder: PathBuf,
    /// `GIT_DIR` and the like, made absolute, since git runs in another folder than the one they were set in.
    pub environment: Vec<(&'static str, OsString)>,
    /// Whether to read the repository even if another user owns it.
    pub is_trusted: bool,
}

/// Where a repository keeps things.
pub struct Paths {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    pub objects: PathBuf,
    pub is_sha256: bool,
}

/// An entry of git's index.
pub struct Tracked {
    pub path: Vec<u8>,
    pub mode: u32,
    pub blob: Oid,
    /// Left out of a sparse checkout.
    pub is_skipped: bool,
}

impl Git {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).envs(self.environment.iter().cloned()).stdin(Stdio::null());
        if self.is_trusted {
            let mut setting = OsString::from("safe.directory=");
            setting.push(&self.folder);
            command.arg("-c").arg(setting);
        }
        command.args(args);
        tracing::debug!("git {}", args.join(" "));
        command
    }

    fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        stdout_of(args, self.command(args).output())
    }

    /// Runs a command for which status 1 means "there is none".
    fn find(&self, args: &[&str]) -> Result<Option<Vec<u8>>> {
        match self.command(args).output() {
            Ok(output) if output.status.code() == Some(1) => Ok(None),
            output => stdout_of(args, output).map(Some),
        }
    }

    fn run_with_input(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let mut command = self.command(args);
        let output = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().and_then(
            |mut child| {
                let stdin = child.stdin.take();
                std::thread::scope(|scope| {
                    // If git stops reading, its status says why.
                    scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
                    child.wait_with_output()
                })
            },
        );
        stdout_of(args, output)
    }

    /// Also what HEAD names, since starting git again for that would cost a tenth of a warm hook.
    pub fn paths_and_head(&self) -> Result<(Paths, Option<Oid>)> {
        let questions =
            ["--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "objects", "--show-object-format"];
        let args = [&["rev-parse"], &questions[..], &["--quiet", "--verify", "HEAD"]].concat();
        // With status 1, HEAD names nothing and the other answers stand.
        let (output, has_head) = match self.command(&args).output() {
            Ok(output) if output.status.code() == Some(1) => (output.stdout, false),
            output => (stdout_of(&args, output)?, true),
        };
        let mut answers: Vec<&[u8]> = lines(&output).collect();
        let head = answers.pop_if(|_| has_head).and_then(|head| oids(head).next());
        let [top, git_dir, common_dir, objects, format] = answers[..] else {
            bail!("cannot use a repository whose path holds a line break");
        };
        let [top, git_dir, common_dir, objects] =
            [top, git_dir, common_dir, objects].map(|path| self.folder.join(os_path(path)));
        Ok((Paths { top, git_dir, common_dir, objects, is_sha256: format == b"sha256" }, head))
    }

    /// What `revision` names, without checking that the object is there.
    pub fn resolve(&self, revision: &str) -> Result<Option<Oid>> {
        let output = self.find(&["rev-parse", "--quiet", "--verify", "--end-of-options", revision])?;
        Ok(output.and_then(|output| oids(&output).next()))
    }

    pub fn demand_sound_branch(&self) -> Result<()> {
        self.run(&["symbolic-ref", "HEAD"]).map(drop).context("the current branch is damaged; run `git fsck`")
    }

    /// The tree that committing the index would record.
    pub fn staged_tree(&self) -> Result<Oid> {
        // git reads a missing index as empty, which would look like a commit that deletes every criterion.
        let named =
            self.environment.iter().find(|(name, _)| *name == "GIT_INDEX_FILE").map(|(_, path)| Path::new(path));
        if let Some(index) = named.filter(|index| !index.exists())
            && self.resolve("HEAD")?.is_some()
        {
            bail!("GIT_INDEX_FILE names {}, which does not exist", index.display());
        }
        let output = self.run(&["write-tree"]).or_else(|error| self.write_tree_from_copy().map_err(|_| error));
        let output = output.with_context(|| match self.run(&["ls-files", "--unmerged"]) {
            Ok(paths) if !paths.is_empty() => "cannot read what is staged; resolve the conflicts and `git add` them",
            Ok(_) => "cannot read what is staged; git needs its objects, and room and permission to write in .git",
            Err(_) => "cannot read what is staged; repair git's index",
        })?;
        oids(&output).next().context("`git write-tree` named no tree")
    }

    /// `write-tree` locks the index, which another git may hold or the file system may forbid.
    fn write_tree_from_copy(&self) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join("index");
        std::fs::copy(self.path_of("index")?, &copy)?;
        let args = ["write-tree"];
        stdout_of(&args, self.command(&args).env("GIT_INDEX_FILE", &copy).output())
    }

    /// Where git keeps `name`, such as `hooks`.
    pub fn path_of(&self, name: &str) -> Result<PathBuf> {
        let output = self.run(&["rev-parse", "--git-path", name])?;
        Ok(self.folder.join(os_path(lines(&output).next().unwrap_or_default())))
    }

    /// The scope (`local`, `global`…) and value of a setting.
    pub fn setting(&self, key: &str) -> Result<Option<(String, String)>> {
        let output = self.find(&["config", "--show-scope", "--get", key])?.unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        Ok(output.split_once('\t').map(|(scope, value)| (scope.to_owned(), value.trim().to_owned())))
    }

    pub fn merge_base(&self, one: Oid, other: Oid) -> Result<Option<Oid>> {
        let output = self.find(&["merge-base", &one.to_string(), &other.to_string()])?;
        Ok(output.and_then(|output| oids(&output).next()))
    }

    /// Those of `commits` that are not ancestors of another.
    pub fn independent(&self, commits: &[Oid]) -> Result<Vec<Oid>> {
        let names: Vec<String> = commits.iter().map(Oid::to_string).collect();
        let args: Vec<&str> =
            ["merge-base", "--independent"].into_iter().chain(names.iter().map(String::as_str)).collect();
        Ok(oids(&self.run(&args)?).collect())
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.run(&["rev-parse", "--is-shallow-repository"])?.starts_with(b"true"))
    }

    /// The commits behind `tips` that no remote has, nor any of `pushed`, each with its parents; parents first.
    pub fn unpushed(&self, tips: &[Oid], pushed: &[Oid]) -> Result<Vec<(Oid, Vec<Oid>)>> {
        let input: String =
            tips.iter().map(|tip| format!("{tip}\n")).chain(pushed.iter().map(|old| format!("^{old}\n"))).collect();
        let args = ["rev-list", "--parents", "--topo-order", "--reverse", "--stdin", "--not", "--remotes"];
        let output = self.run_with_input(&args, &input)?;
        let family = |line| {
            let mut commits = oids(line);
            Some((commits.next()?, commits.collect()))
        };
        Ok(lines(&output).filter_map(family).collect())
    }

    /// The newest commits behind `tip` that change any of `paths`, which start at the top level.
    pub fn commits_that_touch(&self, tip: Oid, paths: &[String], most: usize) -> Result<Vec<Oid>> {
        let paths: String = paths.iter().filter(|path| !path.contains('\n')).map(|path| format!("{path}\n")).collect();
        let args = [
            "--literal-pathspecs",
            "rev-list",
            "--full-history",
            "--topo-order",
            &format!("--max-count={most}"),
            "--stdin",
        ];
        Ok(oids(&self.run_with_input(&args, &format!("{tip}\n--\n{paths}"))?).collect())
    }

    /// The index entries below `prefix`, with paths relative to it.
    pub fn tracked(&self, prefix: &[u8]) -> Result<Vec<Tracked>> {
        let output = self.run(&["ls-files", "-z", "-t", "--stage"])?;
        let entry = |record: &[u8]| {
            let (fields, path) = record.split_at(memchr::memchr(b'\t', record)?);
            let mut fields = str::from_utf8(fields).ok()?.split(' ');
            let (tag, mode, blob) = (fields.next()?, fields.next()?, fields.next()?);
            let mode = u32::from_str_radix(mode, 8).ok()?;
            Some(Tracked {
                path: path[1..].strip_prefix(prefix)?.to_vec(),
                mode,
                blob: parse_oid(blob)?,
                is_skipped: tag == "S",
            })
        };
        Ok(output.split(|byte| *byte == 0).filter_map(entry).collect())
    }

    /// Has git look for an object, which in a partial clone fetches it.
    pub fn demand(&self, object: Oid) -> Result<()> {
        self.run(&["cat-file", "-t", &object.to_string()]).map(drop)
    }
}

fn stdout_of(args: &[&str], output: std::io::Result<Output>) -> Result<Vec<u8>> {
    let output = output.context("cannot run git; install it, or put it on PATH")?;
    if !output.status.success() {
        bail!("`git {}` failed: {}", args.join(" "), String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(output.stdout)
}

fn lines(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == b'\n').filter(|line| !line.is_empty())
}

pub fn oids(text: &[u8]) -> impl Iterator<Item = Oid> {
    text.split(u8::is_ascii_whitespace).filter_map(|word| parse_oid(str::from_utf8(word).ok()?))
}

pub fn parse_oid(hex: &str) -> Option<Oid> {
    let format = match hex.len() {
        40 => git2::ObjectFormat::Sha1,
        64 => git2::ObjectFormat::Sha256,
        _ => return None,
    };
    Oid::from_str_ext(hex, format).ok()
}

/// A path as git prints it: raw bytes on Unix, UTF-8 on Windows.
pub fn os_path(bytes: &[u8]) -> std::borrow::Cow<'_, Path> {
    bstr::ByteSlice::to_path_lossy(bytes)
}
