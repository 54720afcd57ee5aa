//! The files on disk: those that git tracks, and those that it does not ignore.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::git::{Tracked, os_path};
use super::repository::{self, Repository};
use super::{Origin, display_path, path_bytes};
use crate::text::NoText;

/// Every file below `root`, sorted by path. A folder that cannot be read is listed with a closing `/`.
pub fn list(root: &Path, repository: Option<&Repository>, enter: fn(&str) -> bool) -> Result<Vec<(String, Origin)>> {
    let (tracked, mut files) = std::thread::scope(|scope| {
        let tracked = scope.spawn(|| repository.map(|it| it.git.tracked(&it.prefix_of(root))).transpose());
        let files = walk(root, repository.is_some(), enter);
        (tracked.join().expect("listing tracked files does not panic"), files)
    });
    files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut passed_over = Vec::new();
    for entry in tracked?.unwrap_or_default() {
        let path = display_path(&entry.path);
        if files.binary_search_by(|(walked, _)| walked.cmp(&path)).is_err() {
            passed_over.extend(tracked_origin(root, &entry).map(|origin| (path, origin)));
        }
    }
    // A file in conflict is tracked up to three times.
    passed_over.dedup_by(|a, b| a.0 == b.0);
    files.extend(passed_over);
    files.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(files)
}

fn walk(root: &Path, in_repository: bool, enter: fn(&str) -> bool) -> Vec<(String, Origin)> {
    let files = Mutex::new(Vec::new());
    let relative = |path: &Path| display_path(&path_bytes(path.strip_prefix(root).unwrap_or(path)));
    let visit = |entry: Result<DirEntry, ignore::Error>| {
        let found = match entry {
            Ok(entry) if entry.depth() == 0 => None,
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                let is_submodule = in_repository && entry.path().join(".git").exists();
                if is_submodule || !enter(&relative(entry.path())) {
                    return WalkState::Skip;
                }
                None
            }
            Ok(entry) if entry.file_name() == ".git" => None,
            Ok(entry) => entry.file_type().map(|kind| (relative(entry.path()), disk_origin(entry.into_path(), kind))),
            Err(error) => unreadable_folder(&error).map(|(folder, cause)| (relative(folder) + "/", unreadable(cause))),
        };
        files.lock().expect("no visit panics").extend(found);
        WalkState::Continue
    };
    let mut walker = WalkBuilder::new(root);
    walker.hidden(false).ignore(false).parents(in_repository).require_git(in_repository).git_global(in_repository);
    walker.current_dir(root).build_parallel().run(|| Box::new(visit));
    files.into_inner().expect("no visit panics")
}

fn unreadable_folder(error: &ignore::Error) -> Option<(&Path, &io::Error)> {
    match error {
        ignore::Error::WithDepth { err, .. } => unreadable_folder(err),
        ignore::Error::WithPath { path, err } => Some((path, err.io_error()?)),
        _ => None,
    }
}

/// A tracked file that the walk passed over: ignored, outside a sparse checkout, or deleted.
fn tracked_origin(root: &Path, entry: &Tracked) -> Option<Origin> {
    let recorded = repository::origin(entry.mode, entry.blob)?;
    let relative = os_path(&entry.path);
    let path = root.join(&relative);
    match fs::symlink_metadata(&path) {
        Ok(found) => {
            let is_behind_link =
                relative.ancestors().skip(1).any(|it| it != Path::new("") && root.join(it).is_symlink());
            (!found.is_dir() && !is_behind_link).then(|| disk_origin(path, found.file_type()))
        }
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Some(unreadable(&error)),
        Err(_) => entry.is_skipped.then_some(recorded),
    }
}

fn disk_origin(path: PathBuf, kind: fs::FileType) -> Origin {
    if kind.is_file() {
        Origin::Disk(path)
    } else if kind.is_symlink() {
        Origin::Unavailable(NoText::SymbolicLink)
    } else {
        Origin::Unavailable(NoText::Unreadable("not a regular file".to_owned()))
    }
}

fn unreadable(error: &io::Error) -> Origin {
    Origin::Unavailable(NoText::Unreadable(error.kind().to_string()))
}

/// The origin of one file, ignored or not.
pub fn origin_at(path: PathBuf) -> Option<Origin> {
    match fs::symlink_metadata(&path) {
        Ok(found) => Some(disk_origin(path, found.file_type())),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Some(unreadable(&error)),
        Err(_) => None,
    }
}

/// Reads a file unless it is over `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, NoText> {
    let unreadable = |error: io::Error| NoText::Unreadable(error.kind().to_string());
    let file = fs::File::open(path).map_err(unreadable)?;
    let mut size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        // A pipe reports no size.
        bytes.reserve_exact(size as usize + 1);
        size = file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64;
    }
    if size > limit { Err(NoText::TooLarge { size, limit }) } else { Ok(bytes) }
}
