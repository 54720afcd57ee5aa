//! Whether a place that exists can bear out a claim. What the code there means is for a reviewer to judge.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::terms::Terms;
use crate::finding::{CriterionIndex, Rule};
use crate::gate::{CitedLines, Linked};
use crate::suite::{CaseKind, NotLive, Outline, Reference};
use crate::wording;

/// The criterion that an item is about, as far as that is known.
#[derive(Clone, Copy)]
pub struct ClaimSubject<'a> {
    pub id: Option<&'a str>,
    /// None for a criterion of an issue.
    pub criterion: Option<CriterionIndex>,
}

/// Why a place shows nothing about an item's criterion, and what to cite instead.
pub struct Objection {
    pub rule: Rule,
    pub cause: String,
    pub fix: &'static str,
}

pub fn objection(cited: &CitedLines<'_>, subject: ClaimSubject<'_>, terms: Terms<'_>) -> Option<Objection> {
    let listed = terms.project().listing.get(&cited.file.path);
    if listed.is_some_and(|file| file.role.is_document()) {
        if is_attestation(cited, subject, terms) {
            return None;
        }
        return Some(Objection {
            rule: Rule::UnsupportedClaim,
            cause: "requirements and testing notes show nothing by themselves".to_owned(),
            fix: "cite the test that checks this criterion; failing that, the code, or a valid `ac-attest` entry for it",
        });
    }
    let outline = cited.file.outline()?;
    let references = cited.file.references();
    CitedCode { cited, outline, references, subject, linked: terms.linked }.objection()
}

/// Cited lines in a file whose tests are known.
struct CitedCode<'a> {
    cited: &'a CitedLines<'a>,
    outline: &'a Outline,
    /// All those of the file.
    references: &'a [Reference],
    subject: ClaimSubject<'a>,
    linked: &'a Linked<'a>,
}

impl CitedCode<'_> {
    /// None if any test in the lines may be the criterion's, or there is no test. Otherwise, what is wrong with the first.
    fn objection(&self) -> Option<Objection> {
        let path = &self.cited.file.path;
        let mut first_objection = None;
        let mut seen: FxHashSet<usize> = FxHashSet::default();
        for offset in self.offsets() {
            let case = match standing(self.outline, offset) {
                Ok(case) => case,
                Err(reason) => {
                    if reason.is_of_test() {
                        first_objection.get_or_insert_with(|| Objection {
                            rule: Rule::UnsupportedClaim,
                            cause: reason.describe(path),
                            fix: reason.fix(),
                        });
                    }
                    continue;
                }
            };
            if !seen.insert(case) {
                continue;
            }
            let references = self.references_of(case);
            let says_nothing = self.subject.id.is_none() || references.is_empty();
            // A group's opening line does not vouch for the tests that a range goes on into.
            if says_nothing && self.outline.cases[case].kind == CaseKind::Group {
                continue;
            }
            if says_nothing || references.iter().any(|reference| self.is_to_subject(reference)) {
                return None;
            }
            let mut names: Vec<String> = references.iter().map(|reference| reference.as_written()).collect();
            names.dedup();
            first_objection.get_or_insert_with(|| Objection {
                rule: Rule::UnsupportedClaim,
                cause: format!(
                    "the test at {path}:{} cites only {}",
                    self.outline.cases[case].line,
                    wording::list(names.iter(), 3)
                ),
                fix: "write or find the test that checks this criterion; if this one does, cite the criterion in it",
            });
        }
        first_objection
    }

    /// The places to look for a test at.
    fn offsets(&self) -> Box<dyn Iterator<Item = u32> + '_> {
        let CitedLines { lines, named, .. } = self.cited;
        if !named.is_empty() {
            return offsets_in(self.cited);
        }
        // A line may hold several tests, so the criterion's own reference on it is looked at too.
        let first = self.references.partition_point(|reference| reference.line < *lines.start());
        let on_the_lines = self.references[first..].iter().take_while(|reference| reference.line <= *lines.end());
        let own = on_the_lines.filter(|reference| self.is_to_subject(reference)).map(|reference| reference.offset);
        Box::new(own.chain(offsets_in(self.cited)))
    }

    fn is_to_subject(&self, reference: &Reference) -> bool {
        // A title, and an ID such as `AC-4.2.2`, are not spelled as their criterion is.
        if reference.form.is_of_scenario() || self.subject.id != Some(reference.id.as_str()) {
            let path = &self.cited.file.path;
            return self.subject.criterion.is_some_and(|criterion| self.linked.counts_for(criterion, path, reference));
        }
        let is_another_instances =
            |criterion| self.linked.counts_for_another(criterion, &self.cited.file.path, reference);
        !self.subject.criterion.is_some_and(is_another_instances)
    }

    /// The references inside a test, and those on the groups around it.
    fn references_of(&self, case: usize) -> Vec<&Reference> {
        let inside = self.within(&self.outline.cases[case].span);
        let mut references: Vec<&Reference> =
            inside.iter().filter(|reference| self.outline.standing(reference.offset).is_ok()).collect();
        for group in self.outline.lineage(case).skip(1) {
            references.extend(self.own_references(group));
        }
        // Words that are no scenario's title say nothing of the test.
        references.retain(|reference| {
            !reference.form.is_of_scenario()
                || self.is_to_subject(reference)
                || !self.linked.specs.definers(&reference.id).is_empty()
        });
        references
    }

    /// The references that speak of `outer` itself, and not of a test in it.
    fn own_references(&self, outer: usize) -> Vec<&Reference> {
        let case = &self.outline.cases[outer];
        let mut references = Vec::new();
        if case.kind == CaseKind::Group {
            // Only these can, and a group may hold thousands of others.
            references.extend(self.within(&case.head));
            references.extend(case.about.iter().flat_map(|&comment| self.within(&self.outline.comments[comment].span)));
            references.sort_by_key(|reference| reference.offset);
        } else {
            references.extend(self.within(&case.span));
        }
        references.retain(|reference| self.outline.standing(reference.offset) == Ok(outer));
        references
    }

    fn within(&self, span: &Range<u32>) -> &[Reference] {
        let start = self.references.partition_point(|reference| reference.offset < span.start);
        let end = self.references.partition_point(|reference| reference.offset < span.end);
        &self.references[start..end]
    }
}

/// Where each test that the location names starts, or else each of its lines.
pub fn offsets_in<'a>(cited: &'a CitedLines<'_>) -> Box<dyn Iterator<Item = u32> + 'a> {
    let CitedLines { file, lines, named } = cited;
    match file.outline() {
        Some(outline) if !named.is_empty() => Box::new(named.iter().map(move |&case| outline.cases[case].head.start)),
        _ => Box::new(file.filled_lines(lines).iter().filter_map(move |&line| file.first_mark(line))),
    }
}

/// As for a reference, except that a line of a multi-line string or a reminder is still a line of its test.
pub fn standing(outline: &Outline, offset: u32) -> Result<usize, NotLive> {
    match (outline.standing(offset), outline.case_at(offset)) {
        (Err(NotLive::Data { .. } | NotLive::Denied { .. }), Some(case))
            if outline.cases[case].kind == CaseKind::Test =>
        {
            outline.cases[case].not_live.clone().map_or(Ok(case), Err)
        }
        (standing, _) => standing,
    }
}

/// Whether the lines hold an attestation that counts, of a criterion that the item may be about.
pub fn is_attestation(cited: &CitedLines<'_>, subject: ClaimSubject<'_>, terms: Terms<'_>) -> bool {
    let is_attested_there = |criterion: CriterionIndex| {
        let Some(attested) = terms.attestations.of(criterion) else { return false };
        *attested.place.path == cited.file.path && cited.lines.contains(&attested.place.line)
    };
    match subject.criterion {
        Some(criterion) => is_attested_there(criterion),
        None => {
            let mut criteria = terms.linked.specs.criteria.iter();
            criteria
                .any(|criterion| subject.id.is_none_or(|id| criterion.id() == id) && is_attested_there(criterion.index))
        }
    }
}
