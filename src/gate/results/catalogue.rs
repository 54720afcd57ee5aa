//! Finds the tests that a result fits, at a cost that does not grow with the number of tests.

use anyhow::Result;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use super::Suite;
use super::names::{self, Name};
use super::units::Units;
use crate::index::Project;
use crate::scan::junit::Case;
use crate::scan::outline::{Kind, Language, Piece};

/// An index of a suite, and one of its items.
pub type TestId = (usize, usize);

#[derive(Default)]
pub struct Catalogue {
    root: String,
    families: Vec<Language>,
    /// Sorted. By the hash of a family, scope and name.
    literal: Vec<(u128, TestId)>,
    /// Names with gaps, as the texts between the gaps.
    templates: Vec<(Vec<String>, TestId)>,
    /// By the hash of a family, a scope and the template's rarest word.
    templates_by_word: FxHashMap<u128, Vec<usize>>,
}

impl Catalogue {
    pub fn new<'p>(suites: &[Suite<'p>], project: &'p Project<'p>, root: &str) -> Result<Self> {
        let mut catalogue = Self { root: root.to_owned(), ..Self::default() };
        let (mut units, mut templates) = (Units::new(project), Vec::new());
        for (index, Suite { file, language, outline, .. }) in suites.iter().enumerate() {
            let (unit, family) = (units.of(&file.path, *language)?, names::family(*language));
            catalogue.families.extend((!catalogue.families.contains(&family)).then_some(family));
            for at in (0..outline.items.len()).filter(|&at| outline.items[at].kind == Kind::Test) {
                for (scopes, name) in names::of_test(&file.path, *language, &unit, outline, at) {
                    match &between_gaps(&name)[..] {
                        [name] => {
                            let name = squeeze(name);
                            catalogue.literal.extend(scopes.iter().map(|it| (key(family, it, &name), (index, at))));
                        }
                        texts => templates.push((family, scopes, texts.to_vec(), (index, at))),
                    }
                }
            }
        }
        catalogue.literal.sort_unstable();
        catalogue.literal.dedup();
        let mut frequency: FxHashMap<&str, usize> = FxHashMap::default();
        templates.iter().flat_map(|it| whole_words(&it.2)).for_each(|word| *frequency.entry(word).or_default() += 1);
        for (family, scopes, texts, test) in &templates {
            let word = whole_words(texts).min_by_key(|word| frequency[word]).unwrap_or_default();
            let texts: Vec<String> = texts.iter().map(|text| squeeze(text)).collect();
            // A name that is all gaps would fit any result that does not say where it is from.
            for scope in scopes.iter().filter(|scope| !scope.is_empty() || !texts.concat().is_empty()) {
                let listed = catalogue.templates_by_word.entry(key(*family, scope, word)).or_default();
                listed.push(catalogue.templates.len());
            }
            catalogue.templates.push((texts, *test));
        }
        Ok(catalogue)
    }

    pub fn tests_that_fit(&self, case: &Case, suites: &[Suite<'_>]) -> Vec<TestId> {
        let stated_file = format!("/{}", names::scope(&case.file));
        let is_in_stated_file = |&(suite, _): &TestId| {
            let own = || format!("/{}", names::scope(&suites[suite].file.path));
            case.file.is_empty() || own().ends_with(&stated_file) || stated_file.ends_with(&own())
        };
        let addresses: Vec<_> = self.families.iter().map(|&it| (it, names::of_case(case, it, &self.root))).collect();
        // A name spelt out in full is a better fit than any template.
        for find in [Self::by_literal, Self::by_template] {
            let first_fit = |(family, addresses): &(Language, Vec<(String, String)>)| {
                let tests_at = |(scope, name): &(String, String)| {
                    find(self, *family, scope, name).into_iter().filter(is_in_stated_file).collect::<Vec<_>>()
                };
                addresses.iter().map(tests_at).find(|tests| !tests.is_empty())
            };
            let mut tests: Vec<TestId> = addresses.iter().filter_map(first_fit).flatten().collect();
            tests.sort_unstable();
            tests.dedup();
            if !tests.is_empty() {
                return tests;
            }
        }
        Vec::new()
    }

    fn by_literal(&self, family: Language, scope: &str, name: &str) -> Vec<TestId> {
        let wanted = key(family, scope, &squeeze(name));
        let from = &self.literal[self.literal.partition_point(|(key, _)| *key < wanted)..];
        from.iter().take_while(|(key, _)| *key == wanted).map(|(_, test)| *test).collect()
    }

    /// The templates that fit, and spell out the most of `name`.
    fn by_template(&self, family: Language, scope: &str, name: &str) -> Vec<TestId> {
        let squeezed = squeeze(name);
        let listed = words(name).chain([""]).filter_map(|word| self.templates_by_word.get(&key(family, scope, word)));
        let fitting = listed.flatten().map(|&at| &self.templates[at]).filter(|(texts, _)| fits(texts, &squeezed));
        let scored: Vec<(usize, TestId)> =
            fitting.map(|(texts, test)| (texts.iter().map(String::len).sum(), *test)).collect();
        let best = scored.iter().map(|(score, _)| *score).max();
        scored.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, test)| test).collect()
    }
}

fn key(family: Language, scope: &str, name: &str) -> u128 {
    xxh3_128_with_seed(name.as_bytes(), xxh3_64_with_seed(scope.as_bytes(), family as u64))
}

/// Runners join a test's groups with a space, an arrow or nothing.
fn squeeze(name: &str) -> String {
    name.split_whitespace().filter(|word| ![">", "›"].contains(word)).collect()
}

fn between_gaps(name: &Name) -> Vec<String> {
    let text = |piece: &Piece| if let Piece::Text(text) = piece { text.clone() } else { String::new() };
    name.split(|piece| matches!(piece, Piece::Any)).map(|pieces| pieces.iter().map(text).collect()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The words that no gap touches, which any name that fits must hold as they are.
fn whole_words(texts: &[String]) -> impl Iterator<Item = &str> {
    texts.iter().enumerate().flat_map(|(at, text)| {
        let text = if at > 0 { text.trim_start_matches(char::is_alphanumeric) } else { text };
        words(if at + 1 < texts.len() { text.trim_end_matches(char::is_alphanumeric) } else { text })
    })
}

fn fits(texts: &[String], name: &str) -> bool {
    let [first, middle @ .., last] = texts else { return false };
    let inside = name.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
    inside
        .and_then(|inside| middle.iter().try_fold(inside, |rest, text| Some(rest.split_once(text.as_str())?.1)))
        .is_some()
}
