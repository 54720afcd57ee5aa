//! Checklists in testing notes. One is reviewed in the change that adds or edits it, and is history afterwards.

use std::cell::OnceCell;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::terms::{Page, Terms};
use super::verify::{Review, review};
use crate::index::{File, Project};
use crate::spec::ChecklistPage;
use crate::text::Digest;

/// Reviews the labelled checklists that none of the bases has.
pub fn review_new_checklists(terms: Terms<'_>) -> Result<Vec<Review>> {
    let old = OldChecklists::new(terms);
    let mut reviews = Vec::new();
    for notes in selected_notes(terms) {
        if !checklists_in(notes).is_empty() && old.lack_one_of(notes) {
            reviews.push(ScannedNotes::read(notes, terms.project())?.review(&old, terms)?);
        }
    }
    Ok(reviews)
}

/// Reviews the testing notes that differ from the bases'. Those with no checklist are left out, unless all are so.
pub fn review_changed_notes(terms: Terms<'_>) -> Result<Vec<Review>> {
    let mut changed = Vec::new();
    for notes in selected_notes(terms) {
        let has_them_as_they_are =
            |base: &&Project| base.listing.get(&notes.path).is_some_and(|old| !old.differs_from(notes));
        if !terms.bases.iter().any(has_them_as_they_are) {
            changed.push(ScannedNotes::read(notes, terms.project())?);
        }
    }
    if changed.iter().any(ScannedNotes::has_checklist) {
        changed.retain(ScannedNotes::has_checklist);
    }
    let old = OldChecklists::new(terms);
    changed.into_iter().map(|notes| notes.review(&old, terms)).collect()
}

/// One file of testing notes, read for its checklists.
struct ScannedNotes<'a> {
    file: &'a File,
    page: Page,
    scanned: ChecklistPage,
}

impl<'a> ScannedNotes<'a> {
    fn read(file: &'a File, project: &Project) -> Result<Self> {
        let page = Page { path: file.path.clone(), text: project.reread(file, str::to_owned)? };
        let scanned = ChecklistPage::scan(&page.text, &project.config.grammar);
        Ok(Self { file, page, scanned })
    }

    fn has_checklist(&self) -> bool {
        !self.scanned.checklists.is_empty() || self.scanned.fenced.is_some()
    }

    /// Where some checklists are new, only those are reviewed.
    fn review(mut self, old: &OldChecklists<'_>, terms: Terms<'_>) -> Result<Review> {
        if old.lack_one_of(self.file) {
            let is_old = old.of(self.file);
            self.scanned.checklists.retain(|checklist| !is_old(&checklist.digest()));
        }
        // Notes answer for their own instance, whichever the user named.
        review(&self.page, &self.scanned, Terms { instances: &[], ..terms })
    }
}

/// The readable testing notes of the instances that were asked about, each once.
fn selected_notes<'a>(terms: Terms<'a>) -> Vec<&'a File> {
    let mut all_notes: Vec<&File> =
        terms.linked.specs.selected_instances().filter_map(|instance| instance.notes).collect();
    all_notes.retain(|notes| notes.document().is_some());
    all_notes.sort_by_key(|notes| &notes.path);
    all_notes.dedup_by_key(|notes| &notes.path);
    all_notes
}

fn checklists_in(file: &File) -> &[Digest] {
    file.document().map_or(&[], |document| &document.checklists)
}

/// The checklists of the bases.
struct OldChecklists<'a> {
    terms: Terms<'a>,
    /// For each base, those in its files that have since gone.
    in_gone_files: Vec<OnceCell<FxHashSet<Digest>>>,
}

impl<'a> OldChecklists<'a> {
    fn new(terms: Terms<'a>) -> Self {
        Self { terms, in_gone_files: vec![OnceCell::new(); terms.bases.len()] }
    }

    fn lack_one_of(&self, notes: &File) -> bool {
        !checklists_in(notes).iter().all(self.of(notes))
    }

    /// Tells whether a base has a checklist in `notes` or, if it lacks that file, in one that has since gone.
    fn of(&self, notes: &File) -> impl Fn(&Digest) -> bool {
        let mut in_same_file: FxHashSet<Digest> = FxHashSet::default();
        let mut elsewhere = Vec::new();
        for (base, in_gone_files) in self.terms.bases.iter().zip(&self.in_gone_files) {
            match base.listing.get(&notes.path) {
                Some(file) => in_same_file.extend(checklists_in(file)),
                None => elsewhere.push(in_gone_files.get_or_init(|| self.gone_from(base))),
            }
        }
        move |checklist| in_same_file.contains(checklist) || elsewhere.iter().any(|gone| gone.contains(checklist))
    }

    fn gone_from(&self, base: &Project) -> FxHashSet<Digest> {
        let mut gone = FxHashSet::default();
        for file in base.files() {
            if !checklists_in(file).is_empty() && self.terms.project().listing.get(&file.path).is_none() {
                gone.extend(checklists_in(file));
            }
        }
        gone
    }
}
