//! The last step of a run, after which its report needs the project no longer.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::workspace::Workspace;
use crate::finding;
use crate::index::Project;
use crate::report::Report;

/// Gathers the findings of the gate and of the reviews in order, and gives those that will be listed their source line.
pub fn finish(workspace: &Workspace, project: &Project, mut report: Report) -> Report {
    for review in &mut report.reviews {
        report.findings.append(&mut review.findings);
    }
    finding::sort(&mut report.findings);
    if !report.reviews.is_empty() {
        // A review repeats what the gate says of requirements that cannot be read.
        report.findings.dedup_by(|a, b| a.rule == b.rule && a.place == b.place && a.message == b.message);
    }
    report.is_verbose = workspace.setup.is_verbose;
    report.prefix = workspace.prefix();
    quote_sources(&mut report, project);
    report
}

/// Reads each file once. Keeping the lines in the index would triple its size.
fn quote_sources(report: &mut Report, project: &Project) {
    /// More than any format shows, and little enough that many findings on one minified line take no room.
    const LONGEST_QUOTE: usize = 1000;
    let mut positions_by_path: BTreeMap<Arc<str>, Vec<usize>> = BTreeMap::new();
    for position in report.listings().into_iter().flat_map(|listing| listing.listed) {
        let finding = &report.findings[position];
        if finding.source.is_none() {
            positions_by_path.entry(Arc::clone(&finding.place.path)).or_default().push(position);
        }
    }
    for (path, positions) in positions_by_path {
        let Some(text) = text_of(project, &path) else { continue };
        let lines: Vec<&str> = text.lines().collect();
        for position in positions {
            let finding = &mut report.findings[position];
            if let Some(line) = lines.get(finding.place.line as usize - 1) {
                finding.source = Some(crate::wording::shorten(line, LONGEST_QUOTE));
            }
        }
    }
}

/// None if it cannot be read, since a finding stands without its line.
fn text_of(project: &Project, path: &str) -> Option<String> {
    if path == &*project.config.path {
        return Some(project.config.text.clone());
    }
    project.text(path).ok()??.ok()
}
