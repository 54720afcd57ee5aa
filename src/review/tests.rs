//! Reviews, on a project in memory.

use super::{Page, Terms, review};
use crate::finding::Rule;
use crate::gate::{self, Attestations, Question};
use crate::index::Project;
use crate::spec::ChecklistPage;

const TESTS: &str = "# AC-1\ndef test_locks():\n    assert lock()\n\n# AC-2\ndef test_unlocks():\n    pass\n";

/// The rules that a checklist with these items breaks.
fn faults(items: &str) -> Vec<Rule> {
    let project = Project::in_memory(
        "",
        &[("login/requirements.md", "- AC-1: It locks\n- AC-2: It unlocks\n"), ("test_a.py", TESTS)],
    );
    let linked = gate::link(&project, &Question::default()).unwrap();
    let attestations = Attestations::find(&linked).unwrap();
    let page = Page { path: "<stdin>".into(), text: format!("## AC coverage\n{items}") };
    let scanned = ChecklistPage::scan(&page.text, &project.config.grammar);
    let review = review(&page, &scanned, Terms::new(&linked, &attestations, &[])).unwrap();
    review.findings.iter().map(|finding| finding.rule).collect()
}

#[test]
fn each_kind_of_item_breaks_its_own_rule() {
    for (second_item, expected) in [
        ("- [ ] AC-2: It unlocks — blocked: no key yet", &[][..]),
        ("- [ ] AC-2: It unlocks", &[Rule::UnjustifiedItem]),
        ("- [x] AC-2: It unlocks", &[Rule::MissingLocation]),
        ("- [x] AC-2: It unlocks — covered by test_a.py:99", &[Rule::BadLocation]),
        ("- [x] AC-2: It unlocks — covered by test_a.py::test_unlocks", &[Rule::UnsupportedClaim]),
        ("- [x] AC-2: It unlocks — covered by test_a.py:3", &[Rule::UnsupportedClaim]),
        ("- [ ] AC-2: It opens — blocked: no key yet", &[Rule::CriteriaDrift]),
        ("", &[Rule::CriteriaDrift]),
    ] {
        let items = format!("- [x] AC-1: It locks — covered by test_a.py::test_locks\n{second_item}\n");
        assert_eq!(faults(&items), expected, "{second_item}");
    }
}

#[test]
fn a_label_with_no_items_is_a_missing_checklist() {
    assert_eq!(faults(""), [Rule::MissingChecklist]);
}
