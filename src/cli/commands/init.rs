//! `acgate init`.

use anyhow::{Result, anyhow};

use crate::adopt::{Proposal, config_text};
use crate::cli::environment::Environment;
use crate::cli::hooks::in_force;
use crate::cli::{console, files};
use crate::engine::{self, Caching};
use crate::method::Method;
use crate::render::{self, ConfigChange};

pub fn run(
    environment: &Environment,
    method_names: &[String],
    globs: &[String],
    is_strict: bool,
    is_dry_run: bool,
) -> Result<()> {
    let mut methods = Vec::new();
    for name in method_names {
        let method = Method::named(name).map_err(|message| anyhow!("--method: {message}"))?;
        if !methods.contains(&method) {
            methods.push(method);
        }
    }
    let workspace = environment.workspace(environment.optional_repository(), Caching::ForTrials);
    let proposal = engine::init(&workspace, &methods, globs, is_strict)?;
    let Proposal { config_file, old_config, discovery, .. } = &proposal;

    let entries = config_text::entries(&old_config.settings, &discovery.settings, discovery.has_chosen_kinds);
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
    // Where that cannot be told, `install` will say why.
    let has_hooks =
        in_force::states(&workspace).is_ok_and(|hooks| hooks.pre_commit.is_in_force() && hooks.pre_push.is_in_force());
    console::print(&render::init::render(&proposal, &change, has_hooks))
}
