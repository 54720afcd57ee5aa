//! What `init` learns from a repository's Markdown.

use std::sync::Arc;

use super::series::Series;
use crate::config::Settings;
use crate::finding::Place;
use crate::method::Method;
use crate::spec::Unlabelled;

/// The settings that read a repository's specs, and what those do not read.
#[derive(Default)]
pub struct Discovery {
    pub settings: Settings,
    /// Whether `init` chose the `kinds` of those settings.
    pub has_chosen_kinds: bool,
    /// Pages that number things, and are not taken for specs.
    pub left_out: Vec<Arc<str>>,
    /// Specs that are excluded because another has the same name.
    pub namesakes: Vec<Arc<str>>,
    /// Series that are not taken for criteria, each with its stem, the largest first.
    pub other_series: Vec<(String, Series)>,
    /// Pages whose criteria have no IDs, and are not read.
    pub unlabelled: Vec<(Unlabelled, Place)>,
    /// Methods whose specs are there, and which the settings that were already written do not have.
    pub unused_methods: Vec<Method>,
    /// The ways to read the repository, the largest first, if `init` is too unsure to choose one.
    pub candidates: Vec<Candidate>,
}

/// One way to read a repository, which the user can ask for.
pub struct Candidate {
    /// None for criteria that have IDs, and follow no method.
    pub method: Option<Method>,
    /// Empty for the method's own places.
    pub globs: Vec<String>,
    pub criteria: usize,
    pub pages: usize,
}

impl Discovery {
    /// Leaves `current` as it is, and offers `candidates`.
    pub fn unsure(current: &Settings, mut candidates: Vec<Candidate>) -> Self {
        candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.criteria));
        Self { settings: current.clone(), candidates, ..Self::default() }
    }
}
