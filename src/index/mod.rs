//! Facts by blob id, kept between runs, so that a run scans only what it has not seen.

pub mod cache;
mod listing;
mod project;
mod store;
mod structures;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{Config, Role};
use crate::scan::{Document, Facts, References, Skip};
use crate::snapshot::{Origin, Snapshot};
use listing::{Id, Key};
use store::Store;
use structures::Structures;

pub use listing::{File, Listing};
pub use project::Project;

pub struct Index {
    /// None when nothing is kept between runs.
    folder: Option<PathBuf>,
    /// Tells this project's files from those of the repository's other projects.
    project: Vec<u8>,
    files_read: Arc<AtomicU64>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    stores: FxHashMap<u64, Store>,
    structures: FxHashMap<u64, Structures>,
    scanned: Vec<Arc<Facts>>,
    last: Arc<Listing>,
}

/// A path that has a role, and what is there now, if anything.
type Change = (Arc<str>, Role, Option<Origin>);

impl Drop for Index {
    /// An index lives until the process ends, and freeing it piece by piece would cost a tenth of a warm hook.
    fn drop(&mut self) {
        std::mem::forget(std::mem::take(&mut *self.state()));
    }
}

impl Index {
    pub fn new(folder: Option<PathBuf>, project: Vec<u8>, files_read: Arc<AtomicU64>) -> Self {
        Self { folder, project, files_read, state: Mutex::default() }
    }

    /// Hands `consume` a file's text, or the reason that there is none.
    fn read<T>(
        &self,
        snapshot: &Snapshot<'_>,
        origin: &Origin,
        config: &Config,
        consume: impl FnOnce(Result<&str, Skip>) -> T,
    ) -> Result<T> {
        self.files_read.fetch_add(1, Ordering::Relaxed);
        snapshot.with_text(origin, config.settings.max_file_size, consume)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn store_name(&self, config: &Config) -> u64 {
        let settings = format!("{:?} {} {}", self.project, config.settings.max_file_size, config.grammar.fingerprint());
        xxhash_rust::xxh3::xxh3_64(settings.as_bytes())
    }

    fn path_of(&self, name: u64) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(format!("{name:016x}")))
    }

    fn with_store<T>(&self, config: &Config, work: impl FnOnce(&mut Store) -> T) -> T {
        let name = self.store_name(config);
        work(self.state().stores.entry(name).or_insert_with(|| Store::open(self.path_of(name))))
    }

    fn with_structures<T>(&self, config: &Config, work: impl FnOnce(&mut Structures) -> T) -> T {
        let name = self.store_name(config);
        let open = || Structures::open(self.path_of(name).map(|path| path.with_extension("structures")));
        work(self.state().structures.entry(name).or_insert_with(open))
    }

    /// Reads `snapshot` as `config` says.
    pub fn project<'a>(&'a self, snapshot: Arc<Snapshot<'a>>, config: Arc<Config>) -> Result<Project<'a>> {
        let listing = self.listing(&snapshot, &config)?;
        Ok(Project { config, listing, snapshot, index: self })
    }

    /// Marks the project that the run is about, as against its bases.
    pub fn focus_on(&self, project: &Project<'_>) {
        self.state().last = Arc::clone(&project.listing);
    }

    fn listing(&self, snapshot: &Snapshot<'_>, config: &Config) -> Result<Arc<Listing>> {
        let (tree, layout) = (snapshot.tree().map(Id), config.layout.fingerprint.clone());
        let previous = tree.map(|_| self.with_store(config, |store| Arc::clone(&store.previous)));
        if let Some(previous) = previous.filter(|previous| previous.tree == tree && previous.layout == layout) {
            return Ok(previous);
        }
        let latest = tree.map(|_| self.with_store(config, |store| Arc::clone(&store.latest)));
        let latest = latest.filter(|latest| latest.layout == layout);
        let (listing, distance) =
            match latest.and_then(|latest| Some((changes_since(&latest, snapshot, config)?, latest))) {
                Some(((_, 0), latest)) if latest.tree == tree => (latest, 0),
                Some(((changes, distance), latest)) => (
                    Arc::new(Listing { files: self.apply(&latest.files, changes, snapshot, config)?, tree, layout }),
                    distance,
                ),
                None => {
                    let files = self.apply(&[], everything(snapshot, config)?, snapshot, config)?;
                    (Arc::new(Listing { files, tree, layout }), usize::MAX)
                }
            };
        if tree.is_some() {
            self.with_store(config, |store| store.advance(Arc::clone(&listing), distance));
        }
        Ok(listing)
    }

    /// `old` with `changes` made, scanning the content that is new.
    fn apply(
        &self,
        old: &[File],
        mut changes: Vec<Change>,
        snapshot: &Snapshot<'_>,
        config: &Config,
    ) -> Result<Vec<File>> {
        changes.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let blob_of = |origin: &Origin| if let Origin::Blob(blob) = origin { Some(Id(*blob)) } else { None };
        let key_of = |(_, role, origin): &Change| {
            Some(Key { blob: blob_of(origin.as_ref()?)?, is_document: role.is_document() })
        };
        let recall = |change| key_of(change).and_then(|key| self.with_store(config, |store| store.recall(key)));
        let mut facts: Vec<Option<Arc<Facts>>> = changes.iter().map(recall).collect();
        let unseen: Vec<(usize, &Origin)> = (0..changes.len())
            .filter(|&at| facts[at].is_none())
            .filter_map(|at| Some((at, changes[at].2.as_ref()?)))
            .collect();
        let scanned = in_parallel(&unseen, |&(at, origin)| {
            let (path, role, _) = &changes[at];
            let facts = self.read(snapshot, origin, config, |text| scan(text, *role, config));
            facts.map(Arc::new).with_context(|| format!("cannot read {path}"))
        })?;
        for (&(at, _), found) in unseen.iter().zip(&scanned) {
            key_of(&changes[at]).into_iter().for_each(|key| self.with_store(config, |store| store.learn(key, found)));
            facts[at] = Some(Arc::clone(found));
        }
        self.state().scanned.extend(scanned);

        let (mut files, mut rest) = (Vec::with_capacity(old.len() + changes.len()), old);
        for ((path, role, origin), facts) in changes.into_iter().zip(facts) {
            let (before, from) = rest.split_at(rest.partition_point(|file| file.path < path));
            files.extend_from_slice(before);
            rest = &from[usize::from(from.first().is_some_and(|file| file.path == path))..];
            files.extend(facts.map(|facts| File { path, role, facts, blob: origin.as_ref().and_then(blob_of) }));
        }
        files.extend_from_slice(rest);
        Ok(files)
    }

    /// Keeps what this run learnt.
    pub fn save(&self) {
        let state = self.state();
        state.stores.values().for_each(Store::save);
        state.structures.values().for_each(|structures| structures.save(&state.last));
        if tracing::enabled!(tracing::Level::DEBUG) {
            let scanned: FxHashSet<*const Facts> = state.scanned.iter().map(Arc::as_ptr).collect();
            let reused = state.last.files.iter().filter(|file| !scanned.contains(&Arc::as_ptr(&file.facts))).count();
            tracing::debug!("index: {} scanned, {reused} reused", scanned.len());
            tracing::debug!("tests: {} parsed", state.structures.values().map(Structures::parsed).sum::<usize>());
        }
    }
}

/// The changes that matter since `listing` was made, and how many files changed in all.
fn changes_since(listing: &Listing, snapshot: &Snapshot<'_>, config: &Config) -> Option<(Vec<Change>, usize)> {
    let (mut changes, mut distance) = (Vec::new(), 0);
    let is_compared = snapshot.each_change_since(listing.tree?.0, |path, origin| {
        distance += 1;
        changes.extend(config.layout.role(path).map(|role| (path.into(), role, origin.filter(|it| counts(role, it)))));
    });
    is_compared.then_some((changes, distance))
}

fn everything(snapshot: &Snapshot<'_>, config: &Config) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    snapshot.each_file(|path, origin| {
        // A folder that cannot be listed may hold tests.
        let role = if path.ends_with('/') {
            (!config.layout.excludes(path)).then_some(Role::Test)
        } else {
            config.layout.role(path)
        };
        changes.extend(role.filter(|role| counts(*role, origin)).map(|role| (path.into(), role, Some(origin.clone()))));
    })?;
    Ok(changes)
}

/// A linked test is never scanned, but linked requirements must be reported.
fn counts(role: Role, origin: &Origin) -> bool {
    role.is_document() || *origin != Origin::Unavailable(Skip::SymbolicLink)
}

fn scan(text: Result<&str, Skip>, role: Role, config: &Config) -> Facts {
    match text {
        Ok(text) if role.is_document() => Facts::Document(Box::new(Document::scan(text, &config.grammar))),
        Ok(text) => Facts::Test(References::scan(text, &config.grammar)),
        Err(skip) => Facts::Skipped(skip),
    }
}

/// Maps on all cores, unless there is too little work to be worth starting threads.
fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> Result<U> + Sync + Send) -> Result<Vec<U>> {
    if items.len() < 4 { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
