//! Skips pass down from files and groups, and life passes up from tests.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::BodyVerdict;
use super::draft::Declaration;
use super::names::NameList;
use super::reason::NotLive;
use super::title::Title;
use super::{CaseKind, TestCase};

/// A base class from another file is taken to bring tests only if its name says so.
const BRINGS_TESTS: NameList = NameList("*Test* *Mixin* *Suite *Contract");
const BRINGS_ONLY_SETUP: NameList =
    NameList("Test *TestCase *TestBase BaseTest *BaseTest *IntegrationTest UnitTest AbstractTest *ControllerTest");

/// Sets each item's `hollow`. `found` is parallel to `items`.
pub fn settle(items: &mut [TestCase], found: &[Declaration], file_skipped_at: Option<u32>) {
    let stops = stops(items, found, file_skipped_at);
    let mut has_test = vec![false; items.len()];
    let mut has_live = vec![false; items.len()];
    let mut classes: FxHashMap<&Title, usize> = FxHashMap::default();
    for (index, this) in found.iter().enumerate() {
        items[index].not_live = stops[index].clone().or(own_reason(this));
    }
    // Each item is settled after its children and after the classes above it, which it may inherit from.
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| (found[index].end, std::cmp::Reverse(index)));
    for index in order {
        let (item, this) = (&mut items[index], &found[index]);
        if this.kind == CaseKind::Group {
            let inherits = |base: &String| match classes.get(&Title::plain(base)) {
                Some(&base) => has_live[base],
                None => !has_test[index] && BRINGS_TESTS.has(base) && !BRINGS_ONLY_SETUP.has(base),
            };
            let is_borrowing = (this.may_borrow && !has_test[index]) || this.bases.iter().any(inherits);
            has_test[index] |= is_borrowing;
            has_live[index] = item.not_live.is_none() && (has_live[index] || is_borrowing);
            classes.insert(&this.name, index);
            if this.is_tentative && !has_test[index] {
                item.kind = CaseKind::Helper;
            } else if !has_live[index] {
                item.not_live.get_or_insert(NotLive::NoLiveTest { line: item.line });
            }
        }
        match item.kind {
            CaseKind::Test => (has_test[index], has_live[index]) = (true, item.not_live.is_none()),
            CaseKind::Helper => item.not_live = Some(NotLive::Helper { line: item.line }),
            CaseKind::Group => {}
        }
        if let Some(parent) = item.group {
            has_test[parent] |= has_test[index];
            has_live[parent] |= has_live[index];
        }
    }
}

fn own_reason(found: &Declaration) -> Option<NotLive> {
    let line = found.line;
    Some(match found.verdict {
        BodyVerdict::Live => return None,
        BodyVerdict::Skipped if found.kind == CaseKind::Group => NotLive::SkippedGroup { line },
        BodyVerdict::Skipped => NotLive::Skipped { line },
        BodyVerdict::Empty => NotLive::Empty { line },
        BodyVerdict::NoCases => NotLive::NoCases { line },
        BodyVerdict::Vacuous => NotLive::Vacuous { line },
        BodyVerdict::HollowSubtests => NotLive::NoLiveTest { line },
    })
}

/// For each item, what in its surroundings keeps it from running.
fn stops(items: &[TestCase], found: &[Declaration], file_skipped_at: Option<u32>) -> Vec<Option<NotLive>> {
    let inherited: FxHashSet<&str> = found.iter().flat_map(|this| &this.bases).map(String::as_str).collect();
    let last_of_name: FxHashMap<_, _> =
        found.iter().enumerate().filter_map(|(index, this)| Some(((this.block?, &this.name), index))).collect();
    let mut stops: Vec<Option<NotLive>> = Vec::with_capacity(items.len());
    for (index, (item, this)) in items.iter().zip(found).enumerate() {
        let line = item.line;
        let from_above = match item.group.map(|parent| (&stops[parent], &found[parent])) {
            None => file_skipped_at.map(|by| NotLive::SkippedByFile { line, by }),
            Some((&Some(NotLive::SkippedByFile { by, .. }), _)) => Some(NotLive::SkippedByFile { line, by }),
            Some((&Some(NotLive::SkippedByGroup { by, .. }), _)) => Some(NotLive::SkippedByGroup { line, by }),
            Some((Some(reason), _)) => Some(reason.clone()),
            Some((None, outer)) => (!matches!(outer.verdict, BodyVerdict::Live | BodyVerdict::HollowSubtests))
                .then_some(NotLive::SkippedByGroup { line, by: outer.line }),
        };
        let is_inherited = || inherited.contains(this.name.to_string().as_str());
        let last = this.block.map_or(index, |block| last_of_name[&(block, &this.name)]);
        let replaced = (last != index && !is_inherited()).then(|| NotLive::Redefined { line, by: found[last].line });
        let uncollected = (this.needs_heir && !is_inherited()).then_some(NotLive::Helper { line });
        stops.push(from_above.or(replaced).or(uncollected));
    }
    stops
}
