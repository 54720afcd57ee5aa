//! Which criteria a checklist answers for, and which of them each item means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Page, Terms};
use crate::finding::{Finding, Place, Rule};
use crate::gate::Outcome;
use crate::ids::Grammar;
use crate::spec::claim::comparable;
use crate::spec::{ChecklistPage, Claim, Criterion, Reading};
use crate::wording;

/// A criterion that the checklist must answer for, unless it is retired.
pub struct Expected<'a> {
    pub instance: Option<&'a str>,
    pub criterion: &'a Criterion,
    pub place: Place,
    /// Its index in `Outcome::criteria`, unless it is an issue's.
    pub position: Option<usize>,
}

impl Expected<'_> {
    pub fn name(&self) -> String {
        match (self.instance, self.criterion.id.as_str()) {
            (Some(instance), id) => format!("{instance}/{id}"),
            (None, "") => format!("the criterion at {}", self.place),
            (None, id) => id.to_owned(),
        }
    }

    pub fn label(&self, finding: Finding) -> Finding {
        let id = Some(self.criterion.id.to_string()).filter(|id| !id.is_empty());
        Finding { instance: self.instance.map(str::to_owned), id, ..finding }
    }

    /// An item may give the text alone, with its nested lines, or with the ID after it.
    fn wordings(&self) -> [String; 4] {
        let Criterion { id, text, .. } = self.criterion;
        let with_id = |text: &str| comparable(&format!("{text} ({id})"));
        [comparable(text), comparable(&self.criterion.wording()), with_id(text), with_id(&comparable(text))]
    }
}

pub struct ItemMatch<'c> {
    /// An index into `ExpectedCriteria::criteria`.
    pub expected: Option<usize>,
    pub reading: Reading<'c>,
    pub reads_alike: bool,
}

pub struct ExpectedCriteria<'a> {
    /// None when there is nothing to compare with.
    pub name: Option<String>,
    pub criteria: Vec<Expected<'a>>,
    instances: Vec<&'a str>,
}

impl<'a> ExpectedCriteria<'a> {
    pub fn choose(
        page: &Page,
        hand_in: &ChecklistPage,
        claims: &[&Claim],
        outcome: &'a Outcome<'_>,
        terms: Terms<'a>,
    ) -> Self {
        if let Some(issue) = terms.issue {
            let expected = |criterion: &'a Criterion| Expected {
                instance: None,
                criterion,
                place: Place::new(&issue.page.path, criterion.line),
                position: None,
            };
            let criteria = issue.criteria.iter().map(expected).collect();
            return Self { name: Some(issue.page.path.to_string()), criteria, instances: Vec::new() };
        }
        let all = &outcome.instances;
        let named = |names: &mut dyn Iterator<Item = &String>| {
            let mut found: Vec<usize> = names.flat_map(|name| all.named(name)).copied().collect();
            found.sort_unstable();
            found.dedup();
            found
        };
        let owners: Vec<usize> =
            (0..all.len()).filter(|&at| all[at].notes.is_some_and(|it| it.path == page.path)).collect();
        let candidates = [
            named(&mut terms.instances.iter()),
            if owners.len() == 1 { owners } else { Vec::new() },
            named(&mut claims.iter().filter_map(|claim| claim.instance.as_ref()).chain(&hand_in.instance)),
            if all.len() == 1 { vec![0] } else { Vec::new() },
        ];
        let chosen = candidates.into_iter().find(|chosen| !chosen.is_empty()).unwrap_or_default();
        let criteria = chosen.iter().flat_map(|&at| all[at].positions()).map(|position| {
            let graded = &outcome.criteria[position];
            let (instance, place) = (Some(outcome.instance_of(graded).name), outcome.place_of(graded));
            Expected { instance, criterion: graded.criterion, place, position: Some(position) }
        });
        let instances: Vec<&str> = chosen.iter().map(|&at| all[at].name).collect();
        let name = (!chosen.is_empty()).then(|| wording::list(instances.iter().map(|name| format!("`{name}`")), 4));
        Self { name, criteria: criteria.collect(), instances }
    }

    /// The way to have the checklist written, to end a sentence with.
    pub fn command(&self) -> String {
        self.instances.first().map(|name| format!("; `acgate checklist {name}` prints one")).unwrap_or_default()
    }

    /// No checklist is complete against requirements that could not be read in full.
    pub fn unreadable<'o>(&'o self, outcome: &'o Outcome<'_>) -> impl Iterator<Item = Finding> + 'o {
        let hides = [
            Rule::UnreadableRequirements,
            Rule::UnrecognizedCriteria,
            Rule::DuplicateCriterion,
            Rule::MalformedCriterion,
        ];
        let is_own =
            |finding: &&Finding| finding.instance.as_deref().is_some_and(|name| self.instances.contains(&name));
        outcome.findings.iter().filter(is_own).filter(move |finding| hides.contains(&finding.rule)).cloned()
    }

    /// By ID, and otherwise by wording.
    pub fn match_all<'c>(&self, claims: &[&'c Claim], grammar: &'c Grammar) -> Vec<ItemMatch<'c>> {
        let wordings: Vec<[String; 4]> = self.criteria.iter().map(Expected::wordings).collect();
        let (mut by_id, mut by_wording) = <(FxHashMap<&str, Vec<usize>>, FxHashMap<&str, Vec<usize>>)>::default();
        for (at, expected) in self.criteria.iter().enumerate() {
            by_id.entry(&expected.criterion.id).or_default().push(at);
            wordings[at].iter().for_each(|wording| by_wording.entry(wording).or_default().push(at));
        }
        let mut taken = FxHashSet::default();
        let mut match_one = |claim: &'c Claim| {
            let is_of_instance = |at: &usize| {
                claim.instance.as_deref().zip(self.criteria[*at].instance).is_none_or(|(own, its)| own == its)
            };
            let same_id: Vec<usize> = claim
                .id
                .as_deref()
                .and_then(|id| by_id.get(id))
                .into_iter()
                .flatten()
                .copied()
                .filter(is_of_instance)
                .collect();
            // Of criteria that read alike, each item takes the next.
            let pick = |fitting: &[usize]| {
                fitting.iter().copied().min_by_key(|at| (self.criteria[*at].criterion.retired, taken.contains(at)))
            };
            let fit = |reading: &Reading<'_>| {
                let wording = comparable(&reading.wording);
                let is_possible = |at: &usize| match claim.id {
                    Some(_) if same_id.is_empty() => self.criteria[*at].criterion.id.is_empty(),
                    Some(_) => same_id.contains(at),
                    None => true,
                };
                pick(&by_wording.get(wording.as_str())?.iter().copied().filter(is_possible).collect::<Vec<_>>())
            };
            let fitting = claim.readings(grammar).filter_map(|reading| Some((fit(&reading)?, reading)));
            let found = match fitting.min_by_key(|(_, reading)| std::cmp::Reverse(comparable(&reading.wording).len())) {
                Some((at, reading)) => ItemMatch { expected: Some(at), reading, reads_alike: true },
                None => {
                    let reading = claim.readings(grammar).next().expect("an item has a usual reading");
                    ItemMatch { expected: pick(&same_id), reads_alike: reading.wording.is_empty(), reading }
                }
            };
            taken.extend(found.expected);
            found
        };
        claims.iter().map(|claim| match_one(claim)).collect()
    }

    pub fn unanswered(&self, matches: &[ItemMatch<'_>]) -> impl Iterator<Item = &Expected<'a>> {
        let answered: FxHashSet<usize> = matches.iter().filter_map(|found| found.expected).collect();
        let criteria = self.criteria.iter().enumerate();
        criteria.filter(move |(at, it)| !it.criterion.retired && !answered.contains(at)).map(|(_, expected)| expected)
    }
}
