//! A person's approval of one change. It comes from the command line or the environment, and never from the repository.

use anyhow::{Result, bail};

use super::inputs::Inputs;
use crate::finding::Finding;
use crate::gate::{self, Question, Specs};
use crate::report::Report;
use crate::wording;

const EVERYTHING: &str = "all";

/// What the names of `--accept` stand for.
#[derive(Default)]
pub struct Approval {
    is_of_everything: bool,
    /// Each an instance's name, with an ID unless all of the instance is meant.
    targets: Vec<(String, Option<String>)>,
    /// What is wrong with the first name that stands for nothing.
    unknown: Option<String>,
}

impl Approval {
    /// Looks the names up on both sides of the change. One value may list several, between commas or spaces.
    pub fn of(values: &[String], inputs: &Inputs) -> Result<Self> {
        let mut approval = Self::default();
        if values.is_empty() {
            return Ok(approval);
        }
        let mut sides = vec![gate::link(&inputs.head, &Question::default())?.specs];
        for base in &inputs.bases {
            sides.push(gate::link(base.in_force(), &Question::default())?.specs);
        }
        for value in values {
            // An instance's own name may have a space or a comma in it.
            if approval.add(value.trim(), &sides) {
                continue;
            }
            for name in value.split(|c: char| c == ',' || c.is_whitespace()) {
                if !name.is_empty() && !approval.add(name, &sides) {
                    approval.unknown.get_or_insert_with(|| describe_unknown(name, &sides));
                }
            }
        }
        Ok(approval)
    }

    /// Fails if a name stands for nothing. `source` is the flag or variable that gave it.
    pub fn demand_known(&self, source: &str) -> Result<()> {
        match &self.unknown {
            Some(message) => bail!("{source}: {message}"),
            None => Ok(()),
        }
    }

    /// Marks the findings that it approves, those of the reviews included.
    pub fn apply(&self, report: &mut Report) {
        let of_reviews = report.reviews.iter_mut().flat_map(|review| &mut review.findings);
        for finding in report.findings.iter_mut().chain(of_reviews) {
            finding.is_accepted = finding.rule.can_be_accepted() && self.names(finding);
        }
    }

    fn names(&self, finding: &Finding) -> bool {
        let is_about = |(instance, id): &(String, Option<String>)| {
            finding.instance.as_ref() == Some(instance) && (id.is_none() || finding.id == *id)
        };
        self.is_of_everything || self.targets.iter().any(is_about)
    }

    /// False if `name` stands for nothing on any side.
    fn add(&mut self, name: &str, sides: &[Specs<'_>]) -> bool {
        if name == EVERYTHING {
            self.is_of_everything = true;
            return true;
        }
        let count_before = self.targets.len();
        for specs in sides {
            for &instance in specs.named(name) {
                self.targets.push((specs[instance].name.to_owned(), None));
            }
            let Some((instance_name, id)) = name.rsplit_once('/') else { continue };
            for &instance in specs.named(instance_name) {
                if specs.criterion(instance, id).is_some() {
                    self.targets.push((specs[instance].name.to_owned(), Some(id.to_owned())));
                }
            }
        }
        self.targets.len() > count_before
    }
}

/// Lists the criteria of the instance that `name` starts with, or else the instances.
fn describe_unknown(name: &str, sides: &[Specs<'_>]) -> String {
    let (instance_name, id) = name.rsplit_once('/').unwrap_or((name, ""));
    let mut ids: Vec<&str> = Vec::new();
    let mut instance_names: Vec<&str> = Vec::new();
    for specs in sides {
        instance_names.extend(specs.names());
        for &instance in specs.named(instance_name) {
            ids.extend(specs.criteria_of(instance).map(|criterion| criterion.id()));
        }
    }
    for choices in [&mut ids, &mut instance_names] {
        choices.sort_unstable();
        choices.dedup();
    }
    if !ids.is_empty() {
        return format!("in `{instance_name}`, {}", wording::unknown("ID", id, &ids));
    }
    let unknown = wording::unknown("instance", instance_name, &instance_names);
    format!("{unknown}. Give `INSTANCE/ID`, `INSTANCE` or `{EVERYTHING}`")
}
