//! Plans the edits of `fix`: the comments that give ambiguous references back to their owners, and the new IDs.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::comment;
use super::edit::{self, Edit, Insertion};
use super::owners::{AmbiguousFile, OwnerSearch, ReferenceKey, key, owners_of_references};
use super::renumber::{OutdatedTests, Renumbering};
use crate::gate::Linked;
use crate::index::{File, Project};
use crate::snapshot::Origin;
use crate::suite::{Language, Outline, Reference, ReferenceForm, References, Structure};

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
    pub why_left: &'static str,
    pub renumbering: Renumbering,
}

impl Repair {
    /// One for each file with ambiguous or outdated references, in path order.
    pub fn plan_all(search: &OwnerSearch<'_>, outdated: &OutdatedTests<'_>) -> Result<Vec<Self>> {
        let head = search.head;
        let current_owners = owners_of_references(head);
        let mut repairs: BTreeMap<&str, Self> = BTreeMap::new();
        for ambiguous in search.files.values() {
            let file = ambiguous.file;
            let mut owners = ambiguous.owners.clone();
            for reference in file.cited() {
                if let Some(&owner) = current_owners.get(&(&*file.path, key(reference))) {
                    owners.insert(key(reference), head.specs[owner].name);
                }
            }
            let mut repair = Self::none_yet(file, head.project)?;
            let outline = head.project.outline(file)?;
            let planner = CommentPlanner { head, ambiguous, text: &repair.text, outline: outline.as_deref(), owners };
            let (plan, why_left) = match planner.plan() {
                Ok(plan) => (plan, "history does not show whose it is, or that of one below it"),
                Err(cause) => (CommentPlan::default(), cause),
            };
            for reference in file.cited() {
                if ambiguous.ambiguous.contains(&key(reference)) && !plan.restored.contains(&key(reference)) {
                    repair.lines_left.push(reference.line);
                }
            }
            repair.lines_left.dedup();
            let restored = plan.restored.len();
            repairs.insert(&file.path, Self { insertions: plan.insertions, restored, why_left, ..repair });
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
            why_left: "",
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

/// The comments to add to a file, and the references that they restore.
#[derive(Default)]
struct CommentPlan<'p> {
    insertions: Vec<Insertion>,
    restored: FxHashSet<ReferenceKey<'p>>,
}

/// Works out where one file's comments can go.
struct CommentPlanner<'a, 'p> {
    head: &'a Linked<'p>,
    ambiguous: &'a AmbiguousFile<'p>,
    text: &'a str,
    /// None if the file cannot be parsed.
    outline: Option<&'a Outline>,
    /// The instance of each reference whose owner is known, now or from history.
    owners: FxHashMap<ReferenceKey<'p>, &'p str>,
}

impl<'p> CommentPlanner<'_, 'p> {
    /// Fails with the reason that nothing can be restored.
    fn plan(&self) -> Result<CommentPlan<'p>, &'static str> {
        let path = &self.ambiguous.file.path;
        if self.ambiguous.owners.is_empty() {
            return Err("history does not show whose it is");
        }
        // A comment governs every bare reference below it, so none may go above one whose owner is unknown.
        let bare = self.bare_references();
        let last_unknown = bare.iter().rposition(|reference| self.owner(reference).is_none());
        let known = &bare[last_unknown.map_or(0, |position| position + 1)..];
        let is_to_restore = |reference: &&Reference| self.ambiguous.owners.contains_key(&key(reference));
        let Some(first) = known.iter().position(is_to_restore) else {
            return Err("a comment here would also claim a later reference whose owner history does not show");
        };
        let governed = &known[first..];
        if comment::mark(path).is_none() {
            return Err("acgate does not know this language's comments");
        }
        if !governed.iter().filter_map(|reference| self.owner(reference)).all(comment::can_hold) {
            return Err("the instance's name is not safe in a comment");
        }
        const NO_PLACE: &str = "no place for a comment would leave its code and its other references as they are";
        let mut insertions = Vec::new();
        for of_one_owner in governed.chunk_by(|a, b| self.owner(a) == self.owner(b)) {
            let first = of_one_owner[0];
            let words = format!("acgate-instance: {}", self.owner(first).unwrap_or_default());
            insertions.push(comment::above(path, self.text, self.outline, first.offset, &words).ok_or(NO_PLACE)?);
        }
        if !self.does_only_that(&insertions, &bare) {
            return Err(NO_PLACE);
        }
        Ok(CommentPlan { insertions, restored: governed.iter().copied().filter(is_to_restore).map(key).collect() })
    }

    fn owner(&self, reference: &'p Reference) -> Option<&'p str> {
        self.owners.get(&key(reference)).copied()
    }

    /// The references that a comment above them would claim.
    fn bare_references(&self) -> Vec<&'p Reference> {
        let file = self.ambiguous.file;
        let specs = &self.head.specs;
        let is_loose = self.head.project.config.grammar.dialect.loose_references;
        let mut bare = Vec::new();
        for reference in file.cited() {
            let is_production =
                file.has_inline_tests() && !self.outline.is_some_and(|outline| outline.is_test_code(reference.offset));
            let needs_its_name = (reference.is_qualified && !is_loose) || reference.form == ReferenceForm::NumberAlone;
            let has_a_name = !specs.named(&reference.attached).is_empty() || needs_its_name;
            let has_a_directive = file.references().is_some_and(|found| found.directive_over(reference).is_some());
            if !is_production && !has_a_name && !has_a_directive && !specs.definers(&reference.id).is_empty() {
                bare.push(reference);
            }
        }
        bare
    }

    /// Reads the edited text again, and checks that the comments claim just what they should and change nothing else.
    fn does_only_that(&self, insertions: &[Insertion], bare: &[&'p Reference]) -> bool {
        if !insertions.is_sorted_by(|a, b| a.offset < b.offset) {
            return false;
        }
        let file = self.ambiguous.file;
        let grammar = &self.head.project.config.grammar;
        let edited = edit::apply_to_text(self.text, &insertions.iter().collect::<Vec<_>>());
        let rescanned = References::scan(&edited, grammar);
        if rescanned.references.len() != file.cited().len() || !are_comments(insertions, &edited, file.language()) {
            return false;
        }
        let bare: FxHashSet<ReferenceKey<'_>> = bare.iter().map(|reference| key(reference)).collect();
        for (old, new) in file.cited().iter().zip(&rescanned.references) {
            if bare.contains(&key(old))
                && let Some(directive) = rescanned.directive_over(new)
                && Some(directive.rest.as_str()) != self.owner(old)
            {
                return false;
            }
        }
        // The comments are meant to take over from the surroundings, so those may differ.
        let structure = |text: &str, references: &[Reference]| Structure {
            surroundings: None,
            ..Structure::scan(text, file.language(), references, grammar)
        };
        structure(self.text, file.cited()).grades_like(&structure(&edited, &rescanned.references))
    }
}

/// Whether each insertion has become a comment of `edited`, as far as parsing can tell.
fn are_comments(insertions: &[Insertion], edited: &str, language: Option<Language>) -> bool {
    let Some(Ok(outline)) = language.map(|language| Outline::parse(edited, language)) else { return true };
    let mut added = 0;
    for insertion in insertions {
        added += insertion.text.len();
        let last_character = insertion.offset + added - "\n".len() - 1;
        if outline.comment_at(last_character as u32).is_none() {
            return false;
        }
    }
    true
}
