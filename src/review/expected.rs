//! Which criteria a checklist answers for.

use super::terms::{Issue, Page, Terms};
use crate::finding::{Finding, InstanceIndex, Place, Rule};
use crate::gate::{self, GatedCriterion, Instance, Linked, Specs};
use crate::spec::{ChecklistPage, Claim, Criterion};
use crate::wording;

/// A criterion that the checklist must answer for, unless it is excused.
pub struct Expected<'a> {
    pub definition: &'a Criterion,
    pub place: Place,
    /// None for a criterion of an issue.
    pub in_gate: Option<&'a GatedCriterion<'a>>,
}

impl Expected<'_> {
    /// Whether the checklist may leave it out, or leave it unchecked with no reason.
    pub fn is_excused(&self) -> bool {
        self.definition.retired || self.in_gate.is_some_and(GatedCriterion::is_set_aside)
    }

    /// None for a criterion that an issue lists without one.
    pub fn id(&self) -> Option<String> {
        if self.definition.id.is_empty() { None } else { Some(self.definition.id.to_string()) }
    }

    pub fn instance_name(&self) -> Option<&str> {
        self.in_gate.map(|criterion| criterion.instance_name)
    }

    pub fn name(&self) -> String {
        match self.in_gate {
            Some(criterion) => criterion.name(),
            None => self.id().unwrap_or_else(|| format!("the criterion at {}", self.place)),
        }
    }
}

/// The criteria of the issue or the instances that a checklist is held against.
pub struct ExpectedCriteria<'a> {
    /// What messages call them. None when there is nothing to compare with.
    pub name: Option<String>,
    pub criteria: Vec<Expected<'a>>,
    /// Empty for an issue.
    pub instances: Vec<&'a Instance<'a>>,
}

impl<'a> ExpectedCriteria<'a> {
    pub fn choose(page: &Page, scanned: &ChecklistPage, claims: &[&Claim], terms: Terms<'a>) -> Self {
        if let Some(issue) = terms.issue {
            return Self::of_issue(issue);
        }
        let specs = &terms.linked.specs;
        let instances: Vec<&Instance<'_>> =
            instances_meant(page, scanned, claims, terms).into_iter().map(|index| &specs[index]).collect();
        let mut criteria = Vec::new();
        for instance in &instances {
            for criterion in specs.criteria_of(instance.index) {
                criteria.push(Expected {
                    definition: criterion.definition,
                    place: criterion.place(),
                    in_gate: Some(criterion),
                });
            }
        }
        let names = instances.iter().map(|instance| format!("`{}`", instance.name));
        let name = if instances.is_empty() { None } else { Some(wording::list(names, 4)) };
        Self { name, criteria, instances }
    }

    fn of_issue(issue: &'a Issue) -> Self {
        let mut criteria = Vec::new();
        for definition in &issue.criteria {
            criteria.push(Expected { definition, place: Place::new(&issue.page.path, definition.line), in_gate: None });
        }
        Self { name: Some(issue.page.path.to_string()), criteria, instances: Vec::new() }
    }

    /// No checklist is complete against requirements that could not be read in full.
    pub fn reading_faults(&self, linked: &Linked<'_>) -> Vec<Finding> {
        const MAY_HIDE_CRITERIA: [Rule; 4] = [
            Rule::UnreadableRequirements,
            Rule::UnrecognizedCriteria,
            Rule::DuplicateCriterion,
            Rule::MalformedCriterion,
        ];
        let mut faults = Vec::new();
        for instance in &self.instances {
            faults.extend(gate::instance_faults(linked.project, &linked.specs, instance));
        }
        faults.retain(|fault| MAY_HIDE_CRITERIA.contains(&fault.rule));
        faults
    }
}

/// Those that the user named; else the one whose notes the page is; else those that it names; else the only one.
fn instances_meant(page: &Page, scanned: &ChecklistPage, claims: &[&Claim], terms: Terms<'_>) -> Vec<InstanceIndex> {
    let specs = &terms.linked.specs;
    let named_by_user = all_named(specs, terms.instances.iter());
    if !named_by_user.is_empty() {
        return named_by_user;
    }
    if let [owner] = specs.with_notes(&page.path) {
        return vec![*owner];
    }
    let named_by_page =
        all_named(specs, claims.iter().filter_map(|claim| claim.instance.as_ref()).chain(&scanned.instance));
    if named_by_page.is_empty() && specs.instances.len() == 1 {
        return specs.instances.indices().collect();
    }
    named_by_page
}

fn all_named<'n>(specs: &Specs<'_>, names: impl Iterator<Item = &'n String>) -> Vec<InstanceIndex> {
    let mut instances: Vec<InstanceIndex> = names.flat_map(|name| specs.named(name)).copied().collect();
    instances.sort_unstable();
    instances.dedup();
    instances
}
