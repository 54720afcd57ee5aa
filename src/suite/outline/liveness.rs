//! Decides which cases are live. Skips pass down from files and groups, and life passes up from tests.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::BodyVerdict;
use super::case::{CaseKind, TestCase};
use super::draft::Declaration;
use super::focus;
use super::names::NameList;
use super::reason::NotLive;
use super::title::Title;

/// A base class from another file is taken to bring tests only if its name says so.
const BRINGS_TESTS: NameList = NameList("*Test* *Mixin* *Suite *Contract");
const BRINGS_ONLY_SETUP: NameList =
    NameList("Test *TestCase *TestBase BaseTest *BaseTest *IntegrationTest UnitTest AbstractTest *ControllerTest");

/// Sets each case's `not_live`, and makes a helper of each tentative group that has no tests.
/// `declarations` is parallel to `cases`.
pub fn settle(cases: &mut [TestCase], declarations: &[Declaration], file_skipped_at: Option<u32>) {
    pass_skips_down(cases, declarations, file_skipped_at);
    for (case, declaration) in cases.iter_mut().zip(declarations) {
        if case.not_live.is_none() {
            case.not_live = reason_in_itself(declaration);
        }
    }
    pass_life_up(cases, declarations);
}

/// Marks each case that something outside it keeps from running.
fn pass_skips_down(cases: &mut [TestCase], declarations: &[Declaration], file_skipped_at: Option<u32>) {
    let names = DeclaredNames::new(declarations);
    for (index, focused_at) in focus::left_out_by(cases, declarations).into_iter().enumerate() {
        let line = cases[index].line;
        let from_above = match cases[index].group {
            Some(group) => reason_from_group(line, &cases[group], &declarations[group]),
            None => file_skipped_at.map(|by| NotLive::SkippedByFile { line, by }),
        };
        cases[index].not_live = from_above
            .or_else(|| names.reason_never_collected(index))
            .or(focused_at.map(|by| NotLive::Unfocused { line, by }));
    }
}

/// Why `group` keeps the case at `line` from running.
fn reason_from_group(line: u32, group: &TestCase, declaration: &Declaration) -> Option<NotLive> {
    match &group.not_live {
        Some(NotLive::SkippedByFile { by, .. }) => Some(NotLive::SkippedByFile { line, by: *by }),
        Some(NotLive::SkippedByGroup { by, .. }) => Some(NotLive::SkippedByGroup { line, by: *by }),
        Some(NotLive::Unfocused { by, .. }) => Some(NotLive::Unfocused { line, by: *by }),
        Some(NotLive::NeverRun { why, .. }) => Some(NotLive::NeverRun { line, why: *why }),
        Some(reason) => Some(reason.clone()),
        None if matches!(declaration.verdict, BodyVerdict::Live | BodyVerdict::HollowSubtests) => None,
        None => Some(NotLive::SkippedByGroup { line, by: declaration.line }),
    }
}

/// How the declarations of one file refer to each other by name.
struct DeclaredNames<'a> {
    declarations: &'a [Declaration],
    /// The names of the classes that some class inherits from.
    inherited: FxHashSet<&'a str>,
    /// The last declaration of each name in each block.
    last_in_block: FxHashMap<(u32, &'a Title), usize>,
}

impl<'a> DeclaredNames<'a> {
    fn new(declarations: &'a [Declaration]) -> Self {
        let mut inherited = FxHashSet::default();
        let mut last_in_block = FxHashMap::default();
        for (index, declaration) in declarations.iter().enumerate() {
            inherited.extend(declaration.bases.iter().map(String::as_str));
            if let Some(block) = declaration.block {
                last_in_block.insert((block, &declaration.name), index);
            }
        }
        Self { declarations, inherited, last_in_block }
    }

    /// Why no runner finds a declaration: a later one takes its name, it has the wrong form, or it is a base class.
    fn reason_never_collected(&self, index: usize) -> Option<NotLive> {
        let declaration = &self.declarations[index];
        let last = declaration.block.map_or(index, |block| self.last_in_block[&(block, &declaration.name)]);
        let reason = if last != index {
            NotLive::Redefined { line: declaration.line, by: self.declarations[last].line }
        } else if let Some(why) = declaration.never_run {
            NotLive::NeverRun { line: declaration.line, why }
        } else if declaration.needs_heir {
            NotLive::Helper { line: declaration.line }
        } else {
            return None;
        };
        // Even so, its tests still run in a class that inherits them.
        if self.inherited.contains(declaration.name.to_string().as_str()) { None } else { Some(reason) }
    }
}

/// Why a declaration's own marks or body make it prove nothing.
fn reason_in_itself(declaration: &Declaration) -> Option<NotLive> {
    let line = declaration.line;
    match declaration.verdict {
        BodyVerdict::Live => None,
        BodyVerdict::Skipped if declaration.kind == CaseKind::Group => Some(NotLive::SkippedGroup { line }),
        BodyVerdict::Skipped => Some(NotLive::Skipped { line }),
        BodyVerdict::Empty => Some(NotLive::Empty { line }),
        BodyVerdict::NoCases => Some(NotLive::NoCases { line }),
        BodyVerdict::Vacuous => Some(NotLive::Vacuous { line }),
        BodyVerdict::Swallowed => Some(NotLive::Swallowed { line }),
        BodyVerdict::HollowSubtests => Some(NotLive::NoLiveTest { line }),
    }
}

/// The tests that a case is, holds or inherits.
#[derive(Clone, Copy, Default)]
struct HeldTests {
    has_any: bool,
    has_live: bool,
}

/// Marks the helpers, and each group that has no live test.
fn pass_life_up(cases: &mut [TestCase], declarations: &[Declaration]) {
    // A case comes after what it holds, and after the classes above it in the file, which it may inherit from.
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_key(|&index| (declarations[index].end, Reverse(index)));

    let mut held = vec![HeldTests::default(); cases.len()];
    let mut groups_by_name: FxHashMap<&Title, usize> = FxHashMap::default();
    for index in order {
        let case = &mut cases[index];
        let declaration = &declarations[index];
        let mut tests = held[index];
        match declaration.kind {
            CaseKind::Test => tests = HeldTests { has_any: true, has_live: case.not_live.is_none() },
            CaseKind::Helper => mark_as_helper(case),
            CaseKind::Group => {
                if borrows_live_tests(declaration, tests, &groups_by_name, &held) {
                    tests = HeldTests { has_any: true, has_live: true };
                }
                tests.has_live &= case.not_live.is_none();
                if declaration.is_tentative && !tests.has_any {
                    mark_as_helper(case);
                } else if !tests.has_live && case.not_live.is_none() {
                    case.not_live = Some(NotLive::NoLiveTest { line: case.line });
                }
                groups_by_name.insert(&declaration.name, index);
            }
        }
        held[index] = tests;
        if let Some(group) = case.group {
            held[group].has_any |= tests.has_any;
            held[group].has_live |= tests.has_live;
        }
    }
}

/// Whether `group` gets live tests from a base class or from code that it calls. Where that cannot be seen in this
/// file, it is believed only of a group that has no tests of its own.
fn borrows_live_tests(
    group: &Declaration,
    own_tests: HeldTests,
    groups_by_name: &FxHashMap<&Title, usize>,
    held: &[HeldTests],
) -> bool {
    if group.may_borrow && !own_tests.has_any {
        return true;
    }
    group.bases.iter().any(|base| match groups_by_name.get(&Title::plain(base)) {
        Some(&base_in_file) => held[base_in_file].has_live,
        None => !own_tests.has_any && BRINGS_TESTS.has(base) && !BRINGS_ONLY_SETUP.has(base),
    })
}

fn mark_as_helper(case: &mut TestCase) {
    case.kind = CaseKind::Helper;
    case.not_live = Some(NotLive::Helper { line: case.line });
}
