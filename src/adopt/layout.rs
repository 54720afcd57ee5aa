//! Which pages are specs, and the globs that name them and the specs that will follow.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{PageKind, SurveyedPage, is_spec_folder};
use crate::text::split_path;

/// File names that say what a page is, so that its folder must say which one.
#[rustfmt::skip]
const FIXED_NAMES: &[&str] = &[
    "requirements", "requirement", "spec", "specification", "prd", "story", "stories", "feature", "criteria",
    "acceptance", "acceptance-criteria", "acceptance_criteria", "readme", "index",
];

/// The specs among `pages`, whose criteria are those of the chosen series, by the glob that matches them.
pub fn specs(pages: &[SurveyedPage]) -> BTreeMap<String, Vec<&SurveyedPage>> {
    let sources = pages.iter().filter(|page| page.sort == PageKind::Spec && !page.only_traces());
    let defined: FxHashSet<&str> = sources.flat_map(|page| &page.criteria).map(|it| it.id.as_str()).collect();
    let is_trace =
        |page: &SurveyedPage| page.only_traces() && page.criteria.iter().all(|it| defined.contains(it.id.as_str()));
    let numbering = |sorts: &[PageKind]| {
        group(pages.iter().filter(|it| !it.criteria.is_empty() && sorts.contains(&it.sort) && !is_trace(it)), pages)
    };
    let mut groups = numbering(&[PageKind::Spec, PageKind::Other]);
    let has_specs = groups.values().flatten().any(|page| page.sort == PageKind::Spec);
    let sizes = folder_sizes(pages);
    groups.retain(|_, members| {
        let own = members.iter().filter(|page| page.numbers_its_own()).count();
        let is_placed_as_spec = |page: &&SurveyedPage| {
            page.sort == PageKind::Spec
                && (own > 0 || has_fixed_name(&page.path) || is_spec_folder(split_path(&page.path).0))
        };
        let is_placed_as_specs = members.iter().any(is_placed_as_spec);
        is_placed_as_specs
            || own > 0 && !has_specs
            || own > 1 && 3 * own >= 2 * sizes[split_path(&members[0].path).0].max(members.len())
    });
    if groups.is_empty() {
        groups = numbering(&[PageKind::Spec, PageKind::Other, PageKind::Derived]);
        groups.retain(|_, members| members.iter().any(|page| page.numbers_its_own()));
    }
    drop_supporting(&mut groups);
    drop_repeats(&mut groups);
    groups
}

/// Where specs are kept that number nothing yet.
pub fn unnumbered(pages: &[SurveyedPage]) -> BTreeMap<String, Vec<&SurveyedPage>> {
    let is_spec = |page: &&SurveyedPage| page.sort == PageKind::Spec && has_fixed_name(&page.path) && !page.has_remarks;
    group(pages.iter().filter(is_spec).filter(|page| !page.path.contains("openspec/changes/archive/")), pages)
}

/// `glob` for every OpenSpec change, if it is for one: they come and go.
fn for_any_change(glob: String) -> String {
    static CHANGE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("((?:^|/)openspec/changes/(?:archive/)?)([^/]+)/").expect("valid"));
    let any = |found: &Captures<'_>| format!("{}{}/", &found[1], if &found[2] == "archive" { "archive" } else { "*" });
    CHANGE.replace(&glob, any).into_owned()
}

fn folder_sizes(pages: &[SurveyedPage]) -> FxHashMap<&str, usize> {
    let mut sizes: FxHashMap<&str, usize> = FxHashMap::default();
    pages.iter().for_each(|page| *sizes.entry(split_path(&page.path).0).or_default() += 1);
    sizes
}

fn has_fixed_name(path: &str) -> bool {
    split_path(path).1.to_lowercase().rsplit_once('.').is_some_and(|(stem, _)| FIXED_NAMES.contains(&stem))
}

fn group<'a>(
    members: impl Iterator<Item = &'a SurveyedPage> + Clone,
    all: &[SurveyedPage],
) -> BTreeMap<String, Vec<&'a SurveyedPage>> {
    let beside = |path: &'a str| (split_path(split_path(path).0).0, split_path(path).1);
    let (mut namesakes, mut cousins) = <(FxHashMap<(&str, &str), usize>, FxHashMap<&str, usize>)>::default();
    for page in members.clone() {
        *namesakes.entry(beside(&page.path)).or_default() += 1;
        *cousins.entry(beside(&page.path).0).or_default() += 1;
    }

    let sizes = folder_sizes(all);
    let mut groups: BTreeMap<String, Vec<&SurveyedPage>> = BTreeMap::new();
    for page in members {
        let ((folder, name), (above, _)) = (split_path(&page.path), beside(&page.path));
        let shared = namesakes[&(above, name)];
        let is_fixed = has_fixed_name(&page.path) || shared > 1 && 2 * shared > cousins[above];
        let within = |folder: &str, rest: &str| {
            if folder.is_empty() { rest.to_owned() } else { format!("{}/{rest}", globset::escape(folder)) }
        };
        let ending = name.rsplit('.').next().unwrap_or_default();
        let glob = match page.sort {
            _ if is_fixed
                && !folder.is_empty()
                && (shared > 1 || page.sort == PageKind::Spec && !above.is_empty() && !is_spec_folder(folder)) =>
            {
                within(above, &format!("*/{}", globset::escape(name)))
            }
            PageKind::Spec
                if !is_fixed
                    && !folder.is_empty()
                    && (is_spec_folder(folder) || cousins[above] > 1 || sizes[folder] == 1) =>
            {
                within(folder, &format!("*.{ending}"))
            }
            PageKind::Other if !folder.is_empty() && cousins[above] > 1 => within(folder, &format!("*.{ending}")),
            // The braces give the instance the file's own name.
            _ if !is_fixed && !folder.contains('*') && !name.contains([',', '{', '}']) => {
                within(folder, &format!("{{{}}}", globset::escape(name)))
            }
            _ => globset::escape(&page.path),
        };
        groups.entry(for_any_change(glob)).or_default().push(page);
    }
    groups
}

/// Takes out the pages in the subfolders of a spec that has a folder of its own.
fn drop_supporting(groups: &mut BTreeMap<String, Vec<&SurveyedPage>>) {
    let with_own_folder = groups.iter().filter(|(glob, _)| glob.contains("*/")).flat_map(|(_, members)| members);
    let homes: FxHashSet<&str> =
        with_own_folder.map(|&page| split_path(&page.path).0).filter(|home| !is_spec_folder(home)).collect();
    let is_inside = |page: &SurveyedPage| {
        let folder = split_path(&page.path).0;
        folder.match_indices('/').any(|(end, _)| homes.contains(&folder[..end]))
    };
    groups.values_mut().for_each(|members| members.retain(|page| has_fixed_name(&page.path) || !is_inside(page)));
    groups.retain(|_, members| !members.is_empty());
}

/// Takes out each page that has no ID but those of another, larger group's page: beside it, or in the same words.
fn drop_repeats(groups: &mut BTreeMap<String, Vec<&SurveyedPage>>) {
    let mut order: Vec<String> = groups.keys().cloned().collect();
    let rank = |glob: &String| {
        let members = &groups[glob];
        let is_proposal = glob.contains("changes/") || glob.contains("archive");
        (is_proposal, !has_fixed_name(&members[0].path), members[0].sort, std::cmp::Reverse(members.len()))
    };
    order.sort_by_key(rank);
    let mut ids_by_folder: FxHashMap<&str, BTreeSet<&str>> = FxHashMap::default();
    let mut wordings: FxHashSet<(&str, &str)> = FxHashSet::default();
    let mut names: FxHashSet<&str> = FxHashSet::default();
    for glob in order {
        let members = groups.get_mut(&glob).expect("listed above");
        members.retain(|page| {
            let beside = ids_by_folder.get(split_path(&page.path).0);
            let repeats_ids = beside.is_some_and(|ids| page.criteria.iter().all(|it| ids.contains(it.id.as_str())));
            // Two specs in folders of their own may be worded alike, and are still two.
            let may_be_copy = !has_fixed_name(&page.path)
                || names.contains(split_path(split_path(&page.path).0).1)
                || page.sort != PageKind::Spec;
            let is_copy = may_be_copy && page.criteria.iter().all(|it| wordings.contains(&(&it.id, &it.text)));
            !repeats_ids && !is_copy
        });
        for page in members.iter() {
            wordings.extend(page.criteria.iter().map(|it| (it.id.as_str(), it.text.as_str())));
            if has_fixed_name(&page.path) {
                ids_by_folder
                    .entry(split_path(&page.path).0)
                    .or_default()
                    .extend(page.criteria.iter().map(|it| it.id.as_str()));
                names.insert(split_path(split_path(&page.path).0).1);
            }
        }
    }
    groups.retain(|_, members| !members.is_empty());
}
