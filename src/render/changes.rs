//! What a change did to criteria, a line for each thing.

use std::fmt::Write;

use owo_colors::OwoColorize;

use super::escape;
use crate::compare::{ChangeKind, CriterionChange};
use crate::wording::shorten;

const HEADING: &str = "What this change did to criteria";
const LONGEST_PART: usize = 400;
const MOST_IN_TEXT: usize = 50;
/// Few enough that the findings below them always fit in a step summary.
const MOST_IN_MARKDOWN: usize = 100;

pub fn as_text(changes: &[CriterionChange], is_verbose: bool) -> String {
    if changes.is_empty() {
        return format!("{}\n", "This change did nothing to criteria".bold());
    }
    let most = if is_verbose { usize::MAX } else { MOST_IN_TEXT };
    let width = changes.iter().take(most).map(|change| change.change.name().len()).max().unwrap_or_default();
    let mut out = format!("{}\n", HEADING.bold());
    for change in changes.iter().take(most) {
        let line = format!("{:width$}  {}", change.change.name(), describe(change));
        _ = writeln!(out, "  {}", escape::terminal(&line));
    }
    if changes.len() > most {
        _ = writeln!(out, "  … and {} more; -v shows them all", changes.len() - most);
    }
    out
}

/// Empty if there are none.
pub fn as_markdown(changes: &[CriterionChange]) -> String {
    if changes.is_empty() {
        return String::new();
    }
    let mut out = format!("\n### {HEADING}\n\n");
    for change in changes.iter().take(MOST_IN_MARKDOWN) {
        _ = writeln!(out, "- **{}** {}", change.change.name(), escape::markdown(&describe(change)));
    }
    if changes.len() > MOST_IN_MARKDOWN {
        _ = writeln!(
            out,
            "- … and {} more; `acgate status --base REV -v` shows them all",
            changes.len() - MOST_IN_MARKDOWN
        );
    }
    out
}

/// Such as "login/AC-1: A user signs in (was: A user logs in)".
fn describe(change: &CriterionChange) -> String {
    let short = |text: &str| shorten(text, LONGEST_PART);
    let mut details = Vec::new();
    if let Some(was) = &change.was {
        details.push(format!("was: {}", short(was)));
    }
    if let Some(now) = &change.now {
        let label = if change.change == ChangeKind::Added { "evidence" } else { "now" };
        details.push(format!("{label}: {}", short(now)));
    }
    let line = format!("{}: {}", short(&change.name()), short(&change.text));
    if details.is_empty() { line } else { format!("{line} ({})", details.join("; ")) }
}
