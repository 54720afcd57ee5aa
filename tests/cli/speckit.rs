use crate::harness::{Repo, TEST, citing};
use crate::tasks::assert_due;

pub const SPEC: &str = "specs/006-kettle/spec.md";
pub const TASKS: &str = "specs/006-kettle/tasks.md";
pub const PAGE: &str = "\
# Feature Specification: Kettle

**Status**: Draft

## User Scenarios & Testing *(mandatory)*

### User Story 1 - Boil water (Priority: P1)

**Independent Test**: Fill it and switch it on.

**Acceptance Scenarios**:

1. **Given** water, **When** it is switched on, **Then** it boils
2. **Given** no water, **When** it is switched on, **Then** it stays off

---

### User Story 2 - Keep warm (Priority: P2)

**Acceptance Scenarios**:

1. **Given** boiled water, **When** an hour passes, **Then** it is still warm

### Edge Cases

1. **Given** a power cut, **When** it ends, **Then** who knows?

## Requirements *(mandatory)*

### Functional Requirements

- **FR-001**: The kettle MUST heat water
- **FR-002**: The kettle MUST stop when dry

## Success Criteria *(mandatory)*

- **SC-001**: A litre boils in 90 seconds
";
pub const ALL: &[&str] = &["US1-AS1", "US1-AS2", "US2-AS1", "FR-001", "FR-002"];

/// A project of one feature, outside git.
pub fn kettle(page: &str) -> Repo {
    let repo = Repo::without_git();
    repo.settings("method: speckit").write(SPEC, page);
    repo
}

/// The project has exactly these criteria, in this order, and nothing is wrong with its specs.
#[track_caller]
pub fn assert_reads(repo: &Repo, ids: &[&str]) {
    let run = repo.report("check");
    let rows = run.finds_only(&[]).rows("criteria");
    assert_eq!(rows.iter().map(|row| row["id"].as_str().unwrap()).collect::<Vec<_>>(), ids, "{run}");
}

/// speckit/GATE-1
#[test]
fn a_feature_has_requirements_and_scenarios() {
    let repo = kettle(PAGE);
    repo.write(".specify/templates/spec-template.md", PAGE).write("specs/006-kettle/plan.md", PAGE);
    repo.write("specs/006-kettle/checklists/requirements.md", "- [x] AC-1: The scope is clear\n");
    assert_reads(&repo, ALL);

    let run = repo.write(TEST, citing(&["006/FR-002", "006-kettle/US2-AS1"])).report("check 006");
    run.covers(&["006-kettle/FR-002", "006-kettle/US2-AS1"]);
    assert_eq!(run.criterion("006-kettle/FR-002")["kind"], "requirement");
    let scenario = run.criterion("006-kettle/US1-AS2");
    assert_eq!(scenario["kind"], "scenario");
    assert_eq!(scenario["line"], 14);
    assert_eq!(scenario["text"], "Given no water, When it is switched on, Then it stays off");
}

/// speckit/GATE-2
#[test]
fn scenarios_are_read_in_every_form() {
    let forms = [
        "1. Given a, When b, Then c\n1. Given d, When e, Then f\n",
        "- **Given** a\n- **When** b\n- **Then** c\n- **And** d\n\n- **Given** e\n- **When** f\n- **Then** g\n",
        "1. **Given** a\n   - **When** b\n   - **Then** c\n     1. first\n     2. second\n2. It clicks off\n",
        "**Scenario 1: Full**\n\n- Given a\n- Then b\n\n**Scenario 2: Dry**\n\n- Given c\n- Then d\n",
        "```gherkin\nScenario: Full\n  Given a\n  Then b\nScenario: Dry\n  Given c\n  Then d\n```\n",
    ];
    for form in forms {
        let page = format!("### User Story 3 - Boil (Priority: P1)\n\n**Acceptance Scenarios**:\n\n{form}");
        assert_reads(&kettle(&page), &["US3-AS1", "US3-AS2"]);
    }
    let spanish = "### Historia de usuario 1 - Hervir (Prioridad: P1)\n\n**Escenarios de aceptación**:\n\n1. Hierve\n";
    assert_reads(&kettle(spanish), &["US1-AS1"]);
    let unknown = "### Tarina 2 - Keitä (Tärkeys: P1)\n\n**Hyväksyntä**:\n\n1. Kiehuu\n2. Sammuu\n";
    assert_reads(&kettle(unknown), &["US2-AS1", "US2-AS2"]);
    let early = "### Acceptance Scenarios\n1. Given a, Then b\n1a. Given c, Then d\n2. Given e, Then f\n";
    assert_reads(&kettle(early), &["AS1", "AS1a", "AS2"]);
}

/// speckit/GATE-3
#[test]
fn what_only_repeats_an_id_defines_nothing() {
    let more =
        "\n## Traceability\n\n| ID | State |\n|---|---|\n| FR-001 | Built |\n\n## Notes\n\n- FR-002: see above\n";
    assert_reads(&kettle(&format!("{PAGE}{more}")), ALL);

    let template =
        "# Feature Specification: [FEATURE NAME]\n\n### Functional Requirements\n\n- **FR-001**: It MUST [do]\n";
    assert_reads(kettle(PAGE).write("specs/007-new/spec.md", template), ALL);

    let repeated = PAGE.replace("FR-002", "FR-001");
    kettle(&repeated).report("check").exits(1).finds("duplicate-criterion", &[&format!("{SPEC}:33")]);
}

/// speckit/GATE-4
#[test]
fn a_label_without_criteria_is_a_finding() {
    let page = PAGE.replace("1. **Given** boiled water, **When** an hour passes, **Then** it is still warm", "Later.");
    kettle(&page).report("check").finds("malformed-criterion", &[&format!("{SPEC}:20")]);
    kettle(&PAGE.replace("FR-", "REQ-")).report("check").finds("malformed-criterion", &[&format!("{SPEC}:32")]);
    let empty = kettle("# Kettle\n\n### Functional Requirements\n\nIt boils.\n");
    empty.report("check").exits(1).finds("unrecognized-criteria", &[&format!("{SPEC}:3")]);
}

/// speckit/GATE-5
#[test]
fn kinds_choose_what_becomes_due() {
    let repo = kettle(PAGE);
    repo.write(TASKS, "- [x] T001 Build it\n").write(TEST, citing(&["FR-001", "FR-002", "US1-AS1"]));
    assert_due(&repo, ALL);
    assert_due(repo.settings("method: speckit\nkinds: scenario"), &ALL[..3]);
    assert_due(repo.settings("method: speckit\nkinds: [requirement]"), &ALL[3..]);
    let run = repo.report("gate 006 testing");
    run.exits(0).covers(&["006-kettle/FR-001", "006-kettle/FR-002", "006-kettle/US1-AS1"]);
}

/// speckit/GATE-6
#[test]
fn an_archived_namesake_is_named_by_its_path() {
    let page = "- **FR-001**: It MUST boil\n";
    let repo = kettle(page);
    repo.write("specs/_archive/006-kettle/spec.md", page).write("specs/_archive/005-pot/spec.md", page);
    let names = ["006-kettle/FR-001", "_archive-006-kettle/FR-001", "005-pot/FR-001"];
    repo.report("check").finds_only(&[]).defines(&names);
}
