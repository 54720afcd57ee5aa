//! What is known about one project under one set of scan settings, and when to write it down.
//!
//! Writing the whole listing would cost as much as the rest of a warm hook. So the main file is rewritten only
//! once the tree has drifted from it, and the facts learnt in between go to a small journal.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::cache_file;
use super::facts::Facts;
use super::listing::{FactsKey, File, Listing};

/// Changed files beyond which comparing trees on every run costs more than one rewrite.
const MOST_DRIFT: usize = 8;
const MOST_IN_JOURNAL: usize = 256;
/// Facts kept for files that the listed tree lacks, which other branches may have.
const MOST_SPARE: usize = 2048;

/// Facts that belong to no path.
#[derive(Default, Serialize, Deserialize)]
struct Shelf {
    /// Oldest first.
    facts: Vec<(FactsKey, Arc<Facts>)>,
}

/// The facts of each blob that has been scanned, and the listing of the last tree.
#[derive(Default)]
pub struct Store {
    /// The main file, without its extension. None when nothing is kept between runs.
    path: Option<PathBuf>,
    /// The listing in the main file.
    stored: Arc<Listing>,
    /// The other facts in the main file.
    spare: Shelf,
    /// The facts learnt since that file was written.
    journal: Shelf,
    is_journal_dirty: bool,
    /// The last listing of a git tree, from which the next is derived.
    pub latest: Arc<Listing>,
    /// The one before, which pre-commit comes back to as its base.
    pub previous: Arc<Listing>,
    /// At most how many files `latest` is from `stored`, and the least that this has been in this run.
    drift: usize,
    least_drift: Option<usize>,
    /// Facts by key for all of the above, built once a run has many lookups to make.
    by_key: Option<FxHashMap<FactsKey, Arc<Facts>>>,
    lookups: usize,
}

impl Store {
    pub fn open(path: Option<PathBuf>) -> Self {
        let Some(path) = path else { return Self::default() };
        let (stored, spare): (Arc<Listing>, Shelf) =
            cache_file::read(&path.with_extension("index")).unwrap_or_default();
        let journal = cache_file::read(&path.with_extension("journal")).unwrap_or_default();
        Self { path: Some(path), latest: Arc::clone(&stored), stored, spare, journal, ..Self::default() }
    }

    /// All known facts, oldest first.
    fn known(&self) -> impl DoubleEndedIterator<Item = (FactsKey, &Arc<Facts>)> {
        let listed = self.stored.files.iter().filter_map(|file| Some((file.key()?, &file.facts)));
        self.spare.iter().chain(listed).chain(self.journal.iter())
    }

    pub fn recall(&mut self, key: FactsKey) -> Option<Arc<Facts>> {
        // A warm hook makes a lookup or two, and searching for those is cheaper than building the map.
        self.lookups += 1;
        if self.by_key.is_none() && self.lookups > 8 {
            self.by_key = Some(self.known().map(|(key, facts)| (key, Arc::clone(facts))).collect());
        }
        match &self.by_key {
            Some(by_key) => by_key.get(&key).cloned(),
            None => self.known().rev().find(|(known, _)| *known == key).map(|(_, facts)| Arc::clone(facts)),
        }
    }

    pub fn learn(&mut self, key: FactsKey, facts: &Arc<Facts>) {
        self.journal.facts.push((key, Arc::clone(facts)));
        if let Some(by_key) = &mut self.by_key {
            by_key.insert(key, Arc::clone(facts));
        }
        self.is_journal_dirty = true;
    }

    /// Records a listing that is `changes` files away from the one before.
    pub fn advance(&mut self, listing: Arc<Listing>, changes: usize) {
        self.previous = std::mem::replace(&mut self.latest, listing);
        self.drift = self.drift.saturating_add(changes);
        self.least_drift.get_or_insert(self.drift);
    }

    pub fn save(&self) {
        let Some(path) = &self.path else { return };
        let has_drifted = self.least_drift > Some(MOST_DRIFT + self.latest.files.len() / 2000);
        if has_drifted || self.journal.facts.len() > MOST_IN_JOURNAL {
            let mut seen: FxHashSet<FactsKey> = self.latest.files.iter().filter_map(File::key).collect();
            let unlisted = self.known().rev().filter(|(key, _)| seen.insert(*key)).take(MOST_SPARE);
            let mut facts: Vec<_> = unlisted.map(|(key, facts)| (key, Arc::clone(facts))).collect();
            facts.reverse();
            cache_file::write(&path.with_extension("index"), &(&self.latest, Shelf { facts }));
            _ = std::fs::remove_file(path.with_extension("journal"));
            cache_file::prune_beside(path);
        } else if self.is_journal_dirty {
            cache_file::write(&path.with_extension("journal"), &self.journal);
        }
    }
}

impl Shelf {
    fn iter(&self) -> impl DoubleEndedIterator<Item = (FactsKey, &Arc<Facts>)> {
        self.facts.iter().map(|(key, facts)| (*key, facts))
    }
}
