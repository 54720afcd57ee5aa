//! The findings about references and directives that count for nothing.

use rustc_hash::FxHashSet;

use super::citation::Basis;
use super::linked::Linked;
use super::resolve::name_in_directive;
use super::specs::Specs;
use super::uncounted::{UncountedReference, WhyUncounted};
use crate::finding::{Finding, InstanceIndex, Place, Rule};
use crate::index::File;
use crate::suite::Directive;

/// In each file, each slip is reported once, where it first stands.
pub fn reference_findings(linked: &Linked<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut remaining = linked.links.uncounted.as_slice();
    for (index, file) in linked.project.files().iter_enumerated() {
        let Some(references) = file.references() else { continue };
        let count = remaining.iter().take_while(|uncounted| uncounted.citation.index.file == index).count();
        let (in_file, rest) = remaining.split_at(count);
        remaining = rest;
        if !in_file.is_empty() || !references.directives.is_empty() {
            findings.extend(of_file(linked, file, &references.directives, in_file));
        }
    }
    findings
}

fn of_file(
    linked: &Linked<'_>,
    file: &File,
    directives: &[Directive],
    all_uncounted: &[UncountedReference<'_>],
) -> Vec<Finding> {
    let specs = &linked.specs;
    let mut findings = Vec::new();
    let mut reported: FxHashSet<(&str, Rule, &str)> = FxHashSet::default();
    let mut misleading_lines: FxHashSet<u32> = FxHashSet::default();
    for uncounted in all_uncounted {
        if !concerns_this_run(uncounted, specs) {
            continue;
        }
        let (rule, name) = match (&uncounted.why, uncounted.citation.basis) {
            (WhyUncounted::UnknownInstance(_), Basis::Directive { line }) => {
                misleading_lines.insert(line);
                continue;
            }
            (WhyUncounted::UnknownInstance(name), _) => (Rule::UnknownInstance, *name),
            (WhyUncounted::Undefined(instances), _) => {
                (Rule::UnknownCriterion, instances.first().map_or("", |&instance| specs[instance].name))
            }
            (WhyUncounted::SharedId | WhyUncounted::SeveralNamed(_) | WhyUncounted::Namesakes(_), _) => {
                (Rule::AmbiguousReference, "")
            }
            (WhyUncounted::InProduction(_) | WhyUncounted::OtherCapability(_) | WhyUncounted::OtherKey { .. }, _) => {
                continue;
            }
        };
        if reported.insert((&uncounted.citation.reference.id, rule, name)) {
            findings.extend(of_reference(linked, uncounted, rule));
        }
    }
    // In production code the words of a directive may be anything.
    let reports_idle_directives = specs.are_all_selected && !file.has_inline_tests();
    for directive in directives {
        let name = name_in_directive(directive, specs);
        if specs.cited_as(name).is_empty() && (reports_idle_directives || misleading_lines.contains(&directive.line)) {
            let message = format!("`{name}` is no instance, so the bare references below this line count for nothing");
            let place = Place::new(&file.path, directive.line);
            findings.push(Finding::new(Rule::UnknownInstance, place, message, specs.rename_advice(name)).subject(name));
        }
    }
    findings
}

fn concerns_this_run(uncounted: &UncountedReference<'_>, specs: &Specs<'_>) -> bool {
    let is_asked_about =
        |&instance: &InstanceIndex| specs[instance].is_selected && !specs[instance].criteria.is_empty();
    specs.are_all_selected || uncounted.candidates(specs).iter().any(is_asked_about)
}

fn of_reference(linked: &Linked<'_>, uncounted: &UncountedReference<'_>, rule: Rule) -> Option<Finding> {
    let specs = &linked.specs;
    let id = uncounted.citation.reference.id.as_str();
    let message = format!("{id} {}, so it counts for nothing", uncounted.predicate(specs));
    let with_fix = |fix: String| uncounted.citation.finding(rule, message, fix);
    match &uncounted.why {
        WhyUncounted::SharedId | WhyUncounted::SeveralNamed(_) => {
            let is_retired = |&instance: &InstanceIndex| {
                specs.criterion(instance, id).is_some_and(|criterion| criterion.is_retired())
            };
            if uncounted.candidates(specs).iter().all(is_retired) {
                return None;
            }
            if uncounted.citation.basis.is_stated() {
                let fix = "cite a name that only one of them has, giving it one in its front matter if need be";
                return Some(with_fix(fix.to_owned()));
            }
            // No example: pasting the wrong name would be a false pass.
            let cited = linked.project.config.grammar.citation(id);
            Some(with_fix(format!(
                "name the instance that it tests, as `NAME/{cited}` or in a comment `acgate-instance: NAME` above it"
            )))
        }
        WhyUncounted::UnknownInstance(name) => Some(with_fix(specs.rename_advice(name)).subject(*name)),
        WhyUncounted::Undefined(instances) => {
            let finding = with_fix(format!(
                "correct the ID, or define {id}; failing that, add `acgate-ignore` to a line that is no reference"
            ));
            match instances[..] {
                [only] => Some(finding.instance(only, specs[only].name)),
                _ => Some(finding),
            }
        }
        WhyUncounted::Namesakes(scenarios) => {
            if scenarios.iter().all(|&scenario| specs[scenario].is_retired()) {
                return None;
            }
            let fix = "put the test in a group that is named after its requirement, or cite the whole ID that it tests";
            Some(with_fix(fix.to_owned()))
        }
        WhyUncounted::InProduction(_) | WhyUncounted::OtherCapability(_) | WhyUncounted::OtherKey { .. } => None,
    }
}
