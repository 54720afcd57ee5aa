//! Whether a place that exists can bear out a claim. What the code there means is for a reviewer to judge.

use rustc_hash::FxHashSet;

use crate::gate::{CitedLines, Outcome, Shortfall};
use crate::suite::{CaseKind, NotLive, Outline, Reference, References};
use crate::wording;

/// The criterion that an item is about, as far as that is known.
#[derive(Clone, Copy)]
pub struct ClaimSubject<'a> {
    pub id: Option<&'a str>,
    pub position: Option<usize>,
}

pub fn objection(found: &CitedLines, subject: ClaimSubject<'_>, outcome: &Outcome<'_>) -> Option<Shortfall> {
    let path = found.source.path.as_str();
    let file = outcome.project.listing.get(path);
    if file.is_some_and(|file| file.role.is_document()) {
        return (!is_attestation(found, subject, outcome)).then(|| Shortfall {
            cause: "requirements and testing notes show nothing by themselves".to_owned(),
            fix: "cite the test or the code, or a valid `ac-attest` entry for this criterion",
        });
    }
    let outline = found.source.outline()?;
    let unlisted = file.is_none().then(|| References::scan(&found.source.text, &outcome.project.config.grammar));
    let references = file.and_then(|file| file.references()).or(unlisted.as_ref()).map_or(&[][..], |it| &it.references);
    let is_own = |reference: &Reference| {
        let is_elsewhere = |position| outcome.counts_for_another(position, path, reference);
        Some(reference.id.as_str()) == subject.id && !subject.position.is_some_and(is_elsewhere)
    };
    // A line may hold several tests, so the criterion's own reference on it is looked at too.
    let own_offsets = references.iter().filter(|it| found.lines.contains(&it.line) && is_own(it)).map(|it| it.offset);
    let offsets: Vec<u32> = match &found.named[..] {
        [] => own_offsets.chain(found.lines.clone().filter_map(|line| first_mark(found, line))).collect(),
        named => named.iter().map(|&item| outline.cases[item].head.start).collect(),
    };
    let (mut objection, mut seen) = (None, FxHashSet::default());
    for offset in offsets {
        // A reference in a multi-line string counts for nothing, but the line is still in its test.
        let standing = match (outline.standing(offset), outline.case_at(offset)) {
            (Err(NotLive::Data { .. }), Some(item)) if outline.cases[item].kind == CaseKind::Test => {
                outline.cases[item].not_live.clone().map_or(Ok(item), Err)
            }
            (standing, _) => standing,
        };
        let cause = match standing {
            Ok(item) if !seen.insert(item) => continue,
            Ok(item) => {
                let cited: Vec<&Reference> = cited_by(outline, item, references).collect();
                let is_neutral = subject.id.is_none() || cited.is_empty();
                // A group's opening line does not vouch for the tests that a range goes on into.
                if is_neutral && outline.cases[item].kind == CaseKind::Group {
                    continue;
                }
                if is_neutral || cited.iter().any(|reference| is_own(reference)) {
                    return None;
                }
                let mut names: Vec<String> = cited.iter().map(|reference| reference.as_written()).collect();
                names.dedup();
                Shortfall {
                    cause: format!(
                        "the test at {path}:{} cites only {}",
                        outline.cases[item].line,
                        wording::list(names.iter(), 3)
                    ),
                    fix: "give the test that checks this criterion, or cite the criterion in this one if it does",
                }
            }
            Err(reason) if reason.is_of_test() => Shortfall { cause: reason.describe(path), fix: reason.fix() },
            Err(_) => continue,
        };
        objection.get_or_insert(cause);
    }
    objection
}

/// The offset of the first character on `line` that is no space.
pub fn first_mark(found: &CitedLines, line: u32) -> Option<u32> {
    let indent = found.source.line(line).find(|c: char| !c.is_whitespace())?;
    Some((found.source.span(line).start + indent) as u32)
}

/// The references inside `item`, and those on the groups around it.
fn cited_by<'a>(outline: &'a Outline, item: usize, references: &'a [Reference]) -> impl Iterator<Item = &'a Reference> {
    let within = move |item: usize| {
        let span = &outline.cases[item].span;
        let from = references.partition_point(|reference| reference.offset < span.start);
        references[from..].iter().take_while(|reference| reference.offset < span.end)
    };
    let inside = within(item).filter(|reference| outline.standing(reference.offset).is_ok());
    let groups = std::iter::successors(outline.cases[item].group, |&group| outline.cases[group].group);
    inside.chain(groups.flat_map(move |group| within(group).filter(move |it| outline.standing(it.offset) == Ok(group))))
}

fn is_attestation(found: &CitedLines, subject: ClaimSubject<'_>, outcome: &Outcome<'_>) -> bool {
    let by_id = || outcome.criteria.iter().filter(|it| subject.id.is_none_or(|id| it.criterion.id == id)).collect();
    let candidates: Vec<_> = subject.position.map_or_else(by_id, |position| vec![&outcome.criteria[position]]);
    let places = candidates.into_iter().filter_map(|graded| graded.attestation.as_ref()).map(|it| &it.place);
    places.into_iter().any(|place| *place.path == found.source.path && found.lines.contains(&place.line))
}
