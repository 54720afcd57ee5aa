//! Recognises a change that cannot alter any finding, as most commits cannot, without running the gate twice.

use std::sync::Arc;

use anyhow::Result;

use crate::gate::locations::spellings;
use crate::index::{self, File, Project};
use crate::scan::{Facts, Location, References};

/// Beyond this many edited tests, the gate and its cache are quicker than parsing each one twice.
const MOST_PARSED: usize = 32;

/// True only if the gate must find the same in both, line numbers aside.
pub fn is_inert(base: &Project<'_>, head: &Project<'_>) -> Result<bool> {
    if base.config.settings != head.config.settings {
        return Ok(false);
    }
    let (mut before, mut after) = (telling_files(base), telling_files(head));
    let mut edited = Vec::new();
    loop {
        let (old, new) = match (before.next(), after.next()) {
            (None, None) => return Ok(edited.len() <= MOST_PARSED && stand_alike(&edited, base, head)?),
            (Some(old), Some(new)) if Arc::ptr_eq(&old.path, &new.path) || old.path == new.path => (old, new),
            _ => return Ok(false),
        };
        let is_same = match (&*old.facts, &*new.facts) {
            (Facts::Test(was), Facts::Test(is)) if was.digest == is.digest => true,
            (Facts::Test(was), Facts::Test(is)) => {
                edited.push((old, new));
                cite_alike(was, is)
            }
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
            .map(|it| (&it.id, &it.attached, it.is_qualified, it.form, file.directive_over(it).map(|over| &over.rest)))
    }
    meaning(was).eq(meaning(is)) && was.directives.iter().map(|it| &it.rest).eq(is.directives.iter().map(|it| &it.rest))
}

fn stand_alike(edited: &[(&File, &File)], base: &Project<'_>, head: &Project<'_>) -> Result<bool> {
    let sides: Vec<(&Project<'_>, &File)> = edited.iter().flat_map(|&(old, new)| [(base, old), (head, new)]).collect();
    let parsed = index::in_parallel(&sides, |(side, file)| side.reread(file, |text| side.structure_of(file, text)))?;
    Ok(parsed.chunks(2).all(|pair| pair[0].grades_like(&pair[1])))
}

/// An attestation rests on the files that it cites, which may be of any kind.
fn cited_files_are_unchanged(file: &File, base: &Project<'_>, head: &Project<'_>) -> Result<bool> {
    let attestations = file.document().into_iter().flat_map(|document| &document.attestations);
    for path in attestations.flat_map(|it| Location::in_prose(&it.evidence)).flat_map(|it| spellings(&it)) {
        if base.digest(&path)? != head.digest(&path)? {
            return Ok(false);
        }
    }
    Ok(true)
}
