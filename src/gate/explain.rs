//! The answer to `why`: what counted, what did not, and the reason for each.

use std::cmp::Reverse;

use anyhow::{Result, bail};

use super::instances::Instance;
use super::resolve::{UncountedReference, WhyUncounted};
use super::{Basis, Citation, Graded, Outcome, Status, coverage};
use crate::config::{self, Level, Role};
use crate::finding::{Finding, Place, Rule};
use crate::index::Facts;
use crate::suite::References;
use crate::wording;

/// What `why` was asked about.
pub enum Topic {
    Instances(Vec<usize>),
    /// An ID, in these instances or in any.
    Id {
        id: String,
        within: Option<Vec<usize>>,
    },
}

impl Topic {
    pub fn parse(text: &str, outcome: &Outcome<'_>) -> Result<Self> {
        let (instances, grammar) = (&outcome.instances, &outcome.project.config.grammar);
        let (name, id) = text.rsplit_once(['/', ':', '#']).unwrap_or((text, text));
        match (instances.named(text), instances.named(name)) {
            (named @ [_, ..], _) => Ok(Self::Instances(named.to_vec())),
            (_, named @ [_, ..]) => Ok(Self::Id { id: id.to_owned(), within: Some(named.to_vec()) }),
            _ if grammar.is_id(text) => Ok(Self::Id { id: text.to_owned(), within: None }),
            _ if name != text => bail!(instances.unknown(name)),
            _ => match wording::closest(text, Rule::ALL.iter().map(|rule| rule.name())) {
                Some(rule) => bail!("`{text}` is no rule, ID or instance; did you mean `{rule}`?"),
                None => bail!("`{text}` is no rule, and no ID like `{}`: {}", grammar.pattern, instances.unknown(text)),
            },
        }
    }

    pub fn concerns(&self, finding: &Finding, outcome: &Outcome<'_>) -> bool {
        let is_in = |instances: &[usize]| {
            instances.iter().any(|&at| finding.instance.as_deref() == Some(outcome.instances[at].name))
        };
        match self {
            Self::Instances(instances) => is_in(instances),
            Self::Id { id, within } => {
                finding.id.as_ref() == Some(id) && (finding.instance.is_none() || within.as_deref().is_none_or(is_in))
            }
        }
    }

    pub fn includes(&self, graded: &Graded<'_>) -> bool {
        match self {
            Self::Instances(instances) => instances.contains(&graded.instance),
            Self::Id { id, within } => {
                graded.criterion.id == *id && within.as_ref().is_none_or(|it| it.contains(&graded.instance))
            }
        }
    }
}

pub struct Account {
    pub heading: String,
    pub status: Option<Status>,
    pub summary: Vec<String>,
    pub counted: Vec<(Place, String)>,
    pub not_counted: Vec<(Place, String)>,
    pub fix: Option<String>,
}

impl Account {
    fn new(heading: String, summary: Vec<String>) -> Self {
        Self { heading, status: None, summary, counted: Vec::new(), not_counted: Vec::new(), fix: None }
    }
}

pub fn explain(outcome: &Outcome<'_>, topic: &Topic) -> Result<Vec<Account>> {
    let criteria = outcome.criteria.iter().filter(|graded| topic.includes(graded));
    let mut accounts: Vec<Account> = criteria.map(|graded| criterion(outcome, graded)).collect();
    let wants_for_tests =
        accounts.iter().any(|account| account.counted.is_empty() && account.status != Some(Status::Retired));
    match topic {
        Topic::Instances(instances) => {
            accounts.splice(0..0, instances.iter().map(|&at| instance(outcome, &outcome.instances[at])));
        }
        Topic::Id { id, within } => {
            let mut rest = elsewhere(outcome, id, within.as_deref(), accounts.is_empty());
            if wants_for_tests {
                rest.not_counted.extend(outside_tests(outcome, id)?);
            }
            accounts.extend((accounts.is_empty() || !rest.not_counted.is_empty()).then_some(rest));
        }
    }
    let mut skipped = Account::new("Files that were not scanned".to_owned(), Vec::new());
    for file in outcome.project.files().iter().filter(|file| wants_for_tests && !file.role.is_document()) {
        if let Facts::Skipped(skip) = &*file.facts {
            skipped.not_counted.push((Place::new(&file.path, 1), skip.to_string()));
        }
    }
    accounts.extend((!skipped.not_counted.is_empty()).then_some(skipped));
    Ok(accounts)
}

fn phase_line(instance: &Instance<'_>) -> String {
    let due = if instance.is_due { "is due" } else { "is not yet due" };
    let phase = instance.phase.map_or("no phase is given".to_owned(), |phase| format!("the phase is `{phase}`"));
    format!("{phase}, so coverage {due}; `{}` is required", instance.require.name())
}

fn instance(outcome: &Outcome<'_>, instance: &Instance<'_>) -> Account {
    let size = wording::count(instance.criteria().len(), "criterion");
    let mut account =
        Account::new(instance.name.to_owned(), vec![format!("{size} in {}", instance.file.path), phase_line(instance)]);
    let own = outcome.findings.iter().filter(|it| it.place.path == instance.file.path && it.id.is_none());
    account
        .not_counted
        .extend(own.map(|finding| (finding.place.clone(), format!("{}; {}", finding.message, finding.fix))));
    account
}

fn criterion<'p>(outcome: &Outcome<'p>, graded: &Graded<'p>) -> Account {
    let (instance, status) = (outcome.instance_of(graded), outcome.status(graded));
    let summary = vec![
        format!("{}  {}", outcome.place_of(graded), graded.criterion.text),
        format!("{}, and the evidence is `{}`", phase_line(instance), graded.evidence.name()),
    ];
    let mut account = Account { status: Some(status), ..Account::new(outcome.name_of(graded), summary) };
    for citation in &graded.citations {
        let (place, basis) = (citation.place(), basis(outcome, citation, instance));
        match (outcome.shortfall(citation, instance.require), outcome.shortfall(citation, Level::Tested)) {
            (Some(shortfall), _) => account.not_counted.push((place, format!("{basis}, but {}", shortfall.cause))),
            (None, Some(it)) => account.counted.push((place, format!("{basis}; only a mention, as {}", it.cause))),
            (None, None) if outcome.shortfall(citation, Level::Passed).is_none() => {
                account.counted.push((place, format!("{basis}; its test passed")));
            }
            (None, None) => account.counted.push((place, format!("{basis}; its test is live"))),
        }
    }
    account
        .counted
        .extend(graded.attestation.iter().map(|it| (it.place.clone(), format!("attested: {}", it.evidence))));
    let mut strays: Vec<&UncountedReference<'_>> = outcome.strays_of(graded).collect();
    strays.sort_by_cached_key(|stray| Reverse(kinship(stray, instance)));
    account.not_counted.extend(strays.iter().map(|it| (it.citation.place(), it.predicate(&outcome.instances))));
    let is_about_it =
        |it: &&Finding| it.instance.as_deref() == Some(instance.name) && it.id.as_deref() == Some(&graded.criterion.id);
    let others = outcome.findings.iter().filter(is_about_it).filter(|it| it.place != outcome.place_of(graded));
    account.not_counted.extend(others.map(|finding| (finding.place.clone(), finding.message.clone())));
    account.fix = (status == Status::Uncovered || status == Status::Covered && outcome.is_hollow(graded))
        .then(|| coverage::advice(outcome, graded));
    account
}

/// Ranks first the references that something ties to `instance`, then those whose path has most words of its name.
fn kinship(stray: &UncountedReference<'_>, instance: &Instance<'_>) -> (bool, usize) {
    let (path, name) = (stray.citation.file.path.to_lowercase(), instance.name.to_lowercase());
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2);
    (!matches!(stray.doubt, WhyUncounted::Ambiguous(None)), words.filter(|word| path.contains(word)).count())
}

fn basis(outcome: &Outcome<'_>, citation: &Citation<'_>, instance: &Instance<'_>) -> String {
    match citation.basis {
        Basis::Attached => format!("names `{}`", instance.name),
        Basis::Directive { line } => format!("follows `acgate-instance: {}` at line {line}", instance.name),
        Basis::Context { line } => {
            let surroundings = outcome.parsed.get(citation.file_index as usize).and_then(|it| it.surroundings.as_ref());
            let passages = surroundings.into_iter().flat_map(|it| &it.passages);
            let on_line = passages.flat_map(|it| it.open.iter().chain(&it.explicit)).filter(|it| it.number == line);
            let text = on_line.map(|it| it.text.as_str()).max_by_key(|text| text.len()).unwrap_or_default();
            format!("inferred from line {line}, `{}`", wording::shorten(text, 120))
        }
        Basis::Scope => format!("matches `instances.{}.tests`", instance.name),
        Basis::OnlyDefiner => format!("only `{}` defines {}", instance.name, citation.reference.id),
    }
}

/// Near misses for `id`, and, where no instance in question defines it, the references to it.
fn elsewhere(outcome: &Outcome<'_>, id: &str, within: Option<&[usize]>, is_undefined: bool) -> Account {
    let heading = match within {
        _ if !is_undefined => format!("Other places that hold {id}"),
        Some([only]) => format!("`{}` does not define {id}", outcome.instances[*only].name),
        _ => format!("No instance defines {id}"),
    };
    let mut account = Account::new(heading, Vec::new());
    for (_, instance) in outcome.instances.iter().enumerate().filter(|(at, _)| within.is_none_or(|it| it.contains(at)))
    {
        let misses = instance
            .file
            .document()
            .into_iter()
            .flat_map(|document| &document.near_misses)
            .filter(|miss| miss.id == id);
        account
            .not_counted
            .extend(misses.map(|it| (instance.place(it.line), format!("is a near miss: {}; {}", it.cause, it.fix))));
    }
    let strays = outcome.strays.get(id).into_iter().flatten().filter(|_| is_undefined);
    account.not_counted.extend(strays.map(|stray| (stray.citation.place(), stray.predicate(&outcome.instances))));
    account
}

/// Code that holds `id` and is not scanned, which is the usual reason for "but I did cite it".
fn outside_tests(outcome: &Outcome<'_>, id: &str) -> Result<Vec<(Place, String)>> {
    let config = &outcome.project.config;
    let is_unscanned =
        |path: &str| config::is_code(path) && config.layout.role(path).is_none_or(|role: Role| role.is_document());
    let first_line = |_: &str, text: &str| {
        References::scan(text, &config.grammar).references.iter().find(|reference| reference.id == id).map(|it| it.line)
    };
    let found = outcome.project.search(is_unscanned, first_line)?.into_iter();
    Ok(found
        .filter_map(|(path, line)| {
            Some((Place::new(&path, line), format!("the file {}", config.layout.explain(&path).err()?)))
        })
        .collect())
}
