//! Where a method's specs are in one repository: in its own places, below a subfolder, or moved.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::page_kind;
use crate::config::{Globs, has_wildcard};
use crate::method::Method;
use crate::text::split_path;

/// A method's places with their start changed: `docs/kiro/` for `.kiro/`, or `apps/web/` put before them all.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// What the repository has. Empty, or ends in `/`.
    pub start: String,
    /// What the method's own places have there. Empty, or ends in `/`.
    pub replaced: &'static str,
}

impl Site {
    pub fn is_moved(&self) -> bool {
        *self != Self::default()
    }

    /// The globs of the specs of `method` at this site.
    pub fn globs(&self, method: Method) -> Vec<String> {
        let rests = method.definition().places.iter().filter_map(|place| place.strip_prefix(self.replaced));
        rests.map(|rest| format!("{}{rest}", globset::escape(&self.start))).collect()
    }
}

/// One method's places, compiled, and the folders of a repository that have its marker.
pub struct MethodPlaces {
    method: Method,
    places: Globs,
    /// Each is empty, or ends in `/`.
    pub marked_folders: BTreeSet<String>,
    /// The places without their first folder, their first two and so on, the longest first.
    endings: Globs,
    /// For each of `endings`, what was taken off.
    taken_off: Vec<&'static str>,
    /// For each of `endings`, whether it stands for pages of any name, at any depth.
    has_any_depth: Vec<bool>,
}

impl MethodPlaces {
    /// `paths` are those of all the repository's files.
    pub fn new(method: Method, paths: &[Arc<str>]) -> Result<Self> {
        let definition = method.definition();
        let mut marked_folders = BTreeSet::new();
        for path in paths {
            for marker in definition.markers {
                if let Some(folder) = folder_with(marker, path)
                    && !page_kind::holds_samples(folder)
                {
                    marked_folders.insert(folder.to_owned());
                }
            }
        }

        let mut splits: Vec<(&'static str, &'static str)> = Vec::new();
        for place in definition.places {
            splits.push(("", place));
            let cuts = place.match_indices('/').map(|(slash, _)| place.split_at(slash + 1));
            splits.extend(cuts.filter(|(start, _)| !has_wildcard(start) && !start.contains('{')));
        }
        splits.sort_by_key(|(start, _)| start.matches('/').count());
        let endings: Vec<&str> = splits.iter().map(|(_, end)| shortest_match(end)).collect();
        Ok(Self {
            method,
            places: Globs::of_files_in_any_case("method", definition.places)?,
            marked_folders,
            endings: Globs::of_files_in_any_case("method", &endings)?,
            taken_off: splits.iter().map(|(start, _)| *start).collect(),
            has_any_depth: splits.iter().map(|(_, end)| end.starts_with("**/*")).collect(),
        })
    }

    /// The site of a page that is in one of the method's own places, from the root or from a marked folder.
    pub fn own_site(&self, path: &str) -> Option<Site> {
        if self.places.is_match(path) {
            return Some(Site::default());
        }
        let (start, _) =
            splits_of(path).find(|(start, rest)| self.marked_folders.contains(*start) && self.places.is_match(rest))?;
        Some(Site { start: start.to_owned(), replaced: "" })
    }

    /// The site that has the page at `path` and differs least from the method's own places.
    pub fn moved_site(&self, path: &str) -> Option<Site> {
        let mut best: Option<(usize, &str)> = None;
        for (start, rest) in splits_of(path) {
            if let Some(&ending) = self.endings.matching(rest).first()
                && best.is_none_or(|(best_ending, _)| ending < best_ending)
            {
                best = Some((ending, start));
            }
        }
        let (ending, start) = best?;
        // Where any depth will do, `stories/epic-1` is one of many folders in `stories`.
        let (above, folder) = split_path(start.trim_end_matches('/'));
        let is_one_of_many = self.has_any_depth[ending] && !above.is_empty() && folder.contains(char::is_numeric);
        let start = if is_one_of_many { format!("{above}/") } else { start.to_owned() };
        // A glob for every page of the repository names no specs.
        if start.is_empty() && self.has_any_depth[ending] {
            return None;
        }
        Some(Site { start, replaced: self.taken_off[ending] })
    }

    /// Whether `path` is in a folder that the method keeps for itself, such as `openspec`.
    pub fn is_in_own_folder(&self, path: &str) -> bool {
        let mut first_folders = self.method.definition().markers.iter().filter_map(|marker| marker.split('/').next());
        first_folders.any(|folder| folder_with(folder, path).is_some())
    }

    pub fn is_marked(&self, site: &Site) -> bool {
        site.replaced.is_empty() && self.marked_folders.contains(&site.start)
    }
}

/// A glob that opens with `**` would match from any folder, and so would not tell where a site starts.
/// `**/spec.md` needs a folder to name the spec, and `**/*.md` needs none.
fn shortest_match(glob: &str) -> &str {
    match glob.strip_prefix("**/") {
        Some(name) if name.starts_with('*') => name,
        Some(_) => &glob[1..],
        None => glob,
    }
}

/// The start of `path` that stands before the file or folder `marker`.
fn folder_with<'a>(marker: &str, path: &'a str) -> Option<&'a str> {
    let opens_with_marker =
        |rest: &str| rest.strip_prefix(marker).is_some_and(|after| after.is_empty() || after.starts_with('/'));
    splits_of(path).find(|(_, rest)| opens_with_marker(rest)).map(|(start, _)| start)
}

/// `a/b.md` as `("", "a/b.md")` and as `("a/", "b.md")`.
fn splits_of(path: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::once(("", path)).chain(path.match_indices('/').map(|(slash, _)| path.split_at(slash + 1)))
}
