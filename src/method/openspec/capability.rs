//! The criteria of one capability, once the open changes have been laid over its accepted spec.

use std::borrow::Cow;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::namesakes;
use crate::ids::title::slug;
use crate::method::instances::MethodCriterion;
use crate::method::page::MethodPage;
use crate::method::record::Stage;
use crate::method::requirement_block::{Operation, RequirementBlock};
use crate::spec::{Criterion, CriterionKind};

/// The accepted spec of a capability, or the delta of one open change.
pub struct CapabilityPage<'p> {
    pub page: &'p MethodPage,
    /// Those of the page, each with its progress.
    pub criteria: Vec<MethodCriterion<'p>>,
    pub is_accepted: bool,
    /// Whether its change has a ticked task, from which on it may reword, rename and retire.
    pub is_started: bool,
}

impl<'p> CapabilityPage<'p> {
    fn blocks(&self) -> &'p [RequirementBlock] {
        &self.page.details.requirements
    }

    fn block_of(&self, criterion: &Criterion) -> &'p RequirementBlock {
        &self.blocks()[self.blocks().partition_point(|block| block.line <= criterion.line) - 1]
    }

    fn removed_names(&self) -> FxHashSet<&'p str> {
        let removals = self.blocks().iter().filter(|block| block.operation == Operation::Remove);
        removals.map(|block| block.name.as_str()).collect()
    }
}

/// One criterion of a capability, however many pages state it.
pub struct MergedCriterion<'p> {
    /// Where it is first defined, and how far it has come.
    pub source: MethodCriterion<'p>,
    /// Owned where the changes make it differ from that page's.
    pub definition: Cow<'p, Criterion>,
    /// The name of its requirement.
    requirement: &'p str,
    is_accepted: bool,
    /// Whether a started change brings it back, so that a removal does not retire it.
    is_added_again: bool,
}

/// What makes two definitions one criterion: the slugs of a scenario's requirement and title, or a requirement's ID.
type MergeKey = (Option<CompactString>, CompactString);

fn merge_key(criterion: &Criterion) -> MergeKey {
    (criterion.requirement.clone(), criterion.short_id().into())
}

/// The accepted spec is the first of `pages`, where there is one.
pub fn merge<'p>(pages: &[CapabilityPage<'p>]) -> Vec<MergedCriterion<'p>> {
    let (accepted, deltas) = pages.split_at(pages.partition_point(|page| page.is_accepted));
    let mut capability = Capability::default();
    for page in accepted {
        capability.add_and_modify(page);
    }
    // All renamings come first, since one change may use the name that another gives.
    for delta in deltas {
        capability.rename(delta);
    }
    for delta in deltas {
        capability.add_and_modify(delta);
    }
    let removed: FxHashSet<&str> =
        deltas.iter().filter(|delta| delta.is_started).flat_map(CapabilityPage::removed_names).collect();
    let mut criteria = capability.criteria;
    for criterion in &mut criteria {
        if removed.contains(criterion.requirement) && !criterion.is_added_again {
            criterion.definition.to_mut().retired = true;
        }
    }
    // Namesakes are those of the whole capability, so that no ID changes when a change is archived.
    for (position, id) in namesakes::new_ids(criteria.iter().map(|criterion| &*criterion.definition)) {
        criteria[position].definition.to_mut().id = id;
    }
    criteria
}

/// The criteria so far, and the ways to find one. Each number is a position in `criteria`.
#[derive(Default)]
struct Capability<'p> {
    criteria: Vec<MergedCriterion<'p>>,
    /// One that is renamed or moved has its old key and its new.
    by_key: FxHashMap<MergeKey, usize>,
    /// By the name of the requirement on the page that first defines them.
    by_requirement: FxHashMap<&'p str, Vec<usize>>,
}

impl<'p> Capability<'p> {
    fn add(&mut self, source: MethodCriterion<'p>, page: &CapabilityPage<'p>) {
        let is_accepted = page.is_accepted;
        let requirement = page.block_of(source.definition).name.as_str();
        self.by_key.insert(merge_key(source.definition), self.criteria.len());
        self.by_requirement.entry(requirement).or_default().push(self.criteria.len());
        let definition = Cow::Borrowed(source.definition);
        self.criteria.push(MergedCriterion { source, definition, requirement, is_accepted, is_added_again: false });
    }

    fn rename(&mut self, delta: &CapabilityPage<'p>) {
        for block in delta.blocks() {
            let Operation::Rename { name, labelled } = &block.operation else { continue };
            // OpenSpec refuses a name that is taken.
            if self.by_requirement.contains_key(name.as_str()) {
                continue;
            }
            let Some(positions) = self.by_requirement.get(block.name.as_str()).cloned() else { continue };
            for &position in &positions {
                let criterion = &mut self.criteria[position];
                let mut renamed = Criterion::clone(&criterion.definition);
                match (renamed.kind, labelled) {
                    (CriterionKind::Scenario, _) => {
                        renamed.requirement = Some(slug(name).into());
                        renamed.story = labelled.as_ref().map(|(id, _)| id.clone());
                    }
                    (_, Some((id, text))) => (renamed.id, renamed.text) = (id.clone(), text.clone()),
                    (_, None) => renamed.retired = true,
                }
                let is_free = *self.by_key.entry(merge_key(&renamed)).or_insert(position) == position;
                if delta.is_started && is_free {
                    criterion.definition = Cow::Owned(renamed);
                    criterion.requirement = name;
                }
            }
            self.by_requirement.insert(name, positions);
        }
    }

    fn add_and_modify(&mut self, delta: &CapabilityPage<'p>) {
        // What a delta removes under one requirement and adds under another has only moved.
        let mut leaving: FxHashMap<CompactString, usize> = FxHashMap::default();
        for block in delta.blocks().iter().filter(|block| block.operation == Operation::Remove) {
            for &position in self.by_requirement.get(block.name.as_str()).into_iter().flatten() {
                leaving.entry(self.criteria[position].definition.short_id().into()).or_insert(position);
            }
        }
        for stated in &delta.criteria {
            let key = merge_key(stated.definition);
            let moved = leaving.remove(&key.1);
            let Some(position) = self.by_key.get(&key).copied().or(moved) else {
                self.add(*stated, delta);
                continue;
            };
            self.by_key.insert(key, position);
            let block = delta.block_of(stated.definition);
            let is_moved = moved == Some(position);
            let criterion = &mut self.criteria[position];
            let is_further = criterion.keep_furthest_progress(stated);
            if !delta.is_started {
                continue;
            }
            criterion.is_added_again |= criterion.is_accepted && block.operation == Operation::Add;
            if is_moved || is_further || block.operation == Operation::Modify {
                criterion.restate(stated.definition);
                criterion.requirement = &block.name;
            }
        }
    }
}

impl<'p> MergedCriterion<'p> {
    /// Of several changes that add a scenario, the one that has come furthest says when it is due.
    /// Returns whether that is now the change of `other`.
    fn keep_furthest_progress(&mut self, other: &MethodCriterion<'p>) -> bool {
        let rank = |criterion: &MethodCriterion<'_>| {
            (criterion.progress.map_or(Stage::Testing, |progress| progress.stage), criterion.claim.is_some())
        };
        let is_further = !self.is_accepted && rank(other) > rank(&self.source);
        if is_further {
            (self.source.progress, self.source.claim) = (other.progress, other.claim);
        }
        is_further
    }

    /// Takes the wording of `other`, and keeps its own place.
    fn restate(&mut self, other: &Criterion) {
        let (line, span) = (self.definition.line, self.definition.span);
        self.definition = Cow::Owned(Criterion { line, span, ..other.clone() });
    }
}
