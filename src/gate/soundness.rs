//! Whether the requirements could be read in full, so that nothing drops out of the required set unnoticed.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::instances::Instance;
use super::{Outcome, Request};
use crate::config::Settings;
use crate::finding::{Finding, Place, Rule};
use crate::ids::split_number;
use crate::index::Facts;
use crate::spec::{Criterion, Document};
use crate::text::NoText;
use crate::wording;

pub fn check(outcome: &Outcome<'_>, request: &Request<'_>) -> Vec<Finding> {
    let settings = &outcome.project.config.settings;
    let checks_nothing = request.is_full_check && outcome.criteria.is_empty();
    let mut findings = Vec::new();
    for instance in outcome.instances.iter().filter(|instance| instance.is_selected) {
        let mut own = Vec::from_iter(duplicate_name(outcome, instance));
        match &*instance.file.facts {
            Facts::Skipped(skip) => own.push(unreadable(instance, skip)),
            Facts::Document(document) => {
                own.extend(hidden(instance, document));
                own.extend(front_matter(instance, document, settings));
                own.extend(document.repeats.iter().map(|repeat| duplicate(outcome, instance, repeat)));
                own.extend(near_misses(instance, document));
                own.extend(unrecognized(instance, document, checks_nothing));
                own.extend(gap(instance, document));
            }
            Facts::Test(_) => {}
        }
        findings.extend(own.into_iter().map(|finding| finding.instance(instance.name)));
    }
    findings.extend(unknown_keys(outcome));
    findings.extend(skipped_files(outcome));
    findings
}

fn duplicate_name(outcome: &Outcome<'_>, instance: &Instance<'_>) -> Option<Finding> {
    let first = &outcome.instances[outcome.instances.named(instance.name)[0]].file.path;
    (*first != instance.file.path).then(|| {
        let message = format!("{} and {first} are both called `{}`", instance.file.path, instance.name);
        let fix = "give one another name with `instance: NAME` in its front matter, or list it under `exclude`";
        Finding::new(Rule::DuplicateInstance, instance.place(1), message, fix)
    })
}

fn unreadable(instance: &Instance<'_>, skip: &NoText) -> Finding {
    let message = format!("{} {skip}, so its criteria cannot be checked", instance.file.path);
    Finding::new(Rule::UnreadableRequirements, instance.place(1), message, remedy(skip))
}

fn remedy(skip: &NoText) -> &'static str {
    match skip {
        NoText::Binary => "save it as UTF-8 text, or list it under `exclude`",
        NoText::TooLarge { .. } => "split it, raise `max_file_size`, or list it under `exclude`",
        NoText::SymbolicLink => "replace the link with the file, or list it under `exclude`",
        NoText::Unreadable(_) => "make it readable, or list it under `exclude`",
    }
}

fn hidden(instance: &Instance<'_>, document: &Document) -> Option<Finding> {
    let hidden = document.hidden.as_ref()?;
    let (what, closer) = if hidden.in_comment { ("comment", "`-->`") } else { ("code fence", "a matching fence") };
    let message = format!("this {what} is never closed, and hides {} at line {}", hidden.id, hidden.line);
    let finding = Finding::new(
        Rule::UnreadableRequirements,
        instance.place(hidden.opened_at),
        message,
        format!("close it with {closer}"),
    );
    Some(finding.subject(&hidden.id))
}

fn front_matter(instance: &Instance<'_>, document: &Document, settings: &Settings) -> Option<Finding> {
    let front = &document.front_matter;
    if let Some((line, cause)) = &front.problem {
        let message = format!("the front matter cannot be read: {cause}");
        let fix =
            "open the file with `---`, then lines such as `phase: design`, then `---`; until then its phase is ignored";
        return Some(Finding::new(Rule::BadFrontMatter, instance.place(*line), message, fix).subject(cause));
    }
    let phases = settings.phases();
    let phase = front.phase.as_deref().filter(|phase| !phases.contains(phase))?;
    let fix = "use one of those, or add it to `phases`; coverage is due at an unknown phase";
    let message = wording::unknown("phase", phase, &phases);
    Some(Finding::new(Rule::BadFrontMatter, instance.place(front.phase_line), message, fix).subject(phase))
}

fn duplicate(outcome: &Outcome<'_>, instance: &Instance<'_>, repeat: &Criterion) -> Finding {
    let other = instance.position_of(&repeat.id).map_or(0, |position| outcome.criteria[position].criterion.line);
    let message = format!("{} is also defined at line {other}", repeat.id);
    let finding = Finding::new(
        Rule::DuplicateCriterion,
        instance.place(repeat.line),
        message,
        "give one of them the next free number",
    );
    finding.id(&repeat.id).quote(&repeat.text)
}

fn near_misses<'a>(instance: &'a Instance<'_>, document: &'a Document) -> impl Iterator<Item = Finding> + 'a {
    document.near_misses.iter().map(|miss| {
        let message = format!("this line is not read as a criterion: {}", miss.cause);
        Finding::new(Rule::MalformedCriterion, instance.place(miss.line), message, &miss.fix).subject(&miss.source)
    })
}

fn unrecognized(instance: &Instance<'_>, document: &Document, checks_nothing: bool) -> Option<Finding> {
    if !document.criteria.is_empty() {
        return None;
    }
    let ids: FxHashSet<&str> = document.near_misses.iter().map(|miss| miss.id.as_str()).collect();
    let (line, message, fix) = if ids.len() >= 2 {
        let message =
            format!("`{}` has no criteria, though {} lines look like them", instance.name, document.near_misses.len());
        (document.near_misses[0].line, message, format!("run `acgate init`, or {}", document.near_misses[0].fix))
    } else {
        let other = document.other_numbering.as_ref().filter(|_| checks_nothing)?;
        let message = format!("the project has no criteria, but this file numbers its own like `{}`", other.example);
        (
            other.line,
            message,
            format!("run `acgate init`, or set `{}` under `traceability:` in .aidlc/config.yaml", other.setting),
        )
    };
    Some(Finding::new(Rule::UnrecognizedCriteria, instance.place(line), message, fix))
}

fn gap(instance: &Instance<'_>, document: &Document) -> Option<Finding> {
    let mut all_series: BTreeMap<&str, Vec<(u128, usize, u32)>> = BTreeMap::new();
    for criterion in &document.criteria {
        let Some((series, digits)) = split_number(&criterion.id) else { continue };
        let width = if digits.starts_with('0') { digits.len() } else { 1 };
        all_series.entry(series).or_default().push((digits.parse().unwrap_or(u128::MAX), width, criterion.line));
    }
    let mut gaps: Vec<(u32, String)> = Vec::new();
    for (series, mut numbers) in all_series {
        numbers.sort_unstable();
        let (width, mut expected) = (numbers[0].1, 1);
        for (number, _, line) in numbers {
            let id = |number: u128| format!("{series}{number:0width$}");
            match number.saturating_sub(expected) {
                0 => {}
                1 => gaps.push((line, id(expected))),
                _ => gaps.push((line, format!("{} to {}", id(expected), id(number - 1)))),
            }
            expected = number.saturating_add(1);
        }
    }
    let (line, first) = gaps.first()?;
    let missing = wording::list(gaps.iter().map(|(_, ids)| ids), 5);
    let fix =
        format!("restore it, or keep its number as `{} (retired): text`", first.split(' ').next().unwrap_or(first));
    let message = format!("the numbering of `{}` skips {missing}", instance.name);
    Some(Finding::new(Rule::NumberingGap, instance.place(*line), message, fix).subject(missing))
}

/// Keys under `instances` that name none. With instances named, only the slips for one of those.
fn unknown_keys<'a>(outcome: &'a Outcome<'_>) -> impl Iterator<Item = Finding> + 'a {
    let (config, instances) = (&outcome.project.config, &outcome.instances);
    let selected = || instances.iter().filter(|it| it.is_selected && !it.criteria().is_empty()).map(|it| it.name);
    let unknown = config.settings.instances.keys().filter(|name| instances.named(name).is_empty());
    unknown.filter(move |name| instances.are_all_selected || wording::closest(name, selected()).is_some()).map(|name| {
        let message = format!("`instances.{name}` names no instance, so its settings do nothing");
        let fix = super::resolve::rename_advice(name, instances);
        Finding::new(Rule::UnknownInstance, config.place_of(&["instances", name]), message, fix).subject(name)
    })
}

fn skipped_files<'a>(outcome: &'a Outcome<'_>) -> impl Iterator<Item = Finding> + 'a {
    let matters = outcome.instances.are_all_selected || outcome.selected().next().is_some();
    let selected_notes = outcome.instances.iter().filter(|it| it.is_selected).filter_map(|it| it.notes);
    let tests = outcome.project.files().iter().filter(|file| !file.role.is_document());
    tests.chain(selected_notes).filter(move |_| matters).filter_map(|file| {
        let Facts::Skipped(skip) = &*file.facts else { return None };
        let message = format!("{} {skip}, so nothing in it counts", file.path);
        Some(Finding::new(Rule::SkippedFile, Place::new(&file.path, 1), message, remedy(skip)))
    })
}
