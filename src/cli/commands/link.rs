//! `acgate link`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::args::LinkFlags;
use crate::cli::environment::Environment;
use crate::cli::{console, files, interactive};
use crate::edit::Insertion;
use crate::engine::{self, Caching, Linking};
use crate::link::Choice;
use crate::render::{self, EditState, Format};

/// Room for a choice for every test of a very large project.
const CHOICES_LIMIT: u64 = 16 << 20;

pub fn run(environment: &Environment, flags: &LinkFlags) -> Result<()> {
    if flags.interactive {
        interactive::demand_terminal()?;
    }
    let caching = if flags.no_cache || flags.dry_run { Caching::Off } else { Caching::On };
    let workspace = environment.workspace(environment.optional_repository(), caching);
    let is_verbose = workspace.setup.is_verbose;
    let output = engine::link(&workspace, &flags.instances, |linking| {
        let choices = if let Some(file) = &flags.apply {
            choices_in(file, environment, linking)?
        } else if flags.interactive {
            interactive::choose(linking)?
        } else if flags.yes {
            linking.proposals()?.sure_choices()
        } else if flags.format == Format::Json {
            return Ok(render::link::proposals_as_json(&linking.proposals()?));
        } else {
            return Ok(render::link::proposals(&linking.proposals()?, is_verbose));
        };
        let mut results = Vec::new();
        for file in linking.plan(&choices)? {
            let state = match &file.insertions {
                Ok(insertions) if !flags.dry_run => {
                    let edits: Vec<_> = insertions.iter().map(Insertion::as_edit).collect();
                    files::edit_test(&file.path, file.origin.as_ref(), &file.text, &edits)
                }
                _ if flags.dry_run => EditState::Planned,
                _ => EditState::Made,
            };
            results.push((file, state));
        }
        match flags.format {
            Format::Json => Ok(render::link::edits_as_json(&results)),
            _ => Ok(render::link::edits(&results, flags.yes, is_verbose)),
        }
    })?;
    console::print(&output)
}

fn choices_in(file: &Path, environment: &Environment, linking: &Linking<'_>) -> Result<Vec<Choice>> {
    if file == Path::new("-") {
        return linking.read_choices(&console::input(CHOICES_LIMIT)?, "<stdin>");
    }
    let text = environment.setup.read_file(file, CHOICES_LIMIT).context("--apply")?;
    linking.read_choices(&text, &file.to_string_lossy())
}
