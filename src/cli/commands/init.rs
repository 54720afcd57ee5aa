//! `acgate init`.

use anyhow::Result;

use crate::adopt::{Proposal, config_text};
use crate::cli::environment::Environment;
use crate::cli::{console, files};
use crate::engine::{self, Caching};
use crate::render::{self, ConfigChange};

pub fn run(environment: &Environment, is_dry_run: bool) -> Result<()> {
    let workspace = environment.workspace(environment.optional_repository(), Caching::Off);
    let proposal = engine::init(&workspace)?;
    let Proposal { config_file, old_config, .. } = &proposal;

    let entries = config_text::entries(&old_config.settings, &proposal.discovery.settings);
    let by_hand = |cause: String| ConfigChange::Refused { cause, lines: config_text::lines(&entries, "  ") };
    let change = match config_text::insertion(&old_config.text, &entries) {
        _ if entries.is_empty() => ConfigChange::None,
        None => by_hand("its YAML is laid out in a way that init cannot add to safely".to_owned()),
        Some(insertion) if is_dry_run => ConfigChange::Planned(insertion),
        Some(insertion) => match files::insert(config_file, &old_config.text, &[&insertion]) {
            Ok(()) => ConfigChange::Made(insertion),
            Err(error) => by_hand(format!("{error:#}").replace(&*config_file.to_string_lossy(), "it")),
        },
    };
    console::print(&render::init::render(&proposal, &change))
}
