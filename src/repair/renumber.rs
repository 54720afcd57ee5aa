//! Plans the edits that give a test the IDs that its criteria have now.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::respell::{self, NewIds};
use crate::compare::{self, OutdatedCitation, OutdatedTest, Pairs};
use crate::edit::{self, Edit};
use crate::gate::Linked;
use crate::index::File;
use crate::text::LineIndex;
use crate::wording::shorten;

/// How many characters of a rewritten line are shown.
const LONGEST_SHOWN: usize = 200;

/// The edits to the IDs in one file.
#[derive(Default)]
pub struct Renumbering {
    /// Ascending.
    pub edits: Vec<Edit>,
    /// How many references they correct.
    pub count: usize,
    pub lines: Vec<RewrittenLine>,
    /// The line of each outdated reference that stays, and why it does.
    pub left_alone: Vec<(u32, String)>,
}

/// A line that the edits change, as it is shown.
pub struct RewrittenLine {
    pub number: u32,
    pub before: String,
    pub after: String,
}

/// The tests that history shows to cite old IDs.
pub struct OutdatedTests<'p> {
    head: &'p Linked<'p>,
    by_path: BTreeMap<&'p str, Vec<TestToRenumber>>,
    /// The path and offset of each of their outdated references.
    known: FxHashSet<(&'p str, u32)>,
}

/// The outdated references of one test in one file. All of them are rewritten or none is, since after half a shift
/// nothing would show which half that was.
struct TestToRenumber {
    references: Vec<ReferenceToRenumber>,
    is_in_doubt: bool,
}

/// An outdated reference, and what it should be.
struct ReferenceToRenumber {
    line: u32,
    offset: u32,
    old_id: String,
    /// None if its criterion is gone.
    new_id: Option<String>,
}

impl ReferenceToRenumber {
    fn new(citation: &OutdatedCitation<'_>) -> Self {
        let reference = citation.reference;
        let new_id = citation.after.map(|after| respell::new_id_of(reference, citation.before.id(), after.id()));
        Self { line: reference.line, offset: reference.offset, old_id: reference.id.to_string(), new_id }
    }
}

impl<'p> OutdatedTests<'p> {
    pub fn new(head: &'p Linked<'p>) -> Self {
        Self { head, by_path: BTreeMap::new(), known: FxHashSet::default() }
    }

    /// The requirements files whose history may hold a renumbering that matters.
    pub fn cited_specs(&self) -> Vec<&'p str> {
        let Linked { specs, links, .. } = self.head;
        let cited = specs.criteria.iter().filter(|criterion| !links.citations(criterion.index).is_empty());
        let mut paths: Vec<&str> = cited.map(|criterion| &*criterion.file.path).collect();
        paths.dedup();
        paths
    }

    /// Learns what `base` shows of the tests that no later base has shown to be outdated.
    pub fn consult(&mut self, base: &Linked<'_>, takes_edited_tests: bool) -> Result<()> {
        for test in compare::outdated_tests(base, self.head, &Pairs::find(base, self.head))? {
            let is_known = |citation: &OutdatedCitation<'_>| {
                self.known.contains(&(&*citation.file.path, citation.reference.offset))
            };
            if (test.has_same_code || takes_edited_tests) && !test.citations.iter().any(is_known) {
                self.add(&test);
            }
        }
        Ok(())
    }

    fn add(&mut self, test: &OutdatedTest<'_>) {
        for in_file in test.citations.chunk_by(|a, b| a.file.path == b.file.path) {
            let Some(file) = self.head.project.listing.get(&in_file[0].file.path) else { continue };
            self.known.extend(in_file.iter().map(|citation| (&*file.path, citation.reference.offset)));
            let references = in_file.iter().map(ReferenceToRenumber::new).collect();
            self.by_path
                .entry(&file.path)
                .or_default()
                .push(TestToRenumber { references, is_in_doubt: test.is_in_doubt });
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &'p File> {
        self.by_path.keys().filter_map(|path| self.head.project.listing.get(path))
    }

    /// The edits to one of `files`, whose text is `text`.
    pub fn plan(&self, file: &File, text: &str) -> Renumbering {
        let mut left_alone = Vec::new();
        let mut tests: Vec<&TestToRenumber> = Vec::new();
        for test in &self.by_path[&*file.path] {
            if test.references.iter().any(|reference| reference.new_id.is_none()) {
                leave(test, "the test also cites a criterion that is gone", &mut left_alone);
            } else if test.is_in_doubt {
                leave(test, "the test cites an old ID more often than it did, so it may be meant", &mut left_alone);
            } else {
                tests.push(test);
            }
        }
        let edits = self.safe_edits(file, text, &mut tests, &mut left_alone);
        left_alone.sort();
        left_alone.dedup();
        let count = tests.iter().map(|test| test.references.len()).sum();
        Renumbering { lines: rewritten_lines(text, &edits), edits, count, left_alone }
    }

    /// The edits to those of `tests` that can be rewritten safely. The others are taken out, and left alone.
    fn safe_edits(
        &self,
        file: &File,
        text: &str,
        tests: &mut Vec<&TestToRenumber>,
        left_alone: &mut Vec<(u32, String)>,
    ) -> Vec<Edit> {
        /// To leave one test alone may put another's new name in the way, and so on. The last round leaves them all.
        const ROUNDS: usize = 4;
        for round in 1..=ROUNDS {
            let mut new_ids: NewIds<'_> = FxHashMap::default();
            for reference in tests.iter().flat_map(|test| &test.references) {
                if let Some(new_id) = &reference.new_id {
                    new_ids.insert((reference.offset, &reference.old_id), new_id);
                }
            }
            let faults = match respell::plan(text, file.cited(), &new_ids, &self.head.project.config.grammar) {
                Ok(edits) => return edits,
                Err(faults) => faults,
            };
            tests.retain(|test| {
                let fault = test.references.iter().find_map(|reference| faults.get(&reference.line));
                if fault.is_none() && round < ROUNDS {
                    return true;
                }
                leave(test, fault.unwrap_or(&"it depends on another test that is left alone"), left_alone);
                false
            });
        }
        Vec::new()
    }
}

fn leave(test: &TestToRenumber, why: &str, left_alone: &mut Vec<(u32, String)>) {
    for ReferenceToRenumber { line, old_id, new_id, .. } in &test.references {
        let message = match new_id {
            Some(new_id) => format!("{old_id} is now {new_id}, but {why}"),
            None => format!("the criterion that was {old_id} is gone, and another has its ID"),
        };
        left_alone.push((*line, message));
    }
}

fn rewritten_lines(text: &str, edits: &[Edit]) -> Vec<RewrittenLine> {
    let edited = edit::edited_text(text, edits);
    let (old_lines, new_lines) = (LineIndex::new(text), LineIndex::new(&edited));
    let mut numbers: Vec<u32> = edits.iter().map(|edit| old_lines.line_at(edit.bytes.start)).collect();
    numbers.dedup();
    let mut lines = Vec::new();
    for number in numbers {
        let before = shorten(text[old_lines.bytes_of(number)].trim_end(), LONGEST_SHOWN);
        let after = shorten(edited[new_lines.bytes_of(number)].trim_end(), LONGEST_SHOWN);
        lines.push(RewrittenLine { number, before, after });
    }
    lines
}
