//! Facts to findings: which criteria are due, which references count for them, and what is missing.

mod attest;
mod context;
mod coverage;
pub mod evidence;
pub mod explain;
mod instances;
pub mod locations;
pub mod resolve;
mod results;
mod soundness;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use crate::config::{Config, Level, Settings};
use crate::finding::{Finding, Place, Severity};
use crate::index::{File, FileIndex, Project, ReferenceIndex};
use crate::runs::{Runs, TestReports};
use crate::spec::Criterion;
use crate::suite::Reference;
use crate::wording;
use instances::Instances;
use resolve::{UncountedReference, WhyUncounted};

pub use evidence::Shortfall;
pub use explain::{Account, Topic};
pub use instances::Instance;
pub use locations::{CitedFiles, CitedLines};

/// What a run asks of a project, beyond what the project's own settings say.
#[derive(Clone, Default)]
pub struct Request<'a> {
    /// The instances to check; all when empty.
    pub instances: &'a [String],
    /// The phase to take them to be at.
    pub phase: Option<&'a str>,
    pub require: Option<Level>,
    pub results: Option<&'a TestReports>,
    /// Whether `tested` is the most to ask for, as in a hook or a base, which have no results.
    pub stops_at_tested: bool,
    /// The settings whose `require` and `rules` apply, when not the project's own.
    pub judged_by: Option<&'a Config>,
    /// Whether a project without a single criterion must show that it numbers nothing some other way.
    pub is_full_check: bool,
    /// Whether to stop once references have their criteria, which is all that a review needs.
    pub skips_grading: bool,
}

/// A reference, in its file.
#[derive(Clone, Copy)]
pub struct Citation<'p> {
    pub file: &'p File,
    pub reference: &'p Reference,
    pub basis: Basis,
    /// The position of the file in the project, and of the reference in the file.
    pub file_index: u32,
    pub nth: u32,
}

impl Citation<'_> {
    pub fn index(&self) -> ReferenceIndex {
        ReferenceIndex { file: FileIndex::from_raw(self.file_index), nth: self.nth }
    }

    pub fn place(&self) -> Place {
        Place::new(&self.file.path, self.reference.line)
    }
}

/// How a reference was tied to its instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Attached,
    Directive {
        line: u32,
    },
    /// Its surroundings name the instance, on this line.
    Context {
        line: u32,
    },
    Scope,
    OnlyDefiner,
}

/// A criterion and its evidence.
pub struct Graded<'p> {
    /// An index into `Outcome::instances`.
    pub instance: usize,
    pub criterion: &'p Criterion,
    /// In path and line order.
    pub citations: Vec<Citation<'p>>,
    pub evidence: Level,
    pub attestation: Option<Attested<'p>>,
}

impl Graded<'_> {
    /// The positions of the files that cite it, ascending.
    fn citing_files(&self) -> impl Iterator<Item = usize> {
        self.citations.chunk_by(|a, b| a.file_index == b.file_index).map(|run| run[0].file_index as usize)
    }
}

pub struct Attested<'p> {
    pub place: Place,
    pub evidence: &'p str,
}

/// Where a criterion stands. Each has exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Covered,
    Uncovered,
    Attested,
    Retired,
    NotDue,
}

impl Status {
    pub const ALL: [Self; 5] = [Self::Covered, Self::Uncovered, Self::Attested, Self::Retired, Self::NotDue];

    pub fn name(self) -> &'static str {
        ["covered", "uncovered", "attested", "retired", "not yet due"][self as usize]
    }
}

pub struct Outcome<'p> {
    pub project: &'p Project,
    pub instances: Instances<'p>,
    pub criteria: Vec<Graded<'p>>,
    pub findings: Vec<Finding>,
    /// The references that counted for nothing, by ID.
    pub strays: FxHashMap<&'p str, Vec<UncountedReference<'p>>>,
    pub parsed: evidence::Parsed<'p>,
    pub runs: Option<Runs>,
}

pub fn evaluate<'p>(project: &'p Project, request: &Request<'_>) -> Result<Outcome<'p>> {
    let phases = project.config.settings.phases();
    if let Some(phase) = request.phase.filter(|phase| !phases.contains(phase)) {
        bail!(wording::unknown("phase", phase, &phases));
    }
    let mut outcome = Outcome::new(project, request)?;
    outcome.findings = soundness::check(&outcome, request);
    resolve::attribute(&mut outcome)?;
    attest::apply(&mut outcome)?;
    if request.skips_grading {
        return Ok(outcome);
    }
    evidence::grade(&mut outcome)?;
    if let Some(results) = request.results {
        results::apply(&mut outcome, results)?;
    }
    coverage::judge_all(&mut outcome)?;
    apply_severities(&mut outcome.findings, &request.judged_by.unwrap_or(&project.config).settings);
    Ok(outcome)
}

pub fn apply_severities(findings: &mut Vec<Finding>, settings: &Settings) {
    findings.retain_mut(|finding| {
        finding.severity = settings.severity(finding.rule);
        finding.severity != Severity::Off
    });
}

impl<'p> Outcome<'p> {
    /// The criteria, with no evidence yet.
    pub fn new(project: &'p Project, request: &Request<'_>) -> Result<Self> {
        let instances = Instances::find(project, request, request.judged_by.unwrap_or(&project.config))?;
        let criteria = instances.iter().enumerate().flat_map(|(instance, it)| {
            let ungraded = move |criterion| Graded {
                instance,
                criterion,
                citations: Vec::new(),
                evidence: Level::None,
                attestation: None,
            };
            it.criteria().iter().map(ungraded)
        });
        let criteria = criteria.collect();
        Ok(Self {
            project,
            instances,
            criteria,
            findings: Vec::new(),
            strays: FxHashMap::default(),
            parsed: evidence::Parsed::new(project),
            runs: None,
        })
    }

    pub fn instance_of(&self, graded: &Graded<'p>) -> &Instance<'p> {
        &self.instances[graded.instance]
    }

    pub fn criteria_of(&self, instance: &Instance<'p>) -> &[Graded<'p>] {
        &self.criteria[instance.positions()]
    }

    /// The criteria of the instances that were asked for.
    pub fn selected(&self) -> impl Iterator<Item = &Graded<'p>> {
        self.criteria.iter().filter(|graded| self.instance_of(graded).is_selected)
    }

    /// `login/AC-1`.
    pub fn name_of(&self, graded: &Graded<'p>) -> String {
        format!("{}/{}", self.instance_of(graded).name, graded.criterion.id)
    }

    pub fn place_of(&self, graded: &Graded<'p>) -> Place {
        self.instance_of(graded).place(graded.criterion.line)
    }

    /// Whether a reference to the ID of the criterion at `position` is tied to some other instance.
    pub fn counts_for_another(&self, position: usize, path: &str, reference: &Reference) -> bool {
        let graded = &self.criteria[position];
        let is_it =
            |citation: &Citation<'_>| *citation.file.path == *path && citation.reference.offset == reference.offset;
        let is_listed = self.project.listing.get(path).is_some();
        let may_mean_it = |stray: &UncountedReference<'_>| {
            is_it(&stray.citation) && !matches!(stray.doubt, WhyUncounted::UnknownInstance(_))
        };
        is_listed && !graded.citations.iter().any(is_it) && !self.strays_of(graded).any(may_mean_it)
    }

    /// The references that several instances could claim, in no particular order.
    pub fn ambiguous(&self) -> impl Iterator<Item = &Citation<'p>> {
        self.strays
            .values()
            .flatten()
            .filter(|stray| matches!(stray.doubt, WhyUncounted::Ambiguous(_)))
            .map(|stray| &stray.citation)
    }

    /// Whether its references alone meet `require`.
    pub fn is_found(&self, graded: &Graded<'p>) -> bool {
        graded.evidence >= self.instance_of(graded).require
    }

    pub fn is_covered(&self, graded: &Graded<'p>) -> bool {
        self.is_found(graded) || graded.attestation.is_some()
    }

    pub fn status(&self, graded: &Graded<'p>) -> Status {
        if graded.criterion.retired {
            Status::Retired
        } else if !self.instance_of(graded).is_due {
            Status::NotDue
        } else if graded.attestation.is_some() {
            Status::Attested
        } else if self.is_found(graded) {
            Status::Covered
        } else {
            Status::Uncovered
        }
    }

    /// A finding about one criterion, at its definition.
    pub fn finding(
        &self,
        rule: crate::finding::Rule,
        graded: &Graded<'p>,
        predicate: &str,
        fix: impl Into<String>,
    ) -> Finding {
        let message = format!("{} {predicate}", self.name_of(graded));
        let finding = Finding::new(rule, self.place_of(graded), message, fix);
        finding.instance(self.instance_of(graded).name).id(&graded.criterion.id).quote(&graded.criterion.text)
    }
}
