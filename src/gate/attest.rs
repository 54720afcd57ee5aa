//! Which attestations count, and for which criterion.

use std::collections::BTreeMap;

use anyhow::Result;

use super::instances::Instances;
use super::locations::CitedFiles;
use super::{Attested, Outcome};
use crate::finding::{Finding, Place, Rule};
use crate::index::File;
use crate::spec::{Attestation, Location};

pub fn apply(outcome: &mut Outcome<'_>) -> Result<()> {
    // Instances whose files share a folder share its testing notes.
    let mut owners_by_file: BTreeMap<&str, (&File, Vec<usize>)> = BTreeMap::new();
    for (at, instance) in outcome.instances.iter().enumerate() {
        let attests = |file: &&File| file.document().is_some_and(|document| !document.attestations.is_empty());
        for file in [Some(instance.file), instance.notes].into_iter().flatten().filter(attests) {
            owners_by_file.entry(&file.path).or_insert((file, Vec::new())).1.push(at);
        }
    }
    let mut sources = CitedFiles::new(outcome.project);
    for (file, owners) in owners_by_file.into_values() {
        let is_selected = owners.iter().any(|&at| outcome.instances[at].is_selected);
        for entry in file.document().iter().flat_map(|document| &document.attestations) {
            let place = Place::new(&file.path, entry.line);
            let (owner, position) = match subject_of(entry, &place, &owners, &outcome.instances) {
                Ok(subject) => subject,
                Err(finding) => {
                    outcome.findings.extend(is_selected.then_some(*finding));
                    continue;
                }
            };
            let (instance, graded) = (&outcome.instances[owner], &mut outcome.criteria[position]);
            let faults = faults(entry, &graded.criterion.id, &place, &mut sources)?;
            if faults.is_empty() {
                graded.attestation.get_or_insert(Attested { place, evidence: &entry.evidence });
            } else if instance.is_selected {
                outcome
                    .findings
                    .extend(faults.into_iter().map(|fault| fault.instance(instance.name).id(&graded.criterion.id)));
            }
        }
    }
    Ok(())
}

/// The instance and criterion that `entry` is about.
fn subject_of(
    entry: &Attestation,
    place: &Place,
    owners: &[usize],
    instances: &Instances<'_>,
) -> Result<(usize, usize), Box<Finding>> {
    let refuse = |rule, message: String, fix: String| Finding::new(rule, place.clone(), message, fix);
    let Some(id) = &entry.id else {
        let message = "this line of an `ac-attest` block attests nothing".to_owned();
        return Err(refuse(Rule::BadAttestation, message, "write the ID, a colon and the evidence".to_owned())
            .subject(&entry.evidence)
            .into());
    };
    let meant =
        owners.iter().filter(|&&at| entry.instance.as_ref().is_none_or(|name| instances.named(name).contains(&at)));
    let mut defining = meant.filter_map(|&at| Some((at, instances[at].position_of(id)?)));
    match (defining.next(), defining.next()) {
        (Some(only), None) => Ok(only),
        (Some((first, _)), Some(_)) => {
            let message = format!("several instances share these notes and define {id}, so it is attested for none");
            Err(refuse(
                Rule::BadAttestation,
                message,
                format!("name one, as in `{}/{id}: evidence`", instances[first].name),
            )
            .id(id)
            .into())
        }
        (None, _) => {
            let message = format!("{id} is attested, but the requirements beside it do not define it");
            let finding =
                refuse(Rule::UnknownCriterion, message, "correct the ID, or remove the entry".to_owned()).id(id);
            Err(if let [owner] = owners { finding.instance(instances[*owner].name) } else { finding }.into())
        }
    }
}

fn faults(entry: &Attestation, id: &str, place: &Place, sources: &mut CitedFiles<'_>) -> Result<Vec<Finding>> {
    if entry.is_empty_promise() {
        let message = format!("the attestation of {id} gives no evidence, so it counts for nothing");
        return Ok(vec![Finding::new(
            Rule::BadAttestation,
            place.clone(),
            message,
            "say what was checked, how and where",
        )]);
    }
    let mut faults = Vec::new();
    for location in Location::in_prose(&entry.evidence) {
        if let Err(cause) = sources.find(&location)? {
            let message = format!("the attestation of {id} cites {location}, but {cause}");
            let fix = "cite a line that exists, with its path from the project root";
            faults.push(Finding::new(Rule::BadLocation, place.clone(), message, fix));
        }
    }
    Ok(faults)
}
