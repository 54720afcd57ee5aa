//! `init`, up to the writing of its settings.

use std::sync::Arc;

use anyhow::Result;

use super::finish::finish;
use super::workspace::{Version, Workspace};
use crate::adopt::{Discovery, Proposal, WrittenKeys, specs, tuning};
use crate::config::{self, Config, Level, Settings};
use crate::gate::{self, Basis, Citation, Coverage, GatedCriterion, Outcome, Question, Status, WithoutCriteria};
use crate::report::{CriterionReport, Report};

pub fn init(workspace: &Workspace) -> Result<Proposal> {
    let snapshot = workspace.snapshot(Version::WorkingTree)?;
    let config_file = workspace.setup.config_file.clone().unwrap_or_else(|| workspace.root.join(config::PATH));
    let old_config = if config_file.symlink_metadata().is_ok() {
        workspace.config(&snapshot)?
    } else {
        Config::parse(&workspace.display(&config_file), "")?
    };
    let written = WrittenKeys::of(&old_config);
    let read = |settings: Settings| workspace.project_with(&snapshot, Arc::new(Config::new(settings)?));

    let mut discovery = specs::discover(&read(old_config.settings.clone())?, &written)?;
    let has_criteria = read(discovery.settings.clone())?.files().iter().any(|file| !file.criteria().is_empty());
    if has_criteria {
        discovery.settings = tuning::tune(discovery.settings, &written, read)?;
    }
    let project = read(discovery.settings.clone())?;
    let question = Question {
        require_at_most: Some(Level::Tested),
        without_criteria: WithoutCriteria::LookForOtherNumbering,
        ..Question::default()
    };
    let Outcome { coverage, findings } = gate::evaluate(&project, &question, None)?;
    let report = Report { criteria: CriterionReport::all(&coverage), findings, ..Report::default() };
    Ok(Proposal {
        report: finish(workspace, &project, report),
        first_instance: coverage
            .specs()
            .instances
            .first()
            .map(|first| (first.name.to_owned(), first.file.path.clone())),
        ambiguous: coverage.linked.links.ambiguous().map(Citation::place).collect(),
        covered_in_doubt: count_covered_in_doubt(&coverage, &discovery),
        config_file,
        old_config,
        discovery,
    })
}

/// An ID has one definer only among the pages that are read, and tests number the items of the others alike.
fn count_covered_in_doubt(coverage: &Coverage<'_>, discovery: &Discovery) -> usize {
    let is_in_doubt = |criterion: &&GatedCriterion<'_>| {
        coverage.status(criterion) == Status::Covered
            && coverage.citations(criterion).iter().all(|citation| citation.basis == Basis::OnlyDefiner)
            && discovery.unlabelled.iter().any(|(form, _)| form.is_cited_like(criterion.id()))
    };
    coverage.specs().criteria.iter().filter(is_in_doubt).count()
}
