//! Numbered lines that have the form of criteria, and are traces, statuses or something else.

use std::sync::LazyLock;

use regex::Regex;

use super::id_pattern::stem_of;
use crate::spec::Criterion;

const CRITERIA_STEMS: &[&str] = &["", "AC", "FR", "NFR", "REQ", "SC", "US", "UC", "SRS"];
const STATUSES: &[&str] =
    &["done", "open", "closed", "todo", "wip", "pending", "merged", "fixed", "ok", "pass", "passed", "fail", "failed"];

/// The lines of `criteria` that are rows of a traceability table: under such a heading, or holding only other IDs.
pub fn trace_lines(text: &str, criteria: &[Criterion]) -> Vec<u32> {
    static OPENING_ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[ *`\[]*([A-Z]+)-[A-Z]*[0-9]").expect("valid"));
    let (mut heading, mut traces) = ("", Vec::new());
    let stems: rustc_hash::FxHashMap<u32, &str> = criteria.iter().map(|it| (it.line, stem_of(&it.id))).collect();
    for (number, line) in (1..).zip(text.lines().map(str::trim)).take_while(|_| !stems.is_empty()) {
        if line.starts_with('#') {
            heading = line;
        }
        let Some((stem, row)) = stems.get(&number).zip(line.strip_prefix('|')) else { continue };
        let points_elsewhere = |cell: &str| OPENING_ID.captures(cell).is_some_and(|id| id[1] != **stem);
        if row.trim_end_matches('|').split('|').skip(1).all(points_elsewhere)
            || heading.to_lowercase().contains("traceability")
        {
            traces.push(number);
        }
    }
    traces
}

/// Whether a series is one of criteria by its name or its wording, where no page's place says so.
pub fn reads_as_criteria(stem: &str, criteria: &[&Criterion]) -> bool {
    static DEMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)\b(?:shall|must|should|given|when|then)\b").expect("valid"));
    let is_status = |text: &str| {
        STATUSES.iter().any(|status| text.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(status))
    };
    let count = |is_so: &dyn Fn(&Criterion) -> bool| criteria.iter().filter(|it| is_so(it)).count();
    if CRITERIA_STEMS.contains(&stem) {
        2 * count(&|it| is_status(&it.text)) <= criteria.len()
    } else {
        2 * count(&|it| DEMAND.is_match(&it.text) || DEMAND.is_match(&it.detail)) >= criteria.len()
    }
}
