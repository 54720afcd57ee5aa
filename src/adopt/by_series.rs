//! The narrowest settings that read a repository that uses no method: by its series of IDs, or as plain stories.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::config_text::WrittenKeys;
use super::discovery::{Candidate, Discovery};
use super::id_pattern::{self, KIRO_STEM, stem_of};
use super::page_kind::PageKind;
use super::series::{self, SeriesChoice};
use super::spec_globs::{PagesByGlob, folder_sizes, group};
use super::survey::{self, SurveyedPage};
use super::{dialect, layout};
use crate::config::{Config, Layout, List, Settings};
use crate::finding::Place;
use crate::index::Project;
use crate::method::Method;
use crate::spec::Unlabelled;

/// What `init` may make of the pages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freedom {
    /// It may also choose `stories`, or write nothing.
    Any,
    SeriesOnly,
}

/// Whether `settings` have only the method for any page, and do not say where its pages are.
pub fn needs_pages(settings: &Settings) -> bool {
    settings.method == [Method::for_any_page()] && !settings.requirements.is_set()
}

/// Finds the pages for `method: stories`.
pub fn discover_stories(project: &Project, current: &Config, written: &WrittenKeys) -> Result<Discovery> {
    let pages = survey::pages(project, id_pattern::ANY)?;
    as_stories(current, &pages, &layout::stories(&pages), written)
}

pub fn discover(project: &Project, current: &Config, written: &WrittenKeys, freedom: Freedom) -> Result<Discovery> {
    let mut pages = survey::pages(project, current.settings.id_pattern.as_deref().unwrap_or(id_pattern::ANY))?;
    if written.has("requirements") {
        keep_requirements(&mut pages, &current.layout);
    } else {
        layout::mark_companions(&mut pages);
    }
    let choice =
        if written.has("id_pattern") { SeriesChoice::default() } else { series::choose(&mut pages, project, current)? };
    layout::mark_summaries(&mut pages);
    let specs = layout::specs(&pages);
    let mut discovery = as_series(project, current, &pages, &specs, written)?;
    if freedom == Freedom::SeriesOnly {
        return Ok(Discovery { other_series: choice.others, ..discovery });
    }

    let series_layout = Config::new(discovery.settings.clone())?.layout;
    let stories = layout::stories(&pages);
    let (same_pages, other_pages): (Vec<&SurveyedPage>, Vec<&SurveyedPage>) =
        stories.values().flatten().partition(|page| series_layout.is_requirements(&page.path));
    let read = specs.values().flatten().map(|page| page.criteria.len()).sum::<usize>();
    let listed = |pages: &[&SurveyedPage]| pages.iter().map(|page| page.listed.len()).sum::<usize>();

    // Tests name such a page as `Story 4.2`, so reading as much is then enough.
    let are_numbered_stories = 2 * same_pages.iter().filter(|page| page.has_story_number).count() > same_pages.len();
    let reads_more = listed(&same_pages) > read || (listed(&same_pages) == read && are_numbered_stories);
    let wins_on_same_pages = reads_more && keeps_labels(&specs);
    let wins_elsewhere = !choice.is_cited && listed(&other_pages) > read + choice.criteria_elsewhere();
    if !written.has("id_pattern") && (wins_on_same_pages || wins_elsewhere) {
        return as_stories(current, &pages, &stories, written);
    }
    if listed(&other_pages) + choice.criteria_elsewhere() > read && !written.has("requirements") {
        return Ok(Discovery::unsure(&current.settings, candidates(&pages, &specs, &stories, &choice)));
    }
    discovery.other_series = choice.others;
    Ok(discovery)
}

/// Whether `stories` reads the `AC` lines of `specs` too, but for a few, and under the IDs by which tests cite them.
fn keeps_labels(specs: &PagesByGlob<'_>) -> bool {
    let digits = |id: &str| id.chars().filter(char::is_ascii_digit).skip_while(|c| *c == '0').collect::<String>();
    let mut labelled = 0;
    let mut kept = 0;
    for page in specs.values().flatten() {
        for criterion in page.criteria.iter().filter(|criterion| stem_of(&criterion.id) == "AC") {
            labelled += 1;
            if let Ok(index) = page.listed.binary_search_by_key(&criterion.line, |listed| listed.line) {
                let listed_id = &page.listed[index].id;
                let has_only_numbers = !criterion.id["AC".len()..].contains(|c: char| c.is_ascii_uppercase());
                if *listed_id == criterion.id || (has_only_numbers && digits(listed_id) == digits(&criterion.id)) {
                    kept += 1;
                }
            }
        }
    }
    20 * kept >= 19 * labelled
}

fn candidates(
    pages: &[SurveyedPage],
    specs: &PagesByGlob<'_>,
    stories: &PagesByGlob<'_>,
    choice: &SeriesChoice,
) -> Vec<Candidate> {
    let candidate = |method: Option<Method>, groups: &PagesByGlob<'_>, criteria: usize| Candidate {
        method,
        globs: groups.keys().cloned().collect(),
        criteria,
        pages: groups.values().map(Vec::len).sum(),
    };
    let mut candidates = vec![
        candidate(None, specs, specs.values().flatten().map(|page| page.criteria.len()).sum()),
        candidate(
            Some(Method::for_any_page()),
            stories,
            stories.values().flatten().map(|page| page.listed.len()).sum(),
        ),
    ];
    let sizes = folder_sizes(pages);
    for (_, series) in &choice.others {
        let paths: FxHashSet<&str> = series.paths_elsewhere.iter().map(|path| &**path).collect();
        let members: Vec<&SurveyedPage> = pages.iter().filter(|page| paths.contains(&*page.path)).collect();
        candidates.push(candidate(None, &group(&members, &sizes), series.criteria_elsewhere));
    }
    candidates.retain(|candidate| candidate.criteria > 0);
    candidates
}

fn as_stories(
    current: &Config,
    pages: &[SurveyedPage],
    stories: &PagesByGlob<'_>,
    written: &WrittenKeys,
) -> Result<Discovery> {
    let mut settings = Settings { method: vec![Method::for_any_page()], ..current.settings.clone() };
    if stories.is_empty() {
        return Ok(Discovery { settings: Settings { method: Vec::new(), ..settings }, ..Discovery::default() });
    }
    if !written.has("requirements") {
        settings.requirements = List(Some(stories.keys().cloned().collect()));
    }
    let story_paths: FxHashSet<&str> = stories.values().flatten().map(|page| &*page.path).collect();
    let others: Vec<&SurveyedPage> = pages.iter().filter(|page| !story_paths.contains(&*page.path)).collect();
    let unwanted: Vec<&SurveyedPage> =
        others.iter().copied().filter(|page| page.kind.is_secondary() || !page.listed.is_empty()).collect();
    exclude(&mut settings, &unwanted, written)?;
    let numbers_things =
        |page: &&&SurveyedPage| page.kind != PageKind::Template && page.listed.len() + page.criteria.len() > 0;
    let left_out = others.iter().filter(numbers_things).map(|page| Arc::clone(&page.path)).collect();
    Ok(Discovery { settings, left_out, ..Discovery::default() })
}

fn as_series(
    project: &Project,
    current: &Config,
    pages: &[SurveyedPage],
    specs_by_glob: &PagesByGlob<'_>,
    written: &WrittenKeys,
) -> Result<Discovery> {
    let specs: Vec<&SurveyedPage> = specs_by_glob.values().flatten().copied().collect();
    let spec_paths: FxHashSet<&str> = specs.iter().map(|page| &*page.path).collect();
    let other_pages: Vec<&SurveyedPage> = pages.iter().filter(|page| !spec_paths.contains(&*page.path)).collect();
    let unwanted: Vec<&SurveyedPage> = other_pages.iter().copied().filter(|page| would_mislead(page)).collect();

    let mut settings = current.settings.clone();
    if !written.has("requirements") && !specs.is_empty() && !reads_only_specs(&current.layout, &specs, &unwanted) {
        settings.requirements = List(Some(specs_by_glob.keys().cloned().collect()));
    }
    exclude(&mut settings, &unwanted, written)?;
    let lettered_ids: BTreeSet<&str> =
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
    if !written.has("labelled_definitions") {
        settings.labelled_definitions = dialect.labelled_definitions;
    }

    let numbered_others =
        other_pages.iter().filter(|page| !page.criteria.is_empty() && page.kind != PageKind::Template);
    let left_out = numbered_others.map(|page| Arc::clone(&page.path)).collect();
    Ok(Discovery { settings, left_out, unlabelled: unlabelled_places(pages), ..Discovery::default() })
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

/// Sets `exclude` to those of the `unwanted` pages that `settings` would read as specs. Testing notes stay.
fn exclude(settings: &mut Settings, unwanted: &[&SurveyedPage], written: &WrittenKeys) -> Result<()> {
    let layout = Layout::new(settings)?;
    let mut globs = Vec::new();
    for page in unwanted {
        if layout.is_requirements(&page.path) && !Layout::is_notes_name(page.file_name()) {
            globs.push(globset::escape(&page.path));
        }
    }
    if !written.has("exclude") && !globs.is_empty() {
        settings.exclude = List(Some(globs));
    }
    Ok(())
}
