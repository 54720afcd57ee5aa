//! Checklists in testing notes. One is reviewed in the change that adds or edits it, and is history afterwards.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::terms::{Page, Terms};
use super::verify::{Review, review};
use crate::index::{File, Project};
use crate::spec::ChecklistPage;
use crate::text::Digest;

/// Reviews the labelled checklists that none of the bases has.
pub fn review_new_checklists(terms: Terms<'_>) -> Result<Vec<Review>> {
    let mut reviews = Vec::new();
    for notes in selected_notes(terms) {
        if !checklists_in(notes).is_empty() && has_new_checklist(notes, &old_checklists(notes, terms)) {
            reviews.push(ScannedNotes::read(notes, terms.project())?.review(terms)?);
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
    changed.into_iter().map(|notes| notes.review(terms)).collect()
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
    fn review(mut self, terms: Terms<'_>) -> Result<Review> {
        let old = old_checklists(self.file, terms);
        if has_new_checklist(self.file, &old) {
            self.scanned.checklists.retain(|checklist| !old.contains(&checklist.digest()));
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

fn has_new_checklist(notes: &File, old: &FxHashSet<Digest>) -> bool {
    checklists_in(notes).iter().any(|checklist| !old.contains(checklist))
}

/// The checklists that a base has in this file or, if it lacks the file, in one that has since gone.
fn old_checklists(notes: &File, terms: Terms<'_>) -> FxHashSet<Digest> {
    let mut old = FxHashSet::default();
    for base in terms.bases {
        if let Some(file) = base.listing.get(&notes.path) {
            old.extend(checklists_in(file));
            continue;
        }
        for file in base.files() {
            if !checklists_in(file).is_empty() && terms.project().listing.get(&file.path).is_none() {
                old.extend(checklists_in(file));
            }
        }
    }
    old
}
