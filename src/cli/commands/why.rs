//! `acgate why`.

use anyhow::Result;

use crate::cli::args::{EvidenceFlags, SourceFlags};
use crate::cli::console;
use crate::cli::environment::Environment;
use crate::engine::{self, Selection};
use crate::finding::Rule;
use crate::gate::Question;
use crate::render::{self, Format};

pub fn run(
    environment: &Environment,
    topic: &str,
    source: &SourceFlags,
    evidence: &EvidenceFlags,
    format: Format,
) -> Result<()> {
    let workspace = environment.workspace_for(source, None)?;
    let selection = Selection { version: source.version(), results: evidence.results(), ..Selection::default() };
    let question = Question { require: evidence.require, ..Question::default() };
    let output = if let Some(rule) = Rule::named(topic) {
        render::why::rule(rule, engine::severity_of(&workspace, source.version(), rule)?, format)
    } else if let Some(reliance) = engine::why_of_path(&workspace, selection, &question, topic)? {
        render::reliance::render(&reliance, format, workspace.setup.is_verbose)
    } else if format == Format::Json {
        render::report(&engine::why_as_report(&workspace, selection, &question, topic)?, format)
    } else {
        render::why::accounts(
            &engine::why_as_accounts(&workspace, selection, &question, topic)?,
            workspace.setup.is_verbose,
        )
    };
    console::print(&output)
}
