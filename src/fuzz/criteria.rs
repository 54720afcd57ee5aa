//! Requirements files and testing notes.

use rustc_hash::FxHashSet;

use super::input::{self, FuzzedText};
use crate::spec::Document;

/// A byte for the grammar, then the file.
pub fn criteria(mut bytes: &[u8]) {
    let grammar = input::grammar(&mut bytes);
    let Some(page) = FuzzedText::decode(bytes) else { return };
    let document = Document::scan(&page.text, grammar);
    crate::spec::may_hold_requirements(&page.text);

    let ids: FxHashSet<&str> = document.criteria.iter().map(|criterion| criterion.id.as_str()).collect();
    assert_eq!(ids.len(), document.criteria.len(), "an ID has two criteria");
    let active: FxHashSet<&str> = document.criteria.iter().filter(|it| !it.retired).map(|it| it.id.as_str()).collect();
    for repeat in &document.repeats {
        assert!(ids.contains(repeat.id.as_str()), "{repeat:?} repeats nothing");
        assert!(repeat.retired || active.contains(repeat.id.as_str()), "a namesake retired {repeat:?}");
    }
    let mut defining = FxHashSet::default();
    for criterion in document.criteria.iter().chain(&document.repeats) {
        page.has_line(criterion.line);
        assert!(defining.insert(criterion.line), "line {} defines two criteria", criterion.line);
        assert!(!criterion.id.is_empty() && !criterion.wording().contains('\n'), "{criterion:?}");
    }

    document.near_misses.iter().for_each(|near_miss| page.has_line(near_miss.line));
    document.other_numbering.iter().for_each(|numbering| page.has_line(numbering.line));
    for attestation in &document.attestations {
        page.has_line(attestation.line);
        attestation.is_empty_promise();
    }
    if let Some(hidden) = &document.hidden {
        page.has_line(hidden.line);
        assert!((1..=hidden.line).contains(&hidden.opened_at), "{hidden:?} is above what hides it");
    }
    let front = &document.front_matter;
    front.phase.iter().for_each(|_| page.has_line(front.phase_line));
    front.problem.iter().for_each(|(line, _)| page.has_line(*line));
}
