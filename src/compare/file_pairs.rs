//! Which test files of a base and a head are the same one, though it may have been renamed or moved.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::index::{File, Project};
use crate::text::split_path;

/// The test files that have another path in the head than in the base.
#[derive(Default)]
pub struct FilePairs<'a> {
    /// By the path in the head, the one in the base.
    earlier: FxHashMap<&'a str, &'a str>,
    /// By the path in the base, the one in the head.
    later: FxHashMap<&'a str, &'a str>,
}

impl<'a> FilePairs<'a> {
    /// Pairs the files that have gone with those that have come: by their text, and then by their name.
    pub fn find(base: &'a Project, head: &'a Project) -> Self {
        let mut pairs = Self::default();
        let gone = tests_only_in(base, head);
        if !gone.is_empty() {
            let come = tests_only_in(head, base);
            pairs.pair_by(&gone, &come, |file| file.facts.digest());
            pairs.pair_by(&gone, &come, |file| Some(split_path(&file.path).1));
        }
        pairs
    }

    /// The path that this file of the head had in the base, if it was there.
    pub fn earlier_path(&self, path: &'a str) -> &'a str {
        self.earlier.get(path).copied().unwrap_or(path)
    }

    /// The path that this file of the base has in the head, if it is still there.
    pub fn later_path(&self, path: &'a str) -> &'a str {
        self.later.get(path).copied().unwrap_or(path)
    }

    fn pair_by<K: Eq + Hash>(&mut self, gone: &[&'a File], come: &[&'a File], key_of: fn(&'a File) -> Option<K>) {
        let mut free: FxHashMap<K, Vec<&'a str>> = FxHashMap::default();
        for old in gone.iter().rev().filter(|old| !self.later.contains_key(&*old.path)) {
            if let Some(key) = key_of(old) {
                free.entry(key).or_default().push(&old.path);
            }
        }
        for new in come {
            if !self.earlier.contains_key(&*new.path)
                && let Some(old_path) = key_of(new).and_then(|key| free.get_mut(&key)?.pop())
            {
                self.earlier.insert(&new.path, old_path);
                self.later.insert(old_path, &new.path);
            }
        }
    }
}

/// The test files of `project` whose paths `other` does not list.
fn tests_only_in<'a>(project: &'a Project, other: &Project) -> Vec<&'a File> {
    let mut tests = Vec::new();
    // Both are sorted by path.
    let mut others = other.files().iter().peekable();
    for file in project.files() {
        while others.next_if(|listed| listed.path < file.path).is_some() {}
        if !file.role.is_document() && others.peek().is_none_or(|listed| listed.path != file.path) {
            tests.push(file);
        }
    }
    tests
}
