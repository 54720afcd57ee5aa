//! Checklists in testing notes. One is reviewed in the change that adds or edits it, and is history afterwards.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Page, Review, Terms};
use crate::gate::Outcome;
use crate::index::File;
use crate::spec::ChecklistPage;
use crate::text::Digest;

/// Reviews the labelled checklists that none of the bases has.
pub fn review_new(outcome: &Outcome<'_>, terms: Terms<'_>) -> Result<Vec<Review>> {
    let has_news = |notes: &&File| checklists_in(notes).next().is_some() && !is_history(notes, outcome, terms);
    notes(outcome).into_iter().filter(has_news).map(|notes| review(notes, outcome, terms)).collect()
}

/// Reviews the testing notes that differ from the bases', leaving out those with no checklist unless all are so.
pub fn review_changed(outcome: &Outcome<'_>, terms: Terms<'_>) -> Result<Vec<Review>> {
    let is_changed = |notes: &&File| {
        terms.bases.iter().all(|base| base.listing.get(&notes.path).is_none_or(|old| old.differs_from(notes)))
    };
    let mut changed: Vec<&File> = notes(outcome).into_iter().filter(is_changed).collect();
    let pages = changed.iter().map(|notes| page(notes, outcome)).collect::<Result<Vec<_>>>()?;
    let has_checklist = |page: &Page| {
        let hand_in = ChecklistPage::scan(&page.text, &outcome.project.config.grammar);
        !hand_in.checklists.is_empty() || hand_in.fenced.is_some()
    };
    let wanted: Vec<&File> =
        changed.iter().zip(&pages).filter(|(_, page)| has_checklist(page)).map(|(notes, _)| *notes).collect();
    if !wanted.is_empty() {
        changed = wanted;
    }
    changed.into_iter().map(|notes| review(notes, outcome, terms)).collect()
}

fn notes<'p>(outcome: &Outcome<'p>) -> Vec<&'p File> {
    let selected = outcome.instances.iter().filter(|instance| instance.is_selected);
    let mut notes: Vec<&File> =
        selected.filter_map(|instance| instance.notes).filter(|it| it.document().is_some()).collect();
    notes.sort_by_key(|notes| &notes.path);
    notes.dedup_by_key(|notes| &notes.path);
    notes
}

fn checklists_in(file: &File) -> impl Iterator<Item = &Digest> {
    file.document().into_iter().flat_map(|document| &document.checklists)
}

fn is_history(notes: &File, outcome: &Outcome<'_>, terms: Terms<'_>) -> bool {
    let old = old_checklists(notes, outcome, terms);
    checklists_in(notes).all(|checklist| old.contains(checklist))
}

/// Those that a base has in this file or, if it lacks the file, in one that has since gone.
fn old_checklists(notes: &File, outcome: &Outcome<'_>, terms: Terms<'_>) -> FxHashSet<Digest> {
    let mut old = FxHashSet::default();
    for base in terms.bases {
        match base.listing.get(&notes.path) {
            Some(file) => old.extend(checklists_in(file)),
            None => {
                let documents = base.files().iter().filter(|file| checklists_in(file).next().is_some());
                old.extend(
                    documents.filter(|file| outcome.project.listing.get(&file.path).is_none()).flat_map(checklists_in),
                );
            }
        }
    }
    old
}

fn page(notes: &File, outcome: &Outcome<'_>) -> Result<Page> {
    Ok(Page { path: notes.path.clone(), text: outcome.project.reread(notes, str::to_owned)? })
}

fn review(notes: &File, outcome: &Outcome<'_>, terms: Terms<'_>) -> Result<Review> {
    let page = page(notes, outcome)?;
    let mut hand_in = ChecklistPage::scan(&page.text, &outcome.project.config.grammar);
    if !is_history(notes, outcome, terms) {
        let old = old_checklists(notes, outcome, terms);
        hand_in.checklists.retain(|checklist| !old.contains(&checklist.digest()));
    }
    super::review(&page, &hand_in, outcome, Terms { instances: &[], ..terms })
}
