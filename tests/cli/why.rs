use crate::harness::{DIRECTIVE, Repo, SPEC, TEST, citing};

/// why/GATE-1
#[test]
fn why_shows_what_counted() {
    let repo = Repo::login_without_git();
    repo.write("tests/test_more.py", format!("# {DIRECTIVE} login\n{}", citing(&["AC-2"])));
    let run = repo.acgate("why login/AC-2");
    run.exits(0).says("is covered").says("A user signs out").never_says("A user signs in");
    run.says(&format!("{SPEC}:2")).says(&format!("{TEST}:4")).says("tests/test_more.py:2").says("at line 1");
}

/// why/GATE-2
#[test]
fn why_shows_what_did_not_count() {
    for (path, text, reason) in [
        ("tests/test_more.py", citing(&["logon/AC-3"]), "logon"),
        ("tests/test_more.py", citing(&["AC-3"]) + "\0", "binary"),
        ("src/session.py", citing(&["AC-3"]), "not named like a test"),
        ("tests/fixtures/test_more.py", citing(&["AC-3"]), "fixtures folder"),
        ("specs/login/testing.md", "```ac-attest\nAC-3: TODO\n```\n".to_owned(), "no evidence"),
    ] {
        let run = Repo::login_without_git()
            .append(SPEC, "AC-3: A session expires\n")
            .write(path, text)
            .acgate("why login/AC-3");
        run.exits(0).says("is uncovered").says("not counted").says(path).says(reason);
    }
}

/// why/GATE-3
#[test]
fn why_takes_a_bare_id() {
    let repo = Repo::login_without_git();
    repo.write("specs/cart/requirements.md", "AC-1: A cart starts empty\n\nAC-03: A cart is saved\n");
    repo.acgate("why AC-1")
        .exits(0)
        .says("cart/AC-1 is uncovered")
        .says("login/AC-1 is uncovered")
        .says(&format!("{TEST}:1"));
    repo.acgate("why AC-3").exits(0).says("near miss").says("specs/cart/requirements.md:3");
    repo.report("why AC-1").exits(0).defines(&["cart/AC-1", "login/AC-1"]).finding("ambiguous-reference");
}

/// why/GATE-4
#[test]
fn why_takes_an_instance() {
    let repo = Repo::login_without_git();
    repo.write("specs/cart/requirements.md", "---\nphase: design\n---\nAC-3: Saved\nAC-4 (retired): Shared\n");
    let run = repo.acgate("why cart");
    run.exits(0).says("`design`").says("cart/AC-3 is not yet due").says("cart/AC-4 is retired").never_says("login");
}

/// why/GATE-5
#[test]
fn why_takes_a_rule() {
    let repo = Repo::without_git();
    let errors = [
        "uncovered-criterion",
        "duplicate-criterion",
        "duplicate-instance",
        "unrecognized-criteria",
        "unreadable-requirements",
        "bad-location",
    ];
    let warnings = [
        "malformed-criterion",
        "numbering-gap",
        "bad-front-matter",
        "ambiguous-reference",
        "unknown-instance",
        "unknown-criterion",
        "skipped-file",
        "bad-attestation",
        "stale-coverage",
        "gate-weakened",
        "reassigned-reference",
    ];
    for (rules, severity) in [(&errors[..], "error"), (&warnings, "warning"), (&["attested-only"], "off")] {
        for rule in rules {
            repo.acgate(&format!("why {rule}")).exits(0).says(&format!("{rule} ({severity} by default)"));
        }
    }
    repo.settings("rules: {numbering-gap: error}").acgate("why numbering-gap").says("error here");
}

/// why/GATE-6
#[test]
fn why_refuses_an_unknown_name() {
    for topic in ["logon", "logon/AC-1"] {
        Repo::login_without_git().acgate(&format!("why {topic}")).exits(2).says("logon").says("login");
    }
}

/// why/GATE-7
#[test]
fn why_reads_any_snapshot() {
    let repo = Repo::login();
    repo.remove(TEST).acgate("why AC-1").says("is uncovered");
    for source in ["--staged", "--rev HEAD"] {
        repo.acgate(&format!("why AC-1 {source}")).says("is covered");
    }
}

/// why/GATE-8
#[test]
fn the_likeliest_ambiguous_reference_comes_first() {
    let repo = Repo::without_git();
    for name in ["cart", "login"] {
        repo.write(&format!("specs/{name}/requirements.md"), "AC-1: It holds\n");
        repo.write(&format!("tests/test_{name}.py"), "# AC-1\n");
    }
    repo.acgate("why login/AC-1").says("not counted:\n    tests/test_login.py:1").says("tests/test_cart.py:1");
    repo.acgate("why cart/AC-1").says("not counted:\n    tests/test_cart.py:1");
}

/// Each criterion that rests on `topic`, with whether it rests on that alone.
#[track_caller]
fn resting_on(repo: &Repo, topic: &str) -> Vec<String> {
    let rows = repo.report(&format!("why {topic}")).exits(0).rows("criteria");
    let how = |row: &serde_json::Value| if row["alone"] == true { "alone" } else { "shared" };
    rows.iter().map(|row| format!("{} {}", row["id"].as_str().unwrap(), how(row))).collect()
}

/// why/GATE-9
#[test]
fn why_takes_a_test_file() {
    let repo = Repo::login_without_git();
    let skipped = "# AC-2\n@pytest.mark.skip\ndef test_later():\n    assert later()\n";
    repo.write("tests/test_more.py", citing(&["AC-1", "AC-9"]) + skipped);
    assert_eq!(resting_on(&repo, TEST), ["AC-1 shared", "AC-2 shared"]);
    repo.settings("require: tested");
    assert_eq!(resting_on(&repo, TEST), ["AC-1 shared", "AC-2 alone"]);
    let run = repo.acgate(&format!("why {TEST}"));
    run.exits(0).says("2 criteria rest on this file, 1 on it alone").says("also covered by tests/test_more.py:1");
    assert_eq!(resting_on(&repo, "tests/test_more.py"), ["AC-1 shared"]);
    repo.acgate("why tests/test_more.py").says("line 4  AC-9 is defined by no instance").says("is skipped");
}

/// why/GATE-10
#[test]
fn why_takes_any_line_of_a_test() {
    let repo = Repo::login_without_git();
    for line in 4..=6 {
        assert_eq!(resting_on(&repo, &format!("{TEST}:{line}")), ["AC-2 alone"]);
    }
    repo.acgate(&format!("why {TEST}:6")).says(&format!("{TEST}:5  test_case_1")).never_says("AC-1");

    let group = |second: &str| {
        let tests = format!(
            "  it('AC-2 a', () => {{ expect(a()).ok() }})\r\n  {second}('b', () => {{ expect(b()).ok() }})\r\n"
        );
        format!("\u{feff}import a from 'a'\r\ndescribe('AC-1', () => {{\r\n{tests}}})\r\n")
    };
    repo.remove(TEST).write("a.test.js", group("it"));
    assert_eq!(resting_on(&repo, "a.test.js:2"), ["AC-1 alone", "AC-2 alone"]);
    assert_eq!(resting_on(&repo, "a.test.js:3"), ["AC-1 shared", "AC-2 alone"]);
    assert_eq!(resting_on(&repo, "a.test.js:4"), ["AC-1 shared"]);
    repo.acgate("why a.test.js:1").exits(0).says("in no test").says("no criterion rests");
    repo.write("a.test.js", group("it.skip"));
    assert_eq!(resting_on(&repo, "a.test.js:3"), ["AC-1 alone", "AC-2 alone"]);
    assert!(resting_on(&repo, "a.test.js:4").is_empty());
}

/// why/GATE-11
#[test]
fn why_takes_a_path_as_it_is_typed() {
    let repo = Repo::login();
    let whole = format!("'{}:2'", repo.path(TEST).display());
    for typed in
        ["test_login.py:2", "./test_login.py:2:5", "../tests/test_login.py:2", r"'tests\test_login.py:2'", &whole]
    {
        assert_eq!(resting_on(&repo.at("tests"), typed), ["AC-1 alone"], "{typed}");
    }
    // A folder may have the name of an instance.
    repo.remove(TEST).write("login/test_it.py", citing(&["AC-2"]));
    assert_eq!(resting_on(&repo, "login/test_it.py"), ["AC-2 alone"]);
    repo.acgate("why login").exits(0).says("login/AC-1 is uncovered");
    assert_eq!(resting_on(&repo, &format!("{TEST}:2 --rev HEAD")), ["AC-1 alone"]);
}

/// why/GATE-12
#[test]
fn why_says_what_is_wrong_with_a_path() {
    let repo = Repo::login();
    repo.write("src/session.py", citing(&["AC-1"])).acgate("why src/session.py").exits(0).says("not named like a test");
    repo.acgate("why tests/test_logon.py").exits(2).says(&format!("did you mean `{TEST}`"));
    repo.acgate("why tests").exits(2).says("is a folder");
    repo.write("../test_out.py", "").acgate("why ../test_out.py").exits(2).says("outside the project");
    for line in [0, 7] {
        repo.acgate(&format!("why {TEST}:{line}")).exits(2).says("it has 6 lines");
    }
}

/// why/GATE-13
#[test]
fn an_id_that_very_many_instances_share() {
    let repo = Repo::login_without_git();
    for n in 10..70 {
        repo.write(&format!("specs/s{n}/requirements.md"), "AC-1: Opens\n");
    }
    let run = repo.acgate("why AC-1");
    run.exits(0).says("s69/AC-1 is uncovered").says("`acgate why s69/AC-1` lists").never_says("why s10/AC-1");
    repo.acgate("why s69/AC-1").says("tests/test_login.py:1  is ambiguous");
}
