//! What a change did: which findings are new, and what it made stale, weaker or someone else's.

mod drift;
mod inert;
mod pairing;
mod weakening;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Policy;
use crate::finding::{Finding, Identity, Place, Rule, Severity};
use crate::gate::{Graded, Instance, Outcome, Status};
use crate::index::File;
use pairing::Pairing;

pub use inert::is_inert;

/// A base, as read for the comparison.
pub struct Base<'p> {
    /// Read with its own settings, or with the current ones if it had none.
    pub outcome: Outcome<'p>,
    /// If it had none, the gate that was really in force there: the one of the defaults.
    pub unconfigured: Option<Outcome<'p>>,
}

/// Marks the findings of `head` that any of `bases` had as old, and adds those that only a comparison shows.
/// In a merge, `fork` is where the bases parted. What one of them has repaired since then must stay repaired.
pub fn compare(head: &mut Outcome<'_>, bases: &[Base<'_>], fork: Option<&Base<'_>>, policy: Policy) -> Result<()> {
    let mut bases_that_had = vec![0; head.findings.len()];
    let mut is_added = vec![true; head.criteria.len()];
    let mut causes: FxHashMap<usize, String> = FxHashMap::default();
    let mut lost: FxHashMap<usize, Place> = FxHashMap::default();
    let mut raised: Vec<Vec<Finding>> = Vec::new();
    for base in bases {
        let pairing = Pairing::new(&base.outcome, head);
        let history = History::new(&pairing)?;
        for (finding, count) in head.findings.iter().zip(&mut bases_that_had) {
            *count += usize::from(finding.rule != Rule::FailingTest && history.had(finding));
        }
        for (position, graded) in head.criteria.iter().enumerate() {
            is_added[position] &= pairing.unchanged(graded).is_none();
            if !head.is_covered(graded) {
                causes.extend(collision(&pairing, graded).map(|cause| (position, cause)));
                let earlier = pairing.earlier(graded).filter(|earlier| base.outcome.status(earlier) == Status::Covered);
                lost.extend(earlier.and_then(|earlier| Some((position, earlier.citations.first()?.place()))));
            }
        }
        raised.push(raise(base, &pairing)?);
    }
    let mut is_old: Vec<bool> = bases_that_had.iter().map(|&count| count > 0).collect();
    let mut since_fork = None;
    if let Some(fork) = fork {
        let pairing = Pairing::new(&fork.outcome, head);
        let history = History::new(&pairing)?;
        for ((finding, is_old), count) in head.findings.iter().zip(&mut is_old).zip(bases_that_had) {
            *is_old &= count == bases.len() || !history.had(finding);
        }
        since_fork = Some(raise(fork, &pairing)?);
    }
    let positions: Vec<Option<usize>> = head.findings.iter().map(|finding| position_of(head, finding)).collect();
    for ((finding, is_old), position) in head.findings.iter_mut().zip(is_old).zip(positions) {
        finding.new = !is_old;
        if let Some(position) = position.filter(|_| finding.rule == Rule::UncoveredCriterion && finding.new) {
            finding.cause = causes.remove(&position);
            finding.is_regression = lost.contains_key(&position);
            let is_gone = head.criteria[position].citations.is_empty() && finding.cause.is_none();
            let place = lost.get(&position).filter(|_| is_gone);
            finding.notes.extend(place.map(|place| format!("before this change it was cited at {place}")));
            if finding.cause.is_some() {
                finding.fix =
                    "run `acgate fix`, which adds an `acgate-instance:` comment above the older references, and commit its edits".to_owned();
            } else if is_added[position] && policy == Policy::Regressions {
                finding.severity = Severity::Warning;
            }
        }
    }
    head.findings.extend(own_doing(&raised, since_fork.as_deref()));
    Ok(())
}

/// Of what each base raises, what the change itself did. What holds against only one parent of a merge came from the
/// other, which answered for it then, unless it drops something that was added since the fork.
fn own_doing(raised: &[Vec<Finding>], since_fork: Option<&[Finding]>) -> Vec<Finding> {
    fn identities(findings: &[Finding]) -> FxHashSet<Identity<'_>> {
        findings.iter().map(Finding::identity).collect()
    }
    let (of_bases, of_fork): (Vec<_>, _) =
        (raised.iter().map(|it| identities(it)).collect(), since_fork.map(identities));
    let is_own = |at: usize, finding: &Finding| match of_bases.iter().all(|it| it.contains(&finding.identity())) {
        true => at == 0,
        false => {
            finding.rule == Rule::GateWeakened && of_fork.as_ref().is_some_and(|it| !it.contains(&finding.identity()))
        }
    };
    let own = raised.iter().enumerate().flat_map(|(at, findings)| findings.iter().filter(move |it| is_own(at, it)));
    own.cloned().collect()
}

/// For each instance of `base`, the one that it has become in `head`.
pub fn successors(base: &Outcome<'_>, head: &Outcome<'_>) -> Vec<Option<usize>> {
    let pairing = Pairing::new(base, head);
    (0..base.instances.len()).map(|at| pairing.later_instance(at)).collect()
}

fn raise(base: &Base<'_>, pairing: &Pairing<'_, '_, '_>) -> Result<Vec<Finding>> {
    let head = pairing.head;
    let mut findings = drift::find(pairing)?;
    crate::gate::apply_severities(&mut findings, &head.project.config.settings);
    let severity = [base.unconfigured.as_ref().unwrap_or(&base.outcome), head]
        .map(|side| side.project.config.settings.severity(Rule::GateWeakened));
    let severity = severity[0].max(severity[1]);
    if severity != Severity::Off {
        let weakened = match &base.unconfigured {
            Some(in_force) => weakening::find(&Pairing::new(in_force, head))?,
            None => weakening::find(pairing)?,
        };
        findings.extend(weakened.into_iter().map(|finding| Finding { severity, ..finding }));
    }
    Ok(findings)
}

/// The index of the instance that a finding is about. Its path tells two of one name apart.
fn instance_of(outcome: &Outcome<'_>, finding: &Finding) -> Option<usize> {
    let named = outcome.instances.named(finding.instance.as_deref()?);
    let by_path = named.binary_search_by(|&at| outcome.instances[at].file.path.cmp(&finding.place.path));
    named.get(by_path.unwrap_or(0)).copied()
}

fn position_of(outcome: &Outcome<'_>, finding: &Finding) -> Option<usize> {
    outcome.instances[instance_of(outcome, finding)?].position_of(finding.id.as_deref()?)
}

/// The findings that one base had.
struct History<'a, 'b, 'h> {
    pairing: &'a Pairing<'a, 'b, 'h>,
    /// With the instance as an index, which tells two of one name apart.
    findings: FxHashSet<(Option<usize>, Identity<'a>)>,
    /// For each instance in the head, whether new settings read a file that itself is unchanged.
    is_reread: Vec<bool>,
}

impl<'a, 'b, 'h> History<'a, 'b, 'h> {
    fn new(pairing: &'a Pairing<'a, 'b, 'h>) -> Result<Self> {
        let (base, head) = (pairing.base, pairing.head);
        let is_reread = |instance: &Instance<'_>| {
            let differ = base.project.config.settings != head.project.config.settings;
            let digest = instance.file.facts.digest();
            Ok(differ && digest.is_some() && base.project.digest(&instance.file.path)? == digest)
        };
        let findings =
            base.findings.iter().map(|it| (instance_of(base, it), Identity { instance: None, ..it.identity() }));
        Ok(Self {
            pairing,
            findings: findings.collect(),
            is_reread: head.instances.iter().map(is_reread).collect::<Result<_>>()?,
        })
    }

    fn had(&self, finding: &Finding) -> bool {
        let head = self.pairing.head;
        let identity = Identity { instance: None, ..finding.identity() };
        let Some(instance) = instance_of(head, finding) else { return self.findings.contains(&(None, identity)) };
        // Whatever was added to a file that cannot be read would otherwise hide behind its old error.
        let was = self.pairing.earlier_instance(instance).map(|earlier| self.pairing.base.instances[earlier].file);
        if finding.rule == Rule::UnreadableRequirements
            && was.is_some_and(|was| was.differs_from(head.instances[instance].file))
        {
            return false;
        }
        let graded = position_of(head, finding).map(|position| &head.criteria[position]);
        let is_carried_over = graded.is_none_or(|graded| self.pairing.unchanged(graded).is_some());
        let is_newly_unread = finding.rule == Rule::UnrecognizedCriteria
            && was.and_then(File::document).is_some_and(|was| !was.criteria.is_empty());
        let is_newly_read = self.is_reread[instance]
            && !is_newly_unread
            && finding.place.path == head.instances[instance].file.path
            && graded.is_none_or(|graded| self.pairing.earlier(graded).is_none());
        let earlier = self.pairing.earlier_instance(instance);
        is_newly_read || (is_carried_over && earlier.is_some() && self.findings.contains(&(earlier, identity)))
    }
}

/// Names the arrival that cost `graded` its coverage, if one did.
fn collision<'h>(pairing: &Pairing<'_, '_, 'h>, graded: &Graded<'h>) -> Option<String> {
    let (base, head) = (pairing.base, pairing.head);
    let earlier = pairing.earlier(graded).filter(|earlier| graded.citations.is_empty() && base.is_found(earlier))?;
    let cited_from: FxHashSet<&str> = earlier.citations.iter().map(|citation| &*citation.file.path).collect();
    let stray = head.strays_of(graded).find(|stray| cited_from.contains(&*stray.citation.file.path))?;
    let arrived = head.instances.definers(&graded.criterion.id).iter().find(|&&other| {
        let rival = head.instances[other].position_of(&graded.criterion.id).map(|position| &head.criteria[position]);
        stray.may_mean(other, &head.instances) && rival.is_some_and(|rival| pairing.earlier(rival).is_none())
    })?;
    let (own, other) = (head.instance_of(graded).name, head.instances[*arrived].name);
    Some(format!(
        "`{other}` now uses the same IDs as `{own}`, so the bare references in the tests of `{own}` count for neither"
    ))
}
