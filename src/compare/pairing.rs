//! Which instance and criterion of the base each one of the head used to be.

use std::cmp::Reverse;

use anyhow::Result;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::finding::InstanceIndex;
use crate::gate::{Coverage, GatedCriterion, Instance, Specs};
use crate::index::File;

/// Two versions of a project, side by side.
pub struct Pairing<'a> {
    pub base: &'a Coverage<'a>,
    pub head: &'a Coverage<'a>,
    pub instances: InstancePairs,
}

impl<'a> Pairing<'a> {
    pub fn new(base: &'a Coverage<'a>, head: &'a Coverage<'a>) -> Self {
        Self { base, head, instances: InstancePairs::find(base.specs(), head.specs()) }
    }

    /// The base's criterion with the instance and ID of this one of the head, however it was worded.
    pub fn earlier(&self, criterion: &GatedCriterion<'_>) -> Option<&'a GatedCriterion<'a>> {
        self.base.specs().criterion(self.instances.earlier(criterion.instance)?, criterion.id())
    }

    /// What this criterion of the base has become.
    pub fn later(&self, criterion: &GatedCriterion<'_>) -> Option<&'a GatedCriterion<'a>> {
        self.head.specs().criterion(self.instances.later(criterion.instance)?, criterion.id())
    }

    /// Whether the base has this criterion of the head, in the same words.
    pub fn is_unchanged(&self, criterion: &GatedCriterion<'_>) -> bool {
        self.earlier(criterion).is_some_and(|earlier| earlier.definition.reads_like(criterion.definition))
    }

    /// Whether the base has this file of the head, with the same text.
    pub fn is_untouched(&self, file: &File) -> Result<bool> {
        Ok(self.base.project().digest(&file.path)? == file.facts.digest())
    }

    pub fn have_same_settings(&self) -> bool {
        self.base.project().config.settings == self.head.project().config.settings
    }
}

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

    /// An instance that vanished lives on in a new one that has at least half of its criteria.
    fn pair_by_criteria<'a>(&mut self, base: &Specs<'a>, head: &Specs<'a>) {
        let id_and_wording =
            |criterion: &GatedCriterion<'a>| (criterion.id(), criterion.definition.letters().collect::<String>());
        let mut vanished: FxHashMap<(&str, String), Vec<InstanceIndex>> = FxHashMap::default();
        for criterion in &base.criteria {
            if self.later[criterion.instance].is_none() {
                vanished.entry(id_and_wording(criterion)).or_default().push(criterion.instance);
            }
        }
        for new in head.instances.indices() {
            if vanished.is_empty() || self.earlier[new].is_some() {
                continue;
            }
            let mut shared: FxHashMap<InstanceIndex, usize> = FxHashMap::default();
            for criterion in head.criteria_of(new) {
                let Some(owners) = vanished.get(&id_and_wording(criterion)) else { continue };
                for &old in owners {
                    *shared.entry(old).or_default() += 1;
                }
            }
            shared.retain(|&old, count| self.later[old].is_none() && 2 * *count >= base[old].criteria.len());
            if let Some((old, _)) = shared.into_iter().max_by_key(|&(old, count)| (count, Reverse(old))) {
                self.pair_if_free(old, new);
            }
        }
    }
}
