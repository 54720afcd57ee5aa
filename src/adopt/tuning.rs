//! The narrowest settings that attribute a repository's references, found by trying wider ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::config_text::WrittenKeys;
use crate::config::{Level, Referencing, Settings};
use crate::gate::{self, Basis, Citation, Outcome, Request};
use crate::index::Project;
use crate::suite::ReferenceForm;

/// What the references of a project came to under some settings.
struct Trial {
    /// Each criterion's index, with the file and offset of each citation.
    citations: Vec<(usize, std::sync::Arc<str>, u32)>,
    has_ambiguity: bool,
    needs_loose: bool,
    needs_context: bool,
    is_all_parsed: bool,
    alias: Option<String>,
}

pub fn tune(settings: Settings, written: &WrittenKeys, read: impl Fn(Settings) -> Result<Project>) -> Result<Settings> {
    let run = |settings: &Settings| {
        let project = read(settings.clone())?;
        anyhow::Ok(Trial::of(&gate::evaluate(&project, &Request { skips_grading: true, ..Request::default() })?))
    };
    let mut wide = settings.clone();
    if !written.has("references") {
        wide.references = Referencing::Loose;
    }
    let mut trial = run(&wide)?;
    if trial.has_ambiguity && !written.has("context") {
        wide.context = true;
        trial = run(&wide)?;
    }
    if trial.alias.is_some() && !written.has("alias_pattern") {
        let keyed = Settings { alias_pattern: trial.alias.clone(), ..wide.clone() };
        let with_keys = run(&keyed)?;
        if with_keys.citations != trial.citations {
            (wide, trial) = (keyed, with_keys);
        }
    }
    Ok(Settings {
        references: if trial.needs_loose { wide.references } else { settings.references },
        context: settings.context || trial.needs_context,
        require: if trial.is_all_parsed && !written.has("require") { Level::Tested } else { settings.require },
        ..wide
    })
}

impl Trial {
    fn of(outcome: &Outcome<'_>) -> Self {
        let citations = || outcome.criteria.iter().flat_map(|graded| &graded.citations);
        let is_loose = |it: &Citation<'_>| {
            it.reference.form != ReferenceForm::Plain || it.reference.is_qualified && it.basis != Basis::Attached
        };
        // A test's name often repeats an ID that its file also spells out.
        let needs_loose = outcome.criteria.iter().any(|graded| {
            graded.citations.chunk_by(|a, b| a.file.path == b.file.path).any(|in_file| in_file.iter().all(is_loose))
        });
        let tests = || outcome.project.files().iter().filter(|file| !file.role.is_document());
        let is_all_parsed = match citations().chain(outcome.ambiguous()).next() {
            Some(_) => citations().chain(outcome.ambiguous()).all(|citation| citation.file.language().is_some()),
            None => tests().all(|file| file.language().is_some()),
        };
        let places = outcome.criteria.iter().enumerate().flat_map(|(at, graded)| {
            graded.citations.iter().map(move |it| (at, it.file.path.clone(), it.reference.offset))
        });
        Self {
            citations: places.collect(),
            has_ambiguity: outcome.ambiguous().next().is_some(),
            needs_loose,
            needs_context: citations().any(|citation| matches!(citation.basis, Basis::Context { .. })),
            is_all_parsed,
            alias: alias_pattern(outcome.instances.names()),
        }
    }
}

/// A pattern for the ticket numbers that open instances' names. A bare number is no key: it is in every test.
fn alias_pattern<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    static KEYED: LazyLock<Regex> = LazyLock::new(|| Regex::new("^([A-Za-z]+[-_]?)([0-9]{1,9})[-_ ]").expect("valid"));
    let mut keys: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (_, [prefix, number]) in names.filter_map(|name| KEYED.captures(name)).map(|found| found.extract()) {
        keys.entry(prefix).or_default().insert(number);
    }
    let is_only = keys.len() == 1;
    let is_series = |(prefix, numbers): &(&str, BTreeSet<&str>)| {
        (is_only || numbers.len() > 1)
            && (prefix.ends_with(['-', '_']) || numbers.iter().all(|number| number.len() > 1))
    };
    match &keys.into_iter().filter(is_series).map(|(prefix, _)| prefix).collect::<Vec<_>>()[..] {
        [] => None,
        [prefix] => Some(format!("{prefix}[0-9]+")),
        prefixes => Some(format!("^(?:{})[0-9]+", prefixes.join("|"))),
    }
}
