//! What `why` was asked about.

use anyhow::{Result, bail};

use crate::finding::{Finding, InstanceIndex, Rule};
use crate::gate::{GatedCriterion, Specs};
use crate::ids::Grammar;
use crate::wording;

/// An instance or an ID. A rule needs no project, and is explained elsewhere.
pub enum Topic {
    /// All those of one name.
    Instances(Vec<InstanceIndex>),
    /// An ID, in these instances or in any.
    Id { id: String, within: Option<Vec<InstanceIndex>> },
}

impl Topic {
    /// Reads `login`, `login/AC-1` or `AC-1`.
    pub fn parse(text: &str, specs: &Specs<'_>, grammar: &Grammar) -> Result<Self> {
        if !specs.named(text).is_empty() {
            return Ok(Self::Instances(specs.named(text).to_vec()));
        }
        let qualified = text.rsplit_once(['/', ':', '#']);
        if let Some((name, id)) = qualified
            && !specs.named(name).is_empty()
        {
            return Ok(Self::Id { id: id.to_owned(), within: Some(specs.named(name).to_vec()) });
        }
        if grammar.is_id(text) || !specs.definers(text).is_empty() {
            return Ok(Self::Id { id: text.to_owned(), within: None });
        }
        if let Some((name, _)) = qualified {
            bail!(specs.unknown(name));
        }
        match wording::closest(text, Rule::ALL.iter().map(|rule| rule.name())) {
            Some(rule) => bail!("`{text}` is no rule, ID or instance; did you mean `{rule}`?"),
            None => bail!("`{text}` is no rule, and no ID like `{}`: {}", grammar.pattern, specs.unknown(text)),
        }
    }

    pub fn concerns(&self, finding: &Finding) -> bool {
        match (self, finding.instance_index) {
            (Self::Instances(instances), Some(instance)) => instances.contains(&instance),
            (Self::Instances(_), None) => false,
            (Self::Id { id, .. }, _) if finding.id.as_ref() != Some(id) => false,
            (Self::Id { within: Some(instances), .. }, Some(instance)) => instances.contains(&instance),
            (Self::Id { .. }, _) => true,
        }
    }

    pub fn includes(&self, criterion: &GatedCriterion<'_>) -> bool {
        match self {
            Self::Instances(instances) => instances.contains(&criterion.instance),
            Self::Id { id, within } => {
                let has_id = criterion.id() == id || criterion.definition.short_id() == id;
                has_id && within.as_ref().is_none_or(|instances| instances.contains(&criterion.instance))
            }
        }
    }
}
