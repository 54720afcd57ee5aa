//! Ranks the live tests that may check a criterion.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::proposal::{CandidateTest, CriterionProposal};
use super::ties::Ties;
use crate::compare::Gist;
use crate::finding::CriterionIndex;
use crate::gate::{GatedCriterion, Linked};
use crate::index::FileIndex;
use crate::text::stems::{self, Bag, Stems};

const MOST_CANDIDATES: usize = 5;
/// How many tests of each criterion are weighed against those of the instance's other criteria.
const SHORTLIST: usize = 50;
const MOST_WORDS_SHOWN: usize = 6;

/// What a word of the instance's name weighs, where one of the criterion's weighs about 1.
const NAME_WEIGHT: f32 = 0.7;
/// What each signal adds to a test's score, as a part of what its words earn. The measurements page says how well they do.
const BOOST_FILE_NAMED_BESIDE_CRITERION: f32 = 0.5;
const BOOST_FILE_NAMED_BY_SPEC: f32 = 0.2;
const BOOST_SHARED_COMMIT: f32 = 0.8;
const BOOST_FILE_CITES_INSTANCE: f32 = 0.3;
const BOOST_FILE_FAVOURED_BY_SIBLINGS: f32 = 0.3;
const BOOST_OPENS_GROUP: f32 = 0.25;

/// A test's number in the catalog, and how well it fits a criterion.
type ScoredTest = (usize, f32);

/// Ranks tests, an instance at a time.
pub struct Ranker<'a> {
    linked: &'a Linked<'a>,
    catalog: &'a Catalog,
    ties: &'a Ties,
    /// The one test whose title is a criterion's wording, where no other test or criterion reads the same.
    same_titles: FxHashMap<CriterionIndex, usize>,
}

impl<'a> Ranker<'a> {
    pub fn new(linked: &'a Linked<'a>, catalog: &'a Catalog, ties: &'a Ties) -> Self {
        Self { linked, catalog, ties, same_titles: same_titles(linked, catalog) }
    }

    /// A proposal for each of `wanted`, which are criteria of one instance.
    pub fn rank(&self, wanted: &[&GatedCriterion<'_>]) -> Vec<CriterionProposal> {
        let instance = wanted[0].instance;
        let mut stems = Stems::new();
        let name = stems.bag(self.linked.specs[instance].name);
        let mut shortlists: FxHashMap<CriterionIndex, Vec<ScoredTest>> = FxHashMap::default();
        // For each test, its best score with any of the instance's criteria. For each file, how much they all favour it.
        let mut best_of_test: FxHashMap<usize, f32> = FxHashMap::default();
        let mut favour: FxHashMap<FileIndex, f32> = FxHashMap::default();
        for criterion in self.linked.specs.criteria_of(instance).filter(|criterion| !criterion.is_retired()) {
            let shortlist = self.shortlist(criterion, &name);
            for (rank, &(test, score)) in shortlist.iter().enumerate() {
                let best = best_of_test.entry(test).or_default();
                *best = best.max(score);
                if rank < MOST_CANDIDATES {
                    *favour.entry(self.catalog.tests[test].file).or_default() += 1.0 / (rank + 1) as f32;
                }
            }
            shortlists.insert(criterion.index, shortlist);
        }
        let most_favour = favour.values().copied().fold(1.0, f32::max);

        let mut proposals = Vec::new();
        for criterion in wanted {
            let mut tests = shortlists.remove(&criterion.index).unwrap_or_default();
            for (test, score) in &mut tests {
                // A test that fits a sibling better is likely the sibling's. A feature's tests keep to a few files.
                let loyalty = (*score / best_of_test[test]).cbrt();
                let file_favour = favour.get(&self.catalog.tests[*test].file).copied().unwrap_or_default();
                *score *= loyalty * (1.0 + BOOST_FILE_FAVOURED_BY_SIBLINGS * file_favour / most_favour);
            }
            keep_best(&mut tests, MOST_CANDIDATES);
            if let Some(&sure) = self.same_titles.get(&criterion.index) {
                tests.retain(|(test, _)| *test != sure);
                tests.insert(0, (sure, 0.0));
                tests.truncate(MOST_CANDIDATES);
            }
            proposals.push(CriterionProposal {
                index: criterion.index,
                instance: criterion.instance_name.to_owned(),
                id: criterion.id().to_owned(),
                text: criterion.definition.wording(),
                path: criterion.file.path.clone(),
                line: criterion.definition.line,
                candidates: tests.iter().map(|&(test, _)| self.candidate(criterion, test, &mut stems)).collect(),
            });
        }
        proposals
    }

    /// The tests that fit `criterion` best, by its words and those of its instance's `name`, and by their files' ties.
    fn shortlist(&self, criterion: &GatedCriterion<'_>, name: &Bag) -> Vec<ScoredTest> {
        let catalog = self.catalog;
        let wording = &catalog.wordings[criterion.index.index()];
        let mut query = Bag::default();
        for (&stem, &amount) in wording {
            // What most criteria say, such as "the system", says little of this one.
            query.insert(stem, (amount * catalog.criteria_by_word.rarity(stem)).cbrt());
        }
        for &stem in name.keys() {
            *query.entry(stem).or_default() += NAME_WEIGHT;
        }
        let mut scores = catalog.tests_by_word.search(&query);
        let best = scores.values().copied().fold(1.0, f32::max);

        let named = self.ties.named_beside(criterion.index);
        let named_tests: FxHashSet<usize> = named.iter().filter_map(|named| named.test).collect();
        let named_files: FxHashSet<FileIndex> = named.iter().map(|named| named.file).collect();
        for &test in &named_tests {
            *scores.entry(test as u32).or_default() += best / 2.0;
        }
        let mut tests = Vec::new();
        for (test, score) in scores {
            let file = catalog.tests[test as usize].file;
            let mut boost = if named_files.contains(&file) { 1.0 + BOOST_FILE_NAMED_BESIDE_CRITERION } else { 1.0 };
            if let Some(tie) = self.ties.between(file, criterion.instance) {
                boost += if tie.named_at.is_some() { BOOST_FILE_NAMED_BY_SPEC } else { 0.0 };
                boost += if tie.commits > 0 { BOOST_SHARED_COMMIT } else { 0.0 };
                boost += if tie.is_cited { BOOST_FILE_CITES_INSTANCE } else { 0.0 };
            }
            if catalog.tests[test as usize].opens_group {
                boost *= 1.0 + BOOST_OPENS_GROUP;
            }
            tests.push((test as usize, score * boost));
        }
        keep_best(&mut tests, SHORTLIST);
        let rare: Vec<_> = wording.keys().filter(|&&stem| !catalog.tests_by_word.is_common(stem)).collect();
        tests.retain(|(test, _)| {
            named_tests.contains(test) || rare.iter().any(|stem| catalog.tests[*test].words.contains_key(stem))
        });
        tests
    }

    fn candidate(&self, criterion: &GatedCriterion<'_>, number: usize, stems: &mut Stems) -> CandidateTest {
        let test = &self.catalog.tests[number];
        let sure = self.same_titles.get(&criterion.index) == Some(&number);
        let mut reasons = Vec::new();
        if sure {
            reasons.push("its title is the criterion's wording".to_owned());
        } else {
            reasons.extend(self.shared_words(&criterion.definition.wording(), &test.words, stems));
        }
        let named = self.ties.named_beside(criterion.index);
        if let Some(named) = named.iter().find(|named| named.test == Some(number)) {
            reasons.push(format!("{} names the test for this criterion", named.place));
        } else if let Some(named) = named.iter().find(|named| named.file == test.file) {
            reasons.push(format!("{} names the file for this criterion", named.place));
        } else if let Some(tie) = self.ties.between(test.file, criterion.instance) {
            reasons.extend(tie.reasons(criterion.instance_name));
        }
        CandidateTest::new(test, sure, reasons)
    }

    /// Such as "shares the words coupon, expired", the rarest first.
    fn shared_words(&self, wording: &str, test: &Bag, stems: &mut Stems) -> Option<String> {
        let mut seen = FxHashSet::default();
        let mut shared = Vec::new();
        for word in stems::split(wording) {
            if let Some(stem) = stems.of(word)
                && test.contains_key(&stem)
                && seen.insert(stem)
            {
                shared.push((word.to_lowercase(), self.catalog.tests_by_word.rarity(stem)));
            }
        }
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        let shown: Vec<String> = shared.into_iter().take(MOST_WORDS_SHOWN).map(|(word, _)| word).collect();
        match shown.len() {
            0 => None,
            1 => Some(format!("shares the word {}", shown[0])),
            _ => Some(format!("shares the words {}", shown.join(", "))),
        }
    }
}

/// The tests that fit best the `words` that a person typed.
pub fn find_tests(catalog: &Catalog, words: &str) -> Vec<CandidateTest> {
    let scores = catalog.tests_by_word.search(&Stems::new().bag(words));
    let mut tests: Vec<ScoredTest> = scores.into_iter().map(|(test, score)| (test as usize, score)).collect();
    keep_best(&mut tests, MOST_CANDIDATES);
    tests.into_iter().map(|(test, _)| CandidateTest::new(&catalog.tests[test], false, Vec::new())).collect()
}

/// Leaves the `most` with the highest scores, the best first. Among equals the earlier test wins.
fn keep_best(tests: &mut Vec<ScoredTest>, most: usize) {
    let best_first = |a: &ScoredTest, b: &ScoredTest| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if tests.len() > most {
        tests.select_nth_unstable_by(most, best_first);
        tests.truncate(most);
    }
    tests.sort_unstable_by(best_first);
}

fn same_titles(linked: &Linked<'_>, catalog: &Catalog) -> FxHashMap<CriterionIndex, usize> {
    let mut criteria: FxHashMap<Gist, Vec<CriterionIndex>> = FxHashMap::default();
    for criterion in &linked.specs.criteria {
        for text in [&criterion.definition.text, &criterion.definition.wording()] {
            let alike = criteria.entry(sentence(text)).or_default();
            if alike.last() != Some(&criterion.index) {
                alike.push(criterion.index);
            }
        }
    }
    let mut tests: FxHashMap<CriterionIndex, Vec<usize>> = FxHashMap::default();
    for (number, test) in catalog.tests.iter().enumerate() {
        let title = without_test_prefix(&test.title);
        // One word, such as `works`, may be a criterion's title by chance.
        if let Some([only]) = criteria.get(&sentence(title)).map(Vec::as_slice)
            && stems::split(title).len() > 1
        {
            tests.entry(*only).or_default().push(number);
        }
    }
    tests.into_iter().filter(|(_, tests)| tests.len() == 1).map(|(criterion, tests)| (criterion, tests[0])).collect()
}

/// The same for a sentence and for a function that is named after it.
fn sentence(text: &str) -> Gist {
    Gist::of_text(&text.replace('_', " "))
}

/// A function's name without the `test` that its runner demands.
fn without_test_prefix(title: &str) -> &str {
    match title.strip_prefix("test").or(title.strip_prefix("Test")) {
        Some(rest) if rest.starts_with(|c: char| c == '_' || c.is_uppercase()) => rest,
        _ => title,
    }
}
