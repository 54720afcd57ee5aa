//! The whole gate, on one version of a project.

use anyhow::Result;

use super::attestations::Attestations;
use super::coverage::Coverage;
use super::crowding::crowded_tests;
use super::evidence::Evidence;
use super::linked::link;
use super::question::Question;
use super::reference_findings::reference_findings;
use super::weak_tests::WeakCriteria;
use super::{soundness, verdicts};
use crate::finding::{Finding, Rule, Severity};
use crate::index::Project;
use crate::runs::TestReports;

/// What the gate made of a project.
pub struct Outcome<'p> {
    pub coverage: Coverage<'p>,
    /// Each at the severity that the settings give its rule. Rules that are off have none.
    pub findings: Vec<Finding>,
}

pub fn evaluate<'p>(
    project: &'p Project,
    question: &Question<'_>,
    reports: Option<&TestReports>,
) -> Result<Outcome<'p>> {
    let linked = link(project, question)?;
    let attestations = Attestations::find(&linked)?;
    let settings = &question.standards(&project.config).settings;
    // Before the evidence, which then finds its files parsed.
    let weak = match settings.severity(Rule::WeakTest) {
        Severity::Off => WeakCriteria::default(),
        _ => WeakCriteria::find(&linked, &attestations)?,
    };
    let evidence = Evidence::grade(&linked, reports)?;
    let coverage = Coverage { linked, attestations, evidence };

    let mut findings = soundness::check(project, coverage.specs(), question.without_criteria);
    findings.extend(reference_findings(&coverage.linked));
    findings.extend_from_slice(&coverage.attestations.findings);
    findings.extend_from_slice(&coverage.evidence.findings);
    findings.extend(verdicts::failing_tests(&coverage));
    findings.extend(verdicts::lacking_evidence(&coverage)?);
    findings.extend(weak.findings(&coverage));

    if settings.severity(Rule::CrowdedTest) != Severity::Off {
        let crowded = crowded_tests(&coverage.linked, &coverage.attestations)?;
        findings.extend(crowded.iter().map(|test| test.finding(&coverage.linked)));
    }
    let findings = crate::finding::at_severities(findings, |rule| settings.severity(rule));
    Ok(Outcome { coverage, findings })
}
