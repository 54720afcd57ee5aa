//! Where each reader places what it read.

use super::{Reference, References};
use crate::ids::{Definitions, Dialect, Grammar, Spellings};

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

/// Expects the references of `text` as they would be written out in full, with spaces between them.
#[track_caller]
fn check_spelled(pattern: &str, spellings: Spellings, rows: &[(&str, &str)]) {
    let grammar = Grammar::new(pattern, Dialect { has_method: true, spellings, ..loose() }).unwrap();
    let cited =
        |text| References::scan(text, &grammar).references.iter().map(Reference::as_written).collect::<Vec<_>>();
    let results = rows.iter().map(|&(text, expected)| (text, expected, cited(text).join(" ")));
    assert_eq!(results.filter(|(_, expected, found)| expected != found).collect::<Vec<_>>(), []);
}

#[test]
fn the_spellings_of_a_numbered_criterion() {
    let spellings = Spellings { ac_numbers: true, ..Spellings::NONE };
    let rows = [
        ("AC2; AC 3; AC#4; AC #5; AC-6; AC07; AC8a", "AC-2 AC-3 AC-4 AC-5 AC-6 AC-7 AC-8a"),
        ("(AC: 1, 2 and 4) (AC #5, #7)", "AC-1 AC-2 AC-4 AC-5 AC-7"),
        ("AC1-3: all", "AC-1 AC-2 AC-3"),
        ("AC1..AC3, AC5/6", "AC-1 AC-2 AC-3 AC-5 AC-6"),
        ("4.2/AC1, AC2", "4.2/AC-1 4.2/AC-2"),
        ("12/AC1, 13/AC2", "12/AC-1 13/AC-2"),
        ("AC-4.2.1, AC-4.3.2", "AC-4.2.1 AC-4.3.2"),
        ("AC-4.2.1..AC-4.2.3", "AC-4.2.1 AC-4.2.2 AC-4.2.3"),
        ("def test_ac_2_boils; TestAC3Stops; test_ac_4_404_page", "AC-2 AC-3 AC-4"),
        ("def test_ac_4_2_1_boils; AC 4.2.3", "AC-4.2.1 AC-4.2.3"),
        ("AC1, 2 tries lock it; AC3, 404; AC5, 4.2", "AC-1 AC-3 AC-5"),
        ("AC 230 volts; MAC2; ac2; AC-1-2; AC:12:34; AC12-3456", ""),
    ];
    check_spelled(r"AC-[0-9]+(?:\.[0-9]+)*[a-z]?", spellings, &rows);
}

#[test]
fn the_spellings_of_a_storys_scenario() {
    let rows = [
        ("US1/AC2; US1/AS3; US2 scenario 1; US-3 AS1", "US1-AS2 US1-AS3 US2-AS1 US3-AS1"),
        ("Story 1 acceptance scenario 2; User Story 2, Scenario 3", "US1-AS2 US2-AS3"),
        ("US1-AS1/AS2, US2-AS1", "US1-AS1 US1-AS2 US2-AS1"),
        ("006/US1-AS2..AS4", "006/US1-AS2 006/US1-AS3 006/US1-AS4"),
        ("US2 scenarios 1-3", "US2-AS1 US2-AS2 US2-AS3"),
        ("def test_us1_as2_boils; TestUS2Scenario3; test_as4_stops", "US1-AS2 US2-AS3 AS4"),
        ("US1; US1-2; scenario 2; test_counts_as_2_items; TestCountsAs2Items", ""),
    ];
    check_spelled("(?:US[0-9]+-)?AS[0-9]+", Spellings { story_scenarios: true, ..Spellings::NONE }, &rows);
}

#[test]
fn the_spellings_of_a_kiro_number() {
    let rows = [
        ("Req: 2.1-2.3", "2.1 2.2 2.3"),
        ("cart/2.1, 2.3", "cart/2.1 cart/2.3"),
        ("def test_req_2_3_boils; TestRequirement1_2", "2.3 1.2"),
        ("GET /cart/2.1; cart/2.1/items; 2.1/2.2; test_req_2_times", ""),
    ];
    check_spelled(PATTERN, Spellings { requirement_numbers: true, ..Spellings::NONE }, &rows);
}
