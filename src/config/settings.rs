//! The `traceability:` section as written, with its defaults.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::finding::{Rule, Severity};
use crate::ids::{Definitions, Dialect};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a mapping of settings")]
pub struct Settings {
    pub requirements: List,
    pub tests: List,
    pub exclude: List,
    pub max_file_size: u64,
    pub require: Level,
    pub results: List,
    pub phases: List,
    pub coverage_from: String,
    #[serde(deserialize_with = "or_default")]
    pub hooks: Hooks,
    #[serde(deserialize_with = "or_default")]
    pub rules: BTreeMap<Rule, Severity>,
    #[serde(deserialize_with = "or_default")]
    pub instances: BTreeMap<String, InstanceSettings>,
    pub id_pattern: String,
    pub definitions: Definitions,
    pub fenced_definitions: bool,
    pub references: Referencing,
    pub context: bool,
    pub alias_pattern: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Referencing {
    Strict,
    Loose,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            requirements: List::default(),
            tests: List::default(),
            exclude: List::default(),
            max_file_size: 2 * 1024 * 1024,
            require: Level::Mentioned,
            results: List::default(),
            phases: List::default(),
            coverage_from: "testing".to_owned(),
            hooks: Hooks::default(),
            rules: BTreeMap::new(),
            instances: BTreeMap::new(),
            id_pattern: "AC-[1-9][0-9]*".to_owned(),
            definitions: Definitions::Strict,
            fenced_definitions: false,
            references: Referencing::Strict,
            context: false,
            alias_pattern: None,
        }
    }
}

impl Settings {
    pub fn requirements(&self) -> Vec<&str> {
        self.requirements.or(&["**/requirements.md"])
    }

    pub fn phases(&self) -> Vec<&str> {
        self.phases.or(&["requirements", "design", "implementation", "testing", "release"])
    }

    /// Whether coverage is due at `phase`. It is at a phase that is not listed.
    pub fn is_due(&self, phase: &str) -> bool {
        !self.phases().into_iter().take_while(|listed| *listed != self.coverage_from).any(|early| early == phase)
    }

    pub fn severity(&self, rule: Rule) -> Severity {
        self.rules.get(&rule).copied().unwrap_or(rule.default_severity())
    }

    pub fn dialect(&self) -> Dialect {
        let Self { definitions, fenced_definitions, context, .. } = *self;
        Dialect { definitions, fenced_definitions, context, loose_references: self.references == Referencing::Loose }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a mapping with `tests`, `phase` or `require`")]
pub struct InstanceSettings {
    pub tests: List,
    pub phase: Option<String>,
    pub require: Option<Level>,
}

/// How much a criterion's references prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[serde(skip_deserializing)]
    None,
    Mentioned,
    Tested,
    Passed,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Mentioned => "mentioned",
            Self::Tested => "tested",
            Self::Passed => "passed",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a mapping with `pre-commit` or `pre-push`"
)]
pub struct Hooks {
    pub pre_commit: Policy,
    pub pre_push: Policy,
}

impl Default for Hooks {
    fn default() -> Self {
        Self { pre_commit: Policy::Regressions, pre_push: Policy::New }
    }
}

/// Which errors fail a comparison, from the most lenient to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    Off,
    Regressions,
    New,
    All,
}

impl Policy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Regressions => "regressions",
            Self::New => "new",
            Self::All => "all",
        }
    }
}

/// A list setting, which may be written as one string or left unset.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List(pub Option<Vec<String>>);

impl List {
    pub fn or<'a>(&'a self, default: &[&'a str]) -> Vec<&'a str> {
        self.0.as_ref().map_or_else(|| default.to_vec(), |items| items.iter().map(String::as_str).collect())
    }

    pub fn items(&self) -> Vec<&str> {
        self.or(&[])
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor)
    }
}

struct ListVisitor;

impl<'de> Visitor<'de> for ListVisitor {
    type Value = List;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_unit<E: de::Error>(self) -> Result<List, E> {
        Ok(List(None))
    }

    fn visit_str<E: de::Error>(self, item: &str) -> Result<List, E> {
        Ok(List(Some(vec![item.to_owned()])))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<List, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(items)).map(|items| List(Some(items)))
    }
}

/// A key whose entries are all commented out reads as null.
fn or_default<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
