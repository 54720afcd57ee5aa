use crate::ci::{merge_pull_request, on_event};
use crate::harness::{Repo, SPEC, TEST, citing};

/// Each change since HEAD, as "kind ID was now".
fn changes(repo: &Repo) -> Vec<String> {
    let line =
        |row: serde_json::Value| ["change", "id", "was", "now"].map(|key| row[key].as_str().unwrap_or("-")).join(" ");
    repo.report("status --base HEAD").exits(0).rows("changes").into_iter().map(line).collect()
}

/// summary/GATE-1
#[test]
fn each_change_of_a_criterion_has_a_line() {
    let repo = Repo::new();
    repo.write(SPEC, "---\nphase: design\n---\nAC-1: Sign in\nAC-2: Sign out\nAC-3: Lock\nAC-4: Expire\n").commit();
    repo.acgate("status --base HEAD").says("did nothing to criteria");
    assert!(repo.report("status").json()["changes"].is_null());

    repo.write(SPEC, "AC-1: Sign in by key\nAC-2 (retired): Sign out\nAC-5: Expire\nAC-6: Warn\n");
    let expected = [
        "deleted AC-3 - -",
        "retired AC-2 - -",
        "reworded AC-1 Sign in -",
        "added AC-6 - -",
        "renumbered AC-5 AC-4 -",
        "newly_due AC-1 - -",
        "newly_due AC-5 - -",
    ];
    assert_eq!(changes(&repo), expected);
    let run = repo.acgate("status --base HEAD");
    assert!(run.stdout.starts_with("What this change did to criteria\n"), "{run}");
    run.says("reworded    login/AC-1: Sign in by key (was: Sign in)");

    repo.write(SPEC, "AC-1: Sign in\n").commit().write(SPEC, "AC-1 (planned): Sign in\n");
    assert_eq!(changes(&repo), ["no_longer_due AC-1 - -"]);
    repo.acgate("status --base nowhere").exits(2).says("--base");
}

/// summary/GATE-2
#[test]
fn evidence_is_gained_lost_or_moved() {
    let repo = Repo::login();
    let [first, second, third] = [0, 1, 2].map(|n| format!("{TEST}::test_case_{n}"));
    repo.write(TEST, format!("import os\n\n{}", citing(&["AC-1", "AC-2"])));
    assert_eq!(changes(&repo), [""; 0]);
    repo.write(TEST, citing(&["AC-1", "AC-2", "AC-2"]));
    assert_eq!(changes(&repo), [format!("evidence_gained AC-2 - {third}")]);
    repo.write(TEST, citing(&["AC-2"]));
    assert_eq!(
        changes(&repo),
        [format!("evidence_lost AC-1 {first} -"), format!("evidence_moved AC-2 {second} {first}")]
    );
    repo.write(TEST, citing(&["AC-1"]) + "# AC-2\ndef test_case_1():\n    pass\n");
    assert_eq!(changes(&repo), [format!("evidence_lost AC-2 {second} a mention in {TEST}")]);
}

/// summary/GATE-3
#[test]
fn the_step_summary_opens_with_the_changes() {
    let repo = Repo::login();
    let added: String = (3..=103).map(|n| format!("AC-{n}: Rule {n} holds\n")).collect();
    let spec = format!("AC-1: A user signs in <img src=x> with @team\nAC-2: A user signs out\n{added}");
    let event = merge_pull_request(&repo, |repo| repo.write(SPEC, &spec));
    on_event(&repo, "pull_request", &event).acgate("ci").exits(1);
    let summary = repo.read("../summary.md");
    let section = summary.split("\n### ").nth(1).unwrap();
    assert!(section.starts_with("What this change did to criteria\n\n- **reworded** login/AC-1: "), "{section}");
    assert!(section.contains("(was: A user signs in)") && section.contains("- … and 2 more"), "{section}");
    assert!(!section.contains("<img") && !section.contains("@team"), "{section}");
}
