//! The labelled requirements of a Spec Kit page, such as `FR-001`, told from the lines that only repeat them.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};
use crate::spec::{Criterion, CriterionKind, definitions};

/// Words that make a heading with "requirement" one about the requirements, and not their own.
const SUMMARY_WORDS: &[&str] = &["trace", "coverage", "status", "mapping", "matrix", "completeness", "checklist"];

/// How surely a line defines the ID that opens it. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DefinitionRank {
    is_prose: bool,
    is_under_requirements: bool,
    /// Whether a colon follows the ID.
    is_strict: bool,
}

/// A line that opens with an ID.
struct LabelledLine {
    index: usize,
    id: CompactString,
    rank: DefinitionRank,
    /// The index of the heading above it.
    heading: usize,
}

/// Each ID is defined by its surest line. Another as sure, in the same section, is a repeat that the gate reports.
pub fn read(lines: &[&Line], grammar: &Grammar) -> Vec<Criterion> {
    let candidates = labelled_lines(lines, grammar);
    let has_section = candidates.iter().any(|candidate| candidate.rank.is_under_requirements);
    let mut surest: FxHashMap<&str, &LabelledLine> = FxHashMap::default();
    for candidate in &candidates {
        let best = surest.entry(&candidate.id).or_insert(candidate);
        if candidate.rank > best.rank {
            *best = candidate;
        }
    }
    let mut ids = vec![None; lines.len()];
    for candidate in &candidates {
        let (best, rank) = (surest[candidate.id.as_str()], candidate.rank);
        let is_repeat =
            rank == best.rank && rank.is_strict && (rank.is_under_requirements || candidate.heading == best.heading);
        // Away from the requirements, a line without the colon speaks of one, which may be another feature's.
        let is_mention = has_section && !rank.is_under_requirements && !rank.is_strict;
        if (candidate.index == best.index || is_repeat) && !is_mention {
            ids[candidate.index] = Some(candidate.id.clone());
        }
    }
    let mut criteria = definitions::read_marked(lines, &ids, grammar);
    for criterion in &mut criteria {
        criterion.kind = CriterionKind::Requirement;
    }
    criteria
}

fn labelled_lines(lines: &[&Line], grammar: &Grammar) -> Vec<LabelledLine> {
    let mut found = Vec::new();
    let mut heading = 0;
    // The headings around the line that speak of requirements: the level of each, and whether it is their own.
    let mut sections: Vec<(u8, bool)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let strict_id = definitions::strictly_defined_id(line, grammar).map(CompactString::from);
        let is_strict = strict_id.is_some();
        let id = strict_id.or_else(|| definitions::loosely_defined_id(line, grammar));
        if let LineKind::Heading(level) = line.kind {
            sections.retain(|(outer_level, _)| *outer_level < level);
            let title = line.plain.to_lowercase();
            if id.is_none() {
                heading = index;
                // The page's title may have any word in it.
                if level > 1 && title.contains("requirement") {
                    sections.push((level, !SUMMARY_WORDS.iter().any(|word| title.contains(word))));
                }
            }
        }
        if let Some(id) = id {
            let is_under_requirements = sections.last().is_some_and(|(_, is_their_own)| *is_their_own);
            let is_prose = line.kind != LineKind::Row && (is_under_requirements || is_strict);
            found.push(LabelledLine {
                index,
                id,
                rank: DefinitionRank { is_prose, is_under_requirements, is_strict },
                heading,
            });
        }
    }
    found
}
