//! The checklist that the evidence supports.

use crate::config::Level;
use crate::finding::Place;
use crate::gate::{Citation, Graded, Outcome};
use crate::spec::Criterion;

/// The active criteria that were asked for, each with its best place if it is covered and not hollow.
/// Their files must have been examined.
pub fn entries<'p>(outcome: &Outcome<'p>) -> Vec<(&'p Criterion, Option<Place>)> {
    let active = outcome.selected().filter(|graded| !graded.criterion.retired);
    active.map(|graded| (graded.criterion, best_place(outcome, graded))).collect()
}

fn best_place<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> Option<Place> {
    let reaching = |level| graded.citations.iter().find(|citation| outcome.shortfall(citation, level).is_none());
    let unparsed = || graded.citations.iter().find(|citation| citation.file.language().is_none());
    let best = reaching(Level::Passed).or_else(|| reaching(Level::Tested)).or_else(unparsed);
    let found = best.filter(|_| outcome.is_found(graded) && !outcome.has_failing_test(graded)).map(Citation::place);
    found.or_else(|| Some(graded.attestation.as_ref()?.place.clone()))
}
