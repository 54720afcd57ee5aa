//! Everything that a requirements file or its testing notes say.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::attestation::{self, Attestation};
use super::checklist;
use super::criterion::Criterion;
use super::definitions::{self, Hidden, NearMiss, OtherNumbering, kiro};
use super::front_matter::FrontMatter;
use super::rereading::Rereading;
use crate::ids::Grammar;
use crate::markdown::{self, Line};
use crate::text::{self, Digest, LineIndex, Span};

/// What one Markdown file defines and attests, and the signs that it was meant to define more.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Document {
    /// Of the whole text.
    pub digest: Digest,
    pub front_matter: FrontMatter,
    /// One for each ID.
    pub criteria: Vec<Criterion>,
    /// Further definitions of an ID in `criteria`.
    pub repeats: Vec<Criterion>,
    pub near_misses: Vec<NearMiss>,
    /// The first criterion that an unclosed comment or fence hides, or bytes of another encoding.
    pub hidden: Option<Hidden>,
    /// Looked for only when there are no criteria.
    pub other_numbering: Option<OtherNumbering>,
    pub attestations: Vec<Attestation>,
    /// The digest of each labelled checklist that has items.
    pub checklists: Vec<Digest>,
}

/// A page as classified lines, before anything has been read from them.
pub struct ClassifiedPage<'a> {
    pub text: &'a str,
    front_matter: FrontMatter,
    all_lines: Vec<Line>,
}

impl<'a> ClassifiedPage<'a> {
    pub fn new(text: &'a str, grammar: &Grammar) -> Self {
        let (mut front_matter, front_matter_length) = FrontMatter::read(text, grammar);
        let all_lines = markdown::lines(text, front_matter_length);
        front_matter.notice_stray(&all_lines);
        Self { text, front_matter, all_lines }
    }

    /// The lines that may define criteria. A checklist repeats them, and defines none.
    pub fn lines(&self) -> Vec<&Line> {
        checklist::lines_outside(&self.all_lines)
    }
}

impl Document {
    /// Reads the criteria that have IDs, in the forms that the settings allow.
    pub fn scan(text: &str, grammar: &Grammar) -> Self {
        let page = ClassifiedPage::new(text, grammar);
        let lines = page.lines();
        let definitions = definitions::read(&lines, grammar);
        let defined: FxHashSet<&str> = definitions.iter().map(|criterion| criterion.id.as_str()).collect();
        let hidden = Hidden::find(&lines, &defined, grammar);
        let mut near_misses = near_misses(&lines, hidden.as_ref(), &defined, grammar);
        let read = |text: &str| definitions::read(&ClassifiedPage::new(text, grammar).lines(), grammar);
        let rereading = Rereading { text, lines: &lines, criteria: &definitions, read: &read };
        if grammar.is_kiro() {
            near_misses.extend(unnumbered_items(&lines, &definitions, &near_misses));
            rereading.add_buried(&mut near_misses, grammar);
        }
        let hidden = hidden.or_else(|| rereading.behind_lost_bytes(&mut near_misses));
        let other_numbering = if definitions.is_empty() { OtherNumbering::find(&lines) } else { None };
        Self { near_misses, hidden, other_numbering, ..Self::with_definitions(page, definitions, grammar) }
    }

    /// The document of a page in which some reader has found `definitions`, with any repeats.
    pub fn with_definitions(page: ClassifiedPage<'_>, mut definitions: Vec<Criterion>, grammar: &Grammar) -> Self {
        let mut attestations = attestation::read(&page.all_lines, grammar);
        definitions.iter_mut().for_each(Criterion::drop_guards);
        fill_spans(page.text, &mut definitions, &mut attestations);
        let (criteria, repeats) = split_repeats(definitions);
        Self {
            digest: text::digest(page.text),
            front_matter: page.front_matter,
            criteria,
            repeats,
            attestations,
            checklists: checklist::digests(&page.all_lines, grammar),
            ..Self::default()
        }
    }
}

/// Finds each ID on its line as written. The readers cannot, since they see lines without their marks.
fn fill_spans(text: &str, criteria: &mut [Criterion], attestations: &mut [Attestation]) {
    let line_index = LineIndex::new(text);
    for criterion in criteria {
        criterion.span = Span::of_id(&text[line_index.bytes_of(criterion.line)], &criterion.id);
    }
    for attestation in attestations {
        if let Some(id) = &attestation.id {
            attestation.span = Span::of_id(&text[line_index.bytes_of(attestation.line)], id);
        }
    }
}

fn near_misses(
    lines: &[&Line],
    hidden: Option<&Hidden>,
    defined: &FxHashSet<&str>,
    grammar: &Grammar,
) -> Vec<NearMiss> {
    let mut near_misses = Vec::new();
    for line in lines {
        // The one report of a hidden criterion stands for every line in an unclosed block.
        if hidden.is_some() && line.unclosed_from.is_some() {
            continue;
        }
        if let Some(near_miss) = NearMiss::find(line, defined, grammar) {
            near_misses.push(near_miss);
        }
    }
    near_misses
}

/// The near misses of Kiro's form: in each list of criteria, the first item that nothing else accounts for.
fn unnumbered_items(lines: &[&Line], definitions: &[Criterion], near_misses: &[NearMiss]) -> Vec<NearMiss> {
    let mut known_lines: FxHashSet<u32> = definitions.iter().map(|criterion| criterion.line).collect();
    known_lines.extend(near_misses.iter().map(|near_miss| near_miss.line));
    kiro::first_unread_items(lines, &known_lines, kiro::is_criteria_label)
        .into_iter()
        .map(NearMiss::unnumbered)
        .collect()
}

/// One definition of each ID, and all the others.
fn split_repeats(definitions: Vec<Criterion>) -> (Vec<Criterion>, Vec<Criterion>) {
    let mut criteria: Vec<Criterion> = Vec::new();
    let mut repeats = Vec::new();
    let mut index_of_id: FxHashMap<CompactString, usize> = FxHashMap::default();
    for mut definition in definitions {
        let Some(&index) = index_of_id.get(&definition.id) else {
            index_of_id.insert(definition.id.clone(), criteria.len());
            criteria.push(definition);
            continue;
        };
        // A retired namesake must not take an active criterion out of the required set.
        if criteria[index].retired && !definition.retired {
            std::mem::swap(&mut criteria[index], &mut definition);
        }
        repeats.push(definition);
    }
    (criteria, repeats)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::{Definitions, Dialect};

    fn scan_as(definitions: Definitions, text: &str) -> Document {
        let grammar = Grammar::new("AC-[1-9][0-9]*", Dialect { definitions, ..Dialect::default() }).unwrap();
        Document::scan(text, &grammar)
    }

    fn scan(text: &str) -> Document {
        scan_as(Definitions::Strict, text)
    }

    fn ids_and_lines(criteria: &[Criterion]) -> Vec<(&str, u32)> {
        criteria.iter().map(|criterion| (criterion.id.as_str(), criterion.line)).collect()
    }

    #[test]
    fn a_criterion_has_its_wrapped_text_and_nested_detail() {
        let document = scan("---\nphase: testing\n---\n- AC-1: Locks after\n  five failures\n  - for an hour\n");
        assert_eq!(document.front_matter.phase.as_deref(), Some("testing"));
        assert_eq!(ids_and_lines(&document.criteria), [("AC-1", 4)]);
        assert_eq!(document.criteria[0].text, "Locks after five failures");
        assert_eq!(document.criteria[0].detail, "for an hour");
    }

    #[test]
    fn a_span_counts_the_characters_of_the_line_as_written() {
        let document = scan("# Login\n\n• **AC-1:** Locks");
        assert_eq!(document.criteria[0].span, Some(Span { start: 4, end: 8 }));
    }

    #[test]
    fn only_an_attestation_with_an_id_has_a_span() {
        let document = scan("```ac-attest\nlogin/AC-4: tried by hand\n\nAC-5 too\n```\n");
        let spans: Vec<_> = document.attestations.iter().map(|attestation| attestation.span).collect();
        assert_eq!(spans, [Some(Span { start: 6, end: 10 }), None]);
    }

    #[test]
    fn a_criterion_that_has_only_a_position_has_no_span() {
        let document = scan_as(Definitions::Kiro, "### Requirement 2\n\n1. It SHALL lock\n2. It SHALL warn\n");
        assert_eq!(ids_and_lines(&document.criteria), [("2.1", 3), ("2.2", 4)]);
        assert_eq!(document.criteria[0].span, None);
    }

    #[test]
    fn an_active_definition_wins_over_a_retired_namesake() {
        let document = scan("- AC-1: (retired) Locks\n- AC-1: Warns\n");
        assert_eq!(ids_and_lines(&document.criteria), [("AC-1", 2)]);
        assert_eq!(ids_and_lines(&document.repeats), [("AC-1", 1)]);
    }

    #[test]
    fn a_checklist_defines_nothing() {
        let document = scan("AC-1: Locks\n\n## AC coverage\n\n- [x] AC-2: Warns — covered by a.py:1\n");
        assert_eq!(ids_and_lines(&document.criteria), [("AC-1", 1)]);
        assert_eq!(document.checklists.len(), 1);
    }

    #[test]
    fn a_hidden_criterion_is_no_near_miss() {
        let document = scan("AC-1 - Locks\n\n```\nAC-2: Warns\n");
        let hidden = document.hidden.unwrap();
        assert_eq!((hidden.id.as_str(), hidden.line, hidden.opened_at), ("AC-2", 4, 3));
        let lines: Vec<u32> = document.near_misses.iter().map(|near_miss| near_miss.line).collect();
        assert_eq!(lines, [1]);
    }

    #[test]
    fn another_numbering_is_noticed_only_without_criteria() {
        assert_eq!(scan("FR-001: Locks\n").other_numbering.unwrap().setting, "id_pattern: 'FR-[0-9]+'");
        assert!(scan("FR-001: Locks\n\nAC-1: Warns\n").other_numbering.is_none());
    }
}
