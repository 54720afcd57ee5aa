use crate::harness::{Repo, SPEC, TEST, citing};

const NOTES: &str = "specs/login/testing.md";

/// A project in which no test cites AC-3.
fn untested() -> Repo {
    let repo = Repo::without_git();
    repo.write_login().append(SPEC, "AC-3: The form fits a phone\n");
    repo
}

fn block(entries: &str) -> String {
    format!("\n```ac-attest\n{entries}\n```\n")
}

/// attestation/GATE-1
#[test]
fn an_attestation_covers_and_is_shown_apart() {
    for path in [NOTES, SPEC] {
        let repo = untested();
        repo.write(NOTES, "").append(path, &block("AC-3: Opened it on a small phone"));
        let run = repo.report("check");
        let criterion = run.exits(0).finds_only(&[]).criterion("login/AC-3");
        assert!(
            criterion["attested"] == true && criterion["covered"] == true && criterion["evidence"] == "none",
            "{run}"
        );
        repo.acgate("check").says("2 covered").says("1 attested").says("Opened it on a small phone");
    }
}

/// attestation/GATE-1
#[test]
fn a_very_long_entry_ends_at_the_next() {
    let entries = format!("AC-2: Signed out\n{}AC-3: TODO\nLooks fine", "and in\n".repeat(20_000));
    let run = untested().write(NOTES, block(&entries)).report("check");
    assert_eq!(run.exits(1).criterion("login/AC-3")["covered"], false, "{run}");
}

/// attestation/GATE-2
#[test]
fn other_places_attest_nothing() {
    let entry = block("AC-3: Opened it on a small phone");
    for (path, text) in [
        ("testing.md", entry.clone()),
        ("specs/cart/testing.md", entry.clone()),
        ("specs/login/notes.md", entry.clone()),
        (NOTES, entry.replace("ac-attest", "text")),
        (NOTES, entry.replace("AC-3", "cart/AC-3")),
        (NOTES, format!("<!--{entry}-->\n")),
        (NOTES, format!("````md{entry}````\n")),
        (NOTES, "## AC coverage\n- [x] AC-3: The form fits a phone — covered by tests/test_login.py:2\n".to_owned()),
    ] {
        untested().write(path, text).report("check").exits(1).covers(&["login/AC-1", "login/AC-2"]);
    }
}

/// attestation/GATE-3
#[test]
fn placeholders_are_no_evidence() {
    let repo = untested();
    let notes = ["TODO: check by hand", "todo check by hand"];
    for evidence in
        ["", "  ", "TODO", "tbd.", "<evidence>", "...", "-", "MISSING", "not yet covered"].iter().chain(&notes)
    {
        let run = repo.write(NOTES, block(&format!("AC-3: {evidence}"))).report("check");
        run.exits(1).finds("bad-attestation", &[&format!("{NOTES}:3")]);
    }
}

/// attestation/GATE-3
#[test]
fn evidence_may_start_like_a_placeholder() {
    let repo = untested();
    repo.write("todo/run.md", "It fits.\n").write("TODO.md", "It fits.\n");
    for evidence in ["Todo lists fit on a phone", "WIP limit seen on the board", "`todo/run.md:1`", "TODO.md:1"] {
        repo.write(NOTES, block(&format!("AC-3: {evidence}"))).report("check").exits(0).finds_only(&[]);
    }
}

/// attestation/GATE-4
#[test]
fn cited_places_must_exist() {
    let repo = untested();
    repo.write("docs/phone.md", "It fits.\n\nTwice.\n").write("../outside.md", "It fits.\n");
    for evidence in ["see docs/phone.md:1", "see `docs/phone.md:3`.", "checked at 10:30 on a 16:9 screen"] {
        repo.write(NOTES, block(&format!("AC-3: {evidence}"))).report("check").exits(0).finds_only(&[]);
    }
    for place in [
        "docs/gone.md:1",
        "docs/phone.md:4",
        "docs/phone.md:0",
        "docs/phone.md:2",
        "../outside.md:1",
        "docs/phone.md:1 and (docs/gone.md:1)",
    ] {
        let run = repo.write(NOTES, block(&format!("AC-3: see {place}"))).report("check");
        run.exits(1).finds_only(&["bad-location", "uncovered-criterion"]);
    }
}

/// attestation/GATE-5
#[test]
fn an_undefined_id_cannot_be_attested() {
    let run = untested().write(NOTES, block("AC-30: Opened it on a small phone")).report("check");
    run.exits(1).finds("unknown-criterion", &[&format!("{NOTES}:3")]);
}

/// attestation/GATE-6
#[test]
fn attestation_can_be_forbidden() {
    let repo = untested();
    repo.write(NOTES, block("AC-1: Signed in by hand\nAC-3: Opened it on a small phone"));
    let run = repo.settings("rules: {attested-only: error}").report("check");
    assert_eq!(run.exits(1).finds_only(&["attested-only"]).finding("attested-only")["id"], "AC-3");
}

/// attestation/GATE-7
#[test]
fn blocked_and_missing_places_attest_nothing() {
    let repo = Repo::without_git();
    let passing = ["blocked: #4", "see Makefile:99"].into_iter().filter(|evidence| {
        repo.write(SPEC, format!("AC-1: x\n\n```ac-attest\nAC-1: {evidence}\n```\n")).acgate("check").status == Some(0)
    });
    assert_eq!(passing.collect::<Vec<_>>(), [""; 0]);
}

/// attestation/GATE-8
#[test]
fn work_that_is_not_done_is_not_attested() {
    let unfinished = [
        "not implemented yet",
        "Not yet implemented.",
        "**Not implemented**",
        "Export isn't built; see the plan",
        "this has not been tested yet",
        "Looked at the design, but it is not implemented yet",
        "will be done in the next sprint",
        "Deferred to version 2",
        "work in progress",
        "unverified",
    ];
    let sound = [
        "Saw the \"not implemented yet\" banner in Firefox",
        "Not tested automatically; checked by hand on an iPad",
        "Checked by hand that accounts which are not yet verified cannot sign in",
        "The API answered 501 Not Implemented when called with curl",
        "Checked on staging; will be automated later",
        "Planned outage page was shown on staging",
    ];
    let repo = Repo::login_without_git();
    repo.write(TEST, citing(&["AC-1"]));
    let check = |evidence| {
        repo.write("specs/login/testing.md", format!("```ac-attest\nAC-2: {evidence}\n```\n")).report("check")
    };
    for evidence in unfinished {
        check(evidence).exits(1).finds_only(&["bad-attestation", "uncovered-criterion"]).says("the work is not done");
    }
    for evidence in sound {
        check(evidence).exits(0).finds_only(&[]);
    }
}

/// attestation/GATE-9
#[test]
fn ci_prints_attestations() {
    let repo = Repo::login();
    repo.write("specs/login/testing.md", "```ac-attest\nAC-2: Signed out by hand\n```\n");
    repo.acgate("ci").exits(0).says("attested: login/AC-2 at specs/login/testing.md:2: Signed out by hand");
}
