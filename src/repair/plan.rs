//! Plans the edits of `fix`: the comments that give ambiguous references back to their owners, and the new IDs.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::owners::{AmbiguousFile, OwnerSearch, key};
use super::renumber::{OutdatedTests, Renumbering};
use crate::edit::{Draft, Edit, Insertion, Standing, Standings, try_out};
use crate::gate::Linked;
use crate::index::{File, Project};
use crate::snapshot::Origin;
use crate::suite::Outline;

/// The edits that `fix` proposes for one test file.
pub struct Repair {
    pub path: Arc<str>,
    /// Where the file's bytes are.
    pub origin: Option<Origin>,
    pub text: String,
    pub insertions: Vec<Insertion>,
    /// How many references they restore.
    pub restored: usize,
    /// The lines of the references that stay ambiguous, and why they do.
    pub lines_left: Vec<u32>,
    pub why_left: String,
    pub renumbering: Renumbering,
}

impl Repair {
    /// One for each file with ambiguous or outdated references, in path order.
    pub fn plan_all(search: &OwnerSearch<'_>, outdated: &OutdatedTests<'_>) -> Result<Vec<Self>> {
        let head = search.head;
        let standings = Standings::of(head);
        let mut repairs: BTreeMap<&str, Self> = BTreeMap::new();
        let mut drafts = Vec::new();
        for (&index, ambiguous) in &search.files {
            let mut repair = Self::none_yet(ambiguous.file, head.project)?;
            let outline = head.project.outline(ambiguous.file)?;
            let mut draft = Draft::new(index, &repair.text);
            match restore(&mut draft, head, ambiguous, outline.as_deref(), standings.in_file(index)) {
                Ok(()) => drafts.push(draft),
                Err(cause) => repair.why_left = cause,
            }
            repair.lines_left = ambiguous_lines(standings.in_file(index), |_| true);
            repairs.insert(&ambiguous.file.path, repair);
        }
        let outcomes = try_out(head, &drafts)?;
        for (draft, outcome) in drafts.into_iter().zip(outcomes) {
            let repair = repairs.get_mut(&*head.project.files()[draft.file].path).expect("each draft has its repair");
            match outcome {
                Ok(restored) => {
                    let is_left = |standing: &Standing<'_>| !draft.owners.contains_key(&standing.offset());
                    repair.lines_left = ambiguous_lines(standings.in_file(draft.file), is_left);
                    repair.why_left = "history does not show whose it is, or that of one below it".to_owned();
                    repair.restored = restored.len();
                    repair.insertions = draft.insertions;
                }
                Err(cause) => repair.why_left = cause,
            }
        }
        for file in outdated.files() {
            let repair = match repairs.remove(&*file.path) {
                Some(repair) => repair,
                None => Self::none_yet(file, head.project)?,
            };
            let renumbering = outdated.plan(file, &repair.text);
            repairs.insert(&file.path, Self { renumbering, ..repair });
        }
        Ok(repairs.into_values().collect())
    }

    fn none_yet(file: &File, project: &Project) -> Result<Self> {
        Ok(Self {
            path: file.path.clone(),
            origin: project.origin(&file.path)?,
            text: project.reread(file, str::to_owned)?,
            insertions: Vec::new(),
            restored: 0,
            lines_left: Vec::new(),
            why_left: String::new(),
            renumbering: Renumbering::default(),
        })
    }

    /// All of them, ascending.
    pub fn edits(&self) -> Vec<Edit> {
        let mut edits: Vec<Edit> = self.insertions.iter().map(Insertion::as_edit).collect();
        edits.extend_from_slice(&self.renumbering.edits);
        edits.sort_by_key(|edit| edit.bytes.start);
        edits
    }
}

/// Adds to `draft` the comments for the references whose owner history shows. Fails with the reason that there are none.
fn restore(
    draft: &mut Draft,
    head: &Linked<'_>,
    ambiguous: &AmbiguousFile<'_>,
    outline: Option<&Outline>,
    standings: &[Standing<'_>],
) -> Result<(), String> {
    if ambiguous.owners.is_empty() {
        return Err("history does not show whose it is".to_owned());
    }
    let mut owners = Vec::new();
    // A comment governs every bare reference below it, so none may go above one whose owner is unknown.
    let mut known_from = 0;
    for standing in standings {
        let reference = standing.citation.reference;
        let owner = ambiguous.owners.get(&key(reference)).copied();
        owners.push(owner);
        let could_be_claimed = !standing.citation.basis.is_stated() && !head.specs.definers(&reference.id).is_empty();
        if could_be_claimed && owner.is_none() && standing.criterion.is_none() {
            known_from = owners.len();
        }
    }
    owners[..known_from].fill(None);
    if owners.iter().all(Option::is_none) {
        return Err("a comment here would also claim a later reference whose owner history does not show".to_owned());
    }
    draft.settle(head, outline, standings, &owners)
}

fn ambiguous_lines(standings: &[Standing<'_>], is_wanted: impl Fn(&Standing<'_>) -> bool) -> Vec<u32> {
    let wanted = standings.iter().filter(|standing| standing.is_ambiguous && is_wanted(standing));
    let mut lines: Vec<u32> = wanted.map(|standing| standing.citation.reference.line).collect();
    lines.dedup();
    lines
}
