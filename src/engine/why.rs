//! `why`.

use anyhow::Result;

use super::finish::finish;
use super::inputs::{Inputs, Selection};
use super::link::history;
use super::workspace::{Version, Workspace};
use crate::explain::{self, Account, Topic};
use crate::finding::{CriterionIndex, Rule, Severity};
use crate::gate::{Coverage, Outcome, Question};
use crate::link;
use crate::report::{CriterionReport, Report};

/// The severity that the project's settings give `rule`.
pub fn severity_of(workspace: &Workspace, version: Version<'_>, rule: Rule) -> Result<Severity> {
    let snapshot = workspace.snapshot(version)?;
    Ok(workspace.config(&snapshot)?.settings.severity(rule))
}

/// What counted for an instance or an ID and what did not, with the reasons.
pub fn why_as_accounts(
    workspace: &Workspace,
    selection: Selection<'_>,
    question: &Question<'_>,
    topic: &str,
) -> Result<Vec<Account>> {
    let inputs = Inputs::read(workspace, selection)?;
    let outcome = inputs.evaluate(question)?;
    let topic = Topic::parse(topic, outcome.coverage.specs(), &inputs.head.config.grammar)?;
    let mut accounts = explain::explain(&outcome, &topic)?;
    add_candidates(&mut accounts, &outcome.coverage, workspace)?;
    workspace.save_index();
    Ok(accounts)
}

/// Gives each account of a criterion that lacks a test the tests that `link` would propose.
fn add_candidates(accounts: &mut [Account], coverage: &Coverage<'_>, workspace: &Workspace) -> Result<()> {
    let lacks_a_test = |criterion: CriterionIndex| link::lacks_a_test(coverage, &coverage.specs()[criterion]);
    let lacking: Vec<&mut Account> =
        accounts.iter_mut().filter(|account| account.criterion.is_some_and(lacks_a_test)).collect();
    let wanted: Vec<_> = lacking.iter().filter_map(|account| Some(&coverage.specs()[account.criterion?])).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let proposals = link::candidates_for(&coverage.linked, &wanted, || history(workspace))?;
    for (account, proposal) in lacking.into_iter().zip(proposals) {
        account.candidates = proposal.candidates;
    }
    Ok(())
}

/// The part of the gate's report that is about an instance or an ID.
pub fn why_as_report(
    workspace: &Workspace,
    selection: Selection<'_>,
    question: &Question<'_>,
    topic: &str,
) -> Result<Report> {
    let inputs = Inputs::read(workspace, selection)?;
    let Outcome { coverage, mut findings } = inputs.evaluate(question)?;
    let topic = Topic::parse(topic, coverage.specs(), &inputs.head.config.grammar)?;
    findings.retain(|finding| topic.concerns(finding));
    let in_question = coverage.specs().criteria.iter().filter(|criterion| topic.includes(criterion));
    let criteria = in_question.map(|criterion| CriterionReport::new(&coverage, criterion)).collect();
    workspace.save_index();
    Ok(finish(workspace, &inputs.head, Report { criteria, findings, ..Report::default() }))
}
