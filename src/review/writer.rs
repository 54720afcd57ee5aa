//! The checklist that the evidence supports.

use anyhow::Result;

use super::terms::Issue;
use crate::config::Level;
use crate::finding::Place;
use crate::gate::{Citation, Coverage, GatedCriterion};

/// One line of a checklist that acgate writes.
pub struct ChecklistEntry {
    /// Empty for a criterion that an issue lists without one.
    pub id: String,
    pub text: String,
    /// Its best test or its attestation. None if it is not covered, or only by a hollow test.
    pub covered_by: Option<Place>,
}

/// An entry for each active criterion that was asked about. One that is set aside has an entry only if it is covered.
pub fn checklist_entries(coverage: &Coverage<'_>) -> Result<Vec<ChecklistEntry>> {
    coverage.linked.prefetch_tests_of(coverage.specs().selected_criteria().map(|criterion| criterion.index))?;
    let mut entries = Vec::new();
    for criterion in coverage.specs().selected_criteria() {
        if criterion.is_retired() {
            continue;
        }
        let attested_at = coverage.attestation(criterion).map(|attested| attested.place.clone());
        let covered_by = best_test(coverage, criterion)?.or(attested_at);
        if covered_by.is_none() && criterion.is_set_aside() {
            continue;
        }
        entries.push(ChecklistEntry {
            id: criterion.id().to_owned(),
            text: criterion.definition.text.clone(),
            covered_by,
        });
    }
    Ok(entries)
}

/// An unchecked entry for each criterion that `issue` has not struck out.
pub fn entries_of_issue(issue: &Issue) -> Vec<ChecklistEntry> {
    let mut entries = Vec::new();
    for criterion in issue.criteria.iter().filter(|criterion| !criterion.retired) {
        entries.push(ChecklistEntry { id: criterion.id.to_string(), text: criterion.text.clone(), covered_by: None });
    }
    entries
}

/// A test that passed, else a live one, else a reference in a language that acgate does not parse.
fn best_test(coverage: &Coverage<'_>, criterion: &GatedCriterion<'_>) -> Result<Option<Place>> {
    if !coverage.has_enough_evidence(criterion) || coverage.has_failing_test(criterion) {
        return Ok(None);
    }
    let citations = coverage.citations(criterion);
    for level in [Level::Passed, Level::Tested] {
        for citation in citations {
            if coverage.shortfall(citation, level)?.is_none() {
                return Ok(Some(citation.place()));
            }
        }
    }
    Ok(citations.iter().find(|citation| citation.file.language().is_none()).map(Citation::place))
}
