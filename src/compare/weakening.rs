//! The ways in which a change can require less than its base.

use anyhow::Result;

use super::pairing::Pairing;
use crate::config::{self, Referencing};
use crate::finding::{Finding, Rule};
use crate::gate::{Graded, Instance};
use crate::wording;

pub fn find(pairing: &Pairing<'_, '_, '_>) -> Result<Vec<Finding>> {
    let (base, head) = (pairing.base, pairing.head);
    let mut findings = Vec::new();
    for (at, before) in base.instances.iter().enumerate() {
        let after = pairing.later_instance(at).map(|later| &head.instances[later]);
        let required =
            || base.criteria_of(before).iter().filter(|graded| before.is_due_as_written && !graded.criterion.retired);
        if after.map_or(head.instances.are_all_selected, |after| after.is_selected) && required().next().is_some() {
            findings.extend(after.and_then(|after| postponed(pairing, before, after)));
            for graded in required() {
                findings.extend(released(pairing, graded, after)?);
            }
        }
    }
    // Where there was nothing to check, the first settings relax nothing.
    if !base.criteria.is_empty() && base.project.config.settings != head.project.config.settings {
        let config = &head.project.config;
        findings.extend(relaxed_settings(pairing)?.into_iter().map(|(keys, change)| {
            let key = keys.join(".");
            let finding = Finding::new(
                Rule::GateWeakened,
                config.place_of(&keys),
                format!("`{key}` {change}"),
                "restore the setting, unless this is meant",
            );
            finding.subject(key)
        }));
    }
    Ok(findings)
}

fn postponed(pairing: &Pairing<'_, '_, '_>, before: &Instance<'_>, after: &Instance<'_>) -> Option<Finding> {
    let phase = after.phase.filter(|_| !after.is_due_as_written)?;
    let config = &pairing.head.project.config;
    let place = match after.file.document().map(|document| &document.front_matter) {
        Some(front) if front.phase.as_deref() == Some(phase) => after.place(front.phase_line),
        _ => config.place_of(&["instances", after.name, "phase"]),
    };
    let was = before.phase.map_or("had no phase".to_owned(), |phase| format!("was at `{phase}`"));
    let message = format!("coverage of `{}` is no longer due: it {was}, and is now at `{phase}`", after.name);
    Some(
        Finding::new(Rule::GateWeakened, place, message, "restore the phase, unless this is meant")
            .instance(after.name),
    )
}

/// Reports a due criterion of the base that no longer needs a test.
fn released<'b>(
    pairing: &Pairing<'_, 'b, '_>,
    graded: &Graded<'b>,
    instance: Option<&Instance<'_>>,
) -> Result<Option<Finding>> {
    let (base, head, id) = (pairing.base, pairing.head, &graded.criterion.id);
    if let Some(later) = pairing.later(graded) {
        let (change, fix) = if later.criterion.retired {
            ("was retired", "restore it, unless it no longer applies")
        } else if later.attestation.is_some() && graded.attestation.is_none() {
            let fix = match head.is_found(later) {
                true => "remove the attestation, since it has a test",
                false => "cite it from a test instead, unless no test can show it",
            };
            ("is now attested, so it needs no test", fix)
        } else {
            return Ok(None);
        };
        return Ok(Some(head.finding(Rule::GateWeakened, later, change, fix)));
    }
    let garbled =
        instance.and_then(|it| Some((it, it.file.document()?.near_misses.iter().find(|miss| miss.id == *id)?)));
    if let Some((instance, miss)) = garbled {
        let finding = base.finding(Rule::GateWeakened, graded, "is no longer read as a criterion", &miss.fix);
        return Ok(Some(Finding { place: instance.place(miss.line), ..finding }));
    }
    let path = &base.instance_of(graded).file.path;
    let (change, fix) = match instance {
        None if head.project.text(path)?.is_some() => (
            "is no longer required, as the settings leave out its file",
            "restore `requirements` and `exclude`, unless this is meant".to_owned(),
        ),
        Some(instance) if pairing.is_untouched(instance.file)? => (
            "is no longer read as a criterion, as the settings changed",
            "restore `id_pattern`, `definitions` and `fenced_definitions`, unless this is meant".to_owned(),
        ),
        _ => ("was deleted", format!("restore it, or keep its number as `{id} (retired): text`")),
    };
    let finding = base.finding(Rule::GateWeakened, graded, change, fix).note("this line is from the base");
    Ok(Some(finding.source(format!("{id}: {}", graded.criterion.text))))
}

/// The keys of each setting that now lets more through, and how it changed.
fn relaxed_settings<'a>(pairing: &Pairing<'a, '_, '_>) -> Result<Vec<(Vec<&'a str>, String)>> {
    let (base, head) = (pairing.base, pairing.head);
    let (old, new) = (&base.project.config.settings, &head.project.config.settings);
    let mut relaxed = Vec::new();
    let mut compare = |keys: &[&'a str], is_relaxed: bool, before: &str, after: &str| {
        relaxed.extend(is_relaxed.then(|| (keys.to_vec(), format!("went from `{before}` to `{after}`"))));
    };
    compare(&["require"], new.require < old.require, old.require.name(), new.require.name());
    for (at, instance) in head.instances.iter().enumerate() {
        let Some(earlier) = pairing.earlier_instance(at) else { continue };
        let (before, after) = (
            base.project.config.require_of(base.instances[earlier].name),
            head.project.config.require_of(instance.name),
        );
        let is_own = (before, after) != (old.require, new.require);
        compare(&["instances", instance.name, "require"], after < before && is_own, before.name(), after.name());
    }
    let is_later = old.phases().iter().any(|phase| old.is_due(phase) && !new.is_due(phase));
    compare(
        &["coverage_from"],
        is_later && old.coverage_from != new.coverage_from,
        &old.coverage_from,
        &new.coverage_from,
    );
    compare(
        &["phases"],
        is_later && old.coverage_from == new.coverage_from,
        &old.phases().join(", "),
        &new.phases().join(", "),
    );
    for (hook, before, after) in [
        ("pre-commit", old.hooks.pre_commit, new.hooks.pre_commit),
        ("pre-push", old.hooks.pre_push, new.hooks.pre_push),
    ] {
        compare(&["hooks", hook], after < before, before.name(), after.name());
    }
    for &rule in Rule::ALL {
        let (before, after) = (old.severity(rule), new.severity(rule));
        compare(&["rules", rule.name()], after < before, before.name(), after.name());
    }
    compare(
        &["references"],
        new.references == Referencing::Loose && old.references != new.references,
        "strict",
        "loose",
    );
    compare(&["context"], new.context && !old.context, "false", "true");
    let [before, after] = [old, new].map(|side| side.alias_pattern.as_deref().unwrap_or("null"));
    compare(&["alias_pattern"], new.alias_pattern.is_some() && before != after, before, after);
    let [before, after] = [old, new].map(|side| side.results.items());
    let drops_results = before.iter().any(|glob| !after.contains(glob));
    compare(&["results"], drops_results, &format!("[{}]", before.join(", ")), &format!("[{}]", after.join(", ")));
    let promoted = promoted_files(pairing)?;
    if !promoted.is_empty() {
        let key = if old.tests == new.tests { "exclude" } else { "tests" };
        relaxed
            .push((vec![key], format!("changed, so that the tests now include {}", wording::list(promoted.iter(), 3))));
    }
    Ok(relaxed)
}

/// Citing files that the base would not take for tests. New code is left out, since a setting may come with its tests.
fn promoted_files<'a>(pairing: &Pairing<'a, '_, '_>) -> Result<Vec<&'a str>> {
    let mut paths = Vec::new();
    for file in pairing.head.project.files().iter().filter(|file| file.cites_anything()) {
        if pairing.base.project.config.layout.role(&file.path).is_none()
            && (!config::is_code(&file.path) || pairing.base.project.text(&file.path)?.is_some())
        {
            paths.push(&*file.path);
        }
    }
    Ok(paths)
}
