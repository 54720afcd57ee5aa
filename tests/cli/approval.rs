use serde_json::json;

use crate::ci::{annotations, merge_pull_request, on_event};
use crate::harness::{Repo, Run, SPEC, TEST, citing};

const CART: &str = "specs/cart/requirements.md";
const RETIRED: &str = "AC-1: A user signs in\nAC-2 (retired): A user signs out\n";

fn strict() -> Repo {
    let repo = Repo::login();
    repo.settings("preset: strict").commit();
    repo
}

fn retire(repo: &Repo) -> &Repo {
    repo.write(SPEC, RETIRED)
}

/// Each accepted finding's instance and ID.
fn accepted(run: &Run) -> Vec<String> {
    let rows = run.rows("findings").into_iter().filter(|row| row["accepted"] == true);
    let mut names: Vec<String> =
        rows.map(|row| format!("{}/{}", row["instance"], row["id"]).replace('"', "")).collect();
    names.sort();
    names
}

/// approval/GATE-1
#[test]
fn only_what_is_named_is_accepted() {
    let repo = strict();
    repo.write(CART, "AC-1: A cart starts empty\n").write(TEST, citing(&["login/AC-1", "login/AC-2", "cart/AC-1"]));
    repo.commit().remove(CART).write(SPEC, RETIRED.replace("AC-1:", "AC-1 (retired):")).write(TEST, "");
    let everything: &[&str] = &["cart/AC-1", "login/AC-1", "login/AC-2"];
    let rows: [(&str, &[&str], i32); 6] = [
        ("", &[], 1),
        ("--accept login/AC-2", &["login/AC-2"], 1),
        ("--accept login", &["login/AC-1", "login/AC-2"], 1),
        ("--accept login --accept cart/AC-1", everything, 0),
        ("--accept 'login, cart'", everything, 0),
        ("--accept all", everything, 0),
    ];
    for (flags, names, status) in rows {
        assert_eq!(accepted(repo.report(&format!("check --base HEAD {flags}")).exits(status)), names);
    }
    repo.settings("preset: recommended").acgate("check --base HEAD --accept login,cart").exits(1).says("`preset` went");
    repo.acgate("check --base HEAD --accept all").exits(0);
}

/// approval/GATE-2
#[test]
fn every_format_shows_what_was_accepted() {
    let repo = strict();
    let check = |format: &str| {
        let run = retire(&repo).acgate(&format!("check --base HEAD --accept login --deny-warnings --format {format}"));
        run.exits(0).says("login/AC-2 was retired");
        run
    };
    check("text").says("accepted[gate-weakened]").says("(1 accepted)").never_says("error").never_says("help");
    check("markdown").says("### Accepted").never_says("### Errors");
    check("html").says(">accepted<");
    let run = check("github");
    assert_eq!((annotations(&run, "notice").len(), annotations(&run, "error").len()), (1, 0), "{run}");
    let result = &check("sarif").json()["runs"][0]["results"][0];
    assert_eq!((&result["level"], &result["suppressions"][0]["status"]), (&json!("note"), &json!("accepted")));
    assert_eq!(check("gitlab").says("Accepted: ").json()[0]["severity"], "info");
    assert_eq!(check("json").finding("gate-weakened")["accepted"], true);
}

/// approval/GATE-3
#[test]
fn a_missing_test_cannot_be_accepted() {
    let repo = strict();
    repo.append(SPEC, "AC-4: A session expires\n");
    let run = repo.report("check --base HEAD --accept all --accept login/AC-4");
    assert_eq!(accepted(run.exits(1).finds_only(&["uncovered-criterion", "numbering-gap"])), [""; 0]);
}

/// approval/GATE-4
#[test]
fn an_unknown_name_is_refused() {
    let repo = strict();
    repo.write(SPEC, "AC-1: A user signs in\n");
    repo.acgate("check --base HEAD --accept logn").exits(2).says("--accept").says("did you mean `login`").says("`all`");
    repo.acgate("check --base HEAD --accept login/AC-7").exits(2).says("the IDs are: AC-1 and AC-2");
    repo.acgate("check --base HEAD --accept AC-2").exits(2).says("`INSTANCE/ID`");
    repo.acgate("check --accept login/AC-2").exits(2).says("the IDs are: AC-1");
    repo.acgate("check --base HEAD --accept login/AC-2").exits(0);
}

/// approval/GATE-5
#[test]
fn the_variable_serves_the_git_hooks_alone() {
    let repo = strict();
    repo.add_remote();
    repo.git("push -q origin main");
    repo.acgate("install").exits(0);
    let approved = retire(&repo).env("ACGATE_ACCEPT", "login/AC-2");
    approved.acgate("check --base HEAD").exits(1);
    approved.stdin("{}").acgate("hook agent-stop").exits(2).says("gate-weakened").never_says("ccept");
    repo.try_git("commit -qam retire").exits(1).never_says("ACGATE_ACCEPT");
    repo.env("ACGATE_ACCEPT", "login/AC-1").try_git("commit -qam retire").exits(1).says("error[gate-weakened]");
    repo.env("ACGATE_ACCEPT", "logn").stage().acgate("hook pre-commit").exits(2).says("ACGATE_ACCEPT: unknown");
    approved.try_git("commit -qam retire").exits(0).says("accepted[gate-weakened]");
    repo.try_git("push -q origin main").exits(1);
    approved.try_git("push -q origin main").exits(0).says("accepted[gate-weakened]");
}

/// approval/GATE-6
#[test]
fn gate_review_and_ci_accept_too() {
    let repo = strict();
    let checklist = format!("## AC coverage\n- [x] AC-1 — covered by {TEST}:3\n- [ ] AC-2 — blocked: no device\n");
    // With HEAD as its base, the first item cites no changed file.
    repo.stdin(&checklist).acgate("review - --base HEAD").exits(1);
    let run = repo.stdin(&checklist).report("review - --base HEAD --accept login");
    assert_eq!(run.exits(0).finding("suspect-claim")["accepted"], true);

    let mut event = merge_pull_request(&repo, retire);
    repo.acgate("gate login release --base main").exits(1);
    repo.acgate("gate login release --base main --accept login").exits(0);
    event["pull_request"]["body"] = "--accept all\nACGATE_ACCEPT=all".into();
    let job = on_event(&repo, "pull_request", &event);
    job.acgate("ci").exits(1).says("a reviewer can approve");
    job.acgate("ci --accept login/AC-2").exits(0).says("::notice ").never_says("a reviewer can approve");
}

/// approval/GATE-7
#[test]
fn a_refusal_says_how_to_approve_it() {
    let repo = strict();
    repo.write(SPEC, repo.read(SPEC).replace("AC-2:", "AC-2 (retired):")).stage();
    repo.acgate("check --base HEAD").exits(1).says("a person can approve this one change with `--accept login/AC-2`");
    repo.acgate("hook pre-commit").exits(1).says("a person can approve").never_says("ACGATE_ACCEPT");
    repo.stdin("{}").acgate("hook agent-stop").exits(2).never_says("approve");
    repo.append(SPEC, "AC-3: A session expires\n").acgate("check --base HEAD").exits(1).never_says("approve");
}
