//! The tests that a class inherits, which runners report under that class.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::TestId;
use super::matching::TestFile;
use crate::suite::{CaseKind, Language};

/// How many of a class's ancestors are searched.
const MOST_ANCESTORS: usize = 32;

pub struct Classes<'s> {
    suites: &'s [TestFile<'s>],
    by_name: FxHashMap<(Language, String), Vec<TestId>>,
    members: FxHashMap<TestId, Vec<usize>>,
}

impl<'s> Classes<'s> {
    pub fn new(suites: &'s [TestFile<'s>]) -> Self {
        let mut classes = Self { suites, by_name: FxHashMap::default(), members: FxHashMap::default() };
        let items = || suites.iter().flat_map(|suite| &suite.outline.cases);
        let bases: FxHashSet<&String> = items().flat_map(|item| &item.bases).collect();
        for (index, suite) in suites.iter().enumerate().filter(|_| !bases.is_empty()) {
            for (at, item) in suite.outline.cases.iter().enumerate() {
                if let Some(parent) = item.group {
                    classes.members.entry((index, parent)).or_default().push(at);
                }
                let name = (item.kind == CaseKind::Group).then(|| item.title.to_string());
                if let Some(name) = name.filter(|name| bases.contains(name)) {
                    classes.by_name.entry((suite.language, name)).or_default().push((index, at));
                }
            }
        }
        classes
    }

    /// The tests of its ancestors that neither `heir` nor a nearer ancestor overrides.
    pub fn inherited_by(&self, heir: TestId) -> Vec<TestId> {
        let item = |(suite, at): TestId| &self.suites[suite].outline.cases[at];
        let (mut pending, mut seen) = (vec![heir], Vec::new());
        let (mut names, mut tests) = (FxHashSet::default(), Vec::new());
        while let Some(class) = pending.pop().filter(|_| seen.len() <= MOST_ANCESTORS && !item(heir).bases.is_empty()) {
            if seen.contains(&class) {
                continue;
            }
            seen.push(class);
            for member in self.members.get(&class).into_iter().flatten().map(|&at| (class.0, at)) {
                let is_inherited = names.insert(&item(member).title) && class != heir;
                tests.extend((is_inherited && item(member).kind == CaseKind::Test).then_some(member));
            }
            pending.extend(item(class).bases.iter().rev().filter_map(|base| self.named(base, class)));
        }
        tests
    }

    /// The one class that `heir` can mean: in its own file, or else anywhere.
    fn named(&self, base: &str, heir: TestId) -> Option<TestId> {
        let all = self.by_name.get(&(self.suites[heir.0].language, base.to_owned()))?;
        let from = all.partition_point(|class| class.0 < heir.0);
        let beside = &all[from..all.partition_point(|class| class.0 <= heir.0)];
        match (beside, &all[..]) {
            ([only], _) | ([], [only]) => Some(*only),
            _ => None,
        }
    }
}
