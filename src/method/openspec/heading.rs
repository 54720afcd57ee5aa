//! The titles of requirements and scenarios, and the marks in them.

use std::sync::LazyLock;

use regex::Regex;

use crate::ids::Grammar;
use crate::spec::{Criterion, CriterionKind};

/// What follows `label` and its colon, as in `Scenario: Empty cart` and `Scenario 2: Empty cart`.
/// A mark before the colon, as in `Scenario (planned): Empty cart`, is kept.
pub fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (word, rest) = text.trim_start_matches('~').split_at_checked(label.len())?;
    if !word.eq_ignore_ascii_case(label) {
        return None;
    }
    let rest = rest.trim_start_matches(|c: char| c == ' ' || c == '.' || c.is_ascii_digit());
    if MARK.find(rest).is_some_and(|mark| mark.start() == 0) {
        return Some(rest);
    }
    Some(rest.strip_prefix([':', '：'])?.trim())
}

/// `(retired)`, `[planned]` or `(retired: why)`, at either end of a title.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let mark = r"[(\[](?i-u:retired|planned)(?::[^)\]]*)?[)\]]";
    Regex::new(&format!("^{mark}:?|{mark}$")).expect("valid")
});

/// A criterion that has only what its heading says. `title` is the end of `heading`.
pub fn criterion(heading: &str, title: &str, kind: CriterionKind) -> Criterion {
    let mut criterion = Criterion { kind, ..Criterion::default() };
    let mut title = title;
    if let Some(struck) = title.strip_suffix("~~")
        && (struck.starts_with("~~") || heading.starts_with("~~"))
        && heading.matches("~~").count() == 2
    {
        criterion.retired = true;
        title = struck.trim_start_matches('~');
    }
    if let Some(mark) = MARK.find(title) {
        criterion.planned = mark.as_str()[1..].starts_with(['p', 'P']);
        criterion.retired |= !criterion.planned;
        title = if mark.start() == 0 { &title[mark.end()..] } else { &title[..mark.start()] };
    }
    criterion.text = title.trim().to_owned();
    criterion
}

/// The criterion of a requirement whose `name` opens with an ID, as `KET-001 - Boiling` and `[KET-001] Boiling` do.
pub fn labelled_requirement(name: &str, labelled: Option<&Grammar>) -> Option<Criterion> {
    let (id, rest) = labelled?.split_pattern(name.trim_start_matches(['[', '(', '~']))?;
    let title = rest.trim_start_matches(|c: char| c.is_whitespace() || "]):：.-–—".contains(c));
    Some(Criterion { id: id.into(), ..criterion(name, title, CriterionKind::Requirement) })
}
