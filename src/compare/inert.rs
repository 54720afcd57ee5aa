//! Recognises a change that cannot raise a finding, as most commits cannot, without running the whole gate twice.
//!
//! A criterion's evidence is the best that any one file gives it. So if only tests change, and those alone give each
//! criterion a live test or what they gave it before, the other tests need not be looked at.

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::config::Level;
use crate::finding::{Finding, Identity, Rule};
use crate::gate::locations::spellings;
use crate::gate::{Graded, Outcome, Request, evidence, resolve};
use crate::index::{File, Project};
use crate::spec::Location;

/// Beyond this many changed tests, the whole gate and its cache are quicker than parsing them.
const MOST_PARSED: usize = 32;

/// True only if the gate can find nothing in `head` that it does not find in `base`.
pub fn is_inert(base: &Project, head: &Project) -> Result<bool> {
    if base.config.settings != head.config.settings {
        return Ok(false);
    }
    let (before, after) = differences(&base.listing.files, &head.listing.files);
    let is_test = |file: &&File| file.references().is_some();
    if after.len() > MOST_PARSED || before.len() > MOST_PARSED || !before.iter().chain(&after).all(is_test) {
        return Ok(false);
    }
    let documents: Vec<&File> = head.files().iter().filter(|file| file.role.is_document()).collect();
    if !attested_files_are_unchanged(&documents, base, head)? {
        return Ok(false);
    }
    if before.is_empty() && after.is_empty() {
        return Ok(true);
    }
    let base = base.narrowed_to([&documents[..], &before].concat());
    let head = head.narrowed_to([&documents[..], &after].concat());
    is_no_worse(attributed(&base)?, attributed(&head)?)
}

/// The files of each side that the other lacks or has otherwise, but for tests that say nothing to the gate.
fn differences<'a>(mut base: &'a [File], mut head: &'a [File]) -> (Vec<&'a File>, Vec<&'a File>) {
    let is_telling =
        |file: &&File| file.references().is_none_or(|it| !it.references.is_empty() || !it.directives.is_empty());
    let (mut before, mut after) = (Vec::new(), Vec::new());
    while let Some(path) = base.first().into_iter().chain(head.first()).map(|file| &file.path).min() {
        let [old, new] = [&mut base, &mut head].map(|files| match files.first() {
            Some(file) if file.path == *path => files.split_off_first(),
            _ => None,
        });
        if old.zip(new).is_none_or(|(old, new)| old.differs_from(new)) {
            before.extend(old.filter(is_telling));
            after.extend(new.filter(is_telling));
        }
    }
    (before, after)
}

fn attributed<'p>(project: &'p Project) -> Result<Outcome<'p>> {
    let mut outcome = Outcome::new(project, &Request::default())?;
    resolve::attribute(&mut outcome)?;
    Ok(outcome)
}

/// Both have the same criteria.
fn is_no_worse(mut base: Outcome<'_>, mut head: Outcome<'_>) -> Result<bool> {
    evidence::grade(&mut head)?;
    let is_open = |was: &Graded<'_>, is: &Graded<'_>| is.evidence < Level::Tested && !was.citations.is_empty();
    if base.criteria.iter().zip(&head.criteria).any(|(was, is)| is_open(was, is)) {
        evidence::grade(&mut base)?;
    }
    let keeps_its_evidence = |(was, is): (&Graded<'_>, &Graded<'_>)| {
        is.evidence == Level::Tested || (was.evidence, base.is_hollow(was)) == (is.evidence, head.is_hollow(is))
    };
    let old: FxHashSet<Identity<'_>> = base.findings.iter().map(Finding::identity).collect();
    // Whether a file past a limit is reported depends on the other tests.
    let is_old = |finding: &Finding| finding.rule != Rule::SkippedFile && old.contains(&finding.identity());
    Ok(base.criteria.iter().zip(&head.criteria).all(keeps_its_evidence) && head.findings.iter().all(is_old))
}

/// An attestation rests on the files that it cites, which may be of any kind.
fn attested_files_are_unchanged(documents: &[&File], base: &Project, head: &Project) -> Result<bool> {
    let attestations = documents.iter().filter_map(|file| file.document()).flat_map(|document| &document.attestations);
    for path in attestations.flat_map(|it| Location::in_prose(&it.evidence)).flat_map(|it| spellings(&it)) {
        if base.digest(&path)? != head.digest(&path)? {
            return Ok(false);
        }
    }
    Ok(true)
}
