//! A renderer for each format, each owning its escaping.

pub mod adoption;
pub mod checklist;
mod claims;
pub mod escape;
pub mod github;
mod gitlab;
mod json;
pub mod markdown;
mod sarif;
mod text;
pub mod why;

use crate::finding::{self, Finding, Rule, Severity};
use crate::gate::{Graded, Outcome, Status};
use crate::review::{Review, ReviewedItem};
use crate::wording;

pub use adoption::ConfigChange;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Github,
    Sarif,
    Gitlab,
}

/// Which findings fail a run.
#[derive(Clone, Copy, Default)]
pub struct Threshold {
    pub only_new: bool,
    pub deny_warnings: bool,
}

impl Threshold {
    /// Whether the run answers for `finding` at all.
    fn counts(self, finding: &Finding) -> bool {
        finding.new || !self.only_new
    }

    fn fails(self, finding: &Finding) -> bool {
        self.counts(finding) && (finding.severity == Severity::Error || self.deny_warnings)
    }
}

/// The result of a run, ready for any format.
pub struct Report<'a, 'p> {
    pub outcome: &'a Outcome<'p>,
    pub criteria: Vec<&'a Graded<'p>>,
    pub findings: Vec<Finding>,
    pub standard: Threshold,
    /// Closing advice, for people.
    pub hints: Vec<String>,
    pub is_verbose: bool,
    /// Whether there was a base, so that being new means something.
    pub is_compared: bool,
    /// The way from the git top level to the project root, since code hosts want paths from the former.
    pub prefix: String,
    /// The checklists that were reviewed. Their findings are among the others.
    pub reviews: Vec<Review>,
    /// Whether the run is a review alone, and not a gate.
    pub is_review: bool,
}

impl<'a, 'p> Report<'a, 'p> {
    pub fn new(outcome: &'a Outcome<'p>, mut findings: Vec<Finding>, standard: Threshold, is_verbose: bool) -> Self {
        finding::sort(&mut findings);
        let lacks_tests = findings.iter().any(|it| it.rule == Rule::UncoveredCriterion)
            && outcome.project.files().iter().all(|file| file.role.is_document());
        let hints = Vec::from_iter(
            lacks_tests
                .then(|| "no test file was found; if there are some, name them in the `tests` setting".to_owned()),
        );
        Self {
            outcome,
            criteria: outcome.selected().collect(),
            findings,
            standard,
            hints,
            is_verbose,
            is_compared: standard.only_new,
            prefix: String::new(),
            reviews: Vec::new(),
            is_review: false,
        }
    }

    pub fn passes(&self) -> bool {
        !self.findings.iter().any(|finding| self.standard.fails(finding))
    }

    pub fn add_reviews(&mut self, reviews: Vec<Review>) {
        for mut review in reviews {
            self.findings.append(&mut review.findings);
            self.reviews.push(review);
        }
        finding::sort(&mut self.findings);
        // A review repeats what the gate says of requirements that cannot be read.
        self.findings.dedup_by(|a, b| (a.rule, &a.place, &a.message) == (b.rule, &b.place, &b.message));
    }

    pub fn verdict(&self) -> &'static str {
        match (self.is_review, self.passes()) {
            (false, true) => "pass",
            (false, false) => "fail",
            (true, true) => "done",
            (true, false) => "needs_review",
        }
    }

    fn headline(&self) -> String {
        self.verdict().to_uppercase()
    }

    fn items(&self) -> impl Iterator<Item = &ReviewedItem> {
        self.reviews.iter().flat_map(|review| &review.items)
    }

    fn repository_path(&self, finding: &Finding) -> String {
        format!("{}{}", if finding.place.is_in_file() { &self.prefix } else { "" }, finding.place.path)
    }

    /// Each finding, with a name that no other has and that outlives a move to another line.
    fn fingerprinted(&self) -> impl Iterator<Item = (&Finding, String)> {
        let mut seen: FxHashMap<String, usize> = FxHashMap::default();
        self.findings.iter().map(move |it| {
            let (instance, id) = (it.instance.as_deref().unwrap_or_default(), it.id.as_deref().unwrap_or_default());
            let name = [it.rule.name(), &self.repository_path(it), instance, id, &it.subject].join("\0");
            let nth = seen.entry(name.clone()).and_modify(|nth| *nth += 1).or_default();
            (it, format!("{:032x}", xxhash_rust::xxh3::xxh3_128(format!("{name}\0{nth}").as_bytes())))
        })
    }

    /// The findings that this run answers for.
    pub fn current(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| self.standard.counts(finding))
    }

    pub fn count(&self, status: Status) -> usize {
        self.criteria.iter().filter(|graded| self.outcome.status(graded) == status).count()
    }

    /// "3 covered, 1 uncovered, 0 attested, 0 retired, 0 not yet due".
    fn tally(&self) -> String {
        if self.is_review {
            let (checked, blocked) =
                (self.items().filter(|it| it.is_checked), self.items().filter(|it| it.reason.is_some()));
            return format!(
                "{}, {} checked, {} blocked",
                wording::count(self.items().count(), "item"),
                checked.count(),
                blocked.count()
            );
        }
        if self.criteria.is_empty() {
            return "no criteria".to_owned();
        }
        Status::ALL.map(|status| format!("{} {}", self.count(status), status.name())).join(", ")
    }

    /// " (1 error, 2 warnings)", or nothing.
    fn finding_counts(&self) -> String {
        let with = |severity| self.current().filter(|finding| finding.severity == severity).count();
        let old = self.findings.iter().filter(|it| it.severity == Severity::Error && !self.standard.counts(it)).count();
        let new = if self.standard.only_new { "new " } else { "" };
        let counts = [
            (with(Severity::Error), format!("{new}error")),
            (with(Severity::Warning), format!("{new}warning")),
            (old, "old error".to_owned()),
        ];
        let counts: Vec<String> = counts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, noun)| wording::count(*number, noun))
            .collect();
        if counts.is_empty() { String::new() } else { format!(" ({})", counts.join(", ")) }
    }

    /// Tells a spec that is blocked for want of tests, and has no phase, how to say that they are not due yet.
    pub fn hint_at_phases(&mut self) {
        let settings = &self.outcome.project.config.settings;
        let Some(early) = settings.phases().into_iter().next().filter(|phase| !settings.is_due(phase)) else { return };
        let blocking = self.findings.iter().filter(|it| it.rule == Rule::UncoveredCriterion && self.standard.fails(it));
        let named = blocking
            .filter(|it| !it.is_regression)
            .flat_map(|it| self.outcome.instances.named(it.instance.as_deref().unwrap_or_default()));
        let mut paths: Vec<&str> = named
            .map(|&at| &self.outcome.instances[at])
            .filter(|it| it.phase.is_none())
            .map(|it| &*it.file.path)
            .collect();
        paths.sort_unstable();
        paths.dedup();
        if !paths.is_empty() {
            let paths = wording::list(paths.iter(), 2);
            self.hints.push(format!(
                "if tests are not due yet, put `phase: {early}` between two `---` lines at the top of {paths}"
            ));
        }
    }

    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => text::render(self),
            Format::Json => json::render(self),
            Format::Markdown => markdown::render(self),
            Format::Github => github::render(self),
            Format::Sarif => sarif::render(self),
            Format::Gitlab => gitlab::render(self),
        }
    }
}
