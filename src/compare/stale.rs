//! Criteria that were reworded, while the tests that cite them stayed as they were.

use std::collections::hash_map::Entry;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::Pairing;
use super::test_source::{TestSource, digest_without_spacing};
use crate::finding::{Finding, Place, Rule};
use crate::gate::{Citation, Coverage, GatedCriterion};
use crate::index::{FileIndex, Project};
use crate::suite::CaseKind;
use crate::wording;

pub fn find(pairing: &Pairing<'_>) -> Result<Vec<Finding>> {
    let Pairing { base, head, .. } = *pairing;
    let (mut old_passages, mut new_passages) = (Passages::default(), Passages::default());
    let mut findings = Vec::new();
    for criterion in head.specs().selected_criteria() {
        let Some(earlier) = pairing.earlier(criterion) else { continue };
        if criterion.is_retired() || pairing.is_unchanged(criterion) {
            continue;
        }
        let now = new_passages.citing(head, criterion)?;
        if now.is_empty() {
            continue;
        }
        let before: FxHashSet<u64> = old_passages.citing(base, earlier)?.iter().map(|passage| passage.digest).collect();
        // A mention beside the tests answers for none of them.
        let has_test = now.iter().any(|passage| passage.is_evidence);
        let mut to_read: Vec<&Passage> = now.iter().filter(|passage| passage.is_evidence || !has_test).collect();
        if to_read.iter().any(|passage| !before.contains(&passage.digest)) {
            continue;
        }
        to_read.dedup_by_key(|passage| passage.digest);
        let places = wording::list(to_read.iter().map(|passage| &passage.place), 3);
        let fix =
            format!("make {places} check the new wording; failing that, if it already does, say so in its comment");
        let finding = criterion
            .finding(Rule::StaleCoverage, "was reworded, and no test that cites it changed", fix)
            .note(format!("was: {}", earlier.definition.wording()))
            .note(format!("now: {}", criterion.definition.wording()));
        findings.push(finding);
    }
    Ok(findings)
}

/// The text that stands behind a reference: its test or group, with the comments, or else its whole file.
struct Passage {
    place: Place,
    /// Spacing makes no difference to it.
    digest: u64,
    /// False where it is known to be no test and no attestation.
    is_evidence: bool,
}

/// The digest of the passage of each reference in a file, and whether that is evidence. Each file is read once.
#[derive(Default)]
struct Passages(FxHashMap<FileIndex, Vec<(u64, bool)>>);

impl Passages {
    fn citing(&mut self, coverage: &Coverage<'_>, criterion: &GatedCriterion<'_>) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        for citation in coverage.citations(criterion) {
            let of_file = match self.0.entry(citation.index.file) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => unknown.insert(read_file_of(citation, coverage.project())?),
            };
            let (digest, is_evidence) = of_file[citation.index.nth as usize];
            passages.push(Passage { place: citation.place(), digest, is_evidence });
        }
        if let Some(attested) = coverage.attestation(criterion) {
            let digest = digest_without_spacing(attested.evidence.chars());
            passages.push(Passage { place: attested.place.clone(), digest, is_evidence: true });
        }
        Ok(passages)
    }
}

fn read_file_of(citation: &Citation<'_>, project: &Project) -> Result<Vec<(u64, bool)>> {
    let source = TestSource::read(project, citation.file)?;
    let mut digests: FxHashMap<Option<usize>, u64> = FxHashMap::default();
    let mut passages = Vec::new();
    for reference in citation.file.cited() {
        let case = source.outline.as_ref().and_then(|outline| outline.case_at(reference.offset));
        let case = case.filter(|&case| source.cases()[case].kind != CaseKind::Helper);
        let text = case.map_or(source.text.as_str(), |case| source.text_at(&source.cases()[case].span));
        let digest = *digests.entry(case).or_insert_with(|| digest_without_spacing(text.chars()));
        passages.push((digest, case.is_some() || source.outline.is_none()));
    }
    Ok(passages)
}
