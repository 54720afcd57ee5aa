//! The files of a project at one moment: the working tree, or a git tree.
//!
//! The index being committed and any commit are both "this tree id", so every git mode is one code path.

mod git;
mod repository;
mod worktree;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use crate::text::{self, NoText};

pub use git::{Git, parse_oid};
pub use git2::Oid;
pub use repository::Repository;
pub use worktree::read as read_from_disk;

/// Where a file's bytes are.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Blob(Oid),
    Disk(PathBuf),
    Unavailable(NoText),
    #[cfg(test)]
    Memory(String),
}

pub struct Snapshot {
    repository: Option<Arc<Repository>>,
    source: Contents,
    /// Which folders are worth listing.
    enter: fn(&str) -> bool,
}

enum Contents {
    Disk {
        root: PathBuf,
        files: OnceLock<Vec<(String, Origin)>>,
    },
    /// None where the project's folder does not exist in the commit.
    Tree(Option<Oid>),
}

/// A file's text, or why there is none. None if there is no such file.
pub type FileText = Option<Result<String, NoText>>;

impl Snapshot {
    pub fn of_disk(root: &Path, repository: Option<Arc<Repository>>, enter: fn(&str) -> bool) -> Self {
        Self { repository, source: Contents::Disk { root: root.to_owned(), files: OnceLock::new() }, enter }
    }

    /// The part of a top-level `tree` that lies below `root`.
    pub fn of_tree(tree: Oid, root: &Path, repository: Arc<Repository>, enter: fn(&str) -> bool) -> Result<Self> {
        let folder = repository.entry(tree, &repository.prefix_of(root))?.filter(|(mode, _)| *mode == repository::TREE);
        Ok(Self { repository: Some(repository), source: Contents::Tree(folder.map(|(_, tree)| tree)), enter })
    }

    /// Files that exist only in memory, each a path and its text, for tests in process.
    #[cfg(test)]
    pub fn in_memory(files: &[(&str, &str)]) -> Self {
        let mut listed: Vec<(String, Origin)> = Vec::new();
        for (path, text) in files {
            listed.push((path.to_string(), Origin::Memory(text.to_string())));
        }
        listed.sort_by(|a, b| a.0.cmp(&b.0));
        let source = Contents::Disk { root: PathBuf::new(), files: OnceLock::from(listed) };
        Self { repository: None, source, enter: |_| true }
    }

    /// The id that names exactly these files, if git has one.
    pub fn tree(&self) -> Option<Oid> {
        match self.source {
            Contents::Tree(tree) => tree,
            Contents::Disk { .. } => None,
        }
    }

    fn objects(&self) -> &Repository {
        self.repository.as_ref().expect("trees and blobs come only from a repository")
    }

    fn disk_files<'a>(
        &self,
        root: &Path,
        files: &'a OnceLock<Vec<(String, Origin)>>,
    ) -> Result<&'a [(String, Origin)]> {
        if let Some(files) = files.get() {
            return Ok(files);
        }
        let listed = worktree::list(root, self.repository.as_deref(), self.enter)?;
        Ok(files.get_or_init(|| listed))
    }

    /// Calls `visit` for every file, in no particular order.
    pub fn each_file(&self, mut visit: impl FnMut(&str, &Origin)) -> Result<()> {
        match &self.source {
            Contents::Disk { root, files } => {
                self.disk_files(root, files)?.iter().for_each(|(path, origin)| visit(path, origin))
            }
            Contents::Tree(tree) => {
                self.objects().compare(None, *tree, self.enter, &mut |path, origin| {
                    origin.iter().for_each(|it| visit(path, it))
                })?;
            }
        }
        Ok(())
    }

    /// Calls `visit` for each file that differs from the tree `old`, with None if it is gone.
    /// Returns false, having done nothing of use, if the two cannot be compared.
    pub fn each_change_since(&self, old: Oid, mut visit: impl FnMut(&str, Option<Origin>)) -> bool {
        self.tree().is_some_and(|new| {
            self.objects().has(old) && self.objects().compare(Some(old), Some(new), self.enter, &mut visit).is_ok()
        })
    }

    /// The file at `path`. Nothing outside the snapshot is found: not by `..`, a link or an ignored name.
    pub fn find(&self, path: &str) -> Result<Option<Origin>> {
        match &self.source {
            Contents::Disk { root, files } => {
                let files = self.disk_files(root, files)?;
                Ok(files.binary_search_by(|(listed, _)| listed.as_str().cmp(path)).ok().map(|at| files[at].1.clone()))
            }
            Contents::Tree(None) => Ok(None),
            Contents::Tree(Some(tree)) => Ok(self
                .objects()
                .entry(*tree, &raw_path(path))?
                .and_then(|(mode, object)| repository::origin(mode, object))),
        }
    }

    pub fn text(&self, path: &str, limit: u64) -> Result<FileText> {
        self.owned_text(self.find(path)?, limit)
    }

    /// Like `text`, but settings apply on disk even where git ignores their file.
    pub fn settings_text(&self, path: &str, limit: u64) -> Result<FileText> {
        match &self.source {
            Contents::Disk { root, .. } => self.owned_text(worktree::origin_at(root.join(path)), limit),
            Contents::Tree(_) => self.text(path, limit),
        }
    }

    fn owned_text(&self, origin: Option<Origin>, limit: u64) -> Result<FileText> {
        origin.map(|origin| self.with_text(&origin, limit, |text| text.map(str::to_owned))).transpose()
    }

    /// Hands `consume` the file's text, or the reason that there is none. A missing git object is an error.
    pub fn with_text<T>(
        &self,
        origin: &Origin,
        limit: u64,
        consume: impl FnOnce(Result<&str, NoText>) -> T,
    ) -> Result<T> {
        let decode =
            |bytes: Result<&[u8], NoText>| consume(bytes.and_then(text::decode).as_deref().map_err(NoText::clone));
        match origin {
            Origin::Blob(blob) => self.objects().with_blob(*blob, limit, decode),
            Origin::Disk(path) => Ok(decode(worktree::read(path, limit).as_deref().map_err(NoText::clone))),
            Origin::Unavailable(skip) => Ok(decode(Err(skip.clone()))),
            #[cfg(test)]
            Origin::Memory(text) => Ok(decode(Ok(text.as_bytes()))),
        }
    }
}

/// A relative path as git spells it.
fn path_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = path.as_os_str().as_encoded_bytes().to_vec();
    if cfg!(windows) {
        bytes.iter_mut().filter(|byte| **byte == b'\\').for_each(|byte| *byte = b'/');
    }
    bytes
}

/// The way from `top` down to `folder`, with a closing `/` unless they are the same.
pub fn prefix_between(top: &Path, folder: &Path) -> Vec<u8> {
    let mut prefix = path_bytes(folder.strip_prefix(top).unwrap_or(folder));
    prefix.extend((!prefix.is_empty()).then_some(b'/'));
    prefix
}

/// Undoes `display_path`.
fn raw_path(path: &str) -> Vec<u8> {
    let unescaped = path.contains("\\x").then(|| <Vec<u8> as bstr::ByteVec>::unescape_bytes(path));
    unescaped.filter(|bytes| display_path(bytes) == path).unwrap_or_else(|| Vec::from(path))
}

pub fn os_path_of(path: &str) -> PathBuf {
    git::os_path(&raw_path(path)).into_owned()
}

pub fn display_path(bytes: &[u8]) -> String {
    let mut path = String::new();
    push_name(&mut path, bytes);
    path
}

/// Bytes that are not UTF-8 become `\xE9`, so that two such names stay distinct.
fn push_name(path: &mut String, name: &[u8]) {
    for chunk in name.utf8_chunks() {
        path.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(path, "\\x{byte:02X}"));
    }
}
