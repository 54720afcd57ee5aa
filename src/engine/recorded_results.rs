//! Results files that a change brings with it. Anyone can write one, so it shows no run.

use std::sync::Arc;

use anyhow::Result;
use globset::GlobBuilder;

use super::workspace::{Version, Workspace};
use crate::config::Settings;
use crate::finding::{self, Finding, Place, Rule, Severity};
use crate::runs::TestReports;
use crate::snapshot::{self, DiffSide, Oid};

/// A finding for each results file that git tracks, and that is not as any base has it.
pub fn find(
    workspace: &Workspace,
    version: Version<'_>,
    bases: &[Oid],
    settings: &Settings,
    reports: Option<&TestReports>,
) -> Result<Vec<Finding>> {
    let has_results = reports.is_some() || !settings.results.items().is_empty();
    if !has_results || bases.is_empty() || settings.severity(Rule::GateWeakened) == Severity::Off {
        return Ok(Vec::new());
    }
    let repository = workspace.demand_repository()?;
    let side = match version {
        Version::WorkingTree => DiffSide::WorkingTree,
        Version::Staged => DiffSide::Index,
        Version::Revision(revision) => DiffSide::Object(repository.commit(revision)?),
        Version::Commit(object) | Version::Tree(object) => DiffSide::Object(object),
    };
    let is_results_file = results_files(settings, reports);
    let prefix = workspace.prefix();
    let mut in_every_change: Option<Vec<String>> = None;
    for &base in bases {
        let mut paths = Vec::new();
        for path in repository.git.added_or_edited(base, side)? {
            if let Some(path) = snapshot::display_path(&path).strip_prefix(&prefix)
                && is_results_file(path)
                && in_every_change.as_ref().is_none_or(|so_far| so_far.iter().any(|other| other == path))
            {
                paths.push(path.to_owned());
            }
        }
        in_every_change = Some(paths);
    }
    let findings = in_every_change.unwrap_or_default().into_iter().map(finding_for).collect();
    Ok(finding::at_severities(findings, |rule| settings.severity(rule)))
}

/// Tells whether a path is of a report that was read, or is one that `results` names. A hook reads none.
fn results_files<'a>(settings: &Settings, reports: Option<&'a TestReports>) -> impl Fn(&str) -> bool + use<'a> {
    let mut matchers = Vec::new();
    for glob in settings.results.items() {
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        for pattern in [glob.to_owned(), format!("{glob}/**/*.xml")] {
            // A run that reads the results refuses a bad glob.
            if let Ok(compiled) = GlobBuilder::new(&pattern).literal_separator(true).build() {
                matchers.push(compiled.compile_matcher());
            }
        }
    }
    move |path| {
        let was_read = reports.is_some_and(|reports| reports.files.iter().any(|report| *report.path == *path));
        was_read || matchers.iter().any(|matcher| matcher.is_match(path))
    }
}

fn finding_for(path: String) -> Finding {
    let message = "this change adds or edits a results file that git tracks, so it may show no real run";
    let fix = "take it out of git with `git rm --cached`, ignore it, and let the test run write it";
    Finding::new(Rule::GateWeakened, Place::new(&Arc::from(path), 1), message, fix).source("")
}
