//! Finds and reads JUnit reports. They are build output, so they come from disk whichever snapshot is checked.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use globset::GlobBuilder;

use super::args::EvidenceFlags;
use super::site::Site;
use super::workspace::Workspace;
use crate::config::{Level, Settings};
use crate::gate::Outcome;
use crate::runs::{TestReport, TestReports, junit};
use crate::snapshot;

const SIZE_LIMIT: u64 = 512 << 20;

/// None when nothing names any results, or the settings name some that have not been written yet.
pub fn read(
    site: &Site,
    workspace: &Workspace<'_>,
    flags: &EvidenceFlags,
    settings: &Settings,
) -> Result<Option<TestReports>> {
    let mut paths = Vec::new();
    for glob in &flags.results {
        let found = matching(&site.folder, glob).context("--results")?;
        let found = if found.is_empty() { matching(&workspace.root, glob)? } else { found };
        if found.is_empty() {
            bail!("--results: no file matches `{glob}`; run the tests first, with JUnit XML output");
        }
        paths.extend(found);
    }
    for glob in settings.results.items().iter().filter(|_| flags.results.is_empty()) {
        paths.extend(matching(&workspace.root, glob).context("traceability.results")?);
    }
    paths.sort();
    paths.dedup();
    let read = |path: &PathBuf| {
        let name = workspace.display(path);
        let bytes = snapshot::read_from_disk(path, SIZE_LIMIT).map_err(|skip| anyhow!("{name} {skip}"))?;
        let cases = junit::read(&junit::decode(&bytes)).map_err(|cause| {
            anyhow!("{name} is not a JUnit XML report: {cause}; run the tests again, or narrow `results`")
        })?;
        Ok(TestReport { path: name.into(), cases })
    };
    let files = paths.iter().map(read).collect::<Result<Vec<_>>>()?;
    Ok((!files.is_empty()).then(|| TestReports { files, root: workspace.root.to_string_lossy().into_owned() }))
}

/// Refuses a verdict at `passed` that had no results to go by.
pub fn demand(results: Option<&TestReports>, outcome: &Outcome<'_>) -> Result<()> {
    if results.is_none() && outcome.instances.iter().any(|it| it.is_selected && it.require == Level::Passed) {
        let globs = outcome.project.config.settings.results.items();
        let cause = match globs[..] {
            [] => "none are named; give --results GLOB, or set `results`".to_owned(),
            _ => format!("no file matches `{}`; run the tests first", globs.join("`, `")),
        };
        bail!("`require: passed` needs JUnit results, and {cause}, or ask for less with --require tested");
    }
    Ok(())
}

/// The files that `glob` names from `folder`, ignored by git or not. A folder stands for the XML files below it.
fn matching(folder: &Path, glob: &str) -> Result<Vec<PathBuf>> {
    let plain = folder.join(glob);
    if glob.trim().is_empty() {
        return Ok(Vec::new());
    } else if plain.exists() {
        return if plain.is_dir() { matching(&plain, "**/*.xml") } else { Ok(vec![plain]) };
    }
    let Some(wild) = glob.find(['*', '?', '[', '{']) else { return Ok(Vec::new()) };
    let (start, pattern) = glob.split_at(glob[..wild].rfind(std::path::is_separator).map_or(0, |at| at + 1));
    let (start, matcher) =
        (folder.join(start), GlobBuilder::new(pattern).literal_separator(true).build()?.compile_matcher());
    let mut walker = ignore::WalkBuilder::new(&start);
    walker.standard_filters(false).max_depth((!pattern.contains("**")).then(|| pattern.split('/').count()));
    walker.filter_entry(|entry| {
        entry.depth() == 0 || !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
    });
    let is_match = |path: &PathBuf| path.strip_prefix(&start).is_ok_and(|it| matcher.is_match(it)) && !path.is_dir();
    let mut paths = Vec::new();
    // A folder that cannot be listed may hold a failure.
    for entry in start.is_dir().then(|| walker.build()).into_iter().flatten() {
        paths.extend(Some(entry?.into_path()).filter(is_match));
    }
    Ok(paths)
}
