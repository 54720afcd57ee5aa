//! Assertions that live on as rows of a table of cases.

use std::collections::BTreeSet;

use super::changed_tests::Test;
use super::checks::{Check, MOST_EDITED, checks_of};
use super::harmless_edits::{Written, is_harmless, times_in};

/// Each value is looked for in the whole test.
const MOST_VALUES: usize = 1_000;

/// Takes from `lost` those that an assertion of a parameterised test in `new` makes for one of its rows.
pub fn cancel_tabled(lost: &mut Vec<Check<'_>>, old: &[Test<'_>], new: &[Test<'_>]) {
    if lost.is_empty() || lost.len() > MOST_EDITED || !has_moved_into_table(old, new) {
        return;
    }
    let parameterised: Vec<Test<'_>> = new.iter().copied().filter(|test| test.case.is_parameterised).collect();
    for check in checks_of(&parameterised).unwrap_or_default().into_iter().take(MOST_EDITED) {
        let (text, setup) = (check.text_with_values(), check.setup() + " " + &table_of(check.test));
        let in_table = Written { form: check.full_form(), text: &text, setup: &setup };
        lost.retain(|old| {
            !is_harmless(
                Written { form: old.full_form(), text: &old.text_with_values(), setup: &old.setup() },
                in_table,
            )
        });
    }
}

/// Whether `new` has every literal value of `old`, inputs too, and some have left its body for its table.
fn has_moved_into_table(old: &[Test<'_>], new: &[Test<'_>]) -> bool {
    let table: String = new.iter().map(|&test| table_of(test)).collect();
    let (old_values, new_values) = (body_values(old), body_values(new));
    if table.is_empty() || old_values.len().max(new_values.len()) > MOST_VALUES {
        return false;
    }
    let mut has_moved = false;
    for &value in old_values.iter().collect::<BTreeSet<_>>() {
        let count = |values: &[&str]| values.iter().filter(|&&other| other == value).count();
        let is_in_table = times_in(&table, value) > 0;
        if !is_in_table && count(&new_values) == 0 {
            return false;
        }
        has_moved |= is_in_table && count(&new_values) < count(&old_values);
    }
    has_moved
}

/// Without their quotes.
fn body_values<'a>(tests: &[Test<'a>]) -> Vec<&'a str> {
    let mut values = Vec::new();
    for test in tests {
        for token in test.code().map_or(&[][..], |code| code.body) {
            let text = test.source.text_at(&token.span);
            if token.is_string || text.starts_with(|c: char| c.is_ascii_digit()) {
                values.push(text.trim_matches(['"', '\'', '`']));
            }
        }
    }
    values.retain(|value| !value.is_empty());
    values
}

/// The text of its table of cases. Empty if it has none.
fn table_of(test: Test<'_>) -> String {
    let tokens = test.code().map(|code| code.table).unwrap_or_default();
    tokens.iter().flat_map(|token| [test.source.text_at(&token.span), " "]).collect()
}
