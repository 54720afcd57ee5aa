//! Finds the tests that a result fits, at a cost that does not grow with the number of tests.

use anyhow::Result;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use super::addresses::{self, Name};
use super::inheritance::Classes;
use super::junit::ReportedCase;
use super::matching::TestFile;
use super::units::Units;
use crate::index::Project;
use crate::suite::{CaseKind, Language, Piece};

/// An index of a suite, and one of its items.
pub type TestId = (usize, usize);

/// The tests that a result may be of.
#[derive(Default)]
pub struct Fit {
    pub tests: Vec<TestId>,
    /// Tests that it would be of, had the runner started in a folder further down.
    pub deeper: Vec<TestId>,
    /// Whether it also fits a template beside the test that it names in full.
    pub may_be_shared: bool,
}

/// A test, and how many bytes of a name it spells out.
type Scored = (usize, TestId);
const IN_FULL: usize = usize::MAX;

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
    pub fn new<'p>(suites: &[TestFile<'p>], project: &'p Project, root: &str) -> Result<Self> {
        let mut catalogue = Self { root: root.to_owned(), ..Self::default() };
        let (mut units, mut templates) = (Units::new(project), Vec::new());
        let classes = Classes::new(suites);
        for (index, TestFile { file, language, outline, .. }) in suites.iter().enumerate() {
            let (unit, family) = (units.of(&file.path, *language)?, addresses::family(*language));
            catalogue.families.extend((!catalogue.families.contains(&family)).then_some(family));
            let items = || outline.cases.iter().enumerate();
            let own =
                items().filter(|(_, item)| item.kind == CaseKind::Test).map(|(at, item)| (item.group, (index, at)));
            let inherited = items()
                .flat_map(|(at, _)| classes.inherited_by((index, at)).into_iter().map(move |test| (Some(at), test)));
            for (parent, test) in own.chain(inherited) {
                let item = &suites[test.0].outline.cases[test.1];
                for (scopes, name) in addresses::of_test(&file.path, *language, &unit, outline, parent, item) {
                    match &between_gaps(&name)[..] {
                        [name] => {
                            let name = squeeze(name);
                            catalogue.literal.extend(scopes.iter().map(|it| (key(family, it, &name), test)));
                        }
                        texts => templates.push((family, scopes, texts.to_vec(), test)),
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

    /// `report` is the path of the file that holds `case`.
    pub fn fit(&self, case: &ReportedCase, report: &str, suites: &[TestFile<'_>]) -> Fit {
        let stated = Language::of(&case.file).map(addresses::family);
        let families = self.families.iter().filter(|&&family| stated.is_none_or(|stated| stated == family));
        let found: Vec<_> = families.filter_map(|&family| self.search(case, family, report, suites)).collect();
        let is_literal = |scored: &[Scored]| scored.iter().any(|(score, _)| *score == IN_FULL);
        // A name spelt out in one language is no case of a template in another.
        let has_literal = found.iter().any(|(scored, _)| is_literal(scored));
        let mut fit = Fit::default();
        for (scored, deeper) in found.iter().filter(|(scored, _)| is_literal(scored) == has_literal) {
            let best = best_in_each_file(scored);
            fit.may_be_shared |= has_literal && scored.iter().any(|(_, test)| best.binary_search(test).is_err());
            fit.deeper.extend(best_in_each_file(deeper).into_iter().filter(|test| best.binary_search(test).is_err()));
            fit.tests.extend(best);
        }
        fit
    }

    /// What is listed at the first address of `case` that has anything, and what ends in that address.
    fn search(
        &self,
        case: &ReportedCase,
        family: Language,
        report: &str,
        suites: &[TestFile<'_>],
    ) -> Option<(Vec<Scored>, Vec<Scored>)> {
        let at = |scope: &str, name: &str| {
            let mut scored: Vec<Scored> = self.by_literal(family, scope, name).collect();
            if addresses::may_fit_a_template(case, family) {
                scored.extend(self.by_template(family, scope, name));
            }
            keep_stated_file(&mut scored, case, suites);
            Some(scored).filter(|scored| !scored.is_empty())
        };
        let addresses = addresses::of_case(case, family, &self.root);
        let is_path = |scope: &str| addresses::is_scoped_by_path(family) && scope.starts_with('/');
        // A runner is most likely to have started in a folder above its report.
        let beside_report = report.rmatch_indices('/').find_map(|(end, _)| {
            let (folder, mut paths) = (addresses::scope(&report[..end]), addresses.iter().filter(|it| is_path(&it.0)));
            paths.find_map(|(scope, name)| at(&format!("/{folder}{scope}"), name))
        });
        beside_report.map(|scored| (scored, Vec::new())).or_else(|| {
            addresses.iter().find_map(|(scope, name)| {
                let scored = at(scope, name)?;
                let is_relative = is_path(scope) && addresses.iter().any(|(other, _)| *other == scope[1..]);
                Some((scored, is_relative.then(|| at(&scope[1..], name)).flatten().unwrap_or_default()))
            })
        })
    }

    fn by_literal(&self, family: Language, scope: &str, name: &str) -> impl Iterator<Item = Scored> {
        let wanted = key(family, scope, &squeeze(name));
        let from = &self.literal[self.literal.partition_point(|(key, _)| *key < wanted)..];
        from.iter().take_while(move |(key, _)| *key == wanted).map(|(_, test)| (IN_FULL, *test))
    }

    fn by_template(&self, family: Language, scope: &str, name: &str) -> Vec<Scored> {
        let squeezed = squeeze(name);
        let listed = words(name).chain([""]).filter_map(|word| self.templates_by_word.get(&key(family, scope, word)));
        let fitting = listed.flatten().map(|&at| &self.templates[at]).filter(|(texts, _)| fits(texts, &squeezed));
        fitting.map(|(texts, test)| (texts.iter().map(String::len).sum(), *test)).collect()
    }
}

/// Sorted. A file's tests run together, so its closest fit had a result. Of different files, any might be the one that ran.
fn best_in_each_file(scored: &[Scored]) -> Vec<TestId> {
    let mut best: FxHashMap<usize, usize> = FxHashMap::default();
    for &(score, (suite, _)) in scored {
        best.entry(suite).and_modify(|best| *best = score.max(*best)).or_insert(score);
    }
    let mut tests: Vec<TestId> =
        scored.iter().filter(|(score, (suite, _))| best[suite] == *score).map(|(_, test)| *test).collect();
    tests.sort_unstable();
    tests.dedup();
    tests
}

fn keep_stated_file(scored: &mut Vec<Scored>, case: &ReportedCase, suites: &[TestFile<'_>]) {
    let path = |&(_, (suite, _)): &Scored| &*suites[suite].file.path;
    if !case.file.is_empty() {
        let stated = format!("/{}", addresses::scope(&case.file));
        scored.retain(|test| {
            let own = format!("/{}", addresses::scope(path(test)));
            own.ends_with(&stated) || stated.ends_with(&own)
        });
    }
    // Scopes have no file endings, so that a compiled `a.js` finds its `a.ts` where there is no other.
    let name = if case.file.is_empty() { &case.class } else { &case.file }.rsplit(['/', '\\']).next();
    let has_name = |test: &Scored| path(test).rsplit('/').next() == name;
    if scored.iter().any(has_name) {
        scored.retain(has_name);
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
