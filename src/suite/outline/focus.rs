//! A focused test, such as `it.only`, keeps the others of its file from running.

use super::body::BodyVerdict;
use super::case::{CaseKind, TestCase};
use super::draft::{Declaration, Focus};

/// For each case that a focus leaves out, the line of the first focus. `declarations` is parallel to `cases`.
pub fn left_out_by(cases: &[TestCase], declarations: &[Declaration]) -> Vec<Option<u32>> {
    let count = cases.len();
    let mut is_skipped = vec![false; count];
    // A helper's tests are declared wherever it is called, if anywhere, and a subtest runs with its test.
    let mut is_in_code = vec![false; count];
    let mut is_focused = vec![false; count];
    for (index, declaration) in declarations.iter().enumerate() {
        is_skipped[index] = declaration.verdict == BodyVerdict::Skipped;
        if let Some(group) = cases[index].group {
            is_skipped[index] |= is_skipped[group];
            is_in_code[index] = is_in_code[group] || declarations[group].kind != CaseKind::Group;
        }
        // Mocha, Vitest and Jasmine heed a focus even in a skipped group, and then run nothing.
        is_focused[index] = declaration.focus == Focus::Focused && !is_in_code[index];
    }
    let mut left_out = vec![None; count];
    let Some(first) = is_focused.iter().position(|&is_focused| is_focused) else { return left_out };

    let mut holds_focus = is_focused.clone();
    let mut has_focused_test = vec![false; count];
    for index in (0..count).rev() {
        if let Some(group) = cases[index].group {
            holds_focus[group] |= holds_focus[index];
            has_focused_test[group] |= is_focused[index] && declarations[index].kind == CaseKind::Test;
        }
    }
    let mut is_chosen = is_focused;
    for (index, declaration) in declarations.iter().enumerate() {
        if let Some(group) = cases[index].group {
            // In a focused group too, a focused test leaves out what is beside it.
            is_chosen[index] |= is_chosen[group] && !has_focused_test[group];
        }
        let runs = is_chosen[index] || holds_focus[index] || is_in_code[index];
        if declaration.focus != Focus::Ignored && !runs && !is_skipped[index] {
            left_out[index] = Some(declarations[first].line);
        }
    }
    left_out
}
