//! Numbered lines that have the form of criteria, and are traces, statuses or something else.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::id_pattern::{KIRO_STEM, stem_of};
use crate::spec::Criterion;

/// Stems that teams commonly give to criteria.
const CRITERIA_STEMS: &[&str] = &[KIRO_STEM, "AC", "FR", "NFR", "REQ", "SC", "US", "UC", "SRS"];
/// Stems that number other things.
#[rustfmt::skip]
const OTHER_STEMS: &[&str] = &[
    "ADR", "TASK", "T", "BUG", "D", "DEC", "OQ", "Q", "CVE", "CWE", "RFC", "CHK", "UTF", "SHA", "AES", "ISO", "P", "V",
    "H", "M", "PR", "ISSUE", "RISK", "GH", "S", "HTTP", "TLS",
];
/// Stems of what holds requirements or measures their success, which are criteria only where tests cite them.
const FRAMING_STEMS: &[&str] = &["US", "UC", "SC"];
const STATUSES: &[&str] =
    &["done", "open", "closed", "todo", "wip", "pending", "merged", "fixed", "ok", "pass", "passed", "fail", "failed"];

pub fn is_usual_stem(stem: &str) -> bool {
    CRITERIA_STEMS.contains(&stem)
}

pub fn numbers_other_things(stem: &str) -> bool {
    OTHER_STEMS.contains(&stem)
}

/// Whether a series with this stem may be taken for requirements though no test cites it.
pub fn labels_requirements(stem: &str) -> bool {
    !numbers_other_things(stem) && !FRAMING_STEMS.contains(&stem)
}

/// The lines of `criteria` that are rows of a traceability table, ascending.
/// Such a row is under a heading that says so, or holds only other IDs, as `| AC-1 | TC-4 |` does.
pub fn trace_lines(text: &str, criteria: &[Criterion]) -> Vec<u32> {
    if criteria.is_empty() {
        return Vec::new();
    }
    let stem_on_line: FxHashMap<u32, &str> =
        criteria.iter().map(|criterion| (criterion.line, stem_of(&criterion.id))).collect();
    let mut heading = "";
    let mut traces = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim();
        if line.starts_with('#') {
            heading = line;
        }
        let Some(stem) = stem_on_line.get(&number) else { continue };
        let Some(row) = line.strip_prefix('|') else { continue };
        if only_points_to_other_series(row, stem) || heading.to_lowercase().contains("traceability") {
            traces.push(number);
        }
    }
    traces
}

/// Whether every cell of a table's `row` after the first opens with an ID whose stem is not `stem`.
fn only_points_to_other_series(row: &str, stem: &str) -> bool {
    static OPENING_ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[ *`\[]*([A-Z]+)-[A-Z]*[0-9]").expect("valid"));
    let mut later_cells = row.trim_end_matches('|').split('|').skip(1);
    later_cells.all(|cell| OPENING_ID.captures(cell).is_some_and(|id| &id[1] != stem))
}

/// Whether a series is one of criteria, judging only by its stem and its wording.
///
/// A usual stem such as `AC` is believed unless most of its lines are statuses.
/// With any other stem, at least half of the lines must demand something.
pub fn reads_as_criteria(stem: &str, criteria: &[&Criterion]) -> bool {
    if is_usual_stem(stem) {
        let statuses = criteria.iter().filter(|criterion| is_status(&criterion.text)).count();
        2 * statuses <= criteria.len()
    } else {
        let demands = criteria.iter().filter(|criterion| is_demand(criterion)).count();
        2 * demands >= criteria.len()
    }
}

/// Whether `text` is one word like `Done`, with any marks around it.
fn is_status(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric());
    STATUSES.iter().any(|status| word.eq_ignore_ascii_case(status))
}

fn is_demand(criterion: &Criterion) -> bool {
    static DEMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)\b(?:shall|must|should|given|when|then)\b").expect("valid"));
    DEMAND.is_match(&criterion.text) || DEMAND.is_match(&criterion.detail)
}
