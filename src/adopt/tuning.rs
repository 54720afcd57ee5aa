//! The narrowest settings that attribute a repository's references, found by trying wider ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::config_text::WrittenKeys;
use crate::config::{Referencing, Settings};
use crate::finding::CriterionIndex;
use crate::gate::{self, Basis, Citation, Linked, Question};
use crate::index::{Project, ReferenceIndex};
use crate::spec::CriterionKind;
use crate::suite::ReferenceForm;

/// What the references of a project came to under some settings.
struct Trial {
    /// Every reference that counted, with its criterion.
    citations: Vec<(CriterionIndex, ReferenceIndex)>,
    has_ambiguity: bool,
    needs_loose: bool,
    needs_context: bool,
    /// The `alias_pattern` that the instances' names suggest.
    alias_pattern: Option<String>,
}

/// Widens `settings` as far as their references need, leaving the keys that are `written`. `read` reads the project.
pub fn tune(settings: Settings, written: &WrittenKeys, read: impl Fn(Settings) -> Result<Project>) -> Result<Settings> {
    let try_out = |settings: &Settings| -> Result<Trial> {
        let project = read(settings.clone())?;
        Ok(Trial::of(&gate::link(&project, &Question::default())?))
    };
    let mut tuned = settings.clone();
    if !written.has("references") {
        tuned.references = Referencing::Loose;
    }
    let mut trial = try_out(&tuned)?;
    if trial.has_ambiguity && !written.has("context") {
        tuned.context = true;
        trial = try_out(&tuned)?;
    }
    if trial.alias_pattern.is_some() && !written.has("alias_pattern") {
        let with_keys = Settings { alias_pattern: trial.alias_pattern.clone(), ..tuned.clone() };
        let trial_with_keys = try_out(&with_keys)?;
        if trial_with_keys.citations != trial.citations {
            tuned = with_keys;
            trial = trial_with_keys;
        }
    }
    if !trial.needs_loose {
        tuned.references = settings.references;
    }
    tuned.context = settings.context || trial.needs_context;
    Ok(tuned)
}

/// The kinds that tests cite. With none cited, the scenarios, if there are any. Empty if no criterion has a kind.
pub fn cited_kinds(linked: &Linked<'_>) -> Vec<CriterionKind> {
    let specs = &linked.specs;
    let ambiguous_ids: FxHashSet<&str> = linked.links.ambiguous().map(|it| it.reference.id.as_str()).collect();
    let mut present = BTreeSet::new();
    let mut cited = BTreeSet::new();
    for criterion in specs.criteria.iter().filter(|it| it.definition.kind != CriterionKind::Criterion) {
        present.insert(criterion.definition.kind);
        if !linked.links.citations(criterion.index).is_empty() || ambiguous_ids.contains(criterion.id()) {
            cited.insert(criterion.definition.kind);
        }
    }
    if !cited.is_empty() {
        cited.into_iter().collect()
    } else if present.contains(&CriterionKind::Scenario) {
        vec![CriterionKind::Scenario]
    } else {
        present.into_iter().collect()
    }
}

impl Trial {
    fn of(linked: &Linked<'_>) -> Self {
        let mut citations = Vec::new();
        let mut needs_loose = false;
        let mut needs_context = false;
        for criterion in linked.specs.criteria.indices() {
            for in_file in linked.links.citations(criterion).chunk_by(|a, b| a.index.file == b.index.file) {
                citations.extend(in_file.iter().map(|citation| (criterion, citation.index)));
                // A test's name often repeats an ID that its file also spells out.
                needs_loose |= in_file.iter().all(is_read_only_loosely);
                needs_context |= in_file.iter().any(|citation| matches!(citation.basis, Basis::Context { .. }));
            }
        }
        Self {
            citations,
            has_ambiguity: linked.links.ambiguous().next().is_some(),
            needs_loose,
            needs_context,
            alias_pattern: alias_pattern(linked.specs.names()),
        }
    }
}

fn is_read_only_loosely(citation: &Citation<'_>) -> bool {
    let follows_another_word = citation.reference.is_qualified && citation.basis != Basis::Attached;
    citation.reference.form != ReferenceForm::Plain || follows_another_word
}

/// A pattern for the ticket numbers in instances' names, first or after a date. A bare number is no key: it is in every test.
fn alias_pattern<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    static KEYED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("^((?:[0-9]+[-_. ])*)([A-Za-z]+[-_]?)([0-9]{1,9})[-_ ]").expect("valid"));
    let mut numbers_by_prefix: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut follows_date = false;
    for found in names.filter_map(|name| KEYED.captures(name)) {
        let (_, [date, prefix, number]) = found.extract();
        follows_date |= !date.is_empty();
        numbers_by_prefix.entry(prefix).or_default().insert(number);
    }
    let mut prefixes = Vec::new();
    for (prefix, numbers) in &numbers_by_prefix {
        let is_series = numbers_by_prefix.len() == 1 || numbers.len() > 1;
        // The `s3` of `s3-upload` is a word.
        let is_ticket = prefix.ends_with(['-', '_']) || numbers.iter().all(|number| number.len() > 1);
        if is_series && is_ticket {
            prefixes.push(*prefix);
        }
    }
    match prefixes[..] {
        [] => None,
        [prefix] => Some(format!("{prefix}[0-9]+")),
        _ if follows_date => Some(format!("^(?:[0-9]+[-_. ])*((?:{})[0-9]+)", prefixes.join("|"))),
        _ => Some(format!("^(?:{})[0-9]+", prefixes.join("|"))),
    }
}
