//! Everything that a requirements file or its testing notes say.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::attestation::{self, Attestation};
use super::checklist::{self, Checklist};
use super::criteria::{self, Criterion, Opening};
use super::front_matter::FrontMatter;
use super::kiro;
use super::near_miss::{self, NearMiss, OtherNumbering};
use crate::ids::{Definitions, Grammar};
use crate::markdown::{self, Line, LineKind};
use crate::text::{self, Digest, Span};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Document {
    pub digest: Digest,
    pub front_matter: FrontMatter,
    /// One for each ID.
    pub criteria: Vec<Criterion>,
    /// Further definitions of an ID in `criteria`.
    pub repeats: Vec<Criterion>,
    pub near_misses: Vec<NearMiss>,
    pub hidden: Option<Hidden>,
    pub other_numbering: Option<OtherNumbering>,
    pub attestations: Vec<Attestation>,
    /// The identity of each labelled checklist that has items.
    pub checklists: Vec<Digest>,
}

/// A criterion that an unclosed comment or fence hides.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hidden {
    pub id: String,
    pub line: u32,
    pub opened_at: u32,
    pub in_comment: bool,
}

impl Document {
    pub fn scan(text: &str, grammar: &Grammar) -> Self {
        let (mut front_matter, length) = FrontMatter::read(text, grammar);
        let all_lines = markdown::lines(text, length);
        front_matter.notice_stray(&all_lines);
        let lines = outside_checklists(&all_lines);
        let written: Vec<&str> = text.split('\n').collect();
        let span_of = |line: u32, id: &str| Span::of_id(written[line as usize - 1], id);
        let mut definitions = criteria::read(&lines, grammar);
        for definition in &mut definitions {
            definition.span = span_of(definition.line, &definition.id);
        }
        let mut attestations = attestation::read(&all_lines, grammar);
        for attestation in &mut attestations {
            if let Some(id) = &attestation.id {
                attestation.span = span_of(attestation.line, id);
            }
        }
        let (criteria, repeats) = split_repeats(definitions);
        let defined: FxHashSet<&str> = criteria.iter().map(|criterion| criterion.id.as_str()).collect();
        let hidden = lines.iter().find_map(|line| {
            let opened_at = line.unclosed_from?;
            let id = match grammar.dialect.definitions {
                Definitions::Strict => Opening::of(&line.plain, grammar)?.id,
                Definitions::Loose => grammar.split_pattern(line.plain.trim_start_matches(['|', ' ']))?.0,
                Definitions::Kiro => Opening::of(&line.plain, grammar).map(|it| it.id).or(kiro::hidden(line))?,
            };
            if defined.contains(id) {
                return None;
            }
            Some(Hidden { id: id.to_owned(), line: line.number, opened_at, in_comment: line.kind == LineKind::Comment })
        });
        let checklists = checklist::under_labels(&all_lines, grammar);
        let reported_as_hidden = |line: &Line| hidden.is_some() && line.unclosed_from.is_some();
        let suspects = lines.iter().filter(|line| !reported_as_hidden(line));
        let mut near_misses: Vec<NearMiss> =
            suspects.filter_map(|line| near_miss::find(line, &defined, grammar)).collect();
        if grammar.is_kiro() {
            let known = criteria.iter().chain(&repeats).map(|it| it.line).chain(near_misses.iter().map(|it| it.line));
            let known: FxHashSet<u32> = known.collect();
            near_misses
                .extend(kiro::unread(&lines, |line| known.contains(&line)).into_iter().map(near_miss::unnumbered));
        }
        Self {
            digest: text::digest(text),
            near_misses,
            other_numbering: criteria.is_empty().then(|| near_miss::other_numbering(&lines)).flatten(),
            attestations,
            checklists: checklists.iter().filter(|it| !it.claims.is_empty()).map(Checklist::digest).collect(),
            front_matter,
            criteria,
            repeats,
            hidden,
        }
    }
}

/// A checklist repeats criteria, and defines none.
fn outside_checklists(lines: &[Line]) -> Vec<&Line> {
    let mut in_checklist = vec![false; lines.len()];
    for list in checklist::labelled(lines) {
        in_checklist[list].fill(true);
    }
    lines.iter().zip(in_checklist).filter_map(|(line, inside)| (!inside).then_some(line)).collect()
}

fn split_repeats(definitions: Vec<Criterion>) -> (Vec<Criterion>, Vec<Criterion>) {
    let (mut criteria, mut repeats): (Vec<Criterion>, Vec<Criterion>) = Default::default();
    let mut positions: FxHashMap<compact_str::CompactString, usize> = FxHashMap::default();
    for definition in definitions {
        let position = *positions.entry(definition.id.clone()).or_insert(criteria.len());
        match criteria.get_mut(position) {
            None => criteria.push(definition),
            // A retired namesake must not take an active criterion out of the required set.
            Some(first) if first.retired && !definition.retired => repeats.push(std::mem::replace(first, definition)),
            Some(_) => repeats.push(definition),
        }
    }
    (criteria, repeats)
}
