//! Puts the signals together, for a whole project or for a few criteria.

use anyhow::Result;
use rayon::prelude::*;

use super::candidates::Ranker;
use super::catalog::Catalog;
use super::owners::propose_instances;
use super::proposal::{CriterionProposal, Proposals};
use super::ties::{Commit, Ties};
use crate::config::Level;
use crate::gate::{Coverage, GatedCriterion, Linked};

/// Whether `link` looks for a test for it: it is active, and neither a live test nor an attestation covers it.
pub fn lacks_a_test(coverage: &Coverage<'_>, criterion: &GatedCriterion<'_>) -> bool {
    let is_tested =
        coverage.grade(criterion).level >= criterion.require.min(Level::Tested) && !coverage.grade(criterion).is_hollow;
    !criterion.is_retired() && !is_tested && coverage.attestation(criterion).is_none()
}

/// Every proposal for the instances that the run asks about.
pub fn propose(coverage: &Coverage<'_>, history: impl FnOnce() -> Vec<Commit> + Send) -> Result<Proposals> {
    let linked = &coverage.linked;
    let wanted: Vec<&GatedCriterion<'_>> =
        linked.specs.selected_criteria().filter(|criterion| lacks_a_test(coverage, criterion)).collect();
    let (catalog, mut ties) = signals(linked, history)?;
    let criteria = rank(linked, &catalog, &ties, &wanted);

    // A file is judged as if its sure tests were linked already, so that a second run has nothing to add.
    for criterion in &criteria {
        for test in criterion.candidates.iter().filter(|test| test.sure) {
            ties.add_citation(test.file, linked.specs[criterion.index].instance);
        }
    }
    let mut files = propose_instances(linked, &catalog, &ties)?;
    // A comment governs the rest of its file, so a file's parts go together.
    files.retain(|parts| parts.iter().any(|part| linked.specs[part.index].is_selected));
    Ok(Proposals { files, criteria, catalog })
}

/// The candidates for `wanted` alone, which are in the project's order.
pub fn candidates_for(
    linked: &Linked<'_>,
    wanted: &[&GatedCriterion<'_>],
    history: impl FnOnce() -> Vec<Commit> + Send,
) -> Result<Vec<CriterionProposal>> {
    let (catalog, ties) = signals(linked, history)?;
    Ok(rank(linked, &catalog, &ties, wanted))
}

fn signals(linked: &Linked<'_>, history: impl FnOnce() -> Vec<Commit> + Send) -> Result<(Catalog, Ties)> {
    let (catalog, commits) = std::thread::scope(|scope| {
        let commits = scope.spawn(history);
        (Catalog::read(linked), commits.join().expect("reading history does not panic"))
    });
    let catalog = catalog?;
    let ties = Ties::find(linked, &catalog, &commits)?;
    Ok((catalog, ties))
}

fn rank(linked: &Linked<'_>, catalog: &Catalog, ties: &Ties, wanted: &[&GatedCriterion<'_>]) -> Vec<CriterionProposal> {
    let ranker = Ranker::new(linked, catalog, ties);
    wanted.par_chunk_by(|a, b| a.instance == b.instance).flat_map_iter(|of_one| ranker.rank(of_one)).collect()
}
