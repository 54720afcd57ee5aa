//! Reads a page with the first method that finds criteria in it.

use rustc_hash::FxHashSet;

use super::outer_fence::without_outer_fence;
use super::page::{MethodPage, PageInput};
use super::table::Method;
use crate::ids::Grammar;
use crate::markdown::Line;
use crate::spec::{ClassifiedPage, Criterion, Document, Hidden, Obstacle, Rereading};
use crate::text::LOST_BYTE;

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
    let read = |text: &str| {
        let page = ClassifiedPage::new(text, grammar);
        (method.definition().read_page)(&PageInput { text, lines: &page.lines(), ..input }).criteria
    };
    let rereading = Rereading { text, lines: &lines, criteria: &reading.criteria, read: &read };
    rereading.add_buried(&mut reading.near_misses, grammar);
    let hidden = in_unclosed_block(&rereading)
        .or_else(|| rereading.behind_lost_bytes(&mut reading.near_misses))
        .or_else(|| under_spoiled_heading(&rereading));
    let document = Document {
        hidden,
        near_misses: reading.near_misses,
        ..Document::with_definitions(page, reading.criteria, grammar)
    };
    Some((method, MethodPage { document, details: reading.details }))
}

/// The first criterion that would be read, were it not for the first comment or fence that is left open.
fn in_unclosed_block(page: &Rereading<'_>) -> Option<Hidden> {
    let first_inside = page.lines.iter().find(|line| line.unclosed_from.is_some())?;
    let opened_at = first_inside.unclosed_from?;
    let mut written: Vec<&str> = page.text.split('\n').collect();
    written[opened_at as usize - 1] = "";
    let without_opener = (page.read)(&written.join("\n"));

    let seen: FxHashSet<u32> = page.criteria.iter().map(|criterion| criterion.line).collect();
    let unseen = without_opener.into_iter().find(|criterion| !seen.contains(&criterion.line))?;
    Some(Hidden { id: unseen.id.into(), line: unseen.line, opened_at, obstacle: Obstacle::around(first_inside) })
}

/// A method knows its criteria by their heading. On a page that has none, one with lost letters may have been that.
fn under_spoiled_heading(page: &Rereading<'_>) -> Option<Hidden> {
    if !page.criteria.is_empty() {
        return None;
    }
    // A shorter word is what is left of an emoji.
    let is_spoiled = |word: &str| word.contains(LOST_BYTE) && word.chars().count() > 3;
    let is_spoiled_heading = |line: &&&Line| line.label_level() > Some(1) && line.plain.split(' ').any(is_spoiled);
    let line = page.lines.iter().find(is_spoiled_heading)?.number;
    Some(Hidden { id: "what this heading says".to_owned(), line, opened_at: line, obstacle: Obstacle::LostBytes })
}
