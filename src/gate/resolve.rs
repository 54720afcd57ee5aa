//! Which criterion one reference means. When in doubt, none.

use std::cell::OnceCell;

use super::citation::Basis;
use super::context::Context;
use super::specs::Specs;
use super::uncounted::WhyUncounted;
use crate::config::Config;
use crate::finding::{CriterionIndex, InstanceIndex};
use crate::suite::{Directive, References};

/// The criterion that a reference counts for, or why there is none.
pub type Resolution<'p> = Result<CriterionIndex, WhyUncounted<'p>>;

/// Resolves the references of one test file.
pub struct Resolver<'a, 'p> {
    config: &'p Config,
    specs: &'a Specs<'p>,
    path: &'p str,
    references: &'p References,
    /// None unless `context` is on.
    context: Option<Context<'a>>,
    /// The instances whose `tests` setting matches the file, ascending.
    scope: OnceCell<Vec<InstanceIndex>>,
}

impl<'a, 'p> Resolver<'a, 'p> {
    pub fn new(
        config: &'p Config,
        specs: &'a Specs<'p>,
        path: &'p str,
        references: &'p References,
        context: Option<Context<'a>>,
    ) -> Self {
        Self { config, specs, path, references, context, scope: OnceCell::new() }
    }

    /// Tries each `Basis` in turn for the `nth` reference of the file. The first that names anything decides.
    pub fn resolve(&self, nth: usize) -> (Basis, Resolution<'p>) {
        let reference = &self.references.references[nth];
        let id = reference.id.as_str();

        let attached = self.attached_instances(&reference.attached);
        // With loose references, the word in `docs/AC-1` may be anything.
        let must_be_a_name = reference.is_qualified && !self.config.grammar.dialect.loose_references;
        if !attached.is_empty() || must_be_a_name {
            return (Basis::Attached, self.within(attached, &reference.attached, id));
        }
        if let Some(directive) = self.references.directive_over(reference) {
            let name = name_in_directive(directive, self.specs);
            return (Basis::Directive { line: directive.line }, self.within(self.specs.named(name), name, id));
        }
        let definers = self.specs.definers(id);
        if let Some(context) = &self.context
            && let Some(named) = context.instances_for(nth, reference.line, definers)
        {
            return (Basis::Context { line: named.line }, self.within(&named.instances, "", id));
        }
        if !self.scope().is_empty() {
            return (Basis::Scope, self.only_definer_among(self.scope(), id));
        }
        if definers.len() > 1 {
            return (Basis::OnlyDefiner, Err(WhyUncounted::SharedId));
        }
        (Basis::OnlyDefiner, self.only_definer_among(definers, id))
    }

    fn attached_instances(&self, word: &str) -> &[InstanceIndex] {
        let named = self.specs.named(word);
        if !named.is_empty() || word.is_ascii() {
            return named;
        }
        // Chinese and Japanese put no space before a name in Latin letters.
        let latin_end = word.rsplit(|c: char| c >= '\u{2e80}').next().unwrap_or(word);
        self.specs.named(latin_end)
    }

    fn scope(&self) -> &[InstanceIndex] {
        self.scope.get_or_init(|| {
            let mut scope = Vec::new();
            for name in self.config.scopes_of(self.path) {
                scope.extend(self.specs.named(name));
            }
            scope.sort_unstable();
            scope.dedup();
            scope
        })
    }

    /// The criterion `id` of the one instance in `named`, which are those that `name` stands for.
    fn within(&self, named: &[InstanceIndex], name: &'p str, id: &str) -> Resolution<'p> {
        match named {
            [] => Err(WhyUncounted::UnknownInstance(name)),
            [_] => self.only_definer_among(named, id),
            several => Err(WhyUncounted::SeveralNamed(several.into())),
        }
    }

    fn only_definer_among(&self, instances: &[InstanceIndex], id: &str) -> Resolution<'p> {
        let mut criteria = instances.iter().filter_map(|&instance| self.specs.criterion(instance, id));
        let Some(first) = criteria.next() else { return Err(WhyUncounted::Undefined(instances.to_vec())) };
        let mut rivals: Vec<InstanceIndex> = criteria.map(|criterion| criterion.instance).collect();
        if rivals.is_empty() {
            return Ok(first.index);
        }
        rivals.insert(0, first.instance);
        Err(WhyUncounted::SeveralNamed(rivals.into()))
    }
}

/// The name that a directive gives: its first word, unless the whole line is a name or goes on to a second one.
pub fn name_in_directive<'d>(directive: &'d Directive, specs: &Specs<'_>) -> &'d str {
    let is_name = |text: &str| !specs.named(text).is_empty();
    let first = directive.first_word();
    let second = directive.words().skip(1).find(|word| !["and", "or", first].contains(word));
    if is_name(&directive.rest) || second.is_some_and(is_name) { &directive.rest } else { first }
}
