//! Which instance each reference belongs to. When in doubt, none.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::context::{Context, InstanceNames, NamedInstances};
use super::instances::Instances;
use super::{Basis, Citation, Outcome, evidence};
use crate::finding::{Finding, Place, Rule};
use crate::index::{File, Project};
use crate::suite::{Directive, Reference, ReferenceForm, References};
use crate::wording;

/// A reference that counts for nothing.
pub struct UncountedReference<'p> {
    pub citation: Citation<'p>,
    pub doubt: WhyUncounted<'p>,
}

pub enum WhyUncounted<'p> {
    /// Ascending indexes of instances; None for all that define the ID.
    Ambiguous(Option<Arc<[usize]>>),
    UnknownInstance(&'p str),
    /// The instances that it is tied to, none of which has the ID. Empty when it is tied to none.
    Undefined(Vec<usize>),
    /// It would count for this instance, were it not in a Rust file's production code.
    Production([usize; 1]),
}

impl UncountedReference<'_> {
    fn candidates<'a>(&'a self, instances: &'a Instances<'_>) -> &'a [usize] {
        match &self.doubt {
            WhyUncounted::Ambiguous(Some(candidates)) => candidates,
            WhyUncounted::Undefined(owners) => owners,
            WhyUncounted::Production(owner) => owner,
            WhyUncounted::Ambiguous(None) | WhyUncounted::UnknownInstance(_) => {
                instances.definers(&self.citation.reference.id)
            }
        }
    }

    /// Whether it may have been meant for this instance.
    pub fn may_mean(&self, instance: usize, instances: &Instances<'_>) -> bool {
        self.candidates(instances).binary_search(&instance).is_ok()
    }

    /// Completes "the reference …".
    pub fn predicate(&self, instances: &Instances<'_>) -> String {
        let names = wording::list(self.candidates(instances).iter().map(|&at| format!("`{}`", instances[at].name)), 4);
        match (&self.doubt, self.citation.basis) {
            (WhyUncounted::Ambiguous(_), Basis::Context { line }) => {
                format!("is ambiguous between {names}, named at or near line {line}")
            }
            (WhyUncounted::Undefined(_), Basis::Context { line }) => {
                format!("is not defined by {names}, which line {line} names")
            }
            (WhyUncounted::Ambiguous(_), _) => format!("is ambiguous between {names}"),
            (WhyUncounted::UnknownInstance(name), _) => format!("is tied to `{name}`, which is no instance"),
            (WhyUncounted::Undefined(owners), _) if owners.is_empty() => "is defined by no instance".to_owned(),
            (WhyUncounted::Undefined(_), _) => format!("is not defined by {names}"),
            (WhyUncounted::Production(_), _) => "is outside any `#[cfg(test)]` or `#[test]` item".to_owned(),
        }
    }
}

/// Gives each criterion its citations, and reports the references that count for none.
pub fn attribute(outcome: &mut Outcome<'_>) -> Result<()> {
    let project = outcome.project;
    let names = project.config.settings.context.then(|| InstanceNames::new(&outcome.instances)).transpose()?;
    let is_bare = |found: &References, it: &Reference| {
        outcome.instances.named(&it.attached).is_empty() && found.directive_over(it).is_none()
    };
    let needs_context = |&at: &usize| {
        let found = project.files()[at].references();
        found.is_some_and(|found| {
            found.references.iter().any(|it| is_bare(found, it) && !outcome.instances.definers(&it.id).is_empty())
        })
    };
    let with_context = (0..project.files().len()).filter(|_| names.is_some()).filter(needs_context);
    outcome.parsed.load(evidence::inline_test_files(project).chain(with_context))?;
    for (file_index, file) in project.files().iter().enumerate() {
        let Some(found) = file.references() else { continue };
        let surroundings = outcome.parsed.get(file_index).and_then(|structure| structure.surroundings.as_deref());
        let context = names.as_ref().zip(surroundings).map(|(names, surroundings)| Context::new(names, surroundings));
        let resolver =
            Resolver { project, instances: &outcome.instances, file, found, context, scope: OnceCell::new() };
        let (mut strays, has_inline_tests) = (Vec::new(), file.has_inline_tests());
        for (nth, reference) in found.references.iter().enumerate() {
            let (basis, target) = resolver.resolve(nth, reference);
            let citation = Citation { file, reference, basis, file_index: file_index as u32, nth: nth as u32 };
            let is_test_code =
                !has_inline_tests || outcome.parsed.placement(&citation).is_some_and(|it| it.is_test_code);
            match target {
                Ok(position) if is_test_code => outcome.criteria[position].citations.push(citation),
                Ok(position) => strays.push(UncountedReference {
                    citation,
                    doubt: WhyUncounted::Production([outcome.criteria[position].instance]),
                }),
                Err(WhyUncounted::Undefined(_)) if reference.form == ReferenceForm::Implied => {}
                Err(doubt) => strays.extend(is_test_code.then_some(UncountedReference { citation, doubt })),
            }
        }
        if !strays.is_empty() || !found.directives.is_empty() {
            let findings = report(outcome, &resolver, &strays);
            outcome.findings.extend(findings);
        }
        strays
            .into_iter()
            .for_each(|stray| outcome.strays.entry(&stray.citation.reference.id).or_default().push(stray));
    }
    Ok(())
}

struct Resolver<'a, 'p> {
    project: &'p Project,
    instances: &'a Instances<'p>,
    file: &'p File,
    found: &'p References,
    context: Option<Context<'a>>,
    /// The instances whose `tests` setting matches the file, ascending.
    scope: OnceCell<Vec<usize>>,
}

/// The index of a criterion, or why there is none.
type Target<'p> = Result<usize, WhyUncounted<'p>>;

impl<'p> Resolver<'_, 'p> {
    fn resolve(&self, nth: usize, reference: &'p Reference) -> (Basis, Target<'p>) {
        let named = self.attached_to(&reference.attached);
        if !named.is_empty() || reference.is_qualified && !self.project.config.grammar.dialect.loose_references {
            return (Basis::Attached, self.within(named, &reference.attached, &reference.id));
        }
        if let Some(directive) = self.found.directive_over(reference) {
            let target = self.within(self.directed_to(directive), self.name_in(directive), &reference.id);
            return (Basis::Directive { line: directive.line }, target);
        }
        let definers = self.instances.definers(&reference.id);
        let named = self.context.as_ref().and_then(|context| match definers {
            [] => None,
            // No inference is needed, but a line that names another instance is plainly not about this one.
            [only] => {
                let other = context.on_line_of(nth).filter(|named| !named.instances.contains(only));
                other.or_else(|| context.dispute(nth, *only, reference.line))
            }
            _ => context.around(nth).map(|named| match named.instances[..] {
                [owner] => context.dispute(nth, owner, reference.line).unwrap_or(named),
                _ => named,
            }),
        });
        if let Some(NamedInstances { instances, line }) = named {
            return (Basis::Context { line }, self.within(&instances, "", &reference.id));
        }
        match (self.scope(), definers) {
            ([], []) => (Basis::OnlyDefiner, Err(WhyUncounted::Undefined(Vec::new()))),
            ([], [only]) => (Basis::OnlyDefiner, self.only_definer(&[*only], &reference.id)),
            ([], _) => (Basis::OnlyDefiner, Err(WhyUncounted::Ambiguous(None))),
            (scope, _) => (Basis::Scope, self.only_definer(scope, &reference.id)),
        }
    }

    fn attached_to(&self, word: &str) -> &[usize] {
        match self.instances.named(word) {
            // Chinese and Japanese put no space before a name in Latin letters.
            [] if !word.is_ascii() => {
                self.instances.named(word.rsplit(|c: char| c >= '\u{2e80}').next().unwrap_or(word))
            }
            named => named,
        }
    }

    fn directed_to(&self, directive: &Directive) -> &[usize] {
        self.instances.named(self.name_in(directive))
    }

    /// The first word, unless the whole line is a name or goes on to a second one.
    fn name_in<'d>(&self, directive: &'d Directive) -> &'d str {
        let is_name = |text: &str| !self.instances.named(text).is_empty();
        let mut others = directive.words().skip(1).filter(|word| !["and", "or", directive.first_word()].contains(word));
        if is_name(&directive.rest) || others.next().is_some_and(is_name) {
            &directive.rest
        } else {
            directive.first_word()
        }
    }

    fn scope(&self) -> &[usize] {
        self.scope.get_or_init(|| {
            let names = self.project.config.scopes_of(&self.file.path);
            let mut scope: Vec<usize> = names.flat_map(|name| self.instances.named(name)).copied().collect();
            scope.sort_unstable();
            scope.dedup();
            scope
        })
    }

    /// The criterion `id` of the instance that `name` stands for.
    fn within(&self, named: &[usize], name: &'p str, id: &str) -> Target<'p> {
        match named {
            [] => Err(WhyUncounted::UnknownInstance(name)),
            [only] => self.instances[*only].position_of(id).ok_or_else(|| WhyUncounted::Undefined(vec![*only])),
            several => Err(WhyUncounted::Ambiguous(Some(several.into()))),
        }
    }

    fn only_definer(&self, among: &[usize], id: &str) -> Target<'p> {
        let mut defining = among.iter().filter_map(|&at| Some((at, self.instances[at].position_of(id)?)));
        match (defining.next(), defining.clone().next()) {
            (None, _) => Err(WhyUncounted::Undefined(among.to_vec())),
            (Some((_, position)), None) => Ok(position),
            (Some((first, _)), Some(_)) => {
                Err(WhyUncounted::Ambiguous(Some(std::iter::once(first).chain(defining.map(|(at, _)| at)).collect())))
            }
        }
    }
}

/// The findings for one file: each doubt once, and each directive that names no instance.
fn report(outcome: &Outcome<'_>, resolver: &Resolver<'_, '_>, strays: &[UncountedReference<'_>]) -> Vec<Finding> {
    let instances = &outcome.instances;
    let bears = |stray: &&UncountedReference<'_>| {
        let is_asked_about = |&at: &usize| instances[at].is_selected && !instances[at].criteria().is_empty();
        instances.are_all_selected || stray.candidates(instances).iter().any(is_asked_about)
    };
    let (mut findings, mut seen, mut misdirected) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for stray in strays.iter().filter(bears) {
        let id = stray.citation.reference.id.as_str();
        let about = match (&stray.doubt, stray.citation.basis) {
            (WhyUncounted::UnknownInstance(_), Basis::Directive { line }) => {
                misdirected.insert(line);
                continue;
            }
            (WhyUncounted::UnknownInstance(name), _) => (Rule::UnknownInstance, *name),
            (WhyUncounted::Undefined(owners), _) => {
                (Rule::UnknownCriterion, owners.first().map_or("", |&at| instances[at].name))
            }
            (WhyUncounted::Ambiguous(_), _) => (Rule::AmbiguousReference, ""),
            (WhyUncounted::Production(_), _) => continue,
        };
        if seen.insert((id, about)) {
            findings.extend(finding(outcome, stray, about.0));
        }
    }
    // In production code the words may be anything.
    let reports_idle_directives = instances.are_all_selected && !resolver.file.has_inline_tests();
    let unknown = resolver.found.directives.iter().filter(|directive| resolver.directed_to(directive).is_empty());
    findings.extend(unknown.filter(|directive| reports_idle_directives || misdirected.contains(&directive.line)).map(
        |directive| {
            let name = resolver.name_in(directive);
            let message = format!("`{name}` is no instance, so the bare references below this line count for nothing");
            let place = Place::new(&resolver.file.path, directive.line);
            Finding::new(Rule::UnknownInstance, place, message, rename_advice(name, instances)).subject(name)
        },
    ));
    findings
}

fn finding(outcome: &Outcome<'_>, stray: &UncountedReference<'_>, rule: Rule) -> Option<Finding> {
    let (instances, id) = (&outcome.instances, stray.citation.reference.id.as_str());
    let message = format!("{id} {}, so it counts for nothing", stray.predicate(instances));
    let finding = |fix: String| Finding::new(rule, stray.citation.place(), message, fix).id(id);
    let cited = outcome.project.config.grammar.citation(id);
    Some(match &stray.doubt {
        WhyUncounted::Ambiguous(_) => {
            let is_retired =
                |&&at: &&usize| instances[at].position_of(id).is_some_and(|it| outcome.criteria[it].criterion.retired);
            stray.candidates(instances).iter().find(|at| !is_retired(at))?;
            if matches!(stray.citation.basis, Basis::Attached | Basis::Directive { .. }) {
                return Some(finding(
                    "cite a name that only one of them has, giving it one in its front matter if need be".to_owned(),
                ));
            }
            // No example: pasting the wrong name would be a false pass.
            finding(format!(
                "name the instance that it tests, as `NAME/{cited}` or in a comment `acgate-instance: NAME` above it"
            ))
        }
        WhyUncounted::Production(_) => return None,
        WhyUncounted::UnknownInstance(name) => finding(rename_advice(name, instances)).subject(*name),
        WhyUncounted::Undefined(owners) => {
            let finding = finding(format!(
                "correct the ID, or define {id}; if it is no reference, add `acgate-ignore` to the line"
            ));
            if let [owner] = owners[..] { finding.instance(instances[owner].name) } else { finding }
        }
    })
}

pub fn rename_advice(name: &str, instances: &Instances<'_>) -> String {
    // Comparing every slip with every name would be quadratic in a large project.
    match wording::closest(name, instances.names().take(200)) {
        Some(close) => format!("did you mean `{close}`?"),
        None => format!("use an instance's name: {}", wording::list(instances.names(), 8)),
    }
}
