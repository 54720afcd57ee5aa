//! References that count for no criterion, and why.

use std::sync::Arc;

use compact_str::CompactString;

use super::citation::{Basis, Citation};
use super::specs::Specs;
use crate::finding::{CriterionIndex, InstanceIndex};
use crate::wording;

/// A reference that counts for nothing, such as a bare `AC-1` that two instances define.
pub struct UncountedReference<'p> {
    pub citation: Citation<'p>,
    pub why: WhyUncounted<'p>,
}

/// Why a reference counts for nothing. Each list of instances is ascending.
pub enum WhyUncounted<'p> {
    /// Several instances define its ID, or under a method number their criteria alike, and nothing names one.
    SharedId,
    /// What stands around it names all of these.
    SeveralNamed(Arc<[InstanceIndex]>),
    /// It is the title of all these scenarios, which are of one capability.
    Namesakes(Vec<CriterionIndex>),
    /// It is a scenario's title, and is tied to this capability, which has no such scenario.
    OtherCapability(InstanceIndex),
    /// It is tied to this name, which is no instance's.
    UnknownInstance(&'p str),
    /// It stands by this key of another spec, on this line or else (at 0) in its file's path.
    OtherKey { key: CompactString, line: u32 },
    /// It is tied to these instances, none of which has the ID. Empty when it is tied to none.
    Undefined(Vec<InstanceIndex>),
    /// It would count for this instance, were it not in a Rust file's production code.
    InProduction(InstanceIndex),
}

impl UncountedReference<'_> {
    pub fn is_ambiguous(&self) -> bool {
        matches!(self.why, WhyUncounted::SharedId | WhyUncounted::SeveralNamed(_))
    }

    /// The instances that it may have been meant for, ascending.
    pub fn candidates<'a>(&'a self, specs: &'a Specs<'_>) -> &'a [InstanceIndex] {
        match &self.why {
            WhyUncounted::SeveralNamed(instances) => instances,
            WhyUncounted::Undefined(instances) => instances,
            WhyUncounted::InProduction(instance) => std::slice::from_ref(instance),
            WhyUncounted::Namesakes(scenarios) => std::slice::from_ref(&specs[scenarios[0]].instance),
            WhyUncounted::SharedId
            | WhyUncounted::UnknownInstance(_)
            | WhyUncounted::OtherCapability(_)
            | WhyUncounted::OtherKey { .. } => specs.definers(specs.as_defined(&self.citation.reference.id)),
        }
    }

    pub fn may_mean(&self, instance: InstanceIndex, specs: &Specs<'_>) -> bool {
        self.candidates(specs).binary_search(&instance).is_ok()
    }

    /// Completes "the reference …".
    pub fn predicate(&self, specs: &Specs<'_>) -> String {
        let names = self.candidates(specs).iter().map(|&instance| format!("`{}`", specs[instance].name));
        let names = wording::list(names, 4);
        match (&self.why, self.citation.basis) {
            (WhyUncounted::SharedId, _) if self.candidates(specs).len() == 1 => {
                format!("is ambiguous: only {names} goes that far, but others number their criteria alike")
            }
            (WhyUncounted::OtherKey { key, line: 0 }, _) => {
                format!("is in a file whose path names `{key}`, another spec")
            }
            (WhyUncounted::OtherKey { key, line }, _) => {
                format!("goes with `{key}` at line {line}, which is another spec")
            }
            (WhyUncounted::Undefined(_), Basis::Path) => {
                format!("is not defined by {names}, which its file's path names")
            }
            (WhyUncounted::SharedId | WhyUncounted::SeveralNamed(_), Basis::Context { line }) => {
                format!("is ambiguous between {names}, named at or near line {line}")
            }
            (WhyUncounted::SharedId | WhyUncounted::SeveralNamed(_), _) => format!("is ambiguous between {names}"),
            (WhyUncounted::Namesakes(scenarios), _) => {
                let names = scenarios.iter().map(|&scenario| format!("`{}`", specs[scenario].name()));
                format!("is ambiguous between {}", wording::list(names, 4))
            }
            (WhyUncounted::OtherCapability(capability), _) => {
                format!("is tied to `{}`, which has no such scenario", specs[*capability].name)
            }
            (WhyUncounted::UnknownInstance(name), _) => format!("is tied to `{name}`, which is no instance"),
            (WhyUncounted::Undefined(_), Basis::Context { line }) => {
                format!("is not defined by {names}, which line {line} names")
            }
            (WhyUncounted::Undefined(instances), _) if instances.is_empty() => "is defined by no instance".to_owned(),
            (WhyUncounted::Undefined(_), _) => format!("is not defined by {names}"),
            (WhyUncounted::InProduction(_), _) => "is outside any `#[cfg(test)]` or `#[test]` item".to_owned(),
        }
    }
}
