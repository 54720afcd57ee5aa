//! Which of a repository's pages are its specs.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::page_kind::{PageKind, is_shelved, is_spec_folder};
use super::spec_globs::{FolderSizes, PagesByGlob, folder_sizes, group};
use super::survey::SurveyedPage;

/// The specs among `pages`, which hold only the series that are criteria.
/// Where no page is a spec with criteria, they are the pages that are placed as specs and number nothing yet.
pub fn specs(pages: &[SurveyedPage]) -> PagesByGlob<'_> {
    let sizes = folder_sizes(pages);
    let mut groups = numbered_specs(pages, &sizes);
    drop_supporting(&mut groups);
    drop_repeats(&mut groups);
    if groups.is_empty() { unnumbered_specs(pages, &sizes) } else { groups }
}

/// The pages that list criteria under an "Acceptance criteria" label: those placed as specs, or else any others.
pub fn stories(pages: &[SurveyedPage]) -> PagesByGlob<'_> {
    let of_kind = |kind: PageKind| -> Vec<&SurveyedPage> {
        pages.iter().filter(|page| page.kind == kind && !page.listed.is_empty() && !is_shelved(&page.path)).collect()
    };
    let mut stories = of_kind(PageKind::Spec);
    if stories.is_empty() {
        stories = of_kind(PageKind::Other);
    }
    drop_story_summaries(&mut stories);
    let mut groups = group(&stories, &folder_sizes(pages));
    drop_supporting(&mut groups);
    groups
}

/// Takes out each page that only repeats, word for word, the criteria of several smaller pages.
fn drop_story_summaries(stories: &mut Vec<&SurveyedPage>) {
    let mut smallest_page: FxHashMap<&str, &SurveyedPage> = FxHashMap::default();
    for &page in stories.iter() {
        for criterion in &page.listed {
            let smallest = smallest_page.entry(&criterion.text).or_insert(page);
            if page.listed.len() < smallest.listed.len() {
                *smallest = page;
            }
        }
    }
    stories.retain(|page| {
        let homes = page.listed.iter().map(|criterion| &*smallest_page[criterion.text.as_str()].path);
        !is_summary(homes.filter(|home| **home != *page.path).collect(), page.listed.len())
    });
}

/// Marks as derived the pages beside the spec of a feature, where few of the other features have such pages with IDs.
pub fn mark_companions(pages: &mut [SurveyedPage]) {
    let numbered = || pages.iter().filter(|page| page.kind == PageKind::Spec && !page.criteria.is_empty());
    let specs = numbered().filter(|page| page.has_fixed_name() && !is_spec_folder(page.folder()));
    let feature_folders: FxHashSet<&str> = specs.map(|page| page.folder()).collect();
    let is_companion = |page: &SurveyedPage| !page.has_fixed_name() && feature_folders.contains(page.folder());
    let with_companions: FxHashSet<&str> =
        numbered().filter(|page| is_companion(page)).map(|page| page.folder()).collect();
    if 4 * with_companions.len() > feature_folders.len() {
        return;
    }
    let are_companions: Vec<bool> =
        pages.iter().map(|page| page.kind == PageKind::Spec && is_companion(page)).collect();
    for (page, is_companion) in pages.iter_mut().zip(are_companions) {
        if is_companion {
            page.kind = PageKind::Derived;
        }
    }
}

/// Marks as derived each page that gathers the IDs of several specs, in whatever words.
pub fn mark_summaries(pages: &mut [SurveyedPage]) {
    let mut definers: FxHashMap<&str, Vec<&SurveyedPage>> = FxHashMap::default();
    for page in pages.iter().filter(|page| !page.kind.is_secondary()) {
        for id in page.ids() {
            definers.entry(id).or_default().push(page);
        }
    }
    let mut summaries = Vec::new();
    for (index, page) in pages.iter().enumerate().filter(|(_, page)| !page.kind.is_secondary()) {
        let mut homes = Vec::new();
        for id in page.ids() {
            // An ID that more pages have belongs to a series that each spec starts anew.
            if let [one, other] = definers[id][..] {
                let home = if one.path == page.path { other } else { one };
                if home.kind <= page.kind && !home.is_mostly_traces() {
                    homes.push(&*home.path);
                }
            }
        }
        if is_summary(homes, page.criteria.len()) {
            summaries.push(index);
        }
    }
    for index in summaries {
        pages[index].kind = PageKind::Derived;
    }
}

/// Whether all of a page's `total` criteria are also on other pages, and on several. `homes` has such a page for each.
fn is_summary(homes: Vec<&str>, total: usize) -> bool {
    homes.len() == total && homes.iter().any(|home| *home != homes[0])
}

fn numbered_specs<'a>(pages: &'a [SurveyedPage], sizes: &FolderSizes<'_>) -> PagesByGlob<'a> {
    let candidates = defining_pages(pages);
    let likely: Vec<&SurveyedPage> = candidates.iter().copied().filter(|page| !page.kind.is_secondary()).collect();
    let has_placed_specs = likely.iter().any(|page| page.kind == PageKind::Spec);
    let mut groups = group(&likely, sizes);
    groups.retain(|_, members| {
        is_placed_as_specs(members)
            || (!has_placed_specs && any_numbers_from_one(members))
            || mostly_numbers_from_one(members, sizes)
    });
    if groups.is_empty() {
        // As a last resort, the criteria may be in a README or a plan.
        groups = group(&candidates, sizes);
        groups.retain(|_, members| any_numbers_from_one(members));
    }
    groups
}

fn unnumbered_specs<'a>(pages: &'a [SurveyedPage], sizes: &FolderSizes<'_>) -> PagesByGlob<'a> {
    let mut specs = Vec::new();
    for page in pages {
        if page.kind == PageKind::Spec && page.has_fixed_name() && !page.has_remarks && !is_shelved(&page.path) {
            specs.push(page);
        }
    }
    group(&specs, sizes)
}

/// The pages that have criteria, but for templates and for tables that only trace the criteria of specs.
fn defining_pages(pages: &[SurveyedPage]) -> Vec<&SurveyedPage> {
    let specs = pages.iter().filter(|page| page.kind == PageKind::Spec && !page.is_mostly_traces());
    let ids_in_specs: FxHashSet<&str> = specs.flat_map(|page| page.ids()).collect();
    let mut defining = Vec::new();
    for page in pages {
        let only_traces = page.is_mostly_traces() && page.ids().all(|id| ids_in_specs.contains(id));
        if !page.criteria.is_empty() && page.kind != PageKind::Template && !only_traces {
            defining.push(page);
        }
    }
    defining
}

/// Whether one of `members` has the path of a spec, and a second sign agrees: numbering, file name or folder.
fn is_placed_as_specs(members: &[&SurveyedPage]) -> bool {
    let is_numbered = any_numbers_from_one(members);
    let mut placed = members.iter().filter(|page| page.kind == PageKind::Spec);
    placed.any(|page| is_numbered || page.has_fixed_name() || is_spec_folder(page.folder()))
}

fn any_numbers_from_one(members: &[&SurveyedPage]) -> bool {
    members.iter().any(|page| page.numbers_from_one())
}

/// Whether several of `members` number from 1, and those are two thirds of the group and of its folder.
fn mostly_numbers_from_one(members: &[&SurveyedPage], sizes: &FolderSizes<'_>) -> bool {
    let numbering = members.iter().filter(|page| page.numbers_from_one()).count();
    let total = sizes[members[0].folder()].max(members.len());
    numbering > 1 && 3 * numbering >= 2 * total
}

/// Takes out the pages in the subfolders of a spec that has a folder of its own, like `specs/login/api/errors.md`.
fn drop_supporting(groups: &mut PagesByGlob<'_>) {
    let mut feature_folders: FxHashSet<&str> = FxHashSet::default();
    for (glob, members) in groups.iter() {
        if glob.contains("*/") {
            let folders = members.iter().map(|&page| page.folder());
            feature_folders.extend(folders.filter(|folder| !is_spec_folder(folder)));
        }
    }
    for members in groups.values_mut() {
        members.retain(|page| page.has_fixed_name() || !is_below_any(page.folder(), &feature_folders));
    }
    groups.retain(|_, members| !members.is_empty());
}

fn is_below_any(folder: &str, ancestors: &FxHashSet<&str>) -> bool {
    folder.match_indices('/').any(|(slash, _)| ancestors.contains(&folder[..slash]))
}

/// Takes out each page that only repeats the criteria of a group that is likelier to be the original.
fn drop_repeats(groups: &mut PagesByGlob<'_>) {
    let mut originals_first: Vec<_> = groups.iter_mut().collect();
    originals_first.sort_by_key(|(glob, members)| {
        let is_history = is_shelved(glob);
        (is_history, !members[0].has_fixed_name(), members[0].kind, Reverse(members.len()))
    });
    let mut kept = KeptPages::default();
    for (_, members) in originals_first {
        members.retain(|page| !kept.is_repeated_by(page));
        for page in members {
            kept.add(page);
        }
    }
    groups.retain(|_, members| !members.is_empty());
}

/// What the pages that have been kept so far define, against which a later page is checked.
#[derive(Default)]
struct KeptPages<'a> {
    /// The ID and text of every criterion.
    wordings: FxHashSet<(&'a str, &'a str)>,
    /// For each folder that has a page with a fixed name, the IDs of such pages.
    ids_by_folder: FxHashMap<&'a str, FxHashSet<&'a str>>,
    /// The last names of those folders, such as `login`.
    feature_names: FxHashSet<&'a str>,
}

impl<'a> KeptPages<'a> {
    fn add(&mut self, page: &'a SurveyedPage) {
        for criterion in &page.criteria {
            self.wordings.insert((&criterion.id, &criterion.text));
        }
        if page.has_fixed_name() {
            self.ids_by_folder.entry(page.folder()).or_default().extend(page.ids());
            self.feature_names.insert(page.folder_name());
        }
    }

    /// Whether `page` has only the IDs of the spec beside it, or only criteria that were kept in the same words.
    fn is_repeated_by(&self, page: &SurveyedPage) -> bool {
        if let Some(ids_beside) = self.ids_by_folder.get(page.folder())
            && page.ids().all(|id| ids_beside.contains(id))
        {
            return true;
        }
        // The specs of two features may be worded alike, and are still two.
        let is_spec_of_new_feature =
            page.kind == PageKind::Spec && page.has_fixed_name() && !self.feature_names.contains(page.folder_name());
        if is_spec_of_new_feature {
            return false;
        }
        page.criteria.iter().all(|criterion| self.wordings.contains(&(&criterion.id, &criterion.text)))
    }
}
