//! Comparisons and the hooks' short cut, on projects in memory.

use super::{BaseOutcome, can_raise_nothing, compare};
use crate::config::Policy;
use crate::finding::Rule;
use crate::gate::{self, Outcome, Question};
use crate::index::Project;

const SPEC: &str = "specs/login/requirements.md";
const TWO_CRITERIA: &str = "- AC-1: It locks\n- AC-2: It unlocks\n";
const TEST: &str = "tests/test_login.py";
const CITES_ONE: &str = "# AC-1\ndef test_locks():\n    assert lock()\n";

fn project(files: &[(&str, &str)]) -> Project {
    Project::in_memory("", files)
}

/// The rule and ID of each finding that is new in `head`.
fn new_findings(base: &Project, head: &Project) -> Vec<(Rule, String)> {
    let base =
        BaseOutcome { outcome: gate::evaluate(base, &Question::default(), None).unwrap(), before_adoption: None };
    let Outcome { coverage, findings } = gate::evaluate(head, &Question::default(), None).unwrap();
    let findings = compare(&coverage, findings, &[base], &[], Policy::New).unwrap();
    findings
        .into_iter()
        .filter(|finding| finding.new)
        .map(|finding| (finding.rule, finding.id.unwrap_or_default()))
        .collect()
}

#[test]
fn old_debt_stays_old_when_its_spec_is_renamed() {
    let base = project(&[(SPEC, TWO_CRITERIA), (TEST, CITES_ONE)]);
    let head = project(&[("specs/sign-in/requirements.md", TWO_CRITERIA), (TEST, CITES_ONE)]);
    assert_eq!(new_findings(&base, &head), []);
}

#[test]
fn lost_coverage_is_new() {
    let base = project(&[(SPEC, TWO_CRITERIA), (TEST, CITES_ONE)]);
    assert_eq!(new_findings(&base, &project(&[(SPEC, TWO_CRITERIA)])), [(Rule::UncoveredCriterion, "AC-1".to_owned())]);
}

#[test]
fn rewording_makes_a_test_stale_and_deleting_weakens() {
    let base = project(&[(SPEC, TWO_CRITERIA), (TEST, CITES_ONE)]);
    let head = project(&[(SPEC, "- AC-1: It locks after three tries\n"), (TEST, CITES_ONE)]);
    let expected = [(Rule::StaleCoverage, "AC-1".to_owned()), (Rule::GateWeakened, "AC-2".to_owned())];
    assert_eq!(new_findings(&base, &head), expected);
}

#[test]
fn the_short_cut_holds_only_where_nothing_is_new() {
    let base = project(&[(SPEC, TWO_CRITERIA), (TEST, CITES_ONE)]);
    for (test, is_harmless) in [
        ("# AC-1\ndef test_locks():\n    assert lock() == 1\n", true),
        ("# AC-1 AC-2\ndef test_locks():\n    assert lock()\n", true),
        ("# AC-1\ndef test_locks():\n    pass\n", false),
        ("# AC-1 AC-9\ndef test_locks():\n    assert lock()\n", false),
        ("def test_locks():\n    assert lock()\n", false),
    ] {
        let head = project(&[(SPEC, TWO_CRITERIA), (TEST, test)]);
        assert_eq!(can_raise_nothing(&base, &head).unwrap(), is_harmless, "{test}");
        assert_eq!(new_findings(&base, &head).is_empty(), is_harmless, "{test}");
    }
}

#[test]
fn under_a_preset_the_short_cut_reads_the_changed_code() {
    let spec: String = (1..=7).map(|n| format!("- AC-{n}: Rule {n}\n")).collect();
    let strict = |test: &str, other: &str| {
        let files = [(SPEC, spec.as_str()), (TEST, test), ("tests/test_other.py", other)];
        Project::in_memory("preset: strict", &files)
    };
    let (locks, opens) =
        ("# AC-1\ndef test_locks():\n    assert lock() == 1\n", "def test_opens():\n    assert open()\n");
    let base = strict(locks, opens);
    for (test, other, rule) in [
        (format!("{locks}    assert rang()\n"), opens, None),
        (format!("{locks}# AC-2\ndef test_new():\n    assert new()\n"), opens, None),
        (locks.to_owned(), "", None),
        (format!("{locks}# AC-2\ndef test_new():\n    new()\n"), opens, Some(Rule::WeakTest)),
        (locks.replace("== 1", ">= 1"), opens, Some(Rule::WeakenedTest)),
        (format!("{locks}# AC-2\n{opens}"), "", Some(Rule::BorrowedTest)),
        (format!("# AC-2 AC-3 AC-4 AC-5 AC-6 AC-7\n{locks}    assert rang()\n"), opens, Some(Rule::CrowdedTest)),
    ] {
        let head = strict(&test, other);
        assert_eq!(can_raise_nothing(&base, &head).unwrap(), rule.is_none(), "{test}");
        assert_eq!(new_findings(&base, &head).first().map(|(rule, _)| *rule), rule, "{test}");
    }
}

#[test]
fn the_short_cut_looks_at_the_files_that_attestations_cite() {
    let spec = "- AC-1: It prints\n\n```ac-attest\nAC-1: Read src/print.c:2\n```\n";
    let base = project(&[(SPEC, spec), ("src/print.c", "a\nb\n")]);
    assert!(can_raise_nothing(&base, &project(&[(SPEC, spec), ("src/print.c", "a\nb\n"), ("other.c", "")])).unwrap());
    assert!(!can_raise_nothing(&base, &project(&[(SPEC, spec), ("src/print.c", "a\n")])).unwrap());
}
