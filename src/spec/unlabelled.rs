//! Criteria that a page numbers without IDs, which no setting reads. `init` names such pages.

use std::sync::LazyLock;

use regex::Regex;

use super::criterion::Criterion;
use super::definitions::kiro;
use crate::ids;
use crate::markdown::{self, Line};

/// A form in which a page numbers its criteria without giving them IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlabelled {
    /// `1.`, `2.` and so on under "Acceptance Criteria", before any ID.
    List,
    /// `1.1 WHEN …` under no `Requirement` heading.
    Clauses,
}

impl Unlabelled {
    /// Whether a test would write `id` for a criterion of this form.
    pub fn is_cited_like(self, id: &str) -> bool {
        match self {
            Self::List => id.starts_with("AC"),
            Self::Clauses => ids::kiro::is_id(id),
        }
    }

    /// The form and its first line. `criteria` are all that the page defines.
    pub fn find(text: &str, criteria: &[Criterion]) -> Option<(Self, u32)> {
        // Most pages have none of these words, and need not be parsed.
        static SIGN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)[Aa]cceptance [Cc]riteria|ACCEPTANCE CRITERIA|WHEN |SHALL ").expect("valid")
        });
        if !SIGN.is_match(text) || criteria.iter().any(|criterion| ids::kiro::is_id(&criterion.id)) {
            return None;
        }
        let lines = markdown::lines(text, 0);
        let lines: Vec<&Line> = lines.iter().collect();
        if let Some(line) = start_of_list(&lines, criteria) {
            return Some((Self::List, line));
        }
        if !criteria.is_empty() {
            return None;
        }
        let clause = lines.iter().find(|line| is_numbered_clause(line))?;
        Some((Self::Clauses, clause.number))
    }
}

/// The line of the first item under the first "Acceptance Criteria" label, if it has a number and no ID.
fn start_of_list(lines: &[&Line], criteria: &[Criterion]) -> Option<u32> {
    let label = lines.iter().position(|line| kiro::is_criteria_label(line))?;
    let first_item = lines[*kiro::items_under(lines, label).first()?];
    let label_line = lines[label].number;
    let last_line = lines[kiro::section(lines, label).end - 1].number;
    let has_ids = criteria.iter().any(|criterion| {
        // Above the label, the IDs of another series, such as `FR-001`, say nothing about the list.
        if criterion.line <= label_line { criterion.id.starts_with("AC") } else { criterion.line <= last_line }
    });
    if first_item.ordinal.is_some() && !has_ids { Some(first_item.number) } else { None }
}

fn is_numbered_clause(line: &Line) -> bool {
    let Some((_, text)) = ids::kiro::split_id(&line.plain) else {
        return false;
    };
    line.is_prose() && (text.starts_with(" WHEN ") || text.contains(" SHALL "))
}
