//! Recognises a change that cannot alter any finding, as most commits cannot, without running the gate twice.

use std::sync::Arc;

use anyhow::Result;

use crate::gate::locations::normalize;
use crate::index::{File, Project};
use crate::scan::{Facts, Location, References};

/// True only if the gate must find the same in both, line numbers aside.
pub fn is_inert(base: &Project<'_>, head: &Project<'_>) -> Result<bool> {
    if base.config.settings != head.config.settings {
        return Ok(false);
    }
    let (mut before, mut after) = (telling_files(base), telling_files(head));
    loop {
        let (old, new) = match (before.next(), after.next()) {
            (None, None) => return Ok(true),
            (Some(old), Some(new)) if Arc::ptr_eq(&old.path, &new.path) || old.path == new.path => (old, new),
            _ => return Ok(false),
        };
        let is_same = match (&*old.facts, &*new.facts) {
            (Facts::Test(was), Facts::Test(is)) => was.digest == is.digest || cite_alike(was, is),
            (Facts::Document(was), Facts::Document(is)) => {
                was.digest == is.digest && cited_files_are_unchanged(new, base, head)?
            }
            (Facts::Skipped(was), Facts::Skipped(is)) => was == is && !old.differs_from(new),
            _ => false,
        };
        if !is_same {
            return Ok(false);
        }
    }
}

/// All but the tests that say nothing to the gate.
fn telling_files<'a>(project: &'a Project<'_>) -> impl Iterator<Item = &'a File> {
    project
        .files()
        .iter()
        .filter(|file| file.references().is_none_or(|it| !it.references.is_empty() || !it.directives.is_empty()))
}

fn cite_alike(was: &References, is: &References) -> bool {
    fn meaning(file: &References) -> impl Iterator<Item = impl PartialEq> {
        file.references
            .iter()
            .map(|it| (&it.id, &it.attached, it.is_qualified, file.directive_over(it).map(|over| &over.rest)))
    }
    meaning(was).eq(meaning(is)) && was.directives.iter().map(|it| &it.rest).eq(is.directives.iter().map(|it| &it.rest))
}

/// An attestation rests on the files that it cites, which may be of any kind.
fn cited_files_are_unchanged(file: &File, base: &Project<'_>, head: &Project<'_>) -> Result<bool> {
    let attestations = file.document().into_iter().flat_map(|document| &document.attestations);
    for path in attestations.flat_map(|it| Location::in_prose(&it.evidence)).filter_map(|it| normalize(&it.path)) {
        if base.digest(&path)? != head.digest(&path)? {
            return Ok(false);
        }
    }
    Ok(true)
}
