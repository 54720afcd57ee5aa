//! Makes an instance of each capability, from its accepted spec and the deltas of the open changes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::capability::{self, CapabilityPage};
use super::location::PageLocation;
use crate::method::instances::{MethodCriterion, MethodFiles, MethodInstance, Progress, ProgressReason};
use crate::method::page::MethodPage;
use crate::method::record::Stage;
use crate::method::tasks;

pub fn find<'p>(files: &MethodFiles<'p>) -> Vec<MethodInstance<'p>> {
    let mut by_capability: BTreeMap<(&str, &str), Vec<PlacedPage<'p>>> = BTreeMap::new();
    for &(path, page) in &files.pages {
        if let Some(PageLocation { root, capability, change }) = PageLocation::of(path) {
            by_capability.entry((root, capability)).or_default().push(PlacedPage { path, page, change });
        }
    }
    let mut instances = Vec::new();
    let mut restated = Vec::new();
    // For each of `restated`, the positions of its instance and of itself in that.
    let mut owners = Vec::new();
    for mut placed in by_capability.into_values() {
        placed.sort_by_key(|page| page.change);
        let Some((mut instance, pages)) = instance_and_pages(&placed, files) else { continue };
        for merged in capability::merge(&pages) {
            if let Cow::Owned(definition) = merged.definition {
                restated.push(definition);
                owners.push((instances.len(), instance.criteria.len()));
            }
            instance.criteria.push(merged.source);
        }
        instances.push(instance);
    }
    // The same files always give the same list, so one that is already kept will do.
    for (definition, (instance, criterion)) in files.restated.get_or_init(|| restated).iter().zip(owners) {
        instances[instance].criteria[criterion].definition = definition;
    }
    instances
}

/// A page of some capability.
struct PlacedPage<'p> {
    path: &'p str,
    page: &'p MethodPage,
    /// The folder of its change. None for an accepted spec.
    change: Option<&'p str>,
}

/// The instance, still without criteria, and the pages to take them from. None if no page is a spec.
/// The accepted spec is the first of `placed`, where there is one.
fn instance_and_pages<'p>(
    placed: &[PlacedPage<'p>],
    files: &MethodFiles<'p>,
) -> Option<(MethodInstance<'p>, Vec<CapabilityPage<'p>>)> {
    let main = placed.iter().find(|placed| placed.page.is_spec())?;
    let mut instance = MethodInstance::of_page(main.path, main.page, None);
    instance.criteria.clear();
    let mut pages = Vec::new();
    for &PlacedPage { path, page, change } in placed {
        let mut criteria: Vec<MethodCriterion<'p>> =
            page.document.criteria.iter().map(|definition| MethodCriterion::new(path, definition)).collect();
        let mut progress = Progress { stage: Stage::Testing, path, line: 1, reason: ProgressReason::Accepted };
        if let Some(folder) = change {
            let list = files.record_beside(folder, tasks::FILE_NAME);
            progress = tasks::progress(path, list);
            if let Some(list) = list {
                instance.records.push(list.path);
                tasks::add_claims(&mut criteria, list);
            }
        }
        for criterion in &mut criteria {
            criterion.progress = Some(progress);
        }
        if instance.progress.is_none_or(|furthest| progress.stage > furthest.stage) {
            instance.progress = Some(progress);
        }
        if path != main.path {
            instance.other_pages.push(path);
        }
        // A task list that cannot be read makes coverage due, and must not retire anything.
        let is_started = matches!(progress.reason, ProgressReason::SomeTicked | ProgressReason::AllTicked);
        pages.push(CapabilityPage { page, criteria, is_accepted: change.is_none(), is_started });
    }
    Some((instance, pages))
}
