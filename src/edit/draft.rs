//! The comments that `fix` or `link` means to add to a test file, and what they are meant to do.

use rustc_hash::FxHashMap;

use super::change::Insertion;
use super::comment;
use super::standing::Standing;
use crate::finding::{CriterionIndex, InstanceIndex};
use crate::gate::Linked;
use crate::index::FileIndex;
use crate::suite::Outline;

/// How the comment starts that gives the references below it to an instance.
pub const DIRECTIVE: &str = concat!("acgate-", "instance:");

/// Comments that have not been tried out yet.
pub struct Draft {
    pub file: FileIndex,
    pub text: String,
    /// Ascending.
    pub insertions: Vec<Insertion>,
    /// The instance that each ambiguous reference is to have, by its offset.
    pub owners: FxHashMap<u32, InstanceIndex>,
    /// Each criterion that is to be cited, and the position in the outline of the test that is to cite it.
    pub cited: Vec<(CriterionIndex, usize)>,
}

impl Draft {
    pub fn new(file: FileIndex, text: &str) -> Self {
        Self { file, text: text.to_owned(), insertions: Vec::new(), owners: FxHashMap::default(), cited: Vec::new() }
    }

    /// Adds a comment that cites `criterion` for a `test` of the outline.
    pub fn cite(&mut self, insertion: Insertion, criterion: CriterionIndex, test: usize) {
        self.add(insertion);
        self.cited.push((criterion, test));
    }

    /// Adds the directives that give each of the file's `standings` to its entry in `owners`, if it has one.
    ///
    /// A directive governs every bare reference below it, so one that counts already gets a directive of its own.
    pub fn settle(
        &mut self,
        linked: &Linked<'_>,
        outline: Option<&Outline>,
        standings: &[Standing<'_>],
        owners: &[Option<InstanceIndex>],
    ) -> Result<(), String> {
        let specs = &linked.specs;
        let path = &linked.project.files()[self.file].path;
        let mut in_force = None;
        for (standing, &owner) in standings.iter().zip(owners) {
            self.owners.extend(owner.map(|owner| (standing.offset(), owner)));
            let is_governed = in_force.is_some() && !standing.citation.basis.is_stated();
            let owner_now = standing.criterion.filter(|_| is_governed).map(|criterion| specs[criterion].instance);
            let Some(owner) = owner.or(owner_now).filter(|&owner| in_force != Some(owner)) else { continue };

            if comment::mark(path).is_none() {
                return Err("acgate does not know this language's comments".to_owned());
            }
            if !comment::can_hold(specs[owner].name) {
                return Err("the instance's name is not safe in a comment".to_owned());
            }
            let words = format!("{DIRECTIVE} {}", specs[owner].name);
            match comment::above(path, &self.text, outline, standing.offset(), &words) {
                Some(insertion) if self.insertions.last().is_none_or(|last| last.offset < insertion.offset) => {
                    self.add(insertion);
                }
                _ => {
                    return Err(
                        "no place for a comment would leave its code and its other references as they are".to_owned()
                    );
                }
            }
            in_force = Some(owner);
        }
        Ok(())
    }

    /// Below any other at the same place.
    fn add(&mut self, insertion: Insertion) {
        let position = self.insertions.partition_point(|earlier| earlier.offset <= insertion.offset);
        self.insertions.insert(position, insertion);
    }
}
