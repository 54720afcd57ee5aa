//! The accounts that `why` gives: one for each instance and criterion, and one for what lies outside them.

use std::cmp::Reverse;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::topic::Topic;
use crate::config::{self, Level};
use crate::finding::{CriterionIndex, Finding, InstanceIndex, Place};
use crate::gate::{
    self, Basis, Citation, Coverage, GatedCriterion, Instance, Linked, Outcome, Specs, Status, UncountedReference,
    WhyUncounted,
};
use crate::index::{Facts, Project};
use crate::link::CandidateTest;
use crate::suite::{References, Surroundings};
use crate::wording;

/// For how many of the criteria that share an ID the uncounted references are listed. Each may be meant by them all.
const MOST_SHARERS: usize = 50;

/// One block of the answer.
#[derive(Default)]
pub struct Account {
    pub heading: String,
    /// Only in the account of a criterion.
    pub status: Option<Status>,
    pub summary: Vec<String>,
    /// Each place with its reason.
    pub counted: Vec<(Place, String)>,
    pub not_counted: Vec<(Place, String)>,
    pub fix: Option<String>,
    /// The criterion, in the account of one.
    pub criterion: Option<CriterionIndex>,
    /// The tests that may check it, if none cites it.
    pub candidates: Vec<CandidateTest>,
}

pub fn explain(outcome: &Outcome<'_>, topic: &Topic) -> Result<Vec<Account>> {
    let linked = &outcome.coverage.linked;
    let criteria: Vec<&GatedCriterion<'_>> =
        linked.specs.criteria.iter().filter(|criterion| topic.includes(criterion)).collect();
    linked.prefetch_tests_of(criteria.iter().map(|criterion| criterion.index))?;

    let mut accounts = Vec::new();
    if let Topic::Instances(instances) = topic {
        accounts.extend(instances.iter().map(|&instance| of_instance(outcome, &linked.specs[instance])));
    }
    let mut lacks_tests = false;
    let mut findings_by_criterion: FxHashMap<_, Vec<&Finding>> = FxHashMap::default();
    for finding in &outcome.findings {
        findings_by_criterion.entry((finding.instance_index, finding.id.as_deref())).or_default().push(finding);
    }
    for (position, criterion) in criteria.iter().enumerate() {
        let mut account = of_criterion(&outcome.coverage, criterion)?;
        if position < MOST_SHARERS || matches!(topic, Topic::Instances(_)) {
            account.not_counted.extend(uncounted_references(linked, criterion));
        } else if linked.links.uncounted_with_id(criterion.definition.short_id()).next().is_some() {
            account
                .summary
                .push(format!("`acgate why {}` lists the references that it may be missing", criterion.name()));
        }
        for finding in
            findings_by_criterion.get(&(Some(criterion.instance), Some(criterion.id()))).into_iter().flatten()
        {
            if finding.place != criterion.place() {
                account.not_counted.push((finding.place.clone(), finding.message.clone()));
            }
        }
        lacks_tests |= account.counted.is_empty() && account.status != Some(Status::Retired);
        accounts.push(account);
    }
    if let Topic::Id { id, within } = topic {
        let within = within.as_deref();
        if criteria.is_empty() {
            accounts.push(of_undefined_id(linked, id, within));
        } else {
            let mut not_counted = near_misses(&linked.specs, id, within);
            if lacks_tests {
                not_counted.extend(outside_tests(linked.project, id)?);
            }
            if !not_counted.is_empty() {
                accounts.push(Account {
                    heading: format!("Other places that hold {id}"),
                    not_counted,
                    ..Account::default()
                });
            }
        }
    }
    if lacks_tests {
        accounts.extend(of_skipped_files(linked.project));
    }
    Ok(accounts)
}

fn phase_line(instance: &Instance<'_>) -> String {
    let phase = match instance.phase {
        Some(phase) => format!("the phase is `{phase}`"),
        None => "no phase is given".to_owned(),
    };
    let due = if instance.is_due { "is due" } else { "is not yet due" };
    format!("{phase}, so coverage {due}; `{}` is required", instance.require.name())
}

fn due_line(criterion: &GatedCriterion<'_>, instance: &Instance<'_>) -> String {
    let Some(reason) = criterion.due.reason() else { return phase_line(instance) };
    let due = if criterion.due.is_due { "is due" } else { "is not yet due" };
    format!("coverage {due}, as {reason}; `{}` is required", instance.require.name())
}

fn of_instance(outcome: &Outcome<'_>, instance: &Instance<'_>) -> Account {
    let size = wording::count(instance.criteria.len(), "criterion");
    let summary = vec![format!("{size} in {}", instance.file.path), phase_line(instance)];
    let mut not_counted = Vec::new();
    for finding in &outcome.findings {
        if finding.place.path == instance.file.path && finding.id.is_none() {
            not_counted.push((finding.place.clone(), format!("{}; {}", finding.message, finding.fix)));
        }
    }
    Account { heading: instance.name.to_owned(), summary, not_counted, ..Account::default() }
}

fn of_criterion<'p>(coverage: &Coverage<'p>, criterion: &GatedCriterion<'p>) -> Result<Account> {
    let specs = coverage.specs();
    let status = coverage.status(criterion);
    let grade = coverage.grade(criterion);
    let summary = vec![
        format!("{}  {}", criterion.place(), criterion.definition.text),
        format!("{}, and the evidence is `{}`", due_line(criterion, &specs[criterion.instance]), grade.level.name()),
    ];
    let mut account = Account {
        heading: criterion.name(),
        status: Some(status),
        summary,
        criterion: Some(criterion.index),
        ..Account::default()
    };

    for citation in coverage.citations(criterion) {
        let basis = basis(coverage.project(), citation, criterion.instance_name)?;
        if let Some(shortfall) = coverage.shortfall(citation, criterion.require)? {
            account.not_counted.push((citation.place(), format!("{basis}, but {}", shortfall.cause)));
        } else {
            account.counted.push((citation.place(), format!("{basis}; {}", what_it_proves(coverage, citation)?)));
        }
    }
    if let Some(attested) = coverage.attestation(criterion) {
        account.counted.push((attested.place.clone(), format!("attested: {}", attested.evidence)));
    }
    if status == Status::Uncovered || (status == Status::Covered && grade.is_hollow) {
        account.fix = Some(gate::advice(coverage, criterion)?);
    }
    Ok(account)
}

/// The references that may have been meant for `criterion` and count for nothing, the likeliest first.
fn uncounted_references<'p>(linked: &Linked<'p>, criterion: &GatedCriterion<'p>) -> Vec<(Place, String)> {
    let mut all_uncounted: Vec<&UncountedReference<'_>> = linked.uncounted_for(criterion).collect();
    all_uncounted.sort_by_cached_key(|uncounted| Reverse(likelihood(uncounted, criterion.instance_name)));
    all_uncounted.iter().map(|uncounted| (uncounted.citation.place(), uncounted.predicate(&linked.specs))).collect()
}

fn what_it_proves(coverage: &Coverage<'_>, citation: &Citation<'_>) -> Result<String> {
    if let Some(shortfall) = coverage.shortfall(citation, Level::Tested)? {
        Ok(format!("only a mention, as {}", shortfall.cause))
    } else if coverage.shortfall(citation, Level::Passed)?.is_none() {
        Ok("its test passed".to_owned())
    } else {
        Ok("its test is live".to_owned())
    }
}

/// Ranks first the references that something ties to an instance, then those whose path has most words of its name.
fn likelihood(uncounted: &UncountedReference<'_>, instance_name: &str) -> (bool, usize) {
    let path = uncounted.citation.file.path.to_lowercase();
    let name = instance_name.to_lowercase();
    let shared_words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2 && path.contains(word));
    (!matches!(uncounted.why, WhyUncounted::SharedId), shared_words.count())
}

/// Why a reference is that of the instance called `name`.
fn basis(project: &Project, citation: &Citation<'_>, name: &str) -> Result<String> {
    Ok(match citation.basis {
        Basis::Attached => format!("names `{name}`"),
        Basis::Directive { line } => format!("follows `acgate-instance: {name}` at line {line}"),
        Basis::Context { line } => {
            let surroundings = project.structure(citation.index.file)?.surroundings.as_ref();
            let text = surroundings.map_or("", |surroundings| text_at(surroundings, line));
            format!("inferred from line {line}, `{}`", wording::shorten(text, 120))
        }
        Basis::Path => "inferred from the file's path".to_owned(),
        Basis::Scope => format!("matches `instances.{name}.tests`"),
        Basis::OnlyDefiner => format!("only `{name}` defines {}", citation.reference.id),
    })
}

/// The most of a line that any passage holds.
fn text_at(surroundings: &Surroundings, number: u32) -> &str {
    let mut longest = "";
    for passage in &surroundings.passages {
        for line in passage.open.iter().chain(&passage.explicit).chain(&passage.rest) {
            if line.number == number && line.text.len() >= longest.len() {
                longest = &line.text;
            }
        }
    }
    longest
}

fn of_undefined_id(linked: &Linked<'_>, id: &str, within: Option<&[InstanceIndex]>) -> Account {
    let heading = match within {
        Some([only]) => format!("`{}` does not define {id}", linked.specs[*only].name),
        _ => format!("No instance defines {id}"),
    };
    let mut not_counted = near_misses(&linked.specs, id, within);
    for uncounted in linked.links.uncounted_with_id(id) {
        not_counted.push((uncounted.citation.place(), uncounted.predicate(&linked.specs)));
    }
    Account { heading, not_counted, ..Account::default() }
}

/// The lines that were probably meant to define `id`.
fn near_misses(specs: &Specs<'_>, id: &str, within: Option<&[InstanceIndex]>) -> Vec<(Place, String)> {
    let mut places = Vec::new();
    for instance in &specs.instances {
        let Some(document) = instance.file.document() else { continue };
        if within.is_some_and(|wanted| !wanted.contains(&instance.index)) {
            continue;
        }
        for miss in document.near_misses.iter().filter(|miss| miss.id == id) {
            places.push((instance.place(miss.line), format!("is a near miss: {}; {}", miss.cause, miss.fix)));
        }
    }
    places
}

/// Code that holds `id` and is not scanned, which is the usual reason for "but I did cite it".
fn outside_tests(project: &Project, id: &str) -> Result<Vec<(Place, String)>> {
    let config = &project.config;
    let is_unscanned = |path: &str| config::is_code(path) && config.layout.role(path).is_none();
    let first_line_with_id = |_: &str, text: &str| {
        let found = References::scan(text, &config.grammar);
        found.references.iter().find(|reference| reference.id == id).map(|reference| reference.line)
    };
    let mut places = Vec::new();
    for (path, line) in project.search(is_unscanned, first_line_with_id)? {
        if let Err(why_no_test) = config.layout.explain(&path) {
            places.push((Place::new(&path, line), format!("the file {why_no_test}")));
        }
    }
    Ok(places)
}

fn of_skipped_files(project: &Project) -> Option<Account> {
    let mut not_counted = Vec::new();
    for file in project.files() {
        if let Facts::Skipped(cause) = &*file.facts
            && !file.role.is_document()
        {
            not_counted.push((Place::new(&file.path, 1), cause.to_string()));
        }
    }
    if not_counted.is_empty() {
        return None;
    }
    Some(Account { heading: "Files that were not scanned".to_owned(), not_counted, ..Account::default() })
}
