//! A repository's commits, trees and blobs.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result};
use git2::{ErrorCode, ObjectFormat, ObjectType, Odb, Oid};
use rustc_hash::FxHashMap;

use super::git::{self, Git, Paths};
use super::{Origin, push_name};
use crate::text::NoText;

pub struct Repository {
    pub git: Git,
    pub paths: Paths,
    head: Option<Oid>,
    parser: Mutex<git2::Repository>,
    /// libgit2 locks an object store while it inflates a blob, so each thread borrows one of its own.
    idle_stores: Mutex<Vec<Odb<'static>>>,
}

impl Repository {
    pub fn open(git: Git) -> Result<Self> {
        tune_libgit2();
        let (paths, head) = git.paths_and_head()?;
        let parser = Mutex::new(git2::Repository::from_odb(open_objects(&paths)?)?);
        Ok(Self { git, paths, head, parser, idle_stores: Mutex::default() })
    }

    pub fn prefix_of(&self, root: &Path) -> Vec<u8> {
        super::prefix_between(&self.paths.top, root)
    }

    fn parser(&self) -> MutexGuard<'_, git2::Repository> {
        self.parser.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads an object, asking git for it if a partial clone has left it out.
    fn fetching<T>(&self, object: Oid, read: impl Fn() -> Result<T, git2::Error>) -> Result<T> {
        let result = match read() {
            Err(error) if error.code() == ErrorCode::NotFound => self.git.demand(object).and_then(|()| Ok(read()?)),
            result => Ok(result?),
        };
        result.with_context(|| format!("cannot read git object {object}; run `git fsck`, or fetch it again"))
    }

    /// Whether the object is here, without fetching it.
    pub fn has(&self, object: Oid) -> bool {
        self.parser().odb().is_ok_and(|store| store.exists(object))
    }

    /// The commit that a user's `revision` names.
    pub fn commit(&self, revision: &str) -> Result<Oid> {
        let named = self.git.resolve(revision).unwrap_or_default().filter(|object| self.has(*object));
        let commit = named.map(|object| self.peel(object)).transpose()?.flatten();
        commit.with_context(|| {
            format!("unknown revision `{revision}`: give a branch, tag or commit that is in this clone")
        })
    }

    /// The commit that `object` is or tags, if any.
    pub fn peel(&self, object: Oid) -> Result<Option<Oid>> {
        let parser = self.parser();
        let mut found = self.fetching(object, || parser.find_object(object, None))?;
        while let Some(target) = found.as_tag().map(git2::Tag::target_id) {
            found = self.fetching(target, || parser.find_object(target, None))?;
        }
        Ok((found.kind() == Some(ObjectType::Commit)).then(|| found.id()))
    }

    pub fn tree_of(&self, commit: Oid) -> Result<Oid> {
        let parser = self.parser();
        Ok(self.fetching(commit, || parser.find_commit(commit))?.tree_id())
    }

    /// As the commit records them, even where a shallow clone has cut them off.
    pub fn parents_of(&self, commit: Oid) -> Result<Vec<Oid>> {
        let parser = self.parser();
        Ok(self.fetching(commit, || parser.find_commit(commit))?.parent_ids().collect())
    }

    /// The merge base, or `other` itself when a shallow clone has none. None for unrelated histories.
    pub fn base_between(&self, other: Oid, checked: Oid) -> Result<Option<Oid>> {
        match self.git.merge_base(other, checked)? {
            None if self.git.is_shallow()? => Ok(Some(other)),
            base => Ok(base),
        }
    }

    /// None before a branch's first commit. A damaged branch is an error, or the next commit would look like the first.
    pub fn head(&self) -> Result<Option<Oid>> {
        if self.head.is_none() {
            self.git.demand_sound_branch()?;
        }
        Ok(self.head)
    }

    /// HEAD, and what is being merged into it.
    pub fn parents_of_next_commit(&self) -> Result<Vec<Oid>> {
        let merging = std::fs::read(self.paths.git_dir.join("MERGE_HEAD")).unwrap_or_default();
        Ok(self.head()?.into_iter().chain(git::oids(&merging)).collect())
    }

    /// For each tip that no remote has, the newest pushed commits that it builds on.
    pub fn pushed_bases(&self, tips: &[Oid], pushed: &[Oid]) -> Result<Vec<(Oid, Vec<Oid>)>> {
        let mut bases: FxHashMap<Oid, Vec<Oid>> = FxHashMap::default();
        for (commit, parents) in self.git.unpushed(tips, pushed)? {
            let of_parent = |parent| bases.get(parent).map_or(std::slice::from_ref(parent), Vec::as_slice);
            let mut own: Vec<Oid> = parents.iter().flat_map(of_parent).copied().collect();
            own.sort();
            own.dedup();
            bases.insert(commit, own);
        }
        let newest =
            |(tip, own): (Oid, Vec<Oid>)| Ok((tip, if own.len() > 1 { self.git.independent(&own)? } else { own }));
        tips.iter().filter_map(|tip| bases.remove_entry(tip)).map(newest).collect()
    }

    /// The mode and object at `path` below `tree`.
    pub(super) fn entry(&self, tree: Oid, path: &[u8]) -> Result<Option<(u32, Oid)>> {
        let parser = self.parser();
        let mut found = (TREE, tree);
        for name in path.split(|byte| *byte == b'/').filter(|name| !name.is_empty()) {
            if found.0 != TREE {
                return Ok((found.0 == LINK).then_some(found));
            }
            let tree = self.fetching(found.1, || parser.find_tree(found.1))?;
            let Some(entry) = tree.get_name_bytes(name) else { return Ok(None) };
            found = (entry.filemode() as u32, entry.id());
        }
        Ok(Some(found))
    }

    /// Calls `visit` for each file that differs between two trees, with what `new` has there.
    /// Equal subtrees are never read, so the cost is that of the change.
    pub(super) fn compare(
        &self,
        old: Option<Oid>,
        new: Option<Oid>,
        enter: fn(&str) -> bool,
        visit: &mut dyn FnMut(&str, Option<Origin>),
    ) -> Result<()> {
        let parser = self.parser();
        let read = |tree: Option<Oid>| tree.map(|tree| self.fetching(tree, || parser.find_tree(tree))).transpose();
        let describe = |entry: &git2::TreeEntry<'_>| (entry.filemode() as u32, entry.id());
        let mut pending = vec![(String::new(), old, new)];
        while let Some((mut path, old, new)) = pending.pop() {
            if old == new {
                continue;
            }
            let (old, new, folder_length) = (read(old)?, read(new)?, path.len());
            let mut differ = |name: &[u8], before: Option<(u32, Oid)>, after: Option<(u32, Oid)>| {
                path.truncate(folder_length);
                push_name(&mut path, name);
                let [folder_before, folder_after] =
                    [before, after].map(|entry| entry.filter(|it| it.0 == TREE).map(|it| it.1));
                if folder_before != folder_after && enter(&path) {
                    pending.push((format!("{path}/"), folder_before, folder_after));
                }
                let [before, after] = [before, after].map(|entry| entry.and_then(|(mode, id)| origin(mode, id)));
                if before != after {
                    visit(&path, after);
                }
            };
            let mut gone: FxHashMap<Vec<u8>, (u32, Oid)> =
                old.iter().flatten().map(|entry| (entry.name_bytes().to_vec(), describe(&entry))).collect();
            for entry in new.iter().flatten() {
                let (before, after) = (gone.remove(entry.name_bytes()), Some(describe(&entry)));
                if before != after {
                    differ(entry.name_bytes(), before, after);
                }
            }
            gone.into_iter().for_each(|(name, before)| differ(&name, Some(before), None));
        }
        Ok(())
    }

    pub(super) fn with_blob<T>(
        &self,
        blob: Oid,
        limit: u64,
        consume: impl FnOnce(Result<&[u8], NoText>) -> T,
    ) -> Result<T> {
        let idle_stores = || self.idle_stores.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = idle_stores().pop();
        let store = idle.map_or_else(|| open_objects(&self.paths), Ok)?;
        let result = match self.fetching(blob, || store.read_header(blob))?.0 as u64 {
            size if size > limit => consume(Err(NoText::TooLarge { size, limit })),
            _ => consume(Ok(self.fetching(blob, || store.read(blob))?.data())),
        };
        idle_stores().push(store);
        Ok(result)
    }
}

pub(super) const TREE: u32 = 0o040_000;
const LINK: u32 = 0o120_000;
const SUBMODULE: u32 = 0o160_000;

/// None for what is not a file.
pub(super) fn origin(mode: u32, object: Oid) -> Option<Origin> {
    match mode {
        TREE | SUBMODULE => None,
        LINK => Some(Origin::Unavailable(NoText::SymbolicLink)),
        _ => Some(Origin::Blob(object)),
    }
}

fn open_objects(paths: &Paths) -> Result<Odb<'static>> {
    let Some(folder) = paths.objects.to_str() else {
        // git2 takes a bare object folder only by a UTF-8 name.
        return Ok(Box::leak(Box::new(git2::Repository::open_bare(&paths.common_dir)?)).odb()?);
    };
    let objects = Odb::new_ext(if paths.is_sha256 { ObjectFormat::Sha256 } else { ObjectFormat::Sha1 })?;
    objects.add_disk_alternate(folder)?;
    Ok(objects)
}

/// zlib's checksum already catches damage, and hashing each blob again would double the cost of reading it.
#[expect(unsafe_code, reason = "git2 marks its process-wide options unsafe")]
fn tune_libgit2() {
    static ONCE: Once = Once::new();
    // SAFETY: every use of an object store starts in `Repository::open`, which waits for this.
    ONCE.call_once(|| unsafe {
        git2::opts::strict_hash_verification(false);
        git2::opts::enable_caching(false);
    });
}
