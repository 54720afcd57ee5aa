//! Looking a path up in a git tree, and comparing two trees.

use anyhow::Result;
use git2::{Oid, Tree, TreeEntry};
use rustc_hash::FxHashMap;

use super::origin::{GitEntry, Origin};
use super::paths::{display_path, may_be_escaped, push_displayed};
use super::repository::Repository;

/// What `tree` has at `path`. A path that leads through a link finds that link.
pub fn find(repository: &Repository, tree: Oid, path: &[u8]) -> Result<Option<GitEntry>> {
    let parser = repository.parser();
    let mut entry = GitEntry::of_folder(tree);
    for name in path.split(|byte| *byte == b'/').filter(|name| !name.is_empty()) {
        if entry.is_link() {
            break;
        }
        let Some(folder) = entry.as_folder() else { return Ok(None) };
        let folder = repository.read_or_fetch(folder, || parser.find_tree(folder))?;
        let Some(child) = child_named(&folder, name) else { return Ok(None) };
        entry = child;
    }
    Ok(Some(entry))
}

/// The entry that has this `name`, or else is displayed with it, as `caf\xE9` is.
fn child_named(folder: &Tree<'_>, name: &[u8]) -> Option<GitEntry> {
    if let Some(child) = folder.get_name_bytes(name) {
        return Some(entry_of(&child));
    }
    if !may_be_escaped(name) {
        return None;
    }
    let child = folder.iter().find(|child| display_path(child.name_bytes()).as_bytes() == name)?;
    Some(entry_of(&child))
}

/// Calls `visit` for each file that differs between two trees, with what `new` has there. None is the empty tree.
/// Equal subtrees are never read, so the cost is that of the change.
pub fn compare(
    repository: &Repository,
    old: Option<Oid>,
    new: Option<Oid>,
    enter: fn(&str) -> bool,
    visit: &mut dyn FnMut(&str, Option<Origin>),
) -> Result<()> {
    let mut pending_folders = vec![(String::new(), old, new)];
    while let Some((mut path, old, new)) = pending_folders.pop() {
        let folder_length = path.len();
        each_changed_child(repository, old, new, |name, before, after| {
            path.truncate(folder_length);
            push_displayed(&mut path, name);

            // A name can be a folder on one side and a file on the other, so it is compared as both.
            let old_folder = before.and_then(GitEntry::as_folder);
            let new_folder = after.and_then(GitEntry::as_folder);
            if old_folder != new_folder && enter(&path) {
                pending_folders.push((format!("{path}/"), old_folder, new_folder));
            }
            let old_file = before.and_then(GitEntry::as_file);
            let new_file = after.and_then(GitEntry::as_file);
            if old_file != new_file {
                visit(&path, new_file);
            }
        })?;
    }
    Ok(())
}

/// Calls `visit` with each name that differs directly inside two versions of a folder, and its entry in each.
fn each_changed_child(
    repository: &Repository,
    old: Option<Oid>,
    new: Option<Oid>,
    mut visit: impl FnMut(&[u8], Option<GitEntry>, Option<GitEntry>),
) -> Result<()> {
    if old == new {
        return Ok(());
    }
    let parser = repository.parser();
    let mut old_children: FxHashMap<Vec<u8>, GitEntry> = FxHashMap::default();
    if let Some(old) = old {
        let folder = repository.read_or_fetch(old, || parser.find_tree(old))?;
        old_children.extend(folder.iter().map(|child| (child.name_bytes().to_vec(), entry_of(&child))));
    }
    if let Some(new) = new {
        let folder = repository.read_or_fetch(new, || parser.find_tree(new))?;
        for child in &folder {
            let before = old_children.remove(child.name_bytes());
            let after = Some(entry_of(&child));
            if before != after {
                visit(child.name_bytes(), before, after);
            }
        }
    }
    // Those that are left were deleted.
    for (name, before) in old_children {
        visit(&name, Some(before), None);
    }
    Ok(())
}

fn entry_of(child: &TreeEntry<'_>) -> GitEntry {
    GitEntry { mode: child.filemode() as u32, object: child.id() }
}
