//! The settings that read the specs of the methods that a repository uses.

use std::collections::{BTreeMap, BTreeSet};

use super::config_text::WrittenKeys;
use super::id_pattern::{self, stem_of};
use super::lookalikes;
use super::sightings::Sighting;
use crate::config::{List, Settings};
use crate::ids::{Dialect, Grammar};
use crate::spec::CriterionKind;

/// `current`, with `method` and what it needs filled in unless that is `written`.
pub fn settings(current: &Settings, sightings: &[Sighting], written: &WrittenKeys) -> Settings {
    let mut settings = current.clone();
    settings.method = sightings.iter().map(|sighting| sighting.method).collect();

    let has_moved = sightings.iter().flat_map(|sighting| &sighting.sites).any(|site| site.is_moved());
    if has_moved && !written.has("requirements") {
        settings.requirements = List(Some(sightings.iter().flat_map(globs_of).collect()));
    }
    let templates = sightings.iter().flat_map(|sighting| &sighting.templates);
    let exclusions: BTreeSet<String> = templates.map(|path| globset::escape(path)).collect();
    if !exclusions.is_empty() && !written.has("exclude") {
        settings.exclude = List(Some(exclusions.into_iter().collect()));
    }

    let found_patterns: Vec<Option<String>> = sightings.iter().map(requirement_pattern).collect();
    if found_patterns.iter().any(Option::is_some) && !written.has("id_pattern") {
        // The setting replaces the patterns of all the methods at once.
        let mut patterns = Vec::new();
        for (sighting, found) in sightings.iter().zip(&found_patterns) {
            patterns.extend(found.as_deref().or(sighting.method.definition().labelled_ids));
        }
        settings.id_pattern = Some(patterns.join("|"));
    }
    settings
}

/// The globs of a method's specs in this repository.
pub fn globs_of(sighting: &Sighting) -> Vec<String> {
    if sighting.sites.is_empty() {
        return sighting.method.definition().places.iter().map(|place| (*place).to_owned()).collect();
    }
    sighting.sites.iter().flat_map(|site| site.globs(sighting.method)).collect()
}

/// The IDs of one stem among a method's labelled requirements.
#[derive(Default)]
struct LabelledSeries<'a> {
    ids: BTreeSet<&'a str>,
    paths: BTreeSet<&'a str>,
}

/// A pattern for the labelled requirements in a method's specs. None if its own pattern reads them, or it has none.
fn requirement_pattern(sighting: &Sighting) -> Option<String> {
    let mut by_stem: BTreeMap<&str, LabelledSeries<'_>> = BTreeMap::new();
    for page in &sighting.specs {
        for requirement in page.criteria.iter().filter(|criterion| criterion.kind == CriterionKind::Requirement) {
            let series = by_stem.entry(stem_of(&requirement.id)).or_default();
            series.ids.insert(&requirement.id);
            series.paths.insert(&page.path);
        }
    }
    let definition = sighting.method.definition();
    if definition.spellings.scenario_titles {
        return pattern_of_titles(&by_stem);
    }
    pattern_beyond(definition.labelled_ids?, &by_stem)
}

/// For a method with a series of its own: a wider pattern for that series, or else one for the series on most pages.
fn pattern_beyond(own_pattern: &str, by_stem: &BTreeMap<&str, LabelledSeries<'_>>) -> Option<String> {
    let own = Grammar::new(own_pattern, Dialect::default()).ok()?;
    if let Some(series) = own.stems().iter().find_map(|stem| by_stem.get(stem.as_str())) {
        if series.ids.iter().all(|id| own.is_id(id)) {
            return None;
        }
        let wider = id_pattern::covering(series.ids.iter().copied().filter(|id| !own.is_id(id)));
        return Some(format!("{wider}|{own_pattern}"));
    }
    let others = by_stem.iter().filter(|(stem, series)| lookalikes::labels_requirements(stem) && series.ids.len() > 1);
    let (_, commonest) = others.max_by_key(|(_, series)| series.paths.len())?;
    Some(format!("{}|{own_pattern}", id_pattern::covering(commonest.ids.iter().copied())))
}

/// For a method whose criteria go by their titles: a pattern for the IDs that open the titles of its requirements.
fn pattern_of_titles(by_stem: &BTreeMap<&str, LabelledSeries<'_>>) -> Option<String> {
    // `HTTP2` and `S3` are words, and `KET-001` is not.
    let is_series = |series: &&LabelledSeries<'_>| {
        series.ids.len() > 1 || series.ids.iter().all(|id| id.contains('0') && id.contains('-'))
    };
    let all_series: Vec<&LabelledSeries<'_>> = by_stem.values().filter(is_series).collect();
    let ids: Vec<&str> = all_series.iter().flat_map(|series| &series.ids).copied().collect();
    if ids.len() < 2 {
        return None;
    }
    // Where each spec has letters of its own, the next spec will have new ones.
    let of_one_spec = all_series.iter().filter(|series| series.paths.len() == 1).count();
    let has_usual_stems = ids.iter().all(|id| lookalikes::is_usual_stem(stem_of(id)));
    if 2 * of_one_spec > all_series.len() && !has_usual_stems && ids.iter().all(|id| id.contains('-')) {
        return Some(id_pattern::covering_any_stem(ids));
    }
    Some(id_pattern::covering(ids))
}
