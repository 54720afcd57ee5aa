//! The globs that name some pages, and the specs that will be written after them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::page_kind::{PageKind, is_spec_folder};
use super::survey::SurveyedPage;

/// Some pages, under the globs that name them. No glob is without a page.
pub type PagesByGlob<'a> = BTreeMap<String, Vec<&'a SurveyedPage>>;

/// The number of pages directly in each folder.
pub type FolderSizes<'a> = FxHashMap<&'a str, usize>;

pub fn folder_sizes(pages: &[SurveyedPage]) -> FolderSizes<'_> {
    let mut sizes = FolderSizes::default();
    for page in pages {
        *sizes.entry(page.folder()).or_default() += 1;
    }
    sizes
}

/// Gives each of `pages` a glob, such as `specs/*/spec.md`. `sizes` counts all pages, and not only these.
pub fn group<'a>(pages: &[&'a SurveyedPage], sizes: &FolderSizes<'_>) -> PagesByGlob<'a> {
    let mut cousins: FxHashMap<&str, usize> = FxHashMap::default();
    let mut namesakes: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    for page in pages {
        *cousins.entry(page.folder_above()).or_default() += 1;
        *namesakes.entry((page.folder_above(), page.file_name())).or_default() += 1;
    }

    let mut groups = PagesByGlob::new();
    for page in pages {
        let neighbours = PageNeighbours {
            in_folder: sizes[page.folder()],
            cousins: cousins[page.folder_above()],
            namesakes: namesakes[&(page.folder_above(), page.file_name())],
        };
        let glob = glob_for(page, &neighbours);
        groups.entry(glob).or_default().push(page);
    }
    // `specs/*.md` already has `specs/prd.md`.
    for page in pages {
        let wider = within(page.folder(), "*.md");
        if page.path.ends_with(".md")
            && groups.contains_key(&wider)
            && let Some(alone) = groups.remove(&globset::escape(&page.path))
        {
            groups.entry(wider).or_default().extend(alone);
        }
    }
    groups
}

/// Counts of the pages around one page, such as `specs/login/spec.md`. Each count includes that page.
struct PageNeighbours {
    /// All pages in `specs/login`.
    in_folder: usize,
    /// The pages being grouped that match `specs/*/*`.
    cousins: usize,
    /// Those of them that match `specs/*/spec.md`.
    namesakes: usize,
}

fn glob_for(page: &SurveyedPage, neighbours: &PageNeighbours) -> String {
    let folder = page.folder();
    let name = page.file_name();
    // A name that most of the cousins share is as good as a well-known one.
    let is_shared_name = neighbours.namesakes > 1 && 2 * neighbours.namesakes > neighbours.cousins;
    let has_fixed_name = page.has_fixed_name() || is_shared_name;

    if !folder.is_empty() {
        // A folder for each spec: `specs/*/spec.md`.
        let is_in_feature_folder =
            page.kind == PageKind::Spec && !page.folder_above().is_empty() && !is_spec_folder(folder);
        if has_fixed_name && (neighbours.namesakes > 1 || is_in_feature_folder) {
            return within(page.folder_above(), &format!("*/{}", globset::escape(name)));
        }

        // A file for each spec: `specs/*.md`.
        let folder_holds_specs = match page.kind {
            PageKind::Spec if has_fixed_name => false,
            PageKind::Spec => is_spec_folder(folder) || neighbours.cousins > 1 || neighbours.in_folder == 1,
            PageKind::Other => neighbours.cousins > 1,
            PageKind::Derived | PageKind::Template => false,
        };
        if folder_holds_specs {
            let extension = name.rsplit('.').next().unwrap_or_default();
            return within(folder, &format!("*.{extension}"));
        }
    }

    // This file alone. The braces of `docs/{login.md}` name the instance after the file, and not after its folder.
    let can_use_braces = !folder.contains('*') && !name.contains([',', '{', '}']);
    if !has_fixed_name && can_use_braces {
        return within(folder, &format!("{{{}}}", globset::escape(name)));
    }
    globset::escape(&page.path)
}

/// `glob`, below the literal `folder`.
fn within(folder: &str, glob: &str) -> String {
    if folder.is_empty() { glob.to_owned() } else { format!("{}/{glob}", globset::escape(folder)) }
}
