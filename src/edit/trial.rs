//! Tries drafts out before they are written: the gate reads the project as it would be, and only what was meant may differ.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change;
use super::draft::Draft;
use super::standing::{Standing, Standings};
use crate::finding::CriterionIndex;
use crate::gate::{self, Linked, Question};
use crate::suite::Outline;

/// The criteria that a draft gives a reference to, or why it must not be written.
pub type TrialOutcome = Result<Vec<CriterionIndex>, String>;

/// One outcome for each draft.
pub fn try_out(before: &Linked<'_>, drafts: &[Draft]) -> Result<Vec<TrialOutcome>> {
    if drafts.is_empty() {
        return Ok(Vec::new());
    }
    let edited_text = |draft: &Draft| change::apply_to_text(&draft.text, &draft.insertions.iter().collect::<Vec<_>>());
    let edited = before.project.with_texts(drafts.iter().map(|draft| (draft.file, edited_text(draft))));
    let after = gate::link(&edited, &Question::default())?;
    edited.prefetch_structures(drafts.iter().map(|draft| draft.file))?;
    let (old, new) = (Standings::of(before), Standings::of(&after));
    let mut outcomes = Vec::new();
    for draft in drafts {
        let trial = DraftTrial::new(draft, before, &after, old.in_file(draft.file), new.in_file(draft.file));
        outcomes.push(match trial.fault()? {
            Some(fault) => Err(fault),
            None => Ok(trial.gains()),
        });
    }
    Ok(outcomes)
}

/// One file, before and after its draft. Both projects have the same specs, so a criterion's index holds in both.
struct DraftTrial<'a> {
    draft: &'a Draft,
    before: &'a Linked<'a>,
    after: &'a Linked<'a>,
    old: &'a [Standing<'a>],
    /// By offset and ID, as a range's IDs share one offset.
    new: FxHashMap<(u32, &'a str), &'a Standing<'a>>,
    /// How many bytes the first 0, 1, 2… insertions add.
    added: Vec<usize>,
}

impl<'a> DraftTrial<'a> {
    fn new(
        draft: &'a Draft,
        before: &'a Linked<'a>,
        after: &'a Linked<'a>,
        old: &'a [Standing<'a>],
        new: &'a [Standing<'a>],
    ) -> Self {
        let new = new.iter().map(|new| ((new.offset(), new.citation.reference.id.as_str()), new)).collect();
        let mut added = vec![0];
        for insertion in &draft.insertions {
            added.push(added[added.len() - 1] + insertion.text.len());
        }
        Self { draft, before, after, old, new, added }
    }

    fn outline_in(&self, linked: &Linked<'_>) -> Result<Option<Arc<Outline>>> {
        linked.project.outline(&linked.project.files()[self.draft.file])
    }

    /// What has become of a reference.
    fn now(&self, old: &Standing<'a>) -> Option<&'a Standing<'a>> {
        let above = self.draft.insertions.partition_point(|insertion| insertion.offset <= old.offset() as usize);
        self.new.get(&(old.offset() + self.added[above] as u32, old.citation.reference.id.as_str())).copied()
    }

    fn gains(&self) -> Vec<CriterionIndex> {
        let settled = self.old.iter().filter(|old| old.criterion.is_none()).filter_map(|old| self.now(old)?.criterion);
        settled.chain(self.draft.cited.iter().map(|(criterion, _)| *criterion)).collect()
    }

    fn fault(&self) -> Result<Option<String>> {
        if !self.are_comments()? {
            return Ok(Some("no place for a comment would leave its code as it is".to_owned()));
        }
        let cited: FxHashSet<CriterionIndex> = self.draft.cited.iter().map(|(criterion, _)| *criterion).collect();
        for old in self.old {
            let new = self.now(old);
            let criterion = new.and_then(|new| new.criterion);
            let is_meant = match self.draft.owners.get(&old.offset()).filter(|_| old.is_open()) {
                Some(&owner) => criterion == self.before.specs[owner].criterion(&old.citation.reference.id),
                None => {
                    criterion == old.criterion
                        || (old.criterion.is_none() && criterion.is_some_and(|now| cited.contains(&now)))
                }
            };
            if !is_meant || new.map(|new| is_live(new, self.after)).transpose()? == Some(!is_live(old, self.before)?) {
                let reference = old.citation.reference;
                return Ok(Some(format!(
                    "a comment would change what {} at line {} counts for; write that as INSTANCE/{} first",
                    reference.id, reference.line, reference.id
                )));
            }
        }
        if let Some(stray) = self.first_stray() {
            let id = &stray.citation.reference.id;
            return Ok(Some(format!("a comment would make other words count as a citation of {id}")));
        }
        self.uncounted_citation()
    }

    /// The first reference that counts now, was none before, and is not in a new comment.
    fn first_stray(&self) -> Option<&Standing<'a>> {
        let known: FxHashSet<_> = self.old.iter().filter_map(|old| Some(self.now(old)?.citation.index)).collect();
        let comments = self.comments();
        let is_in_comment = |offset: usize| {
            comments
                .get(comments.partition_point(|comment| comment.end <= offset))
                .is_some_and(|next| next.start <= offset)
        };
        let counted = self.new.values().copied().filter(|new| new.criterion.is_some());
        let strays =
            counted.filter(|new| !known.contains(&new.citation.index) && !is_in_comment(new.offset() as usize));
        strays.min_by_key(|stray| stray.offset())
    }

    /// The bytes of each insertion in the edited text.
    fn comments(&self) -> Vec<Range<usize>> {
        let starts = self.draft.insertions.iter().zip(&self.added).map(|(insertion, added)| insertion.offset + added);
        starts.zip(&self.draft.insertions).map(|(start, insertion)| start..start + insertion.text.len()).collect()
    }

    /// Whether each insertion has become a comment, as far as parsing can tell.
    fn are_comments(&self) -> Result<bool> {
        let Some(outline) = self.outline_in(self.after)? else { return Ok(true) };
        let last_character = |comment: &Range<usize>| (comment.end - "\n".len() - 1) as u32;
        Ok(self.comments().iter().all(|comment| outline.comment_at(last_character(comment)).is_some()))
    }

    /// Says which new citation, if any, does not count for the test that it is meant for.
    fn uncounted_citation(&self) -> Result<Option<String>> {
        let Some(outline) = self.outline_in(self.before)? else { return Ok(None) };
        let mut counted = FxHashSet::default();
        if let Some(edited) = self.outline_in(self.after)? {
            counted.extend(
                self.new.values().filter_map(|new| Some((new.criterion?, edited.standing(new.offset()).ok()?))),
            );
        }
        for &(criterion, test) in &self.draft.cited {
            if !counted.contains(&(criterion, test)) {
                let line = outline.cases[test].line;
                let name = self.before.specs[criterion].name();
                return Ok(Some(format!(
                    "a comment above line {line} would not count for that test; cite {name} in its body"
                )));
            }
        }
        Ok(None)
    }
}

fn is_live(standing: &Standing<'_>, linked: &Linked<'_>) -> Result<bool> {
    Ok(standing.citation.placement(linked.project)?.is_some_and(|placement| placement.standing.is_ok()))
}
