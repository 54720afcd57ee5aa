//! What may cite a scenario: `Scenario: Empty cart`, `cart/empty-cart`, or a test's own title or name.
//!
//! Any words can be a title, so these are only candidates. The gate keeps those that some scenario answers to.

use std::sync::LazyLock;

use regex::Regex;

use super::qualifier::Qualifier;
use super::reference::ReferenceForm;
use super::written::WrittenId;
use crate::ids::title;

/// In bytes. Nothing longer is a title, and no quote further back opens the string that holds one.
const LONGEST_TITLE: usize = 500;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// `Scenario:`, also as `Scenario 2:`, `**Scenario**:` and Gherkin's `Scenario Outline:`.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u:\bscenario(?: outline| [0-9.]+)?)\**[:：][ \t]*").expect("valid"));
/// What stands before the string that is a test's title, with the opening quote.
static TITLE_OPENER: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"(?:[xf]?it|It|[Tt]est)(?:[A-Z]\w*)?|specify|scenario|example|should|Run|DisplayName|TEST_CASE|fun";
    Regex::new(&format!(r#"(?-u)(?:\b(?:{word})(?:\.\w+)*\s*[(=]?|\)\()\s*["'`]"#)).expect("valid")
});
/// The name of a function or method.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u:\b)(?:fn|def|fun|func|function|void|Task) +(?:\([^()\n]*\) *)?([^\x00-/:-@\[-^`{-~]+)")
        .expect("valid")
});

pub fn read(text: &str) -> Vec<WrittenId<'_>> {
    let mut ids = Vec::new();
    for label in LABEL.find_iter(text) {
        let quote = open_quote(line_before(text, label.start()));
        ids.extend(title_at(text, label.end(), quote, ReferenceForm::ScenarioTitle));
    }
    for opener in TITLE_OPENER.find_iter(text) {
        let quote = &text[opener.end() - 1..opener.end()];
        let found = title_at(text, opener.end(), Some(quote), ReferenceForm::TestTitle);
        ids.extend(found.filter(|id| id.id.contains('-') && !LABEL.is_match(&text[id.bytes.clone()])));
    }
    for name in NAME.captures_iter(text).filter_map(|groups| groups.get(1)) {
        let id = title::slug_of_name(name.as_str());
        if id.contains('-') && name.len() <= LONGEST_TITLE {
            ids.push(WrittenId::new(id.into(), name.range(), ReferenceForm::TestName));
        }
    }
    ids.extend(memchr::memchr_iter(b'/', text.as_bytes()).filter_map(|slash| qualified_id(text, slash + 1)));
    ids
}

/// The end of the line up to `offset`.
fn line_before(text: &str, offset: usize) -> &str {
    let before = &text[text.floor_char_boundary(offset.saturating_sub(LONGEST_TITLE))..offset];
    before.rsplit('\n').next().unwrap_or(before)
}

/// The quote of the string that `before` leaves open.
fn open_quote(before: &str) -> Option<&str> {
    let mut rest = before;
    while let Some(start) = rest.find(QUOTES) {
        let is_triple = rest[start..].starts_with("\"\"\"") || rest[start..].starts_with("'''");
        let (quote, after) = rest[start..].split_at(if is_triple { 3 } else { 1 });
        if is_apostrophe(rest, start) {
            rest = after;
            continue;
        }
        let Some(end) = closing_quote(after, quote) else { return Some(quote) };
        rest = &after[end + quote.len()..];
    }
    None
}

fn is_apostrophe(text: &str, offset: usize) -> bool {
    let Some(after) = text[offset..].strip_prefix('\'') else { return false };
    text[..offset].ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
}

fn closing_quote(text: &str, quote: &str) -> Option<usize> {
    let mut offsets = text.match_indices(quote).map(|(offset, _)| offset);
    offsets.find(|&offset| !text[..offset].ends_with('\\') && !is_apostrophe(text, offset))
}

/// The title from `start` to the end of its string or line. None if it has no words, or goes on in another string.
fn title_at<'text>(text: &str, start: usize, quote: Option<&str>, form: ReferenceForm) -> Option<WrittenId<'text>> {
    let near = &text[start..text.floor_char_boundary(start + LONGEST_TITLE)];
    let line = near.split('\n').next().unwrap_or(near);
    let mut written = line;
    if let Some(quote) = quote
        && let Some(end) = closing_quote(line, quote)
    {
        if near[end + quote.len()..].trim_start().starts_with(['+', '\\']) {
            return None;
        }
        written = &line[..end];
    }
    let written = written.trim_end().trim_end_matches("*/").trim_end();
    let id = title::slug(written);
    let bytes = start..start + written.len();
    if id.is_empty() { None } else { Some(WrittenId::new(id.into(), bytes, form)) }
}

/// `cart/empty-cart`, whose ID starts at `start`. A part of a longer path is none.
fn qualified_id(text: &str, start: usize) -> Option<WrittenId<'_>> {
    let qualifier = Qualifier::before(text, start, None);
    if !qualifier.is_certain {
        return None;
    }
    let (id, after) = title::split_id(&text[start..text.floor_char_boundary(start + LONGEST_TITLE)])?;
    let before = &text[..start - 1 - qualifier.word.len()];
    let follows_path = before.strip_suffix('/').is_some_and(|rest| !rest.ends_with('/')) || before.ends_with('@');
    if follows_path || after.starts_with('/') {
        return None;
    }
    Some(WrittenId { qualifier, ..WrittenId::new(id.into(), start..start + id.len(), ReferenceForm::ScenarioId) })
}
