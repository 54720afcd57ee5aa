use crate::harness::Repo;
use crate::{kiro, speckit};

/// Exactly the criteria with these IDs are due, in this order.
#[track_caller]
pub fn assert_due(repo: &Repo, ids: &[&str]) {
    let run = repo.report("check");
    let rows = run.rows("criteria");
    let due: Vec<&str> = rows.iter().filter(|row| row["due"] == true).map(|row| row["id"].as_str().unwrap()).collect();
    assert_eq!(due, ids, "{run}");
}

/// tasks/GATE-1
#[test]
fn ticks_give_the_phase() {
    let repo = kiro::kettle(kiro::PAGE);
    repo.acgate("why kettle").says("the phase is `design`");
    for (list, phase, due) in [
        ("- [ ] 1. Heat\n- [-] 2. Stop\n", "design", &[][..]),
        ("- [x] 1. Heat\n- [~] 2. Stop\n", "implementation", &[]),
        ("- [x] 1. Heat\n- [X] 2. Stop\n", "testing", kiro::ALL),
        ("- [x] 1. Heat\n- [ ] ~~2. Hum~~ (dropped)\n- [ ] 3. ~~Glow~~\n", "testing", kiro::ALL),
        ("- [x] 1. Heat\n- [ ] 2. ~~Hum~~ Whistle\n", "implementation", &[]),
        ("- [x] 1. Heat\n- [ ]* 2. Shine\n  - [ ] 2.1 Buff\n- [ ]\\* 3. Wax\n", "testing", kiro::ALL),
    ] {
        assert_due(repo.write(kiro::TASKS, list), due);
        repo.acgate("why kettle").says(&format!("the phase is `{phase}`"));
    }
}

/// tasks/GATE-2
#[test]
fn a_ticked_task_claims_the_requirements_that_it_names() {
    let repo = kiro::kettle(kiro::PAGE);
    for (list, due) in [
        ("- [x] 1. Heat\n  - _Requirements: 1.1, 2.2_\n", &["1.1", "2.2"][..]),
        ("- [x] 1. Heat\n  - _Requirements: 1.1,\n    2.2_\n", &["1.1", "2.2"]),
        ("- [x] 1. Heat\n  - _Requirements: 2_\n", &["2.1", "2.2"]),
        ("- [x] 1. Heat\n  - _Requirements: 1.2-2.1_\n", &["1.2", "2.1"]),
        ("- [x] 1. Heat\n\n_要件: 1.1、1.2_\n", &["1.1", "1.2"]),
        ("- [x] 1.1 Heat\n  - _Depends: 1.2_\n", &[]),
        ("- [x] 1. Heat\n  - _Requirements: 1.1, 1.2_\n- [ ] 2. Stop\n  - _Requirements: 1.2_\n", &["1.1"]),
        ("- [x] 1. Heat\n  - _Requirements: 1.1_\n- [ ]* 2. Test\n  - _Requirements: 1.1_\n", &["1.1"]),
        ("- [x]* 1. Test\n  - _Requirements: 1.1_\n", &[]),
    ] {
        assert_due(repo.write(kiro::TASKS, format!("{list}- [ ] 9. Ship\n")), due);
    }
}

/// tasks/GATE-2
#[test]
fn a_ticked_task_claims_its_story() {
    let repo = speckit::kettle(speckit::PAGE);
    for (list, due) in [
        ("- [x] T001 [P] [US1] Heat\n", &["US1-AS1", "US1-AS2"][..]),
        ("- [x] T001 [US1] Heat\n- [ ] T002 [US1] Stop\n", &[]),
        ("- [x] T001 [US2] Warm (FR-002)\n- [ ] T002 [US1] Use User Story 2's sensor\n", &["US2-AS1", "FR-002"]),
        ("- [x] T001 Stop when dry (US1-AS2)\n", &["US1-AS2"]),
    ] {
        assert_due(repo.write(speckit::TASKS, format!("{list}- [ ] T099 Ship\n")), due);
    }
}

/// tasks/GATE-3
#[test]
fn tasks_are_read_in_every_style() {
    let repo = speckit::kettle(speckit::PAGE);
    let styles =
        ["* [?] T001 Heat", "1. [?] **T001** Heat", "### T001 [?] Heat", "| T001 | Heat | [?] |", "[?] T001 Heat"];
    for style in styles {
        assert_due(repo.write(speckit::TASKS, style.replace('?', " ")), &[]);
        assert_due(repo.write(speckit::TASKS, style.replace('?', "x")), speckit::ALL);
    }
    let no_tasks = "- [P] marks parallel work\n- [a](b)\n\n```\n- [ ] T002 An example\n```\n\n<!--\n- [ ] T003 Cut\n-->\n\n\
                    ## Validation Checklist\n\n- [ ] Each task names its file\n";
    assert_due(repo.write(speckit::TASKS, format!("- [x] T001 Heat\n{no_tasks}")), speckit::ALL);
    assert_due(repo.remove(speckit::TASKS).write("specs/006-kettle/TASKS.md", "- [x] T001 Heat\n"), speckit::ALL);
}

/// tasks/GATE-4
#[test]
fn a_list_that_cannot_be_read_makes_coverage_due() {
    let repo = speckit::kettle(speckit::PAGE);
    for (list, line) in [
        ("- [ ] T001 Heat\n- [?] T002 Stop\n", 2),
        ("- [ ] T001 Heat\n<<<<<<< HEAD\n- [ ] T002 Stop\n", 2),
        ("- [ ] T001 Heat\n\n```\n- [x] T002 Stop\n", 3),
        ("# Tasks\n\nHeating. Status: done\n", 3),
        ("- [ ] T001 Heat\n\0\0\0", 1),
    ] {
        let run = repo.write(speckit::TASKS, list).report("check");
        run.exits(1).finds("unreadable-requirements", &[&format!("{}:{line}", speckit::TASKS)]);
        assert_due(&repo, speckit::ALL);
    }
    repo.settings("method: speckit\nexclude: '**/tasks.md'").write(speckit::TASKS, "- [x] T001 Heat\n");
    assert_due(&repo, speckit::ALL);
}

/// tasks/GATE-5
#[test]
fn a_given_phase_overrides_the_list() {
    let repo = kiro::kettle(kiro::PAGE);
    repo.acgate("gate kettle testing").exits(1).says("kettle/2.2");
    assert_due(repo.settings("method: kiro\ninstances: {kettle: {phase: testing}}"), kiro::ALL);

    repo.settings("method: kiro").write(kiro::TASKS, "- [x] 1. Heat\n  - _Requirements: 1.1_\n");
    assert_due(repo.write(kiro::SPEC, format!("---\nphase: design\n---\n{}", kiro::PAGE)), &[]);
    assert_due(repo.write(kiro::SPEC, format!("---\nphase: implementation\n---\n{}", kiro::PAGE)), &["1.1"]);
}
