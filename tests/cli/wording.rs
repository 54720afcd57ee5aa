use crate::harness::{DIRECTIVE, Repo, Run, SPEC, TEST, citing};

/// Compares two versions of the spec, in a project whose one test file cites `citations`.
fn compare(before: &str, after: &str, citations: &[&str]) -> Run {
    let repo = Repo::new();
    repo.write(SPEC, before).write(TEST, citing(citations)).commit().write(SPEC, after);
    repo.report("check --base HEAD")
}

/// wording/GATE-1
#[test]
fn tidying_a_criterion_is_not_rewording_it() {
    for (before, after) in [
        ("- AC-1: a kettle boils\n", "1. **AC-1:** A kettle boils.\n"),
        ("AC-1: It says \"hot\", then stops\n", "- [x] AC-1: It says “`hot`”; then *stops*!\n"),
        ("- AC-1: It stops\n  - at 100\n  - when dry\n", "- AC-1: It stops:\n  1. At 100.\n  2. When dry.\n"),
    ] {
        compare(before, after, &[]).exits(0).finds_only(&["uncovered-criterion"]);
        compare(before, after, &["AC-1"]).exits(0).finds_only(&[]);
    }
}

/// wording/GATE-2
#[test]
fn a_sign_an_operator_or_a_decimal_point_is_wording() {
    for (before, after) in [("t > 5", "t < 5."), ("-5", "5"), ("1.5 s", "15 s"), ("t != 5", "t = 5")] {
        let (before, after) = (format!("- AC-1: It stops at {before}\n"), format!("- AC-1: It stops at {after}\n"));
        compare(&before, &after, &[]).exits(1);
        compare(&before, &after, &["AC-1"]).finds_only(&["stale-coverage"]);
    }
}

/// wording/GATE-3
#[test]
fn giving_words_an_id_makes_no_new_debt() {
    for (before, after) in [
        ("- A kettle boils\n", "- AC-1: A kettle boils\n"),
        ("1. a kettle\n   boils\n   - fast\n", "- AC-1: A kettle boils.\n  - Fast\n"),
        ("It boils. It stops.\n", "- AC-1: It boils.\n- AC-2: It stops.\n"),
        ("| 1 | It boils |\n|---|---|\n| 2 | It stops |\n", "- AC-1: It boils\n- AC-2: It stops\n"),
        ("- R1: It boils\n", "- AC-1: It boils\n"),
    ] {
        compare(before, after, &[]).exits(0).says("uncovered-criterion");
    }
}

/// wording/GATE-3
#[test]
fn words_that_were_other_hidden_or_not_due_are_new_debt() {
    for (before, after) in [
        ("- A kettle boils slowly\n", "- AC-1: A kettle boils\n"),
        ("- A kettle boils\n", "- AC-1: A kettle boils\n  - within a minute\n"),
        ("- A kettle boils\n", "- A kettle boils\n- AC-1: A kettle boils\n"),
        ("- AC-1: A kettle boils\n", "- AC-1: A kettle boils\n- AC-2: A kettle boils\n"),
        ("<!--\n- A kettle boils\n-->\n", "- AC-1: A kettle boils\n"),
        ("---\nphase: design\n---\n- A kettle boils\n", "- AC-1: A kettle boils\n"),
    ] {
        compare(before, after, &[]).exits(1);
    }
}

/// wording/GATE-4
#[test]
fn debt_follows_a_wording_to_its_new_id() {
    let before = "- AC-1: It boils\n- AC-2: It stops\n";
    compare(before, "- AC-1: It stops\n- AC-2: It boils\n", &[]).exits(0).never_says("gate-weakened");
    let report = compare(before, "- AC-1: It shines\n- AC-2: It boils\n- AC-3: It stops\n", &[]);
    let new: Vec<_> = report.rows("findings").into_iter().filter(|row| row["new"] == true).collect();
    assert_eq!((new.len(), &new[0]["id"]), (1, &"AC-1".into()));

    let report = compare(before, "- AC-1: It stops\n", &[]);
    assert_eq!(report.exits(0).finding("gate-weakened")["id"], "AC-1");
}

/// wording/GATE-5
#[test]
fn a_moved_test_file_is_the_same_file() {
    let repo = Repo::login();
    repo.append(TEST, &format!("# {DIRECTIVE} nowhere\n")).commit();
    repo.git(&format!("mv {TEST} tests/test_signing_in.py"));
    repo.acgate("check --base HEAD --deny-warnings").exits(0);
    repo.write(SPEC, repo.read(SPEC).replace("signs out", "signs out everywhere"));
    repo.report("check --base HEAD").finds("stale-coverage", &[&format!("{SPEC}:2")]);
}
