//! Settings, validated and compiled once.

mod conventions;
mod globs;
mod layout;
mod limits;
mod settings;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::finding::Place;
use crate::ids::Grammar;
use crate::wording;

pub use conventions::{has_inline_tests, is_code, may_hold_files};
pub use globs::Globs;
pub use layout::{Layout, Role};
pub use settings::{InstanceSettings, Level, List, Policy, Referencing, Settings};

pub const PATH: &str = ".aidlc/config.yaml";
pub const SECTION: &str = "traceability";
pub const SIZE_LIMIT: u64 = 1024 * 1024;

pub struct Config {
    pub settings: Settings,
    pub layout: Layout,
    pub grammar: Grammar,
    /// Whether the file has a `traceability:` section.
    pub is_written: bool,
    pub path: Arc<str>,
    pub text: String,
    /// Every `instances.NAME.tests` glob, and the NAME of each.
    scopes: Globs,
    scope_owners: Vec<String>,
    alias: Option<Regex>,
}

/// Keys beside `traceability` belong to other programs.
#[derive(Deserialize)]
#[serde(expecting = "a mapping with a `traceability` key")]
struct ConfigFile {
    traceability: Option<Settings>,
}

impl Config {
    /// Reads the text of the config file at `path`. An absent file is an empty text.
    pub fn parse(path: &str, text: &str) -> Result<Self> {
        let read = || {
            limits::check_text(text)?;
            check_keys(text)?;
            let written = serde_yaml::from_str::<Option<ConfigFile>>(text)?.and_then(|file| file.traceability);
            let is_written = written.is_some();
            let config = Self::new(written.unwrap_or_default())?;
            anyhow::Ok(Self { is_written, path: path.into(), text: text.to_owned(), ..config })
        };
        read().map_err(|error| anyhow!("bad settings in {path}: {}", in_plain_words(&format!("{error:#}"))))
    }

    pub fn new(settings: Settings) -> Result<Self> {
        limits::check_settings(&settings)?;
        check_phases(&settings)?;
        let (mut scopes, mut scope_owners) = (Globs::builder(), Vec::new());
        for (name, instance) in &settings.instances {
            let patterns = instance.tests.items();
            scopes.add(&format!("instances.{name}.tests"), &patterns)?;
            scope_owners.extend(patterns.iter().map(|_| name.clone()));
        }
        Ok(Self {
            layout: Layout::new(&settings)?,
            grammar: Grammar::new(&settings.id_pattern, settings.dialect()).context("traceability.id_pattern")?,
            alias: settings
                .alias_pattern
                .as_deref()
                .map(compile_alias)
                .transpose()
                .context("traceability.alias_pattern")?,
            is_written: false,
            path: PATH.into(),
            text: String::new(),
            scopes: scopes.build()?,
            scope_owners,
            settings,
        })
    }

    /// The short key that `alias_pattern` takes out of an instance's name: its first group, or else its match.
    pub fn key_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let found = self.alias.as_ref()?.captures(name)?;
        found.get(1).or(found.get(0)).map(|key| key.as_str()).filter(|key| !key.is_empty())
    }

    /// What `instances` says of an instance, under its name or its key.
    pub fn settings_of(&self, name: &str) -> Option<&InstanceSettings> {
        self.settings.instances.get(name).or_else(|| self.settings.instances.get(self.key_of(name)?))
    }

    pub fn require_of(&self, name: &str) -> Level {
        self.settings_of(name).and_then(|own| own.require).unwrap_or(self.settings.require)
    }

    /// The instances whose `tests` setting matches `path`.
    pub fn scopes_of(&self, path: &str) -> impl Iterator<Item = &str> {
        self.scopes.matching(path).into_iter().map(|pattern| self.scope_owners[pattern].as_str())
    }

    /// The line that sets the last of these nested keys, or as many of them as the file has.
    pub fn place_of(&self, keys: &[&str]) -> Place {
        let mut at = 0;
        for key in std::iter::once(&SECTION).chain(keys) {
            let is_key = |&(start, _): &(usize, &str)| {
                let (before, after) = (&self.text[..at + start], &self.text[at + start + key.len()..]);
                !before.ends_with(|c: char| c.is_alphanumeric() || c == '-' || c == '_')
                    && after.trim_start_matches(['"', '\'', ' ']).starts_with(':')
            };
            at += self.text[at..].match_indices(key).find(is_key).map_or(0, |(start, _)| start);
        }
        Place::new(&self.path, 1 + self.text[..at].matches('\n').count() as u32)
    }
}

/// Refuses what would otherwise be dropped in silence: a key given twice, and a slip for the section's own name.
fn check_keys(text: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Untyped {
        traceability: Option<serde_yaml::Value>,
    }
    let Ok(Some(keys)) = serde_yaml::from_str::<Option<BTreeMap<String, IgnoredAny>>>(text) else { return Ok(()) };
    let slip = keys.keys().find(|key| strsim::damerau_levenshtein(&key.to_lowercase(), SECTION) <= 2);
    match (serde_yaml::from_str::<Untyped>(text)?.traceability, slip) {
        (None, Some(key)) if !keys.contains_key(SECTION) => bail!("`{key}` is not read; write `{SECTION}`"),
        _ => Ok(()),
    }
}

/// The YAML library speaks of Rust's types, and names no fix.
fn in_plain_words(error: &str) -> String {
    let error = error.replace("unknown variant", "unknown value").replace("unknown field", "unknown key");
    let error = error.replace("expected u64", "expected a number of bytes");
    let error = error.replace("recursion limit exceeded", limits::TOO_DEEP);
    let error = error.replace("repetition limit exceeded", "its aliases repeat too much; write the values out");
    let is_syntax = ["while scanning", "while parsing", "unknown anchor"].iter().any(|sign| error.contains(sign));
    let fix = "\nIndent with spaces, and put globs and patterns in single quotes, as in '*.py'.";
    if is_syntax { error + fix } else { error }
}

fn compile_alias(pattern: &str) -> Result<Regex> {
    if regex_syntax::parse(pattern)?.properties().minimum_len().is_none_or(|length| length == 0) {
        bail!("`{pattern}` must match at least one character");
    }
    Ok(RegexBuilder::new(pattern).size_limit(1 << 20).build()?)
}

fn check_phases(settings: &Settings) -> Result<()> {
    let phases = settings.phases();
    if let Some((_, phase)) = phases.iter().enumerate().find(|(at, phase)| phases[..*at].contains(phase)) {
        bail!("traceability.phases: `{phase}` is listed twice");
    }
    let of_instances = settings
        .instances
        .iter()
        .filter_map(|(name, own)| Some((format!("instances.{name}.phase"), own.phase.as_ref()?)));
    for (key, phase) in of_instances.chain([("coverage_from".to_owned(), &settings.coverage_from)]) {
        if !phases.contains(&phase.as_str()) {
            bail!("traceability.{key}: {}", wording::unknown("phase", phase, &phases));
        }
    }
    Ok(())
}
