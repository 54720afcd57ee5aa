//! Tests that stayed as they were while the criteria changed under them.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::Pairing;
use crate::finding::{Finding, Rule};
use crate::gate::{Basis, Graded};
use crate::wording;

pub fn find(pairing: &Pairing<'_, '_, '_>) -> Result<Vec<Finding>> {
    let mut findings = reassigned(pairing)?;
    for graded in pairing.head.selected().filter(|graded| !graded.criterion.retired) {
        findings.extend(stale(pairing, graded)?);
    }
    Ok(findings)
}

fn stale<'h>(pairing: &Pairing<'_, '_, 'h>, graded: &Graded<'h>) -> Result<Option<Finding>> {
    let Some(earlier) = pairing.earlier(graded).filter(|earlier| !earlier.criterion.reads_like(graded.criterion))
    else {
        return Ok(None);
    };
    let mut files: Vec<_> = graded.citations.iter().map(|citation| citation.file).collect();
    files.extend(
        graded.attestation.iter().filter_map(|attested| pairing.head.project.listing.get(&attested.place.path)),
    );
    files.dedup_by(|a, b| a.path == b.path);
    for file in &files {
        if !pairing.is_untouched(file)? {
            return Ok(None);
        }
    }
    Ok((!files.is_empty()).then(|| {
        let paths = wording::list(files.iter().map(|file| &file.path), 3);
        let fix = format!("read {paths} against the new wording, and update the test or its comment");
        let finding =
            pairing.head.finding(Rule::StaleCoverage, graded, "was reworded, and no file that cites it changed", fix);
        finding
            .note(format!("was: {}", earlier.criterion.wording()))
            .note(format!("now: {}", graded.criterion.wording()))
    }))
}

fn reassigned(pairing: &Pairing<'_, '_, '_>) -> Result<Vec<Finding>> {
    let (base, head) = (pairing.base, pairing.head);
    // An untouched file can change hands only when the criteria or the settings change.
    let is_same_set =
        base.criteria.len() == head.criteria.len() && head.criteria.iter().all(|it| pairing.earlier(it).is_some());
    if is_same_set && base.project.config.settings == head.project.config.settings {
        return Ok(Vec::new());
    }
    let mut owners: FxHashMap<(&str, u32, &str), usize> = FxHashMap::default();
    for graded in &base.criteria {
        let bare = graded.citations.iter().filter(|citation| citation.basis != Basis::Attached);
        owners
            .extend(bare.map(|it| ((&*it.file.path, it.reference.offset, it.reference.id.as_str()), graded.instance)));
    }
    let mut findings = Vec::new();
    for graded in head.selected() {
        let (id, name, mut seen) = (graded.criterion.id.as_str(), head.instance_of(graded).name, FxHashSet::default());
        for citation in graded.citations.iter().filter(|citation| citation.basis != Basis::Attached) {
            let owner = owners.get(&(&*citation.file.path, citation.reference.offset, id));
            let Some(&owner) = owner.filter(|&&owner| pairing.later_instance(owner) != Some(graded.instance)) else {
                continue;
            };
            if seen.insert(&citation.file.path) && pairing.is_untouched(citation.file)? {
                let message =
                    format!("this {id} counted for `{}`, and now counts for `{name}`", base.instances[owner].name);
                let fix = format!(
                    "write `{name}/{id}` if the test does check that criterion; otherwise remove the reference"
                );
                findings.push(
                    Finding::new(Rule::ReassignedReference, citation.place(), message, fix).instance(name).id(id),
                );
            }
        }
    }
    Ok(findings)
}
