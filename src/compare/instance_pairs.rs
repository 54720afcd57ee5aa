//! Which instance of the base each one of the head used to be.

use std::cmp::Reverse;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::gist::Gist;
use crate::finding::InstanceIndex;
use crate::gate::{Instance, Specs};

/// Which instances of a base and a head are the same one, though it may have been renamed or moved.
pub struct InstancePairs {
    /// By the instance in the head, the one in the base.
    earlier: IndexVec<InstanceIndex, Option<InstanceIndex>>,
    /// By the instance in the base, the one in the head.
    later: IndexVec<InstanceIndex, Option<InstanceIndex>>,
}

impl InstancePairs {
    /// Pairs by name and path, then by name, then by path, and last by criteria.
    pub fn find(base: &Specs<'_>, head: &Specs<'_>) -> Self {
        let mut pairs =
            Self { earlier: index_vec![None; head.instances.len()], later: index_vec![None; base.instances.len()] };
        let by_path: FxHashMap<&str, &Instance<'_>> = base.instances.iter().map(|old| (&*old.file.path, old)).collect();
        for new in &head.instances {
            if let Some(old) = by_path.get(&*new.file.path)
                && old.name == new.name
            {
                pairs.pair_if_free(old.index, new.index);
            }
        }
        for new in &head.instances {
            if pairs.earlier[new.index].is_none()
                && let Some(&old) = base.named(new.name).iter().find(|&&old| pairs.later[old].is_none())
            {
                pairs.pair_if_free(old, new.index);
            }
        }
        for new in &head.instances {
            if let Some(old) = by_path.get(&*new.file.path) {
                pairs.pair_if_free(old.index, new.index);
            }
        }
        pairs.pair_by_criteria(base, head);
        pairs
    }

    pub fn earlier(&self, in_head: InstanceIndex) -> Option<InstanceIndex> {
        self.earlier[in_head]
    }

    pub fn later(&self, in_base: InstanceIndex) -> Option<InstanceIndex> {
        self.later[in_base]
    }

    fn pair_if_free(&mut self, old: InstanceIndex, new: InstanceIndex) {
        if self.later[old].is_none() && self.earlier[new].is_none() {
            self.later[old] = Some(new);
            self.earlier[new] = Some(old);
        }
    }

    /// An instance that vanished lives on in a new one that has at least half of its wordings, under whichever IDs.
    fn pair_by_criteria(&mut self, base: &Specs<'_>, head: &Specs<'_>) {
        let mut vanished: FxHashMap<Gist, Vec<InstanceIndex>> = FxHashMap::default();
        let mut wording_counts: FxHashMap<InstanceIndex, usize> = FxHashMap::default();
        for old in base.instances.indices().filter(|&old| self.later[old].is_none()) {
            let gists = gists_of(base, old);
            wording_counts.insert(old, gists.len());
            for gist in gists {
                vanished.entry(gist).or_default().push(old);
            }
        }
        for new in head.instances.indices() {
            if vanished.is_empty() || self.earlier[new].is_some() {
                continue;
            }
            let mut shared: FxHashMap<InstanceIndex, usize> = FxHashMap::default();
            for gist in gists_of(head, new) {
                for &old in vanished.get(&gist).into_iter().flatten() {
                    *shared.entry(old).or_default() += 1;
                }
            }
            shared.retain(|&old, count| self.later[old].is_none() && 2 * *count >= wording_counts[&old]);
            if let Some((old, _)) = shared.into_iter().max_by_key(|&(old, count)| (count, Reverse(old))) {
                self.pair_if_free(old, new);
            }
        }
    }
}

/// A criterion that has no words is known by its ID.
fn gists_of(specs: &Specs<'_>, instance: InstanceIndex) -> FxHashSet<Gist> {
    let mut gists = FxHashSet::default();
    for criterion in specs.criteria_of(instance) {
        let gist = Gist::of(criterion.definition);
        gists.insert(if gist.as_str().is_empty() { Gist::of_text(criterion.id()) } else { gist });
    }
    gists
}
