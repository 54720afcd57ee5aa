//! The structure of the test files that have been parsed, by their text. It has a file of its own,
//! which a hook that finds nothing changed never opens.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Listing, cache};
use crate::scan::outline::Language;
use crate::scan::{Digest, Structure};

/// Structures kept for texts that the last listing lacks, which other branches may have.
const MOST_SPARE: usize = 2048;

pub type Key = (Digest, Option<Language>);
/// Filled once, so that a base and a head that are judged at the same time parse a file once between them.
pub type Slot = Arc<OnceLock<Arc<Structure>>>;

pub struct Structures {
    path: Option<PathBuf>,
    /// Each with its age: the higher, the later it was asked for.
    slots: FxHashMap<Key, (usize, Slot)>,
    stored: usize,
}

impl Structures {
    pub fn open(path: Option<PathBuf>) -> Self {
        let stored: Vec<(Key, Arc<Structure>)> = path.as_deref().and_then(cache::read).unwrap_or_default();
        let slots = stored.into_iter().enumerate().map(|(age, (key, it))| (key, (age, Arc::new(OnceLock::from(it)))));
        let slots: FxHashMap<_, _> = slots.collect();
        Self { path, stored: slots.len(), slots }
    }

    pub fn known(&self, key: &Key) -> Option<Arc<Structure>> {
        self.slots.get(key)?.1.get().cloned()
    }

    pub fn slot(&mut self, key: Key) -> Slot {
        let age = self.slots.len();
        Arc::clone(&self.slots.entry(key).or_insert_with(|| (age, Slot::default())).1)
    }

    pub fn parsed(&self) -> usize {
        self.slots.len() - self.stored
    }

    pub fn save(&self, listing: &Listing) {
        let Some(path) = self.path.as_deref().filter(|_| self.parsed() > 0) else { return };
        let listed: FxHashSet<Digest> = listing.files.iter().filter_map(|file| file.facts.digest()).collect();
        let mut filled: Vec<_> =
            self.slots.iter().filter_map(|(key, (age, slot))| Some((age, key, slot.get()?))).collect();
        filled.sort_unstable_by_key(|(age, ..)| *age);
        let is_spare = |key: &Key| !listed.contains(&key.0);
        let mut excess = filled.iter().filter(|(_, key, _)| is_spare(key)).count().saturating_sub(MOST_SPARE);
        filled.retain(|(_, key, _)| {
            let is_dropped = excess > 0 && is_spare(key);
            excess -= usize::from(is_dropped);
            !is_dropped
        });
        cache::write(path, &filled.into_iter().map(|(_, key, structure)| (key, structure)).collect::<Vec<_>>());
        path.parent().into_iter().for_each(cache::prune);
    }
}
