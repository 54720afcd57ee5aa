//! The task lists that a change has ticked far enough to make their criteria due.

use rustc_hash::FxHashSet;

use super::pairing::Pairing;
use crate::gate::{self, DueCause, GatedCriterion};
use crate::index::Facts;
use crate::method;

/// How OpenSpec starts the name of an archived change. Each zero stands for a digit.
const DATE: &str = "0000-00-00-";

/// The head's finished task lists, by their paths in the base.
pub struct FinishedLists(FxHashSet<String>);

impl FinishedLists {
    pub fn find(pairing: &Pairing<'_>) -> Self {
        let (base, head) = (pairing.base.project(), pairing.head.project());
        let mut paths = FxHashSet::default();
        for file in head.files() {
            let Facts::Record(_, record) = &*file.facts else { continue };
            if !gate::is_due_at(method::stage_of_tasks(&file.path, record), &head.config.settings) {
                continue;
            }
            if base.listing.get(&file.path).is_some() {
                paths.insert(file.path.to_string());
            } else {
                paths.extend(before_archiving(&file.path).filter(|path| head.listing.get(path).is_none()));
            }
        }
        Self(paths)
    }

    /// Whether this criterion of the base was waiting for one of them.
    pub fn make_due(&self, criterion: &GatedCriterion<'_>) -> bool {
        matches!(criterion.cause_as_written, DueCause::Record(progress) if self.0.contains(progress.path))
    }
}

/// `changes/add-lid/tasks.md` for `changes/archive/2026-01-02-add-lid/tasks.md`. None outside an archive.
fn before_archiving(path: &str) -> Option<String> {
    let (changes, archived) = path.rsplit_once("/archive/")?;
    let is_dated = archived.get(..DATE.len()).is_some_and(|start| start.replace(char::is_numeric, "0") == DATE);
    Some(format!("{changes}/{}", if is_dated { &archived[DATE.len()..] } else { archived }))
}
