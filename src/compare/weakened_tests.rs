//! Tests that demand less, or something else, of a criterion whose wording has stayed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changed_tests::{ChangedTests, Side, Test};
use super::checks::{Check, cancel, cancel_harmless_edits, checks_of};
use super::gist::read_alike;
use super::pairing::Pairs;
use super::tabled_checks::cancel_tabled;
use super::test_source::digest_without_spacing;
use crate::finding::{CriterionIndex, Finding, Rule};
use crate::gate::{GatedCriterion, Linked};
use crate::suite::CaseKind;
use crate::wording;

/// How many assertions a finding quotes from each side.
const MOST_QUOTED: usize = 3;

/// A finding for each weakened test of each criterion of the head, beside that criterion.
pub fn find(
    base: &Linked<'_>,
    head: &Linked<'_>,
    pairs: &Pairs<'_>,
    tests: &ChangedTests<'_>,
) -> Vec<(CriterionIndex, Finding)> {
    let mut found = Vec::new();
    for index in tests.new.cited_criteria() {
        let criterion = &head.specs[index];
        let Some(earlier) = pairs.criteria.earlier(index) else { continue };
        let is_unchanged = read_alike(base.specs[earlier].definition, criterion.definition);
        if !criterion.is_selected || criterion.is_retired() || !is_unchanged {
            continue;
        }
        let old: Vec<Test<'_>> = tests.old.citing(earlier).filter(|test| test.is_live()).collect();
        let new: Vec<Test<'_>> = tests.new.citing(index).collect();
        for edit in edits_with_losses(&old, &new, tests, pairs).unwrap_or_default() {
            found.push((index, edit.finding(criterion)));
        }
    }
    found
}

/// What a change did to one test. It has several on a side where nothing tells which became which.
#[derive(Default)]
struct Edit<'a> {
    old: Vec<Test<'a>>,
    new: Vec<Test<'a>>,
    /// The assertions of each side that have no match on the other yet.
    lost: Vec<Check<'a>>,
    gained: Vec<Check<'a>>,
}

/// `old` and `new` are the tests that cite one criterion. None if an edited one cannot be parsed.
fn edits_with_losses<'a>(
    old: &[Test<'a>],
    new: &[Test<'a>],
    tests: &'a ChangedTests<'_>,
    pairs: &Pairs<'_>,
) -> Option<Vec<Edit<'a>>> {
    let mut edits = edits_between(old, new);
    if edits.iter().all(|edit| edit.old.is_empty()) {
        return None;
    }
    for edit in &mut edits {
        edit.lost = checks_of(&edit.old)?;
        edit.gained = checks_of(&edit.new)?;
        // The very same text first, so that the one which is left over is the one that changed.
        cancel(&mut edit.lost, &mut edit.gained, |check| digest_without_spacing(check.text_with_values().chars()));
        cancel(&mut edit.lost, &mut edit.gained, Check::full_form);
        cancel_harmless_edits(&mut edit.lost, &mut edit.gained);
        cancel_tabled(&mut edit.lost, &edit.old, &edit.new);
    }
    let mut gained_anywhere: Vec<Check<'a>> = edits.iter().flat_map(|edit| &edit.gained).copied().collect();
    for edit in &mut edits {
        cancel(&mut edit.lost, &mut gained_anywhere, Check::full_form);
        if !edit.lost.is_empty() {
            let mut split_off = checks_of(&split_off(edit, tests, pairs, new))?;
            cancel(&mut edit.lost, &mut split_off, Check::full_form);
        }
    }
    edits.retain(|edit| !edit.lost.is_empty() && edit.lost.len() > checks_in_new_helpers(edit, &tests.new));
    Some(edits)
}

/// A test that is gone, or no longer cites the criterion, is weakened only if a new one has taken its place.
fn edits_between<'a>(old: &[Test<'a>], new: &[Test<'a>]) -> Vec<Edit<'a>> {
    let mut by_pair: FxHashMap<Option<usize>, Edit<'a>> = FxHashMap::default();
    for &test in new {
        by_pair.entry(test.pair).or_default().new.push(test);
    }
    for &test in old {
        if let Some(edit) = by_pair.get_mut(&test.pair) {
            edit.old.push(test);
        }
    }
    let is_untouched = |edit: &Edit<'_>| {
        edit.new.iter().all(|test| test.is_live())
            && edit.old.iter().map(|test| test.text()).eq(edit.new.iter().map(|test| test.text()))
    };
    let mut edits: Vec<Edit<'a>> = by_pair.into_values().filter(|edit| !is_untouched(edit)).collect();
    edits.sort_by_key(|edit| edit.new[0].position);
    edits
}

/// The new tests for the other criteria that the edited one cited. `citing` have been looked at already.
fn split_off<'a>(
    edit: &Edit<'_>,
    tests: &'a ChangedTests<'_>,
    pairs: &Pairs<'_>,
    citing: &[Test<'_>],
) -> Vec<Test<'a>> {
    let mut seen: FxHashSet<usize> = citing.iter().map(|test| test.position).collect();
    let criteria = edit.old.iter().flat_map(|test| test.criteria()).filter_map(|before| pairs.criteria.later(before));
    let others = criteria.flat_map(|criterion| tests.new.citing(criterion));
    others.filter(|test| test.pair.is_none() && seen.insert(test.position)).collect()
}

/// How many assertions are in the helpers that the test has begun to call. Their values may be arguments now.
fn checks_in_new_helpers(edit: &Edit<'_>, head: &Side<'_>) -> usize {
    let (old_words, new_words) = (words_of(&edit.old), words_of(&edit.new));
    let mut count = 0;
    for source in &head.sources {
        for helper in source.cases().iter().filter(|case| case.kind == CaseKind::Helper) {
            let name = helper.title.to_string();
            let calls = |words: &FxHashMap<String, usize>| words.get(&name).copied().unwrap_or(0);
            let new_calls = calls(&new_words).saturating_sub(calls(&old_words));
            if new_calls > 0 {
                count += new_calls * source.code_of(helper).map_or(0, |code| code.assertions.len());
            }
        }
    }
    count
}

/// How often each word stands in the code of the live ones among `tests`.
fn words_of(tests: &[Test<'_>]) -> FxHashMap<String, usize> {
    let mut words = FxHashMap::default();
    for test in tests.iter().filter(|test| test.is_live()) {
        let code: String = test.code_characters().map(|(_, c)| c).collect();
        for word in code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()) {
            *words.entry(word.to_owned()).or_default() += 1;
        }
    }
    words
}

impl Edit<'_> {
    fn finding(&self, criterion: &GatedCriterion<'_>) -> Finding {
        let test = self.gained.first().map_or(self.new[0], |check| check.test);
        let lost = wording::count(self.lost.len(), "assertion");
        let (predicate, fix) = if !test.is_live() {
            ("is no longer live".to_owned(), "restore the test, and make the code pass it")
        } else {
            let verb = if self.gained.is_empty() { "lost" } else { "changed or lost" };
            (format!("has {verb} {lost}"), "restore what it asserted, and make the code pass it")
        };
        let predicate = format!("has the same wording, and its test {predicate}");
        let mut finding = test.finding(Rule::WeakenedTest, criterion, &predicate, fix);
        for (label, checks, others) in [("was", &self.lost, &self.gained), ("now", &self.gained, &self.lost)] {
            for (position, check) in checks.iter().enumerate().take(MOST_QUOTED) {
                finding.notes.push(format!("{label}: {}", check.quoted(others.get(position))));
            }
        }
        finding
    }
}
