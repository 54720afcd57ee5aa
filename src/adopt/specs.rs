//! The narrowest settings that read all of a repository's criteria.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::config_text::WrittenKeys;
use super::id_pattern::{self, KIRO_STEM, stem_of};
use super::page_kind::PageKind;
use super::series::{self, Series};
use super::survey::{self, SurveyedPage};
use super::{dialect, layout};
use crate::config::{Config, Layout, List, Settings};
use crate::finding::Place;
use crate::index::Project;
use crate::spec::Unlabelled;

/// What `init` learns from a repository's Markdown: the settings that read its specs, and what those do not read.
pub struct Discovery {
    pub settings: Settings,
    /// Pages that number things, and are not taken for specs.
    pub left_out: Vec<Arc<str>>,
    /// Series that are not taken for criteria, each with its stem, the largest first.
    pub other_series: Vec<(String, Series)>,
    /// Pages whose criteria have no IDs.
    pub unlabelled: Vec<(Unlabelled, Place)>,
}

/// The settings of `project`, with those for finding and reading specs filled in unless they are `written`.
pub fn discover(project: &Project, written: &WrittenKeys) -> Result<Discovery> {
    let current = &project.config;
    let survey_pattern = current.settings.id_pattern.as_deref().unwrap_or(id_pattern::ANY);
    let mut pages = survey::pages(project, survey_pattern)?;
    let unlabelled = unlabelled_places(&pages);
    if written.has("requirements") {
        keep_requirements(&mut pages, &current.layout);
    }
    let other_series = if written.has("id_pattern") { Vec::new() } else { series::keep_criteria(&mut pages, project)? };

    let specs_by_glob = layout::specs(&pages);
    let specs: Vec<&SurveyedPage> = specs_by_glob.values().flatten().copied().collect();
    let spec_paths: FxHashSet<&str> = specs.iter().map(|page| &*page.path).collect();
    let other_pages: Vec<&SurveyedPage> = pages.iter().filter(|page| !spec_paths.contains(&*page.path)).collect();
    let unwanted: Vec<&SurveyedPage> = other_pages.iter().copied().filter(|page| would_mislead(page)).collect();

    let mut settings = current.settings.clone();
    if !written.has("requirements") && !specs.is_empty() && !reads_only_specs(&current.layout, &specs, &unwanted) {
        settings.requirements = List(Some(specs_by_glob.keys().cloned().collect()));
    }
    let exclusions = exclusions(&Config::new(settings.clone())?.layout, &unwanted);
    if !written.has("exclude") && !exclusions.is_empty() {
        settings.exclude = List(Some(exclusions));
    }
    let lettered_ids: Vec<&str> =
        specs.iter().flat_map(|page| page.ids()).filter(|id| stem_of(id) != KIRO_STEM).collect();
    if !written.has("id_pattern") && !lettered_ids.iter().all(|id| current.grammar.is_id(id)) {
        settings.id_pattern = Some(id_pattern::covering(lettered_ids));
    }
    let dialect = dialect::narrowest(project, &specs, &settings.all_ids())?;
    if !written.has("definitions") {
        settings.definitions = dialect.definitions;
    }
    if !written.has("fenced_definitions") {
        settings.fenced_definitions = dialect.fenced_definitions;
    }

    let numbered_others = other_pages.iter().filter(|page| !page.criteria.is_empty());
    let left_out = numbered_others.map(|page| Arc::clone(&page.path)).collect();
    Ok(Discovery { settings, left_out, other_series, unlabelled })
}

fn unlabelled_places(pages: &[SurveyedPage]) -> Vec<(Unlabelled, Place)> {
    let mut places = Vec::new();
    for page in pages {
        if let Some((form, line)) = page.unlabelled {
            places.push((form, Place::new(&page.path, line)));
        }
    }
    places
}

/// Keeps the pages that the user's own `requirements` setting names, and takes all but templates for specs.
fn keep_requirements(pages: &mut Vec<SurveyedPage>, layout: &Layout) {
    pages.retain(|page| layout.is_requirements(&page.path));
    for page in pages {
        if page.kind != PageKind::Template {
            page.kind = PageKind::Spec;
        }
    }
}

/// Whether a page that is not a spec must be kept from being read as one.
/// Any other page is harmless, and may be a spec that has no criteria yet.
fn would_mislead(page: &SurveyedPage) -> bool {
    page.kind.is_secondary() || page.has_remarks || page.is_mostly_traces() || page.numbers_from_one()
}

/// Whether `layout` reads all of `specs` and none of `unwanted`.
fn reads_only_specs(layout: &Layout, specs: &[&SurveyedPage], unwanted: &[&SurveyedPage]) -> bool {
    specs.iter().all(|page| layout.is_requirements(&page.path))
        && !unwanted.iter().any(|page| layout.is_requirements(&page.path))
}

/// A glob for each of the `unwanted` pages that `layout` would read as a spec. Testing notes are never excluded.
fn exclusions(layout: &Layout, unwanted: &[&SurveyedPage]) -> Vec<String> {
    let mut globs = Vec::new();
    for page in unwanted {
        if layout.is_requirements(&page.path) && !Layout::is_notes_name(page.file_name()) {
            globs.push(globset::escape(&page.path));
        }
    }
    globs
}
