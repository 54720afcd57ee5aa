//! `acgate status`.

use anyhow::Result;

use crate::cli::args::StatusFlags;
use crate::cli::console;
use crate::cli::environment::Environment;
use crate::cli::hooks::in_force;
use crate::engine::{self, Selection};
use crate::render;

pub fn run(environment: &Environment, flags: &StatusFlags) -> Result<()> {
    let workspace = environment.workspace_for(&flags.source, flags.base.as_deref())?;
    let version = flags.source.version();
    let base = flags.base.as_ref().map(|revision| workspace.merge_base(revision, version)).transpose()?;
    let selection =
        Selection { version, bases: base.as_slice(), results: flags.evidence.results(), ..Selection::default() };
    let overview = engine::status(&workspace, selection, flags.evidence.require, || in_force::states(&workspace))?;
    console::print(&render::status::render(&overview, flags.format, workspace.setup.is_verbose))
}
