//! `acgate init`.

use std::sync::Arc;

use anyhow::Result;

use super::site::Site;
use super::workspace::Workspace;
use super::{console, files};
use crate::adopt::{WrittenKeys, config_text, specs, tuning};
use crate::config::{self, Config};
use crate::gate::{self, Request};
use crate::render::{ConfigChange, adoption};

pub fn run(site: &Site, is_dry_run: bool) -> Result<()> {
    let repository = site.repository_unless(false)?;
    let workspace = Workspace::new(site, repository.as_ref(), false);
    let snapshot = Arc::new(workspace.disk());
    let path = site.config_file.clone().unwrap_or_else(|| workspace.root.join(config::PATH));
    let old = if path.symlink_metadata().is_ok() {
        workspace.config(&snapshot)?
    } else {
        Config::parse(&workspace.display(&path), "")?
    };
    let written = WrittenKeys::of(&old);
    let read = |settings| workspace.read_with(&snapshot, settings);
    let mut discovery = specs::discover(&read(old.settings.clone())?, &written)?;
    let has_criteria = read(discovery.settings.clone())?
        .files()
        .iter()
        .any(|file| file.document().is_some_and(|it| !it.criteria.is_empty()));
    if has_criteria {
        discovery.settings = tuning::tune(discovery.settings, &written, read)?;
    }
    let project = read(discovery.settings.clone())?;
    let outcome =
        gate::evaluate(&project, &Request { is_full_check: true, stops_at_tested: true, ..Request::default() })?;

    let entries = config_text::entries(&old.settings, &discovery.settings);
    let by_hand = |cause: String| ConfigChange::Refused { cause, lines: config_text::lines(&entries, "  ") };
    let change = match config_text::insertion(&old.text, &entries) {
        _ if entries.is_empty() => ConfigChange::None,
        None => by_hand("its YAML is laid out in a way that init cannot add to safely".to_owned()),
        Some(insertion) if is_dry_run => ConfigChange::Planned(insertion),
        Some(insertion) => match files::insert(&path, &old.text, &[&insertion]) {
            Ok(()) => ConfigChange::Made(insertion),
            Err(error) => by_hand(format!("{error:#}").replace(&*path.to_string_lossy(), "it")),
        },
    };
    console::print(&adoption::init(&old, &change, &discovery, &outcome, site.is_verbose))
}
