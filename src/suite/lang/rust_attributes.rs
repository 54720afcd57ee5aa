//! What a Rust item's attributes make of it: a test, test-only code, or something that never runs.

use std::ops::Range;

use super::rust_cfg::{is_never_met, split_arguments};
use crate::suite::outline::draft::Declaration;
use crate::suite::outline::names::{NameList, simple_name};
use crate::suite::outline::reason::NeverRun;

pub const TESTS: NameList = NameList("test *_test rstest test_case test_matrix proptest quickcheck parameterized");
const PARAMETERISERS: NameList = NameList("rstest test_case test_matrix parameterized");
const RSTEST_CASES: NameList = NameList("case(* case::*");
const ALWAYS_IGNORED: NameList = NameList("cfg_attr(test,ignore* cfg_attr(all(),ignore* cfg_attr(true,ignore*");

/// What the attributes on one item say of it.
#[derive(Default)]
pub struct ItemAttributes {
    /// From the first of them to the last.
    pub span: Option<Range<u32>>,
    pub is_test: bool,
    /// Whether the item is only compiled for tests.
    pub is_test_only: bool,
    pub is_skipped: bool,
    has_false_cfg: bool,
    is_parameterised: bool,
    /// The `#[case]` and `#[test_case]` attributes that are ignored.
    pub skipped_cases: Vec<Range<u32>>,
    has_live_case: bool,
}

impl ItemAttributes {
    /// No attributes yet, on an item inside one that may be skipped.
    pub fn inside(is_skipped: bool) -> Self {
        Self { is_skipped, ..Self::default() }
    }

    /// Takes in one more attribute, whose text has its brackets.
    pub fn add(&mut self, span: Range<u32>, text: &str) {
        let without_spaces: String = text.split_whitespace().collect();
        let attribute = without_spaces.trim_start_matches(['#', '!', '[']).trim_end_matches(']');
        let name = simple_name(attribute.split('=').next().unwrap_or_default());
        self.span = Some(self.start_or(span.start)..span.end);
        self.is_test |= TESTS.has(name) || applies_test_attribute(attribute);
        self.is_test_only |= requires_test_build(attribute);
        let is_false_cfg = is_never_met(attribute);
        self.has_false_cfg |= is_false_cfg;
        self.is_skipped |= name == "ignore" || is_false_cfg || ALWAYS_IGNORED.has(attribute);
        self.is_parameterised |= PARAMETERISERS.has(name);

        // In rstest, an `#[ignore]` is about the `#[case]` after it, if there is one.
        if RSTEST_CASES.has(attribute) {
            if self.is_skipped {
                self.skipped_cases.push(span);
            } else {
                self.has_live_case = true;
            }
            self.is_skipped = false;
        } else if name == "test_case" {
            if attribute.contains("=>ignore") || attribute.contains("=>inconclusive") {
                self.skipped_cases.push(span);
            } else {
                self.has_live_case = true;
            }
        }
    }

    /// Where the first attribute starts, or `fallback` if there is none.
    pub fn start_or(&self, fallback: u32) -> u32 {
        self.span.as_ref().map_or(fallback, |span| span.start)
    }

    pub fn apply_to(&self, item: &mut Declaration) {
        item.head.start = self.start_or(item.head.start);
        item.is_parameterised = self.is_parameterised;
        item.never_run = (self.is_skipped && self.has_false_cfg).then_some(NeverRun::FalseCfg);
        let has_only_skipped_cases = !self.skipped_cases.is_empty() && !self.has_live_case;
        item.skip_if(self.is_skipped || has_only_skipped_cases);
    }
}

/// Whether `attribute` is like `cfg_attr(unix,test)`.
fn applies_test_attribute(attribute: &str) -> bool {
    let Some(rest) = attribute.strip_prefix("cfg_attr(") else { return false };
    split_arguments(rest).skip(1).any(|applied| TESTS.has(simple_name(applied)))
}

/// Whether `attribute` is `cfg(test)`, or like `cfg(all(unix,test))`.
fn requires_test_build(attribute: &str) -> bool {
    match attribute.strip_prefix("cfg(all(") {
        Some(rest) => split_arguments(rest).any(|condition| condition == "test"),
        None => attribute == "cfg(test)",
    }
}
