//! The gate's stages, on projects in memory.

use super::{Basis, Question, Status, WithoutCriteria, evaluate, link};
use crate::config::Level;
use crate::finding::Rule;
use crate::index::Project;
use crate::text::Span;

const LOGIN: (&str, &str) = ("specs/login/requirements.md", "- AC-1: It locks\n- AC-2: It unlocks\n");
const CART: (&str, &str) = ("specs/cart/requirements.md", "- AC-1: It adds\n");

fn live_test(comment: &str) -> String {
    format!("# {comment}\ndef test_it():\n    assert run()\n")
}

fn rules(project: &Project, question: &Question<'_>) -> Vec<Rule> {
    evaluate(project, question, None).unwrap().findings.iter().map(|finding| finding.rule).collect()
}

#[test]
fn each_criterion_has_one_status() {
    let spec = "AC-1: a\n\nAC-2: b\n\nAC-3: c\n\nAC-4 (retired): d\n\n```ac-attest\nAC-3: Tried it on a phone\n```\n";
    let later = "---\nphase: design\n---\nAC-1: e\n";
    let test = live_test("a/AC-1");
    let project =
        Project::in_memory("", &[("a/requirements.md", spec), ("b/requirements.md", later), ("test_a.py", &test)]);
    let coverage = evaluate(&project, &Question::default(), None).unwrap().coverage;
    let statuses: Vec<Status> = coverage.specs().criteria.iter().map(|criterion| coverage.status(criterion)).collect();
    assert_eq!(statuses, Status::ALL);
}

#[test]
fn a_bare_id_counts_only_where_one_instance_defines_it() {
    let project = Project::in_memory("", &[LOGIN, CART, ("test_a.py", &live_test("AC-1 AC-2"))]);
    let linked = link(&project, &Question::default()).unwrap();
    let ambiguous: Vec<&str> = linked.links.ambiguous().map(|citation| citation.reference.id.as_str()).collect();
    assert_eq!(ambiguous, ["AC-1"]);
    for criterion in &linked.specs.criteria {
        let bases: Vec<Basis> = linked.links.citations(criterion.index).iter().map(|citation| citation.basis).collect();
        let expected: &[Basis] = if criterion.name() == "login/AC-2" { &[Basis::OnlyDefiner] } else { &[] };
        assert!(bases == expected, "{}", criterion.name());
    }
}

#[test]
fn a_finding_spans_its_own_reference() {
    let project = Project::in_memory("", &[LOGIN, CART, ("test_a.py", &live_test("é login/AC-2 and cart/AC-2"))]);
    let findings = evaluate(&project, &Question::default(), None).unwrap().findings;
    let unknown = findings.iter().find(|finding| finding.rule == Rule::UnknownCriterion).unwrap();
    assert_eq!(unknown.span, Some(Span { start: 24, end: 28 }));
}

#[test]
fn a_skipped_test_is_only_a_mention() {
    let test = "# AC-1\n@pytest.mark.skip\ndef test_it():\n    assert run()\n";
    let project = Project::in_memory("", &[CART, ("test_a.py", test)]);
    assert_eq!(rules(&project, &Question::default()), [Rule::HollowCoverage]);
    assert_eq!(
        rules(&project, &Question { require: Some(Level::Tested), ..Question::default() }),
        [Rule::UncoveredCriterion]
    );
}

#[test]
fn a_shortfall_is_known_for_a_file_that_grading_passed_over() {
    let project = Project::in_memory(
        "",
        &[CART, ("test_a.py", "# AC-1\ndef test_it():\n    pass\n"), ("test_b.py", &live_test("AC-1"))],
    );
    let coverage = evaluate(&project, &Question::default(), None).unwrap().coverage;
    let citations = coverage.citations(coverage.specs().criteria.first().unwrap());
    let shortfall = coverage.shortfall(&citations[0], Level::Tested).unwrap().unwrap();
    assert_eq!(shortfall.cause, "the test at test_a.py:2 is empty, or reaches no check");
}

#[test]
fn other_numbering_fails_only_a_run_that_looks_for_it() {
    let project = Project::in_memory("", &[("a/requirements.md", "- FR-001: It boils\n")]);
    assert_eq!(rules(&project, &Question::default()), []);
    let looking = Question { without_criteria: WithoutCriteria::LookForOtherNumbering, ..Question::default() };
    assert_eq!(rules(&project, &looking), [Rule::UnrecognizedCriteria]);
}
