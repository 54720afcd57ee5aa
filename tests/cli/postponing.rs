use crate::harness::{Repo, Run, SPEC, TEST, citing};

const KIRO: &str = ".kiro/specs/kettle/requirements.md";
const TASKS: &str = ".kiro/specs/kettle/tasks.md";
/// Its criteria are on lines 3 and 4.
const KETTLE: &str = "### Requirement 1\n\n1. It SHALL boil\n2. It SHALL stop\n";
const WEAKENED: &str = "gate-weakened";

/// A task for each criterion of `KETTLE`, with these marks in their boxes.
fn tasks(first: char, second: char) -> String {
    format!("- [{first}] 1. Heat\n  - _Requirements: 1.1_\n- [{second}] 2. Stop\n  - _Requirements: 1.2_\n")
}

/// Both tasks are ticked, and only the first criterion has a test.
fn finished_with_debt() -> Repo {
    let repo = Repo::new();
    repo.settings("method: kiro").write(KIRO, KETTLE).write(TASKS, tasks('x', 'x'));
    repo.write(TEST, citing(&["Requirements 1.1"])).commit();
    repo
}

fn commit(repo: &Repo) -> Run {
    repo.stage().try_git("commit -q -m change")
}

/// postponing/GATE-1
#[test]
fn a_planned_criterion_is_not_yet_due() {
    for (settings, path, page, name) in [
        ("require: mentioned", SPEC, "- AC-1 (planned): It boils\n", "login/AC-1"),
        ("require: mentioned", SPEC, "- **AC-1:** [Planned] It boils\n", "login/AC-1"),
        ("definitions: loose", SPEC, "### AC-1 (planned: after the lid) - It boils\n", "login/AC-1"),
        ("definitions: kiro", SPEC, "### Requirement 1\n\n1. (planned) It boils\n", "login/1.1"),
        ("method: kiro", KIRO, "### Requirement 1\n\n1. (planned): It boils\n", "kettle/1.1"),
        ("method: speckit", "specs/001-kettle/spec.md", "- **FR-001** (planned): It boils\n", "001-kettle/FR-001"),
    ] {
        let repo = Repo::new();
        let instance = name.split('/').next().unwrap();
        let report = repo.settings(settings).write(path, page).report(&format!("gate {instance} testing"));
        let criterion = report.exits(0).finds_only(&[]).criterion(name);
        assert_eq!((&criterion["due"], &criterion["text"]), (&false.into(), &"It boils".into()), "{page}");
    }
}

/// postponing/GATE-2
#[test]
fn only_a_due_criterion_is_weakened_by_the_mark() {
    let repo = Repo::login();
    repo.append(SPEC, "AC-3 (planned): A session expires\n").report("check --base HEAD").exits(0).finds_only(&[]);
    repo.commit().write(SPEC, repo.read(SPEC).replace("AC-2:", "AC-2 (planned):"));
    repo.report("check --base HEAD").finds_only(&[WEAKENED]).finds(WEAKENED, &[&format!("{SPEC}:2")]);
    repo.write_login().report("check --base HEAD").finds_only(&[]);
    repo.append(SPEC, "AC-3: A session expires\n").stage().acgate("hook pre-commit").exits(1);
}

/// postponing/GATE-3
#[test]
fn a_test_is_protected_before_it_is_due() {
    let repo = finished_with_debt();
    repo.write(TASKS, tasks(' ', ' ')).commit().remove(TEST).stage();
    repo.acgate("hook pre-commit").exits(1).says("lost-coverage").says(&format!("{TEST}:1"));
    repo.write("tests/test_moved.py", citing(&["Requirements 1.1"])).stage().acgate("hook pre-commit").is_silent();

    let repo = Repo::login();
    repo.write(SPEC, format!("---\nphase: design\n---\n{}", repo.read(SPEC))).commit().write(TEST, citing(&["AC-1"]));
    repo.report("check --base HEAD").exits(0).finds_only(&[]);
    repo.settings("rules: {lost-coverage: error}").report("check --base HEAD").exits(1).finds_only(&["lost-coverage"]);
}

/// postponing/GATE-4
#[test]
fn putting_off_an_uncovered_criterion_weakens_the_gate() {
    let steps_back: [fn(&Repo) -> &Repo; 4] = [
        |repo| repo.write(TASKS, tasks('x', ' ')),
        |repo| repo.write(TASKS, tasks(' ', ' ')),
        |repo| repo.remove(TASKS),
        |repo| repo.settings("method: kiro\ninstances: {kettle: {phase: design}}"),
    ];
    for step_back in steps_back {
        let report = step_back(&finished_with_debt()).report("check --base HEAD");
        report.finds_only(&[WEAKENED]).finds(WEAKENED, &[&format!("{KIRO}:4")]);
    }
}

/// postponing/GATE-4
#[test]
fn adding_a_task_to_a_finished_spec_is_ordinary_work() {
    let repo = finished_with_debt();
    repo.append(TASKS, "- [ ] 3. Polish\n").stage().acgate("hook pre-commit").exits(0).is_silent();
    repo.append(TASKS, "  - _Requirements: 1.1_\n").stage().acgate("hook pre-commit").exits(0).is_silent();
}

/// postponing/GATE-5
#[test]
fn removing_a_method_or_a_kind_is_reported() {
    let repo = Repo::new();
    repo.settings("method: [speckit, kiro]").write("specs/001-kettle/spec.md", "- **FR-001**: It boils\n");
    repo.write("specs/001-kettle/tasks.md", "- [x] T001 Heat\n").commit();
    let report = repo.settings("method: speckit").report("check --base HEAD");
    report.finds_only(&["uncovered-criterion", WEAKENED]).says("`method` no longer lists `kiro`");
    let report = repo.settings("method: [speckit, kiro]\nkinds: [scenario]").report("check --base HEAD");
    report.finds_only(&[WEAKENED, WEAKENED]).says("`kinds` no longer lists `requirement`").says("FR-001 is uncovered");
}

/// postponing/GATE-6
#[test]
fn adopting_a_method_passes() {
    for earlier_settings in [None, Some("require: mentioned"), Some("definitions: kiro")] {
        let repo = Repo::new();
        if let Some(settings) = earlier_settings {
            repo.settings(settings);
        }
        repo.write(KIRO, KETTLE).write(TASKS, tasks('x', ' ')).write(TEST, citing(&["Requirements 1.2"])).commit();
        repo.settings("method: kiro\nkinds: [scenario]").stage().acgate("hook pre-commit").exits(0).is_silent();
        repo.report("check --base HEAD").exits(0).finds_only(&["uncovered-criterion"]);
        repo.remove(TEST).stage().acgate("hook pre-commit").exits(1).says("lost-coverage");
    }
}

/// postponing/GATE-7
#[test]
fn the_change_that_ticks_a_task_must_bring_its_test() {
    let repo = Repo::new();
    repo.settings("method: kiro").commit().acgate("install").exits(0);
    let _remote = repo.add_remote();
    commit(repo.write(KIRO, KETTLE).write(TASKS, tasks(' ', ' '))).exits(0).is_silent();
    repo.git("push -q -u origin main");
    repo.acgate("ci").exits(0);

    repo.write(TASKS, tasks('x', ' ')).stdin("{}").acgate("hook agent-stop").exits(2).says("kettle/1.1");
    commit(&repo).exits(1).says("kettle/1.1").never_says("kettle/1.2");
    repo.commit().try_git("push -q").exits(1).says("kettle/1.1");
    repo.acgate("ci").exits(1);

    commit(repo.write(TEST, citing(&["Requirements 1.1"]))).exits(0);
    repo.git("push -q");
    repo.acgate("ci").exits(0);
}

/// postponing/GATE-8
#[test]
fn a_criterion_added_to_finished_work_needs_its_test_at_once() {
    let repo = finished_with_debt();
    repo.append(KIRO, "\nA closing note.\n").stage().acgate("hook pre-commit").exits(0).is_silent();
    repo.write(KIRO, format!("{KETTLE}3. It SHALL pour\n")).stage();
    repo.acgate("hook pre-commit").exits(1).says("kettle/1.3").never_says("kettle/1.2");
}

/// postponing/GATE-9
#[test]
fn lost_coverage_names_its_cause() {
    let repo = finished_with_debt();
    repo.settings("method: kiro\nrequire: tested").write(TASKS, tasks(' ', ' ')).commit();
    repo.write(TEST, "# Requirements 1.1\ndef test_boils():\n    pass\n").stage();
    repo.acgate("hook pre-commit").exits(1).says("lost-coverage").never_says("restore");

    repo.write(TEST, citing(&["Requirements 1.1"])).write(".kiro/specs/teapot/requirements.md", KETTLE).stage();
    repo.acgate("hook pre-commit").exits(1).says("lost-coverage").says("run `acgate fix`");
    repo.acgate("fix").exits(0);
    repo.stage().acgate("hook pre-commit").exits(0).is_silent();
}

/// postponing/GATE-10
#[test]
fn abandoned_work_takes_its_tests_with_it() {
    const TASK: &str = "backlog/tasks/task-7 - Kettle.md";
    let task = |status| format!("---\nid: task-7\nstatus: {status}\n---\n## Acceptance Criteria\n- [ ] #1 It boils\n");
    let repo = Repo::new();
    repo.settings("method: backlog").write(TASK, task("In Progress")).write(TEST, citing(&["task-7/AC-1"])).commit();
    repo.remove(TEST).stage().acgate("hook pre-commit").exits(1).says("lost-coverage");
    repo.write(TASK, task("Won't Do")).stage().acgate("hook pre-commit").exits(0).is_silent();
}

/// postponing/GATE-11
#[test]
fn a_status_file_alone_makes_a_story_due_or_puts_it_off() {
    const STORY: &str = "docs/sprint-artifacts/4-2-kettle.md";
    const SPRINT: &str = "docs/sprint-artifacts/sprint-status.yaml";
    let sprint = |status| format!("development_status:\n  4-2-kettle: {status}\n");
    let repo = Repo::new();
    repo.settings("method: bmad").write(STORY, "Status: drafted\n\n## Acceptance Criteria\n\n1. It boils\n").commit();
    repo.write(SPRINT, sprint("in-progress")).stage().acgate("hook pre-commit").exits(0).is_silent();
    repo.commit().write(SPRINT, sprint("review")).stage().acgate("hook pre-commit").exits(1).says("4-2-kettle/AC-1");
    repo.commit().remove(SPRINT).stage().acgate("hook pre-commit").exits(0).says(WEAKENED);
}
