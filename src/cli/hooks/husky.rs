//! A fresh clone of a project that uses husky. `npm install` will set `core.hooksPath`, and git will stop reading
//! the hooks that are in place until then.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::snapshot::Repository;

/// The `.husky` folder that is about to take the hooks over, if there is one.
pub fn awaited_folder(repository: &Repository, project_root: &Path) -> Result<Option<PathBuf>> {
    if repository.git.setting("core.hooksPath")?.is_some() {
        return Ok(None);
    }
    // The package that brings husky may be in a folder of its own, such as `frontend`.
    let top = &repository.paths.top;
    let mut below_top: Vec<PathBuf> = fs::read_dir(top)?.flatten().map(|entry| entry.path()).collect();
    below_top.retain(|folder| !folder.join(".git").exists());
    below_top.sort();
    let mut packages = [top.clone(), project_root.to_owned()].into_iter().chain(below_top);
    Ok(packages.find(|package| uses_husky(package)).map(|package| package.join(".husky")))
}

fn uses_husky(package: &Path) -> bool {
    if package.join(".husky").is_dir() {
        return true;
    }
    let text = fs::read_to_string(package.join("package.json")).unwrap_or_default();
    let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    let mut scripts = ["prepare", "postinstall"].into_iter().filter_map(|name| manifest["scripts"][name].as_str());
    scripts.any(|script| script.split_whitespace().any(|word| word == "husky"))
}
