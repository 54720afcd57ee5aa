//! Where `init` lowers `require`: a test in a language that is not parsed can only ever mention a criterion.

use rustc_hash::FxHashSet;

use super::config_text::WrittenKeys;
use crate::config::{self, Level, Settings};
use crate::finding::InstanceIndex;
use crate::gate::{Citation, Linked};

/// Lowers `require` for the whole project if its tests are in such a language, or else for each instance whose are.
pub fn lower_for_unparsed_tests(settings: &mut Settings, linked: &Linked<'_>, written: &WrittenKeys) {
    if written.has("require") || settings.require() == Level::Mentioned {
        return;
    }
    let is_parsed = |citation: &Citation<'_>| citation.file.language().is_some();
    let mut has_parsed_citation = false;
    let mut names: FxHashSet<&str> = FxHashSet::default();
    for criterion in &linked.specs.criteria {
        let citations = linked.links.citations(criterion.index);
        if citations.iter().any(is_parsed) {
            has_parsed_citation = true;
        } else if !citations.is_empty() && !criterion.is_retired() && !has_own_require(linked, criterion.instance) {
            names.insert(criterion.instance_name);
        }
    }
    // `init` adds to no key that is written.
    let cannot_name_them = !names.is_empty() && written.has("instances");
    if cannot_name_them || (!has_parsed_citation && are_most_tests_unparsed(linked)) {
        settings.require = Some(Level::Mentioned);
        return;
    }
    for name in names {
        settings.instances.entry(name.to_owned()).or_default().require = Some(Level::Mentioned);
    }
}

fn has_own_require(linked: &Linked<'_>, instance: InstanceIndex) -> bool {
    let instance = &linked.specs[instance];
    linked.project.config.settings_of(instance.name, instance.method_keys).is_some_and(|own| own.require.is_some())
}

/// A few scripts and fixtures among the tests must not leave the gate content with a mention.
fn are_most_tests_unparsed(linked: &Linked<'_>) -> bool {
    let tests = linked.project.files().iter().filter(|file| !file.role.is_document() && config::is_code(&file.path));
    let parsed = tests.clone().filter(|file| file.language().is_some()).count();
    tests.count() > 2 * parsed
}
