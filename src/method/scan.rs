//! Reads a page with the first method that finds criteria in it.

use rustc_hash::FxHashSet;

use super::outer_fence::without_outer_fence;
use super::page::{MethodPage, PageInput};
use super::table::Method;
use crate::ids::Grammar;
use crate::markdown::LineKind;
use crate::spec::{ClassifiedPage, Criterion, Document, Hidden};

/// Reads the page at `path` with the first of `methods` that finds criteria, else the first that finds its heading
/// for them, else the first. None if there is no method.
pub fn scan_page(
    path: &str,
    text: &str,
    is_named_by_folder: bool,
    methods: &[Method],
    grammar: &Grammar,
    labelled: Option<&Grammar>,
) -> Option<(Method, MethodPage)> {
    let text = &*without_outer_fence(text);
    let page = ClassifiedPage::new(text, grammar);
    let lines = page.lines();
    let input = PageInput { path, text, is_named_by_folder, lines: &lines, labelled };
    let readings = methods.iter().map(|&method| (method, (method.definition().read_page)(&input)));
    let (method, mut reading) = readings.min_by_key(|(_, reading)| {
        (reading.criteria.is_empty(), reading.details.criteria_heading.is_none() && reading.criteria.is_empty())
    })?;

    reading.criteria.iter_mut().for_each(Criterion::take_marks);
    let hidden = hidden_criterion(&input, method, &reading.criteria, grammar);
    let document = Document {
        hidden,
        near_misses: reading.near_misses,
        ..Document::with_definitions(page, reading.criteria, grammar)
    };
    Some((method, MethodPage { document, details: reading.details }))
}

/// The first criterion that would be read, were it not for the first comment or fence that is left open.
fn hidden_criterion(
    input: &PageInput<'_>,
    method: Method,
    criteria: &[Criterion],
    grammar: &Grammar,
) -> Option<Hidden> {
    let first_inside = input.lines.iter().find(|line| line.unclosed_from.is_some())?;
    let opened_at = first_inside.unclosed_from?;
    let mut written: Vec<&str> = input.text.split('\n').collect();
    written[opened_at as usize - 1] = "";
    let text = written.join("\n");
    let page = ClassifiedPage::new(&text, grammar);
    let without_opener = (method.definition().read_page)(&PageInput { text: &text, lines: &page.lines(), ..*input });

    let seen: FxHashSet<u32> = criteria.iter().map(|criterion| criterion.line).collect();
    let unseen = without_opener.criteria.into_iter().find(|criterion| !seen.contains(&criterion.line))?;
    Some(Hidden {
        id: unseen.id.into(),
        line: unseen.line,
        opened_at,
        in_comment: first_inside.kind == LineKind::Comment,
    })
}
