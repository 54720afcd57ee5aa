use crate::ci::{merge_pull_request, on_event};
use crate::harness::{Repo, TEST, citing};
use crate::speckit::assert_reads;
use crate::tasks::assert_due;
use crate::{kiro, speckit};

const OPEN: &str = "- [ ] T001 [US1] Heat\n- [ ] T002 [US2] Keep warm\n";
const BEGUN: &str = "- [x] T001 [US1] Heat\n- [ ] T002 [US2] Keep warm\n";

/// A Spec Kit feature with no task ticked, committed.
fn planned_feature() -> Repo {
    let repo = Repo::new();
    repo.settings("method: speckit").write(speckit::SPEC, speckit::PAGE).write(speckit::TASKS, OPEN).commit();
    repo
}

/// methods/GATE-1
#[test]
fn an_unknown_method_or_kind_lists_the_choices() {
    let repo = Repo::without_git();
    repo.settings("method: spec-kit").acgate("check").exits(2).says("did you mean `speckit`?").says("kiro");
    repo.settings("method: speckit\nkinds: [scenarios]").acgate("check").exits(2).says("did you mean `scenario`?");
    repo.settings("method: speckit\nkinds: []").acgate("check").exits(2).says("kinds");
}

/// methods/GATE-2
#[test]
fn settings_combine_methods_and_move_them() {
    let repo = speckit::kettle(speckit::PAGE);
    repo.settings("method: [speckit, kiro]").write(kiro::SPEC, kiro::PAGE);
    assert_reads(&repo, &[kiro::ALL, speckit::ALL].concat());

    repo.settings("method: [kiro, speckit]\nrequirements: docs/*/spec.md").write("docs/pot/spec.md", kiro::PAGE);
    assert_reads(&repo, kiro::ALL);
    assert_due(repo.write("docs/pot/tasks.md", "- [x] 1. Build it\n"), kiro::ALL);

    repo.settings("method: speckit\nid_pattern: '(FR|SC)-[0-9]+'");
    assert_reads(&repo, &[speckit::ALL, &["SC-001"]].concat());
}

/// methods/GATE-3
#[test]
fn the_commit_that_ticks_a_task_brings_its_tests() {
    let repo = Repo::new();
    repo.add_remote();
    repo.settings("method: speckit").write(speckit::SPEC, speckit::PAGE).write(speckit::TASKS, OPEN);
    repo.acgate("install").exits(0);
    repo.acgate("hook agent-stop").exits(0);
    repo.stage().git("commit -m spec");
    repo.git("push -u origin main");

    repo.write(speckit::TASKS, BEGUN).stage();
    repo.try_git("commit -m tick").exits(1).says("US1-AS2").says("tasks.md:1").never_says("US2-AS1");
    repo.acgate("hook agent-stop").exits(2).says("US1-AS2");
    repo.commit().try_git("push").exits(1).says("US1-AS2");

    repo.write(TEST, citing(&["US1-AS1", "US1-AS2"])).stage().git("commit -m tests");
    repo.git("push");
}

/// methods/GATE-4
#[test]
fn a_pull_request_that_ticks_a_task_brings_its_tests() {
    for (citations, status) in [(&["US1-AS1"][..], 1), (&["US1-AS1", "US1-AS2"], 0)] {
        let repo = planned_feature();
        let event = merge_pull_request(&repo, |repo| repo.write(speckit::TASKS, BEGUN).write(TEST, citing(citations)));
        let run = on_event(&repo, "pull_request", &event).acgate("ci");
        run.exits(status);
        assert_eq!(run.stdout.contains("::error file=specs/006-kettle/spec.md,line=14,"), status == 1, "{run}");
    }
}

/// methods/GATE-5
#[test]
fn why_says_what_makes_a_criterion_due() {
    let repo = speckit::kettle(speckit::PAGE);
    repo.acgate("why 006/US1-AS1").exits(0).says("it has no task list yet");
    repo.write(speckit::TASKS, BEGUN);
    repo.acgate("why 006/US1-AS1").exits(0).says("the task at specs/006-kettle/tasks.md:1 is ticked");
    repo.acgate("why 006/US2-AS1").exits(0).says("specs/006-kettle/tasks.md:2 names it, and is not ticked");
    repo.settings("method: speckit\nkinds: scenario").acgate("why 006/FR-001").says("`kinds` does not list its kind");
}

/// methods/GATE-6
#[test]
fn a_checklist_of_a_methods_criteria_reads_back() {
    let (feature, spec) = (speckit::kettle(speckit::PAGE), kiro::kettle(kiro::PAGE));
    feature.write(speckit::TASKS, "- [x] T001 Build it\n").write(TEST, citing(speckit::ALL));
    spec.write(kiro::TASKS, "- [x] 1. Build it\n").write(TEST, citing(&["Req 1.1", "Req 1.2", "Req 2.1", "Req 2.2"]));
    for (repo, name, ids) in [(feature, "006", speckit::ALL), (spec, "kettle", kiro::ALL)] {
        let printed = repo.acgate(&format!("checklist {name}")).exits(0).stdout.clone();
        let run = repo.stdin(&printed).report("review -");
        let items = run.exits(0).finds_only(&[]).rows("items");
        assert_eq!(items.iter().map(|item| item["id"].as_str().unwrap()).collect::<Vec<_>>(), ids);

        let (shorter, _) = printed.trim_end().rsplit_once('\n').unwrap();
        repo.stdin(shorter).acgate("review -").exits(1).says(ids[ids.len() - 1]);
    }
}

/// methods/GATE-8
#[test]
fn a_checklist_need_not_answer_for_what_cannot_become_due() {
    let repo = speckit::kettle(&speckit::PAGE.replace("2. **Given**", "2. (planned) **Given**"));
    repo.settings("method: speckit\nkinds: scenario").write(TEST, citing(&["US1-AS1", "US2-AS1", "FR-001"]));
    let run = repo.acgate("checklist 006");
    run.says("[x] FR-001").never_says("FR-002").never_says("US1-AS2");
    repo.stdin(&run.stdout).report("review -").exits(0).finds_only(&[]);
    repo.stdin(format!("{}- [ ] FR-002\n", run.stdout)).report("review -").exits(0).finds_only(&[]);
}

/// methods/GATE-7
#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let savings: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "  \n").into(),
        |text| text.replace('\n', "\n\n").into(),
        |text| text.replace("\n\n", "\n").replace("\n---", "").trim_end().into(),
        |text| {
            format!("# Draft\n\n{text}")
                .replace("\n- ", "\n* ")
                .replace("\n1. ", "\n1) ")
                .replace("\n2. ", "\n2) ")
                .into()
        },
        |text| format!("```markdown\n{text}```\n").into(),
    ];
    let kiro_tasks = "- [x] 1. Heat\n  - _Requirements: 1.2_\n- [ ] 2. Warm\n  - _Requirements: 2.1_\n";
    for save in savings {
        let repo = Repo::without_git();
        repo.settings("method: [speckit, kiro]");
        repo.write(speckit::SPEC, save(speckit::PAGE)).write(kiro::SPEC, save(kiro::PAGE));
        assert_reads(&repo, &[kiro::ALL, speckit::ALL].concat());
        repo.write(speckit::TASKS, save(BEGUN)).write(kiro::TASKS, save(kiro_tasks));
        assert_due(&repo, &["1.2", "US1-AS1", "US1-AS2"]);
    }
}
