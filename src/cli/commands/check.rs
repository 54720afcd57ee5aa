//! `acgate check` and `acgate gate`.

use anyhow::Result;

use crate::cli::args::GateFlags;
use crate::cli::console;
use crate::cli::environment::Environment;
use crate::cli::verdict::Verdict;
use crate::engine::{self, Check, Selection, WithoutRequirements};
use crate::gate::{Question, WithoutCriteria};
use crate::render::{self, Format};
use crate::report::{self, ApprovalBy, Threshold};

pub fn check(environment: &Environment, instances: &[String], flags: &GateFlags) -> Result<Verdict> {
    let question =
        Question { instances, without_criteria: WithoutCriteria::LookForOtherNumbering, ..Question::default() };
    run(environment, question, flags)
}

pub fn gate(environment: &Environment, instance: &str, phase: &str, flags: &GateFlags) -> Result<Verdict> {
    let instances = &[instance.to_owned()];
    run(
        environment,
        Question { instances, phase: Some(phase), without_criteria: WithoutCriteria::Pass, ..Question::default() },
        flags,
    )
}

fn run(environment: &Environment, question: Question<'_>, flags: &GateFlags) -> Result<Verdict> {
    let workspace = environment.workspace_for(&flags.source, flags.base.as_deref())?;
    let version = flags.source.version();
    let base = flags.base.as_ref().map(|revision| workspace.merge_base(revision, version)).transpose()?;
    let check = Check {
        selection: Selection {
            version,
            bases: base.as_slice(),
            results: flags.evidence.results(),
            without_requirements: WithoutRequirements::RefuseUnlessRemoved,
        },
        question: Question { require: flags.evidence.require, ..question },
        threshold: Threshold { only_new: base.is_some(), deny_warnings: flags.output.deny_warnings },
        wants_details: flags.output.format == Format::Html,
        wants_summary: flags.output.format == Format::Markdown,
        accept: &flags.approval.accept,
        ..Check::default()
    };
    let mut report = engine::check(&workspace, check)?;
    report.hints.extend(report::approval(&report, ApprovalBy::Flag));
    console::print(&render::report(&report, flags.output.format))?;
    Ok(Verdict::of(&report))
}
