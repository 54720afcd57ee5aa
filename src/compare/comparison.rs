//! Sorts the findings of a change into old and new, and adds those that only a comparison shows.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::history::{History, criterion_of};
use super::pairing::Pairing;
use super::{drift, gaps, weakening};
use crate::config::Policy;
use crate::finding::{self, Finding, Identity, Rule, Severity};
use crate::gate::{Coverage, DueCause, GatedCriterion, Outcome};

/// What the gate made of a commit that a change builds on.
pub struct BaseOutcome<'p> {
    /// Under its own settings, or under the head's if the change adopts acgate or a method.
    pub outcome: Outcome<'p>,
    /// In that case, the gate that was really in force there.
    pub before_adoption: Option<Coverage<'p>>,
}

/// Returns the findings of `head`, each marked as new unless one of `bases` had it, and those that the change raises.
/// In a merge, `fork` is where the bases parted. What one of them has repaired since then must stay repaired.
pub fn compare(
    head: &Coverage<'_>,
    mut findings: Vec<Finding>,
    bases: &[BaseOutcome<'_>],
    fork: Option<&BaseOutcome<'_>>,
    policy: Policy,
) -> Result<Vec<Finding>> {
    let pairings: Vec<Pairing<'_>> = bases.iter().map(|base| Pairing::new(&base.outcome.coverage, head)).collect();
    let mut histories = Vec::new();
    let mut raised_by_base = Vec::new();
    for (base, pairing) in bases.iter().zip(&pairings) {
        histories.push(History::new(pairing, &base.outcome.findings)?);
        raised_by_base.push(raised_against(base, pairing)?);
    }
    let fork_pairing = fork.map(|fork| Pairing::new(&fork.outcome.coverage, head));
    let mut fork_history = None;
    let mut raised_since_fork = None;
    if let Some((fork, pairing)) = fork.zip(fork_pairing.as_ref()) {
        fork_history = Some(History::new(pairing, &fork.outcome.findings)?);
        raised_since_fork = Some(raised_against(fork, pairing)?);
    }

    for finding in &mut findings {
        finding.new = is_new(finding, &histories, fork_history.as_ref());
        if finding.new
            && finding.rule == Rule::UncoveredCriterion
            && let Some(criterion) = criterion_of(finding, head.specs())
        {
            gaps::explain(finding, criterion, &pairings);
            if policy == Policy::Regressions && may_wait_for_its_test(criterion, &histories) && finding.cause.is_none()
            {
                finding.severity = Severity::Warning;
            }
        }
    }
    findings.extend(done_by_the_change(&raised_by_base, raised_since_fork.as_deref()));
    Ok(findings)
}

fn is_new(finding: &Finding, bases: &[History<'_>], fork: Option<&History<'_>>) -> bool {
    // A base has no results to compare with.
    if finding.rule == Rule::FailingTest {
        return true;
    }
    let bases_that_had_it = bases.iter().filter(|base| base.had(finding)).count();
    let was_repaired_since_fork = bases_that_had_it < bases.len() && fork.is_some_and(|fork| fork.had(finding));
    bases_that_had_it == 0 || was_repaired_since_fork
}

/// Whether the `regressions` policy exempts a criterion: the change adds or rewords it, and no record says it is built.
fn may_wait_for_its_test(criterion: &GatedCriterion<'_>, bases: &[History<'_>]) -> bool {
    !matches!(criterion.due.cause, DueCause::Record(_)) && !bases.iter().any(|base| base.had_wording(criterion))
}

/// The findings that only a comparison with `base` shows.
fn raised_against(base: &BaseOutcome<'_>, pairing: &Pairing<'_>) -> Result<Vec<Finding>> {
    let settings = &pairing.head.project().config.settings;
    let mut findings = finding::at_severities(drift::find(pairing)?, |rule| settings.severity(rule));

    // A change cannot lower the rule that would have caught it.
    let in_force = base.before_adoption.as_ref().unwrap_or(&base.outcome.coverage);
    let severity =
        settings.severity(Rule::GateWeakened).max(in_force.project().config.settings.severity(Rule::GateWeakened));
    if severity != Severity::Off {
        let weakened = match &base.before_adoption {
            Some(in_force) => weakening::find(&Pairing::new(in_force, pairing.head))?,
            None => weakening::find(pairing)?,
        };
        findings.extend(finding::at_severities(weakened, |_| severity));
    }
    Ok(findings)
}

/// Of what each base raises, what the change itself did.
///
/// What holds against only one parent of a merge came from the other, which answered for it then. The exception is a
/// merge that drops something which one parent has added since the fork, or renumbers under that parent's new test.
fn done_by_the_change(raised_by_base: &[Vec<Finding>], raised_since_fork: Option<&[Finding]>) -> Vec<Finding> {
    let of_bases: Vec<FxHashSet<Identity<'_>>> = raised_by_base.iter().map(|raised| identities(raised)).collect();
    let of_fork = raised_since_fork.map(identities);
    let mut findings = Vec::new();
    for (base, raised) in raised_by_base.iter().enumerate() {
        for finding in raised {
            let identity = finding.identity();
            let is_kept = if of_bases.iter().all(|of_base| of_base.contains(&identity)) {
                // Once is enough.
                base == 0
            } else {
                matches!(finding.rule, Rule::GateWeakened | Rule::LostCoverage | Rule::RenumberedCriterion)
                    && of_fork.as_ref().is_some_and(|of_fork| !of_fork.contains(&identity))
            };
            if is_kept {
                findings.push(finding.clone());
            }
        }
    }
    findings
}

fn identities(findings: &[Finding]) -> FxHashSet<Identity<'_>> {
    findings.iter().map(Finding::identity).collect()
}
