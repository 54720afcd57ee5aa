use serde_json::json;

use crate::harness::{ACGATE, Repo, SPEC, TEST, citing};

/// AC-1 and AC-2 are covered, and `more` follows them.
fn login_and(more: &str) -> Repo {
    let repo = Repo::without_git();
    repo.write_login().append(SPEC, more);
    repo
}

/// output/GATE-1
#[test]
fn text_shows_rule_place_source_and_fix() {
    let run = login_and("- **AC-4:** A session expires\n").acgate("check");
    let (warnings, error) = run.exits(1).stdout.split_once("error[uncovered-criterion]").unwrap();
    assert!(warnings.contains("warning[numbering-gap]"), "{run}");
    for part in [&format!("{SPEC}:3"), "3 | - **AC-4:** A session expires", "help:"] {
        assert!(error.contains(part), "no {part:?} in {run}");
    }
    assert_eq!(run.stderr, "");
}

/// output/GATE-2
#[test]
fn the_last_line_is_the_verdict() {
    let repo = login_and("AC-3: Open\nAC-4: Seen\nAC-5 (retired): Gone\n\n```ac-attest\nAC-4: Seen on a phone\n```\n");
    let run = repo.write("specs/cart/requirements.md", "---\nphase: design\n---\nAC-6: Later\n").acgate("check");
    let verdict = "FAIL: 6 criteria, 2 covered, 1 uncovered, 1 attested, 1 retired, 1 not yet due";
    assert!(run.stdout.lines().last().unwrap().starts_with(verdict), "{run}");
    assert_eq!(login_and("").acgate("check").stdout, "PASS: 2 criteria, 2 covered, 0 uncovered\n");
}

/// output/GATE-3
#[test]
fn long_lists_are_cut_short() {
    let repo = login_and(&(3..=14).map(|n| format!("AC-{n}: Case {n}\n")).collect::<String>());
    let shown = |line| repo.acgate(line).stdout.matches("error[uncovered-criterion]").count();
    assert_eq!((shown("check"), shown("check -v")), (10, 12));
    repo.acgate("check").says("2 more").says("12 uncovered");
    let lines: Vec<u64> =
        repo.report("check").rows("findings").iter().map(|row| row["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, Vec::from_iter(3..=14));
}

/// output/GATE-4
#[test]
fn colour_is_off_in_a_pipe() {
    let repo = login_and("AC-3: A session expires\n");
    repo.acgate("check").never_says("\x1b");
    repo.acgate("check --color always").says("\x1b[");
    repo.report("check --color always").never_says("\x1b");
    let forced = repo.env("CLICOLOR_FORCE", "1");
    forced.acgate("check").says("\x1b[");
    forced.acgate("check --color never").never_says("\x1b");
    forced.env("NO_COLOR", "1").acgate("check").never_says("\x1b");
}

/// output/GATE-5
#[test]
fn repository_text_is_inert() {
    let text = "a \x1b]0;title\x07 \u{9b}2J \u{202e} ##[error] b\r::error::c";
    let repo = login_and(&format!("AC-3: {text}\nAC-4: Seen\n\nAC-05: {text}\n\n```ac-attest\nAC-4: {text}\n```\n"));
    repo.write("specs/cart/requirements.md", "---\ninstance: \"x\\e]0;y\\a\\n::error::z\"\n---\nAC-9: Saved\n");
    for line in ["check -v", "check --format json", "why login", "why AC-9", "check absent"] {
        let run = repo.acgate(&format!("{line} --color always"));
        run.says("]0;");
        for active in ["\x1b]", "\x07", "\u{9b}", "\u{202e}", "\r", "##[", "\n::"] {
            run.never_says(active);
        }
    }
}

/// output/GATE-6
#[test]
fn a_closed_pipe_keeps_the_status() {
    let (passing, failing) = (login_and(""), login_and("AC-3: A session expires\n"));
    for (repo, line, status) in [
        (&passing, "check -v", 0),
        (&failing, "check", 1),
        (&failing, "check --format json", 1),
        (&failing, "why login", 0),
        (&passing, "check absent", 2),
        (&passing, "completions bash", 0),
        (&passing, "--help", 0),
    ] {
        let (_, pipe) = std::io::pipe().unwrap();
        let exit = repo.command(ACGATE, line).stdout(pipe.try_clone().unwrap()).stderr(pipe).status().unwrap();
        assert_eq!(exit.code(), Some(status), "{line}");
    }
}

/// output/GATE-7
#[test]
fn json_has_the_documented_keys() {
    let repo = login_and("AC-4: A \"session\" expires\n");
    let run = repo.report("check -v");
    for (actual, expected) in [
        (run.json(), json!({"schema_version": 1, "verdict": "fail"})),
        (run.criterion("login/AC-2"), json!({"covered": true, "references": [{"path": TEST, "line": 4}]})),
        (
            run.criterion("login/AC-4"),
            json!({
                "text": "A \"session\" expires", "path": SPEC, "line": 3, "retired": false, "due": true,
                "evidence": "none", "attested": false, "covered": false, "references": [],
            }),
        ),
        (run.finding("numbering-gap"), json!({"severity": "warning", "instance": "login", "id": null})),
        (
            run.finding("uncovered-criterion"),
            json!({"severity": "error", "path": SPEC, "line": 3, "id": "AC-4", "new": true}),
        ),
    ] {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(actual.get(key), Some(value), "{key} from {run}");
        }
    }
    assert!(run.finding("uncovered-criterion")["message"].as_str().unwrap().contains("AC-4"));
    assert_eq!(repo.write(TEST, citing(&["AC-1", "AC-2", "AC-4"])).report("check").json()["verdict"], "pass");
}

/// output/GATE-8
#[test]
fn output_is_stable() {
    let repo = Repo::new();
    for name in ["b", "a-b", "a", "a/b2", "C"] {
        repo.write(&format!("specs/{name}/requirements.md"), "AC-1: x\nAC-3: y\n");
        repo.write(&format!("tests/{name}.py"), citing(&["AC-1", "a/AC-3", "AC-9"]));
    }
    repo.commit();
    for format in ["text", "json"] {
        let output = |source| repo.acgate(&format!("check --format {format} {source}")).exits(1).stdout.clone();
        assert_eq!([output("--staged"), output("--rev HEAD")], [output(""), output("")]);
    }
}

/// output/GATE-9
#[test]
fn completions_name_the_commands() {
    let repo = Repo::without_git();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        repo.acgate(&format!("completions {shell}")).exits(0).says("uninstall").says("staged");
    }
    repo.acgate("completions dos").exits(2).says("bash");
}

/// output/GATE-10
#[test]
fn a_pass_with_old_errors_is_no_clean_pass() {
    let repo = Repo::login();
    repo.append(SPEC, "AC-3: Open\n").commit();
    let old_debt = "PASS: nothing new; 1 of 3 criteria still uncovered (1 old error)\n";
    assert_eq!(repo.acgate("check --base HEAD").exits(0).stdout, old_debt);
    repo.append(SPEC, "AC-5 (retired): Gone\n");
    repo.acgate("check --base HEAD").exits(0).says("PASS: no new errors; 4 criteria, 2 covered, 1 uncovered");
}

/// output/GATE-11
#[test]
fn help_asks_for_a_test_first() {
    let repo = Repo::without_git();
    let run = repo.write(SPEC, "AC-1: A user signs in\n").acgate("check");
    run.says("no test cites it").says("help: write a test that checks it").never_says("acgate link");
    let run = repo.write("tests/test_other.py", "def test_other():\n    assert other()\n").acgate("check");
    run.says("help: write a test that checks it").says("`acgate link login`");
}
