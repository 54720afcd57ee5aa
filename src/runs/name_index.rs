//! Finds the tests at an address, at a cost that does not grow with the number of tests.
//!
//! A name with holes, such as `locks after %d tries`, is a template. It is filed under its rarest word, so that a
//! look-up tries only the templates that share a word with the result.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use super::test_files::CaseId;
use crate::suite::{Language, Piece, TestAddress};

/// A test that a result's name fits.
pub struct NameMatch {
    pub test: CaseId,
    pub closeness: Closeness,
}

/// How well a result's name fits a test's. The greater is the closer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// It fits a template, which spells out this many of its bytes.
    Template {
        spelt_out: usize,
    },
    Exact,
}

/// The tests of a project, by every address that a runner might give them.
pub struct NameIndex {
    /// Sorted.
    exact_names: Vec<ExactName>,
    templates: Vec<NameTemplate>,
    /// Indexes of `templates`, by a family, a scope and the template's rarest word.
    templates_by_word: FxHashMap<AddressHash, Vec<usize>>,
}

/// Stands for a family of languages, a scope, and a name or a word, which would take far more room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct AddressHash(u128);

impl AddressHash {
    fn new(family: Language, scope: &str, name: &str) -> Self {
        let scope_hash = xxh3_64_with_seed(scope.as_bytes(), u8::from(family).into());
        Self(xxh3_128_with_seed(name.as_bytes(), scope_hash))
    }
}

/// One address of a test whose name has no holes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ExactName {
    address: AddressHash,
    test: CaseId,
}

/// A test's name that has holes.
struct NameTemplate {
    /// What stands before, between and after the holes, squeezed.
    texts: Vec<String>,
    test: CaseId,
}

impl NameIndex {
    /// The tests called exactly `name`.
    pub fn exact_matches(&self, family: Language, scope: &str, name: &str) -> Vec<NameMatch> {
        let wanted = AddressHash::new(family, scope, &squeeze(name));
        let start = self.exact_names.partition_point(|entry| entry.address < wanted);
        let entries = self.exact_names[start..].iter().take_while(|entry| entry.address == wanted);
        entries.map(|entry| NameMatch { test: entry.test, closeness: Closeness::Exact }).collect()
    }

    /// The tests whose templates `name` fits.
    pub fn template_matches(&self, family: Language, scope: &str, name: &str) -> Vec<NameMatch> {
        let squeezed = squeeze(name);
        let mut matches = Vec::new();
        // A template with no whole word is filed under the empty one.
        for word in words(name).chain([""]) {
            let Some(indexes) = self.templates_by_word.get(&AddressHash::new(family, scope, word)) else { continue };
            for &index in indexes {
                let template = &self.templates[index];
                if template.fits(&squeezed) {
                    let spelt_out = template.texts.iter().map(String::len).sum();
                    matches.push(NameMatch { test: template.test, closeness: Closeness::Template { spelt_out } });
                }
            }
        }
        matches
    }
}

impl NameTemplate {
    fn fits(&self, squeezed_name: &str) -> bool {
        let [first, middle @ .., last] = &self.texts[..] else { return false };
        let Some(after_first) = squeezed_name.strip_prefix(first.as_str()) else { return false };
        let Some(mut rest) = after_first.strip_suffix(last.as_str()) else { return false };
        for text in middle {
            let Some((_, after)) = rest.split_once(text.as_str()) else { return false };
            rest = after;
        }
        true
    }
}

/// A [`NameIndex`] that is still being told of tests. Which word is rarest is known only at the end.
#[derive(Default)]
pub struct NameIndexBuilder {
    exact_names: Vec<ExactName>,
    templates: Vec<UnfiledTemplate>,
}

/// A template that has yet to be given the word to file it under.
struct UnfiledTemplate {
    family: Language,
    scopes: Vec<String>,
    /// What stands before, between and after the holes, as written.
    texts: Vec<String>,
    test: CaseId,
}

impl NameIndexBuilder {
    pub fn add(&mut self, family: Language, address: TestAddress, test: CaseId) {
        let texts = texts_around_holes(&address.name);
        if let [whole_name] = &texts[..] {
            let name = squeeze(whole_name);
            for scope in &address.scopes {
                self.exact_names.push(ExactName { address: AddressHash::new(family, scope, &name), test });
            }
        } else {
            self.templates.push(UnfiledTemplate { family, scopes: address.scopes, texts, test });
        }
    }

    pub fn finish(mut self) -> NameIndex {
        self.exact_names.sort_unstable();
        self.exact_names.dedup();
        let mut index =
            NameIndex { exact_names: self.exact_names, templates: Vec::new(), templates_by_word: FxHashMap::default() };

        let mut frequency: FxHashMap<&str, usize> = FxHashMap::default();
        for word in self.templates.iter().flat_map(|template| whole_words(&template.texts)) {
            *frequency.entry(word).or_default() += 1;
        }
        for template in &self.templates {
            let rarest_word = whole_words(&template.texts).min_by_key(|word| frequency[word]).unwrap_or_default();
            let texts: Vec<String> = template.texts.iter().map(|text| squeeze(text)).collect();
            let is_all_holes = texts.iter().all(String::is_empty);
            for scope in &template.scopes {
                // Such a name would fit any result that does not say where it is from.
                if is_all_holes && scope.is_empty() {
                    continue;
                }
                let address = AddressHash::new(template.family, scope, rarest_word);
                index.templates_by_word.entry(address).or_default().push(index.templates.len());
            }
            index.templates.push(NameTemplate { texts, test: template.test });
        }
        index
    }
}

/// Drops the spaces and arrows of a name, since runners join a test's groups with either, or with nothing.
fn squeeze(name: &str) -> String {
    name.split_whitespace().filter(|word| !matches!(*word, ">" | "›")).collect()
}

/// One text more than `name` has holes.
fn texts_around_holes(name: &[Piece]) -> Vec<String> {
    let mut texts = Vec::new();
    let mut current = String::new();
    for piece in name {
        match piece {
            Piece::Text(text) => current.push_str(text),
            Piece::Any => texts.push(std::mem::take(&mut current)),
        }
    }
    texts.push(current);
    texts
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The words that no hole touches, which any name that fits must hold as they are.
fn whole_words(texts: &[String]) -> impl Iterator<Item = &str> {
    texts.iter().enumerate().flat_map(|(index, text)| {
        let mut text = text.as_str();
        if index > 0 {
            text = text.trim_start_matches(char::is_alphanumeric);
        }
        if index + 1 < texts.len() {
            text = text.trim_end_matches(char::is_alphanumeric);
        }
        words(text)
    })
}
