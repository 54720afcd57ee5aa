//! `acgate fix`.

use anyhow::{Context, Result};

use crate::cli::environment::Environment;
use crate::cli::{console, files};
use crate::engine::{self, Caching};
use crate::render::{self, EditState};

pub fn run(environment: &Environment, base: Option<&str>, is_dry_run: bool) -> Result<()> {
    let repository = environment.repository().context("`fix` reads git's history")?;
    let workspace = environment.workspace(Some(repository), if is_dry_run { Caching::Off } else { Caching::On });
    let mut repairs = Vec::new();
    for repair in engine::fix(&workspace, base)? {
        let state = if is_dry_run {
            EditState::Planned
        } else {
            files::edit_test(&repair.path, repair.origin.as_ref(), &repair.text, &repair.edits())
        };
        repairs.push((repair, state));
    }
    console::print(&render::fix::render(&repairs, workspace.setup.is_verbose))
}
