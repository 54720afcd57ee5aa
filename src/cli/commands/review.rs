//! `acgate review` and `acgate checklist`.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::cli::args::{EvidenceFlags, ReviewFlags, SourceFlags};
use crate::cli::console;
use crate::cli::environment::Environment;
use crate::cli::verdict::Verdict;
use crate::engine::{self, PageSource, ReviewRequest, Selection};
use crate::gate::Question;
use crate::render;

const STANDARD_INPUT: &str = "-";

pub fn review(environment: &Environment, flags: &ReviewFlags) -> Result<Verdict> {
    if flags.file == flags.issue && flags.file.as_deref() == Some(Path::new(STANDARD_INPUT)) {
        bail!("--issue: standard input cannot hold both the checklist and the issue; put one in a file");
    }
    let workspace = environment.workspace_for(&flags.source, flags.base.as_deref())?;
    let request = ReviewRequest {
        version: flags.source.version(),
        base: flags.base.as_deref(),
        checklist: flags.file.as_deref().map(page_source).transpose()?,
        instances: flags.instance.as_slice(),
        issue: flags.issue.as_deref().map(page_source).transpose().context("--issue")?,
        results: flags.evidence.results(),
        require: flags.evidence.require,
        deny_warnings: flags.output.deny_warnings,
        accept: &flags.approval.accept,
    };
    let report = engine::review(&workspace, &request)?;
    console::print(&render::report(&report, flags.output.format))?;
    Ok(Verdict::of(&report))
}

/// The page that a FILE argument names.
pub fn page_source(file: &Path) -> Result<PageSource<'_>> {
    if file == Path::new(STANDARD_INPUT) {
        return Ok(PageSource::Input(console::input(PageSource::SIZE_LIMIT)?));
    }
    Ok(PageSource::File(file))
}

pub fn checklist(
    environment: &Environment,
    instance: &str,
    source: &SourceFlags,
    evidence: &EvidenceFlags,
) -> Result<()> {
    let workspace = environment.workspace_for(source, None)?;
    let selection = Selection { version: source.version(), results: evidence.results(), ..Selection::default() };
    let question = Question { instances: &[instance.to_owned()], require: evidence.require, ..Question::default() };
    let checklist = engine::checklist(&workspace, selection, question)?;
    let name = if checklist.needs_name { Some(instance) } else { None };
    console::print(&render::checklist::render(&checklist.entries, name))
}

pub fn checklist_of_issue(environment: &Environment, issue: &Path, source: &SourceFlags) -> Result<()> {
    let workspace = environment.workspace_for(source, None)?;
    let issue = page_source(issue).context("--issue")?;
    let entries = engine::checklist_of_issue(&workspace, source.version(), &issue)?;
    console::print(&render::checklist::render(&entries, None))
}
