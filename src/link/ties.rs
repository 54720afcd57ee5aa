//! What ties a test file to an instance, apart from the words that they share.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::mentions::{self, PageMention, SpecPages};
use crate::config::Role;
use crate::finding::{CriterionIndex, InstanceIndex, Place};
use crate::gate::{Basis, Linked};
use crate::index::FileIndex;
use crate::wording;

/// A commit that changes more specs or test files than these is a sweep, such as a rename, and ties nothing.
const MOST_SPECS_IN_COMMIT: usize = 3;
const MOST_TEST_FILES_IN_COMMIT: usize = 100;

/// The paths that one commit changed, from the project root.
pub type Commit = Vec<String>;

/// How one test file is tied to one instance.
#[derive(Default)]
pub struct Tie {
    /// The first line of the instance's pages that names the file, or a test in it.
    pub named_at: Option<Place>,
    /// How many commits changed both.
    pub commits: usize,
    /// Whether the file already cites one of the instance's criteria.
    pub is_cited: bool,
}

impl Tie {
    pub fn reasons(&self, instance: &str) -> Vec<String> {
        let mut reasons = Vec::new();
        if let Some(place) = &self.named_at {
            reasons.push(format!("{place} names the file"));
        }
        if self.commits > 0 {
            reasons.push(format!("{} changed both the file and the spec", wording::count(self.commits, "commit")));
        }
        if self.is_cited {
            reasons.push(format!("the file already cites `{instance}`"));
        }
        reasons
    }
}

/// Every tie of a project.
#[derive(Default)]
pub struct Ties {
    by_file: FxHashMap<FileIndex, FxHashMap<InstanceIndex, Tie>>,
    /// The lines that name both a criterion and a test or its file.
    by_criterion: FxHashMap<CriterionIndex, Vec<NamedTest>>,
}

/// A test, or a whole file, that a spec names beside a criterion.
pub struct NamedTest {
    pub file: FileIndex,
    pub test: Option<usize>,
    pub place: Place,
}

impl Ties {
    pub fn find(linked: &Linked<'_>, catalog: &Catalog, commits: &[Commit]) -> Result<Self> {
        let pages = SpecPages::new(&linked.specs);
        let mut ties = Self::default();
        for PageMention { instance, criteria, file, test, place } in mentions::find(linked, catalog, &pages)? {
            for criterion in criteria {
                ties.by_criterion.entry(criterion).or_default().push(NamedTest { file, test, place: place.clone() });
            }
            ties.entry(file, instance).named_at.get_or_insert(place);
        }
        for paths in commits {
            ties.add_commit(linked, &pages, paths);
        }
        for criterion in &linked.specs.criteria {
            for citation in linked.links.citations(criterion.index) {
                // What follows a directive may be an earlier guess, and a guess is no signal for the next.
                if !matches!(citation.basis, Basis::Directive { .. }) {
                    ties.add_citation(citation.index.file, criterion.instance);
                }
            }
        }
        Ok(ties)
    }

    pub fn add_citation(&mut self, file: FileIndex, instance: InstanceIndex) {
        self.entry(file, instance).is_cited = true;
    }

    fn add_commit(&mut self, linked: &Linked<'_>, pages: &SpecPages<'_>, paths: &[String]) {
        let mut instances: Vec<InstanceIndex> =
            paths.iter().flat_map(|path| pages.instances_of(path)).copied().collect();
        instances.sort_unstable();
        instances.dedup();
        let mut files: Vec<FileIndex> = paths.iter().filter_map(|path| linked.project.listing.index_of(path)).collect();
        files.retain(|&file| linked.project.files()[file].role == Role::Test);
        if instances.len() > MOST_SPECS_IN_COMMIT || files.len() > MOST_TEST_FILES_IN_COMMIT {
            return;
        }
        for &file in &files {
            for &instance in &instances {
                self.entry(file, instance).commits += 1;
            }
        }
    }

    fn entry(&mut self, file: FileIndex, instance: InstanceIndex) -> &mut Tie {
        self.by_file.entry(file).or_default().entry(instance).or_default()
    }

    pub fn between(&self, file: FileIndex, instance: InstanceIndex) -> Option<&Tie> {
        self.by_file.get(&file)?.get(&instance)
    }

    pub fn named_beside(&self, criterion: CriterionIndex) -> &[NamedTest] {
        self.by_criterion.get(&criterion).map_or(&[], Vec::as_slice)
    }
}
