//! Chooses how to read a repository: by the methods that it uses, or else by its series of IDs.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::config_text::WrittenKeys;
use super::discovery::{Candidate, Discovery};
use super::page_kind::PageKind;
use super::sightings::{self, Sighting};
use super::{by_method, by_series};
use crate::config::Config;
use crate::index::{File, Project};

/// The settings `current`, with those for finding and reading specs filled in unless they are `written`.
/// `project` has the same settings, but need list no tests.
pub fn discover(project: &Project, current: &Config, written: &WrittenKeys) -> Result<Discovery> {
    let settings = &current.settings;
    if !settings.method.is_empty() {
        if by_series::needs_pages(settings) {
            return by_series::discover_stories(project, current, written);
        }
        let sightings = sightings::locate(project, &settings.method)?;
        return Ok(Discovery { settings: by_method::settings(settings, &sightings, written), ..Discovery::default() });
    }

    let (with_specs, only_marked): (Vec<Sighting>, Vec<Sighting>) =
        sightings::find(project)?.into_iter().partition(|sighting| !sighting.specs.is_empty());
    let read_now: Vec<&File> = project.files().iter().filter(|file| !file.criteria().is_empty()).collect();
    // A method would rename or drop what settings that are in use read, so only the user brings one in.
    let is_in_use = current.is_written && !read_now.is_empty();
    if is_in_use || written.has("method") {
        let mut discovery = by_series::discover(project, current, written, by_series::Freedom::SeriesOnly)?;
        discovery.unused_methods = with_specs.iter().map(|sighting| sighting.method).collect();
        return Ok(discovery);
    }
    if !with_specs.is_empty() {
        return Ok(discover_methods(current, &with_specs, &read_now, written));
    }

    let discovery = by_series::discover(project, current, written, by_series::Freedom::Any)?;
    let has_found_nothing = discovery.settings == *settings && discovery.candidates.is_empty() && read_now.is_empty();
    if has_found_nothing && !only_marked.is_empty() {
        return Ok(Discovery { settings: by_method::settings(settings, &only_marked, written), ..discovery });
    }
    Ok(discovery)
}

/// `read_now` are the pages in which the default settings find criteria. The methods' places replace theirs.
fn discover_methods(current: &Config, sightings: &[Sighting], read_now: &[&File], written: &WrittenKeys) -> Discovery {
    let specs = sightings.iter().flat_map(|sighting| &sighting.specs);
    let spec_paths: FxHashSet<&str> = specs.clone().map(|page| &*page.path).collect();
    let is_dropped = |file: &&&File| !spec_paths.contains(&*file.path) && !PageKind::of(&file.path).is_secondary();
    let dropped: Vec<&&File> = read_now.iter().filter(is_dropped).collect();

    let dropped_count: usize = dropped.iter().map(|file| file.criteria().len()).sum();
    if dropped_count > specs.map(|page| page.criteria.len()).sum::<usize>() {
        let mut candidates: Vec<Candidate> = sightings.iter().map(candidate).collect();
        let globs = current.settings.requirements().into_iter().map(str::to_owned).collect();
        candidates.push(Candidate { method: None, globs, criteria: dropped_count, pages: dropped.len() });
        return Discovery::unsure(&current.settings, candidates);
    }
    Discovery {
        settings: by_method::settings(&current.settings, sightings, written),
        left_out: dropped.iter().map(|file| Arc::clone(&file.path)).collect(),
        ..Discovery::default()
    }
}

fn candidate(sighting: &Sighting) -> Candidate {
    Candidate {
        method: Some(sighting.method),
        globs: Vec::new(),
        criteria: sighting.specs.iter().map(|page| page.criteria.len()).sum(),
        pages: sighting.specs.len(),
    }
}
