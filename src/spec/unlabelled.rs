//! Criteria that a page numbers without IDs, which no setting reads. `init` names such pages.

use std::sync::LazyLock;

use regex::Regex;

use super::criteria::Criterion;
use super::kiro;
use crate::ids;
use crate::markdown::{self, Line};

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
        static SIGN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)[Aa]cceptance [Cc]riteria|ACCEPTANCE CRITERIA|WHEN |SHALL ").expect("valid")
        });
        if !SIGN.is_match(text) || criteria.iter().any(|criterion| ids::kiro::is_id(&criterion.id)) {
            return None;
        }
        let lines = markdown::lines(text, 0);
        let lines: Vec<&Line> = lines.iter().collect();
        let list = first_list(&lines, criteria).map(|line| (Self::List, line));
        list.or_else(|| first_clause(&lines).filter(|_| criteria.is_empty()).map(|line| (Self::Clauses, line)))
    }
}

fn first_list(lines: &[&Line], criteria: &[Criterion]) -> Option<u32> {
    let label = lines.iter().position(|line| kiro::is_criteria_label(line))?;
    let section = kiro::section(lines, label);
    let first = lines[*kiro::items_under(lines, label, &section).first()?];
    let (start, end) = (lines[label].number, lines[section.end - 1].number);
    let has_ids = criteria.iter().any(|it| it.line <= end && (it.line > start || it.id.starts_with("AC")));
    (first.ordinal.is_some() && !has_ids).then_some(first.number)
}

fn first_clause(lines: &[&Line]) -> Option<u32> {
    let is_clause = |text: &str| text.starts_with(" WHEN ") || text.contains(" SHALL ");
    let mut prose = lines.iter().filter(|line| line.is_prose());
    prose.find(|line| ids::kiro::split_id(&line.plain).is_some_and(|(_, text)| is_clause(text))).map(|line| line.number)
}
