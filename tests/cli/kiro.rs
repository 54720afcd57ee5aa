use crate::harness::{Repo, TEST, citing};
use crate::speckit::assert_reads;

pub const SPEC: &str = ".kiro/specs/kettle/requirements.md";
pub const TASKS: &str = ".kiro/specs/kettle/tasks.md";
pub const PAGE: &str = "\
# Requirements Document

## Requirements

### Requirement 1

**User Story:** As a guest, I want tea.

#### Acceptance Criteria

1. WHEN it is switched on THEN the kettle SHALL boil
2. WHEN it is dry THEN the kettle SHALL stop

### Requirement 2: Keep warm

#### Acceptance Criteria

1. THE kettle SHALL keep water warm
2. THE kettle SHALL show a light
";
pub const ALL: &[&str] = &["1.1", "1.2", "2.1", "2.2"];
const BUGFIX: &str = "\
### Current Behavior (Defect)

1.1 WHEN it is dry THEN it glows

### Expected Behavior (Correct)

2.1 WHEN it is dry THEN it SHALL stop

### Unchanged Behavior (Regression Prevention)

3.1 WHEN it is full THEN it SHALL CONTINUE TO boil
";

/// A project of one spec, outside git.
pub fn kettle(page: &str) -> Repo {
    let repo = Repo::without_git();
    repo.settings("method: kiro").write(SPEC, page);
    repo
}

/// kiro/GATE-1
#[test]
fn items_are_numbered_by_their_requirement_in_any_language() {
    let repo = kettle(PAGE);
    repo.write(".kiro/settings/templates/specs/requirements.md", PAGE).write(".kiro/specs/kettle/design.md", PAGE);
    assert_reads(&repo, ALL);
    repo.write(TEST, citing(&["Validates: Requirements 1.2, 2.1"]))
        .report("check")
        .covers(&["kettle/1.2", "kettle/2.1"]);

    let headings = [
        ("要件", "受け入れ基準"),
        ("需求 ", "验收标准"),
        ("Requisito ", "Criterios de Aceptación"),
        ("Vaatimus ", "Hyväksymiskriteerit"),
        ("", "Acceptance Criteria"),
    ];
    for (word, label) in headings {
        let section = |n| format!("### {word}{n}: Tea\n\n#### {label}\n\n1. Boil\n   1. fast\n2. Stop\n\n");
        assert_reads(&kettle(&format!("# Kettle\n\n{}{}", section(1), section(2))), ALL);
    }
}

/// kiro/GATE-2
#[test]
fn an_own_number_beats_the_position() {
    let lists = [
        "1. It SHALL boil\n1a. It SHALL hum\n2. It SHALL stop\n",
        "1.1. It SHALL boil:\n   - fast\n   - quietly\n\n1.1a It SHALL hum\n\n1.2 It SHALL stop\n",
        "1. It SHALL boil\n1a. It SHALL hum\n\n#### Acceptance Criteria (errors)\n\n1. It SHALL stop\n",
    ];
    for list in lists {
        let repo = kettle(&format!("### Requirement 1\n\n#### Acceptance Criteria\n\n{list}"));
        assert_reads(&repo, &["1.1", "1.1a", "1.2"]);
        repo.write(TEST, citing(&["Requirements 1.1a"])).report("check").covers(&["kettle/1.1a"]);
    }
}

/// kiro/GATE-3
#[test]
fn a_defect_may_be_cited_and_needs_no_test() {
    let repo = Repo::without_git();
    repo.settings("method: kiro").write(".kiro/specs/dry/bugfix.md", BUGFIX);
    repo.write(TEST, citing(&["Requirements 1.1, 2.1"]));
    assert_reads(&repo, &["2.1", "3.1"]);
    repo.report("check").covers(&["dry/2.1"]);

    // The defect's number is not left to the only spec in which it is a criterion.
    repo.write(SPEC, PAGE).write(TEST, citing(&["Feature: dry, Requirements 1.1"]));
    repo.report("check").covers(&[]).finds_only(&[]);

    let both = kettle(PAGE);
    both.write(".kiro/specs/kettle/bugfix.md", BUGFIX).write(TEST, citing(&["kettle-bugfix/2.1"]));
    both.report("check").finds_only(&[]).covers(&["kettle-bugfix/2.1"]);
}

/// kiro/GATE-4
#[test]
fn a_requirement_that_cannot_be_read_is_a_finding() {
    let prose = format!("{PAGE}\n### Requirement 3\n\nThe kettle SHALL whistle.\n");
    kettle(&prose).report("check").finds("malformed-criterion", &[&format!("{SPEC}:21")]);
    let deeper = format!("{PAGE}\n2.2.1 THE light SHALL be blue\n");
    kettle(&deeper).report("check").finds("malformed-criterion", &[&format!("{SPEC}:21")]);

    let begun =
        "# Requirements Document\n\n## Project Description (Input)\nA pot\n\n## Requirements\n<!-- To come -->\n";
    assert_reads(kettle(PAGE).write(".kiro/specs/pot/requirements.md", begun), ALL);
}
