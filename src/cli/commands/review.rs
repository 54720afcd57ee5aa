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
        checklist: page_source(flags.file.as_deref())?,
        instances: flags.instance.as_slice(),
        issue: page_source(flags.issue.as_deref()).context("--issue")?,
        deny_warnings: flags.output.deny_warnings,
        accept: &flags.approval.accept,
    };
    let report = engine::review(&workspace, &request)?;
    console::print(&render::report(&report, flags.output.format))?;
    Ok(Verdict::of(&report))
}

/// The page that a FILE argument names, if there is one.
pub fn page_source(file: Option<&Path>) -> Result<Option<PageSource<'_>>> {
    Ok(match file {
        None => None,
        Some(file) if file == Path::new(STANDARD_INPUT) => {
            Some(PageSource::Input(console::input(PageSource::SIZE_LIMIT)?))
        }
        Some(file) => Some(PageSource::File(file)),
    })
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
