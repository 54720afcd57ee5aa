//! What each reference of a test file counts for.

use rustc_hash::FxHashMap;

use crate::finding::CriterionIndex;
use crate::gate::{Citation, Linked, UncountedReference, WhyUncounted};
use crate::index::FileIndex;

/// One reference, and what the gate made of it.
#[derive(Clone, Copy)]
pub struct Standing<'p> {
    pub citation: Citation<'p>,
    /// None if it counts for nothing.
    pub criterion: Option<CriterionIndex>,
    pub is_ambiguous: bool,
}

impl Standing<'_> {
    pub fn offset(&self) -> u32 {
        self.citation.reference.offset
    }

    /// Whether it is ambiguous, and an `acgate-instance:` comment could settle that.
    pub fn is_open(&self) -> bool {
        self.is_ambiguous && !self.citation.basis.is_stated()
    }
}

/// The standings of a project, by file.
pub struct Standings<'p>(FxHashMap<FileIndex, Vec<Standing<'p>>>);

impl<'p> Standings<'p> {
    pub fn of(linked: &Linked<'p>) -> Self {
        let mut by_file: FxHashMap<FileIndex, Vec<Standing<'p>>> = FxHashMap::default();
        let mut add = |standing: Standing<'p>| by_file.entry(standing.citation.index.file).or_default().push(standing);
        for criterion in &linked.specs.criteria {
            for &citation in linked.links.citations(criterion.index) {
                add(Standing { citation, criterion: Some(criterion.index), is_ambiguous: false });
            }
        }
        // No comment can make production code count.
        let is_in_tests = |uncounted: &&UncountedReference<'_>| !matches!(uncounted.why, WhyUncounted::InProduction(_));
        for uncounted in linked.links.uncounted.iter().filter(is_in_tests) {
            add(Standing { citation: uncounted.citation, criterion: None, is_ambiguous: uncounted.is_ambiguous() });
        }
        for standings in by_file.values_mut() {
            standings.sort_by_key(|standing| (standing.offset(), standing.citation.index.nth));
        }
        Self(by_file)
    }

    /// In the order of the file.
    pub fn in_file(&self, file: FileIndex) -> &[Standing<'p>] {
        self.0.get(&file).map_or(&[], Vec::as_slice)
    }
}
