//! What a run keeps in memory when it reads one working tree under several settings, as `init` does.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::caches::lock;
use super::facts::Facts;
use super::parses::Parses;
use crate::config::Role;
use crate::suite::{Outline, ParseLimit};

/// Each test file's outline, which no setting changes.
pub(super) type SharedOutlines = Parses<Result<Arc<Outline>, ParseLimit>>;

/// What has been learnt under one set of scan settings. Files on disk have no object ID, so they go by their paths.
pub(super) struct Trials {
    facts: Mutex<FxHashMap<(Arc<str>, Role), Arc<Facts>>>,
    pub outlines: Arc<SharedOutlines>,
}

impl Trials {
    pub fn new(outlines: Arc<SharedOutlines>) -> Self {
        Self { facts: Mutex::default(), outlines }
    }

    pub fn recall(&self, path: &Arc<str>, role: Role) -> Option<Arc<Facts>> {
        lock(&self.facts).get(&(Arc::clone(path), role)).cloned()
    }

    pub fn learn(&self, path: &Arc<str>, role: Role, facts: &Arc<Facts>) {
        lock(&self.facts).insert((Arc::clone(path), role), Arc::clone(facts));
    }
}
