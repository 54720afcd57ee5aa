//! The narrowest settings that read all of a repository's criteria.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::config_text::WrittenKeys;
use super::id_pattern::{self, stem_of};
use super::layout;
use super::survey::{self, KIRO, PageKind, Series, SurveyedPage};
use crate::config::{Config, List, Settings};
use crate::finding::Place;
use crate::ids::{Definitions, Dialect, Grammar};
use crate::index::Project;
use crate::spec::{Document, Unlabelled};

pub struct Discovery {
    pub settings: Settings,
    /// Pages that number things, and are not taken for specs.
    pub left_out: Vec<Arc<str>>,
    /// Series that are not taken for criteria, the largest first.
    pub other_series: Vec<(String, Series)>,
    /// Pages whose criteria have no IDs.
    pub unlabelled: Vec<(Unlabelled, Place)>,
}

/// The settings of `project`, with those for finding and reading specs filled in unless they are `written`.
pub fn discover(project: &Project, written: &WrittenKeys) -> Result<Discovery> {
    let mut settings = project.config.settings.clone();
    let mut pages = survey::pages(project, written.has("id_pattern").then_some(&settings))?;
    let unlabelled = pages.iter().filter_map(|it| it.unlabelled.map(|(form, line)| (form, Place::new(&it.path, line))));
    let unlabelled = unlabelled.collect();
    if written.has("requirements") {
        pages.retain(|page| project.config.layout.is_requirements(&page.path));
        pages.iter_mut().filter(|page| page.sort != PageKind::Template).for_each(|page| page.sort = PageKind::Spec);
    }
    let other_series = keep_chosen_series(&mut pages, project, written)?;
    let groups = layout::specs(&pages);
    let groups = if groups.is_empty() { layout::unnumbered(&pages) } else { groups };
    let specs: Vec<&SurveyedPage> = groups.values().flatten().copied().collect();
    let is_spec: FxHashSet<&str> = specs.iter().map(|page| &*page.path).collect();

    let is_default = |page: &SurveyedPage| project.config.layout.is_requirements(&page.path);
    let is_stray = |page: &SurveyedPage| {
        !is_spec.contains(&*page.path)
            && (page.sort >= PageKind::Derived || page.has_remarks || page.only_traces() || page.numbers_its_own())
    };
    let defaults_fit =
        specs.iter().all(|page| is_default(page)) && !pages.iter().any(|page| is_default(page) && is_stray(page));
    if !written.has("requirements") && !defaults_fit && !groups.is_empty() {
        settings.requirements = List(Some(groups.keys().cloned().collect()));
    }
    let matched = Config::new(settings.clone())?.layout;
    let is_notes = |page: &SurveyedPage| crate::config::Layout::is_notes_name(crate::text::split_path(&page.path).1);
    let strays = pages.iter().filter(|page| is_stray(page) && matched.is_requirements(&page.path) && !is_notes(page));
    let strays: Vec<String> = strays.map(|page| globset::escape(&page.path)).collect();
    if !written.has("exclude") && !strays.is_empty() {
        settings.exclude = List(Some(strays));
    }
    let ids = || specs.iter().flat_map(|page| &page.criteria).map(|it| it.id.as_str()).filter(|id| stem_of(id) != KIRO);
    if !written.has("id_pattern") && !ids().all(|id| project.config.grammar.is_id(id)) {
        settings.id_pattern = id_pattern::covering(ids());
    }
    let dialect = narrowest_dialect(project, &specs, &settings.id_pattern)?;
    if !written.has("definitions") {
        settings.definitions = dialect.definitions;
    }
    if !written.has("fenced_definitions") {
        settings.fenced_definitions = dialect.fenced_definitions;
    }
    let left_out = pages.iter().filter(|page| !page.criteria.is_empty() && !is_spec.contains(&*page.path));
    Ok(Discovery {
        settings,
        left_out: left_out.map(|page| Arc::clone(&page.path)).collect(),
        other_series,
        unlabelled,
    })
}

/// Leaves each page only the series that are criteria, and returns the others.
fn keep_chosen_series(
    pages: &mut [SurveyedPage],
    project: &Project,
    written: &WrittenKeys,
) -> Result<Vec<(String, Series)>> {
    if written.has("id_pattern") {
        return Ok(Vec::new());
    }
    let numbering =
        |sort: PageKind| pages.iter().filter(|page| page.sort == sort && !page.criteria.is_empty()).collect::<Vec<_>>();
    let is_spec_kit = pages.iter().any(|page| {
        let (folder, name) = crate::text::split_path(&page.path);
        let is_numbered =
            crate::text::split_path(folder).1.split_once('-').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        page.path.starts_with(".specify/") || name == "spec.md" && is_numbered
    });
    let (mut chosen, mut others) = (Vec::new(), BTreeMap::new());
    for sort in [PageKind::Spec, PageKind::Other, PageKind::Derived] {
        let mut voters = numbering(sort);
        voters.retain(|page| sort == PageKind::Spec || page.numbers_its_own());
        let (credible, doubtful): (BTreeMap<_, _>, BTreeMap<_, _>) = survey::series(&voters, project)?
            .into_iter()
            .partition(|(stem, series)| sort == PageKind::Spec || survey::is_credible(stem, series, &voters));
        chosen = survey::choose_series(&credible, is_spec_kit).into_iter().map(str::to_owned).collect();
        credible.into_iter().chain(doubtful).for_each(|(stem, series)| _ = others.entry(stem).or_insert(series));
        if !chosen.is_empty() {
            break;
        }
    }
    let is_chosen = |stem: &str| chosen.iter().any(|it| it == stem);
    pages.iter_mut().for_each(|page| page.criteria.retain(|it| is_chosen(stem_of(&it.id))));
    let mut others: Vec<_> = others.into_iter().filter(|(stem, it)| !is_chosen(stem) && it.criteria > 1).collect();
    others.sort_by_key(|(_, series)| std::cmp::Reverse(series.criteria));
    Ok(others)
}

fn narrowest_dialect(project: &Project, specs: &[&SurveyedPage], pattern: &str) -> Result<Dialect> {
    let with = |definitions, fenced_definitions| Dialect { definitions, fenced_definitions, ..Dialect::default() };
    let count = |is_kiro: bool| {
        specs.iter().flat_map(|page| &page.criteria).filter(|it| (stem_of(&it.id) == KIRO) == is_kiro).count()
    };
    let paths: FxHashSet<&str> = specs.iter().map(|page| &*page.path).collect();
    let dialects = [
        with(Definitions::Strict, false),
        with(Definitions::Loose, false),
        with(Definitions::Strict, true),
        with(Definitions::Loose, true),
    ];
    let grammars = dialects.iter().map(|dialect| Grammar::new(pattern, *dialect)).collect::<Result<Vec<_>>>()?;
    let wanted: rustc_hash::FxHashMap<&str, usize> = specs
        .iter()
        .map(|page| (&*page.path, page.criteria.iter().filter(|it| stem_of(&it.id) != KIRO).count()))
        .collect();
    let needs = |path: &str, text: &str| {
        let mut sizes = grammars.iter().map(|grammar| Document::scan(text, grammar).criteria.len());
        let strict = sizes.next().filter(|strict| *strict < wanted[path])?;
        let loose = sizes.next()?;
        // One ID in a code block, beside criteria outside it, is an example.
        let is_fenced = wanted[path] > loose + 1 || loose == 0;
        let is_loose = if is_fenced { sizes.next()? < wanted[path] } else { loose > strict };
        Some((is_loose, is_fenced))
    };
    let needs = project.search(|path| paths.contains(path), needs)?;
    let (is_loose, is_fenced) = (needs.iter().any(|(_, it)| it.0), needs.iter().any(|(_, it)| it.1));
    Ok(match count(true) {
        numbered if numbered > 0 && (!is_loose || numbered >= count(false)) => with(Definitions::Kiro, is_fenced),
        _ => with(if is_loose { Definitions::Loose } else { Definitions::Strict }, is_fenced),
    })
}
