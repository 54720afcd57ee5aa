//! `acgate fix`.

use anyhow::{Context, Result};

use crate::adopt::Repair;
use crate::cli::environment::Environment;
use crate::cli::{console, files};
use crate::engine::{self, Caching};
use crate::render::{self, EditState};
use crate::snapshot::Origin;

pub fn run(environment: &Environment, base: Option<&str>, is_dry_run: bool) -> Result<()> {
    let repository = environment.repository().context("`fix` reads git's history")?;
    let workspace = environment.workspace(Some(repository), if is_dry_run { Caching::Off } else { Caching::On });
    let mut repairs = Vec::new();
    for repair in engine::fix(&workspace, base)? {
        let state = if is_dry_run { EditState::Planned } else { write(&repair) };
        repairs.push((repair, state));
    }
    console::print(&render::fix::render(&repairs, workspace.setup.is_verbose))
}

fn write(repair: &Repair) -> EditState {
    let edits = repair.edits();
    if edits.is_empty() {
        return EditState::Made;
    }
    let Some(Origin::Disk(path)) = &repair.origin else {
        return EditState::Failed(format!("{} is not checked out; add it to the sparse checkout", repair.path));
    };
    match files::edit(path, &repair.text, &edits) {
        Ok(()) => EditState::Made,
        Err(error) => EditState::Failed(format!("{error:#}").replace(&*path.to_string_lossy(), &repair.path)),
    }
}
