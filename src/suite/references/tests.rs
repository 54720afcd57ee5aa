//! Where each reader places what it read.

use super::References;
use crate::ids::{Definitions, Dialect, Grammar};

const PATTERN: &str = "FR(?:-[A-Z]+)?-[0-9]+(?:[-.][0-9]+)?[a-z]?";

fn loose() -> Dialect {
    Dialect { loose_references: true, ..Dialect::default() }
}

/// Expects each reference as its ID, then its line with brackets around its span.
#[track_caller]
fn check(pattern: &str, dialect: Dialect, text: &str, expected: &[(&str, &str)]) {
    let scanned = References::scan(text, &Grammar::new(pattern, dialect).unwrap());
    let mut marked_lines = Vec::new();
    for reference in &scanned.references {
        let line = text.lines().nth(reference.line as usize - 1).unwrap();
        let span = reference.span.bytes_in(line).unwrap();
        marked_lines.push(format!("{}[{}]{}", &line[..span.start], &line[span.clone()], &line[span.end..]));
    }
    let ids = scanned.references.iter().map(|reference| reference.id.as_str());
    let actual: Vec<(&str, &str)> = ids.zip(marked_lines.iter().map(String::as_str)).collect();
    assert_eq!(actual, expected);
}

#[test]
fn a_plain_id_spans_itself_without_its_instance() {
    check(
        PATTERN,
        Dialect::default(),
        "é\n// 要件 café/FR-1 and 🛒/FR-1",
        &[("FR-1", "// 要件 café/[FR-1] and 🛒/FR-1"), ("FR-1", "// 要件 café/FR-1 and 🛒/[FR-1]")],
    );
}

#[test]
fn a_span_counts_the_characters_of_an_id_and_not_its_bytes() {
    check("Ré–[0-9]+", Dialect::default(), "é Ré–12 é", &[("Ré–12", "é [Ré–12] é")]);
}

#[test]
fn a_span_ends_with_its_line() {
    check(r"FR\s[0-9]+", Dialect::default(), "é FR\n12", &[("FR\n12", "é [FR]")]);
}

#[test]
fn a_kiro_number_spans_itself_without_its_word() {
    check(
        PATTERN,
        Dialect { definitions: Definitions::Kiro, ..Dialect::default() },
        "é _Requirements: 2.1, 12.30_",
        &[("2.1", "é _Requirements: [2.1], 12.30_"), ("12.30", "é _Requirements: 2.1, [12.30]_")],
    );
}

#[test]
fn a_bare_number_in_a_list_spans_itself_with_its_letter() {
    check(
        PATTERN,
        loose(),
        "é FR-1/2b/30 é",
        &[("FR-1", "é [FR-1]/2b/30 é"), ("FR-2b", "é FR-1/[2b]/30 é"), ("FR-30", "é FR-1/2b/[30] é")],
    );
}

#[test]
fn the_ids_inside_a_range_take_the_span_of_its_last_end() {
    check(
        PATTERN,
        loose(),
        "é FR-8〜FR-10a",
        &[("FR-8", "é [FR-8]〜FR-10a"), ("FR-9", "é FR-8〜[FR-10a]"), ("FR-10a", "é FR-8〜[FR-10a]")],
    );
    check(
        PATTERN,
        loose(),
        "é FR-8..10",
        &[("FR-8", "é [FR-8]..10"), ("FR-9", "é FR-8..[10]"), ("FR-10", "é FR-8..[10]")],
    );
    check(
        PATTERN,
        Dialect { definitions: Definitions::Kiro, ..loose() },
        "é req 2.8–2.10",
        &[("2.8", "é req [2.8]–2.10"), ("2.9", "é req 2.8–[2.10]"), ("2.10", "é req 2.8–[2.10]")],
    );
}

#[test]
fn an_id_in_a_name_spans_the_words_that_spell_it() {
    check(PATTERN, loose(), "é def test_fr_1_locks():", &[("FR-1", "é def test_[fr_1]_locks():")]);
    check(PATTERN, loose(), "é TestFR1aLocks", &[("FR-1a", "é Test[FR1a]Locks")]);
    check(PATTERN, loose(), "é TestFR01_2", &[("FR-01-2", "é Test[FR01_2]")]);
    check(PATTERN, loose(), "é fn fr__loc__007_x()", &[("FR-LOC-007", "é fn [fr__loc__007]_x()")]);
    check("FR-[0-9]+", loose(), "é TestFR01_2", &[("FR-01", "é Test[FR01]_2")]);
}
