//! Scenarios that share a title are told apart by their requirements.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use crate::ids::title::JOINT;
use crate::spec::Criterion;

/// The position and the right ID of each of `criteria` that has another: `REQUIREMENT.SCENARIO` for a namesake,
/// and the title alone for any other scenario.
pub fn new_ids<'c>(criteria: impl Iterator<Item = &'c Criterion> + Clone) -> Vec<(usize, CompactString)> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for criterion in criteria.clone() {
        *counts.entry(criterion.short_id()).or_default() += 1;
    }
    let mut new_ids = Vec::new();
    for (position, criterion) in criteria.enumerate() {
        let short_id = criterion.short_id();
        let id = match &criterion.requirement {
            Some(requirement) if counts[short_id] > 1 && !requirement.is_empty() => {
                format_compact!("{requirement}{JOINT}{short_id}")
            }
            _ => short_id.into(),
        };
        if id != criterion.id {
            new_ids.push((position, id));
        }
    }
    new_ids
}
