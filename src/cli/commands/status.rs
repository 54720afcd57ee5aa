//! `acgate status`.

use anyhow::Result;

use crate::cli::args::StatusFlags;
use crate::cli::console;
use crate::cli::environment::Environment;
use crate::cli::hooks::in_force;
use crate::engine::{self, Selection};
use crate::render;

pub fn run(environment: &Environment, flags: &StatusFlags) -> Result<()> {
    let workspace = environment.workspace_for(&flags.source, None)?;
    let selection =
        Selection { version: flags.source.version(), results: flags.evidence.results(), ..Selection::default() };
    let overview = engine::status(&workspace, selection, flags.evidence.require, || in_force::states(&workspace))?;
    console::print(&render::status::render(&overview, flags.format, workspace.setup.is_verbose))
}
