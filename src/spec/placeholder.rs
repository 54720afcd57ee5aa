//! Text that stands where a wording, evidence or a reason should, and says nothing.

use std::sync::LazyLock;

use regex::Regex;

/// Words that mark unfinished work, whatever follows them.
const MARKERS: &[&str] = &["todo", "tbd", "tba", "tbc", "fixme", "xxx", "wip"];
/// Texts that say nothing when they stand alone.
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "", "x", "n a", "na", "none", "null", "nil", "missing", "pending", "later", "placeholder", "unknown",
    "reason", "evidence", "blocked", "to do", "to be done", "to be determined", "not yet", "not yet covered",
    "not covered", "not covered yet", "uncovered", "not done", "not tested", "untested",
];

/// Whether evidence or a reason says nothing. A doubtful text is a placeholder, so that it covers no criterion:
/// "todo check by hand" is one.
pub fn is_placeholder(text: &str) -> bool {
    // "Todo lists sort by date", "WIP limits" and `todo/list.py` only start like a marker.
    static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
        let things =
            "list|item|entry|entries|app|page|screen|view|form|model|table|service|api|API|sync|feature|module";
        Regex::new(&format!(r"(?-u)^(?:[Tt]odo[ -](?:{things})s?|(?i:wip limits?)|[\w/-]+\.[a-z]+)\b")).expect("valid")
    });
    let text = undecorated(text);
    let opens_with_marker = words(text).first().is_some_and(|first| MARKERS.contains(&first.as_str()));
    is_left_blank(text) || (opens_with_marker && !SUBJECT.is_match(text))
}

/// Whether a criterion's text says nothing. A doubtful text is a criterion, so that it stays required:
/// "Todo counts update at once" is one.
pub fn is_left_blank(text: &str) -> bool {
    let text = undecorated(text);
    let label = text.split(':').next().unwrap_or_default();
    is_template_slot(text)
        || MARKERS.contains(&words(label).join(" ").as_str())
        || PHRASES.contains(&words(text).join(" ").as_str())
}

/// Whether `text` is one pair of brackets, as `<describe it>` is. An address in brackets is a link.
fn is_template_slot(text: &str) -> bool {
    let is_enclosed = |(open, close): (char, char)| text.starts_with(open) && text.find(close) == Some(text.len() - 1);
    [('<', '>'), ('{', '}'), ('[', ']')].into_iter().any(is_enclosed) && !text.contains("://")
}

fn undecorated(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "*_`.".contains(c))
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
