//! Tests that stayed as they were while the criteria changed under them, and tests that went too soon.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::Pairing;
use super::renumbering::{self, OutdatedCitation};
use super::{gaps, stale};
use crate::finding::{Finding, InstanceIndex, Place, Rule};
use crate::gate::{Basis, Citation, Coverage, GatedCriterion};
use crate::index::FileIndex;

pub fn find(pairing: &Pairing<'_>) -> Result<Vec<Finding>> {
    let mut findings = reassigned(pairing)?;
    findings.extend(stale::find(pairing)?);
    for criterion in pairing.head.specs().selected_criteria() {
        findings.extend(gaps::lost_coverage(pairing, criterion)?);
    }
    for test in renumbering::outdated_tests(&pairing.base.linked, &pairing.head.linked, &pairing.pairs)? {
        let mut reported = FxHashSet::default();
        for citation in test.citations.iter().filter(|citation| reported.insert(citation.before.index)) {
            findings.extend(renumbered(citation, &test.title));
        }
    }
    Ok(findings)
}

/// A reference that was written for one criterion, and counts for another that has its ID now.
fn renumbered(citation: &OutdatedCitation<'_>, test_title: &str) -> Option<Finding> {
    let other = citation.counts_for.filter(|other| other.is_selected && !citation.cites_new_id)?;
    let name = other.name();
    let (rule, message, fix) = match citation.after {
        Some(after) => (
            Rule::RenumberedCriterion,
            format!("{name} is now {}, and this test still cites the old ID", after.id()),
            format!("run `acgate fix`, or write `{}` here", after.id()),
        ),
        None => (
            Rule::StaleCoverage,
            format!("this test was written for a criterion that is gone, and {name} is now another one"),
            "remove the test with its criterion, or cite the one that it checks now".to_owned(),
        ),
    };
    let OutdatedCitation { file, reference, before, .. } = citation;
    let finding = Finding::new(rule, Place::new(&file.path, reference.line), message, fix)
        .span(Some(reference.span))
        .instance(other.instance, other.instance_name)
        .id(other.id())
        .subject(format!("{} {test_title}", file.path))
        .note(format!("{} was: {}", other.id(), before.definition.text))
        .note(format!("{} is now: {}", other.id(), other.definition.text));
    Some(finding)
}

/// Bare references in untouched files that count for another instance than they did.
fn reassigned(pairing: &Pairing<'_>) -> Result<Vec<Finding>> {
    let Pairing { base, head, .. } = *pairing;
    // An untouched file can change hands only when the criteria or the settings change.
    let has_same_criteria = base.specs().criteria.len() == head.specs().criteria.len()
        && head
            .specs()
            .criteria
            .iter()
            .all(|criterion| pairing.earlier(criterion).is_some_and(|earlier| earlier.id() == criterion.id()));
    if has_same_criteria && pairing.have_same_settings() {
        return Ok(Vec::new());
    }
    let mut earlier_owners: FxHashMap<(&str, u32, &str), InstanceIndex> = FxHashMap::default();
    for criterion in &base.specs().criteria {
        for citation in bare_citations(base, criterion) {
            earlier_owners.insert((&citation.file.path, citation.reference.offset, criterion.id()), criterion.instance);
        }
    }
    let mut findings = Vec::new();
    for criterion in head.specs().selected_criteria() {
        let mut files_seen: FxHashSet<FileIndex> = FxHashSet::default();
        for citation in bare_citations(head, criterion) {
            let earlier_path = pairing.pairs.files.earlier_path(&citation.file.path);
            let Some(&owner) = earlier_owners.get(&(earlier_path, citation.reference.offset, criterion.id())) else {
                continue;
            };
            let has_changed_hands = pairing.pairs.instances.later(owner) != Some(criterion.instance);
            if has_changed_hands && files_seen.insert(citation.index.file) && pairing.is_untouched(citation.file)? {
                let name = criterion.instance_name;
                let message = format!(
                    "this {} counted for `{}`, and now counts for `{name}`",
                    criterion.id(),
                    base.specs()[owner].name
                );
                let fix = format!(
                    "write `{}` if the test does check that criterion; otherwise remove the reference",
                    criterion.name()
                );
                findings
                    .push(citation.finding(Rule::ReassignedReference, message, fix).instance(criterion.instance, name));
            }
        }
    }
    Ok(findings)
}

fn bare_citations<'a>(
    coverage: &'a Coverage<'a>,
    criterion: &GatedCriterion<'_>,
) -> impl Iterator<Item = &'a Citation<'a>> {
    coverage.citations(criterion).iter().filter(|citation| citation.basis != Basis::Attached)
}
