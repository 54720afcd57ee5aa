use crate::harness::{DIRECTIVE, Repo, SPEC, TEST, citing};

const KIRO: &str = "### Requirement 1: Sign in\n\n**User Story:** As a user\n\n#### Acceptance Criteria\n\n\
                    1. WHEN a THEN b\n2. WHEN c THEN d\n   1. a detail\n3. WHEN e THEN f\n\n\
                    ### Requirement 2\n\n#### Acceptance Criteria\n\n1. WHEN g THEN h\n1. WHEN i THEN j\n";

fn numbered(last: u32) -> String {
    (1..=last).map(|n| format!("- AC-{n}: Rule {n} holds\n")).collect()
}

/// Each row is a requirements file, and its criteria as `ID=text`, with `~` after a retired ID.
#[track_caller]
fn assert_defined(settings: &str, rows: &[(&str, &str)]) {
    let repo = Repo::without_git();
    for (n, (text, _)) in rows.iter().enumerate() {
        repo.write(&format!("specs/case{n}/requirements.md"), format!("{text}\n"));
    }
    let criteria = repo.settings(settings).report("check").rows("criteria");
    let show = |it: &serde_json::Value| {
        let mark = if it["retired"] == true { "~" } else { "" };
        format!("{}{mark}={}", it["id"].as_str().unwrap(), it["text"].as_str().unwrap())
    };
    let read = |n| criteria.iter().filter(|it| it["instance"] == format!("case{n}")).map(show).collect::<Vec<_>>();
    let results = rows.iter().enumerate().map(|(n, row)| (row, read(n).join("; ")));
    assert_eq!(results.filter(|(row, found)| row.1 != found).collect::<Vec<_>>(), []);
}

/// Each row is a test file, and the criteria that it cites, without `login/` and `AC-`.
#[track_caller]
fn assert_cited(repo: &Repo, rows: &[(&str, &str)]) {
    let path = |n| format!("tests/test_{n}.py");
    rows.iter().enumerate().for_each(|(n, (text, _))| _ = repo.write(&path(n), format!("{text}\n")));
    let criteria = repo.report("check").rows("criteria");
    let cited = |n| {
        let is_cited =
            |it: &&serde_json::Value| it["references"].as_array().unwrap().iter().any(|at| at["path"] == path(n));
        let names = criteria.iter().filter(is_cited).map(|it| format!("{}/{}", it["instance"], it["id"]));
        names.collect::<Vec<_>>().join(" ").replace('"', "").replace("login/", "").replace("AC-", "")
    };
    let results = rows.iter().enumerate().map(|(n, row)| (row, cited(n)));
    assert_eq!(results.filter(|(row, found)| row.1 != found).collect::<Vec<_>>(), []);
}

/// grammar/GATE-1
#[test]
fn loose_definitions_take_any_separator() {
    let rows = [
        ("- AC-1 One", "AC-1=One"),
        ("1. [ ] **AC-1** — One", "AC-1=One"),
        ("### AC-1. One", "AC-1=One"),
        ("### AC-1\n\nOne", "AC-1=One"),
        ("[AC-1] One\nand more", "AC-1=One and more"),
        ("AC-1：一", "AC-1=一"),
        ("AC-1 One\nAC-2 Two", "AC-1=One; AC-2=Two"),
        ("- AC-1 - 3 tries lock it", "AC-1=3 tries lock it"),
        ("| ID | State | Text |\n|--|--|--|\n| AC-1 | done | A user signs in |", "AC-1=A user signs in"),
        ("#### Scenario: AC-1 One", "AC-1=One"),
        ("Szenario: AC-1 Eins\n\nシナリオ: AC-2 二", "AC-1=Eins; AC-2=二"),
        ("- ~~AC-1~~ One\n- AC-2 (retired) Two\n- AC-3 ~~Old~~ new", "AC-1~=One; AC-2~=Two; AC-3=~~Old~~ new"),
        ("- AC-1, AC-2 are done\n- AC-3 and AC-4 too\n- AC-5/6 too\n- AC-7..AC-9\n- AC-10〜12", ""),
        ("See AC-1 for more\n\nThis wraps before\nAC-2 and goes on", ""),
        ("- AC-1's test\n- AC-01 One\n- AC-1.2 One\n- cart/AC-1 One", ""),
        ("<!-- AC-1 One -->\n\n```\nAC-2 Two\n```", ""),
    ];
    assert_defined("definitions: loose", &rows);
    assert_defined("definitions: strict", &rows.map(|(text, _)| (text, "")));
}

/// grammar/GATE-2
#[test]
fn the_first_loose_definition_wins() {
    let repo = Repo::without_git();
    repo.write_login().settings("definitions: loose");
    repo.write(SPEC, "- AC-1 One\n- AC-2: Two\n\n## Notes\n\n- AC-1: Again\n- AC-2 (retired): Again\n");
    let report = repo.report("check");
    report.finds_only(&[]).covers(&["login/AC-1", "login/AC-2"]);
    assert_eq!(report.criterion("login/AC-1")["text"], "One");
    assert_eq!(report.criterion("login/AC-2")["retired"], false);
}

/// grammar/GATE-3
#[test]
fn kiro_numbers_the_criteria_of_each_requirement() {
    let all = "1.1=WHEN a THEN b; 1.2=WHEN c THEN d; 1.3=WHEN e THEN f; 2.1=WHEN g THEN h; 2.2=WHEN i THEN j";
    let rows = [
        (KIRO, all),
        ("## 要件 3\n\n### 受け入れ基準\n\n1. 一", "3.1=一"),
        ("## Requirement 4\n\n- 4.1 One\n- 4.2 ~~Two~~", "4.1=One; 4.2~=Two"),
        ("## Requirement 1\n\n1. A step\n\n**Acceptance Criteria**\n\n1. One\n\n## Notes\n\n1. A note", "1.1=One"),
        ("- AC-1: One\n\n## Requirement 1\n\n1. Two", "AC-1=One; 1.1=Two"),
        ("## Introduction\n\n1. A goal\n\n```\n## Requirement 1\n\n1. A sample\n```", ""),
    ];
    assert_defined("definitions: kiro", &rows);

    let repo = Repo::without_git();
    repo.settings("definitions: kiro")
        .write(SPEC, format!("{KIRO}\n### Speed\n\n#### Acceptance Criteria\n\n1. Fast\n"));
    repo.report("check").finds("malformed-criterion", &[&format!("{SPEC}:23")]);
    repo.write(SPEC, format!("<!--\n{KIRO}")).report("check").exits(1).finding("unreadable-requirements");
}

/// grammar/GATE-4
#[test]
fn a_kiro_number_counts_only_after_its_word() {
    let repo = Repo::without_git();
    let rows = [
        ("# Requirement 2.1", "2.1"),
        ("# **Validates: Requirements 1.1, 1.3 and 2.2**", "1.1 1.3 2.2"),
        ("# _Requirements: 1.2_", "1.2"),
        ("# login/Requirements 1.1, 1.2.", "1.1 1.2"),
        ("# Requirements 1.1-1.3", "1.1 1.3"),
        ("# Requirement 1.1 - 2.1 seconds at most", "1.1"),
        ("# Requirement 1.1 allows 1.2 seconds", "1.1"),
        ("# version 1.1, Property 1.2, Req 1.3, Requirement 1, Requirement 1.10, Requirement 1.1.2", ""),
        ("# Requirement 1.1a, Requirement 1.2_b", ""),
    ];
    assert_cited(repo.write(SPEC, KIRO).settings("definitions: kiro"), &rows);
    repo.remove("tests").settings("definitions: kiro\nreferences: loose");
    assert_cited(&repo, &[("# Requirements 1.1-1.3", "1.1 1.2 1.3"), ("# Req 2.1", "2.1"), ("# 1.1-1.3", "")]);
}

/// grammar/GATE-5
#[test]
fn fenced_definitions_are_read_when_asked_for() {
    let rows = [
        ("```\nAC-1: One\nAC-2: Two\n```", "AC-1=One; AC-2=Two"),
        ("```ac-attest\nAC-1: Seen by hand\n```", ""),
        ("<!--\nAC-1: One\n-->", ""),
    ];
    assert_defined("fenced_definitions: true", &rows);
    let gherkin = "```gherkin\nScenario Outline: AC-1 One\n  Given a user\n```";
    assert_defined("fenced_definitions: true\ndefinitions: loose", &[(gherkin, "AC-1=One")]);
    assert_defined("fenced_definitions: true", &[(gherkin, "")]);
}

/// grammar/GATE-6
#[test]
fn loose_references_read_shorthand_and_nothing_else() {
    let repo = Repo::without_git();
    let rows = [
        ("# AC-1/2/4", "1 2 4"),
        ("# AC-1..AC-4", "1 2 3 4"),
        ("# AC-2〜AC-4", "2 3 4"),
        ("# AC-1 – AC-3", "1 2 3"),
        ("# AC-1..3/5 hold", "1 2 3 5"),
        ("# (AC-1 〜 3)", "1 2 3"),
        ("# AC-4..AC-2", "2 4"),
        ("# AC-1 – 5 wrong passwords lock it", "1"),
        ("# AC-1... 3 times", "1"),
        ("# AC-1 ~4 seconds", "1"),
        ("# AC-1 - AC-4 is the reverse", "1 4"),
        ("# AC-1, 3 times; AC-1 / 4; AC-1/2.5; AC-1/2nd; AC-1/02; AC-3-5", "1"),
        ("# AC-1..\n# AC-4", "1 4"),
        ("# AC-1..AC-4 acgate-ignore", ""),
        ("def test_ac_1_locks(): pass", "1"),
        ("func TestAC2Locks(", "2"),
        ("fn ac3_and_ac4_lock()", "3 4"),
        ("test_mac_1 test_ac_12 test_ac_01 test_ac_1a TestHVAC1 latest_ac_1 ac_1 = 2", ""),
    ];
    assert_cited(repo.write(SPEC, numbered(5)).settings("references: loose"), &rows);
    repo.remove("tests").settings("references: strict");
    assert_cited(&repo, &[("# AC-1/2, AC-3..AC-5", "1 3 5"), ("def test_ac_1_locks(): pass", "")]);

    repo.remove("tests").write(SPEC, "- AC-01: a\n- AC-01.2: b\n- AC-02: c\n- AC-03: d\n");
    let rows = [("# AC-01..03", "01 02 03"), ("def test_ac_01_2(): pass", "01.2"), ("test_ac_1 AC-1", "")];
    assert_cited(repo.settings("references: loose\nid_pattern: 'AC-[0-9]+(\\.[0-9])?'"), &rows);
}

/// grammar/GATE-7
#[test]
fn a_blanket_range_counts_only_its_ends() {
    let repo = Repo::without_git();
    let rows = [
        ("# AC-1..AC-999999999", "1"),
        ("# AC-1..99999999999999999999999", "1"),
        ("# AC-1..AC-201", "1 2 3"),
        ("# AC-1..AC-202", "1"),
    ];
    assert_cited(repo.write(SPEC, numbered(3)).settings("references: loose"), &rows);
    let ends = ["tests/test_0.py:1", "tests/test_1.py:1", "tests/test_2.py:1", "tests/test_3.py:1"];
    repo.report("check").finds("unknown-criterion", &ends);
}

/// grammar/GATE-8
#[test]
fn an_attached_instance_carries_along_its_list() {
    let repo = Repo::without_git();
    repo.write(SPEC, numbered(4)).write("specs/cart/requirements.md", numbered(3)).settings("references: loose");
    let rows = [
        ("# cart/AC-1/2", "cart/1 cart/2"),
        ("# cart/AC-1..AC-3", "cart/1 cart/2 cart/3"),
        ("# cart:AC-1, AC-2 and AC-3", "cart/1 cart/2 cart/3"),
        ("# cart/AC-1, login/AC-2/AC-3", "cart/1 2 3"),
        ("# cart/AC-3, AC-4", "cart/3"),
        ("# cart/AC-1 unlike AC-2", "cart/1"),
        ("# cart/AC-1,\n# AC-2", "cart/1"),
        ("# docs/AC-4, docs/AC-1", "4"),
    ];
    assert_cited(&repo, &rows);
    repo.report("check").finds("unknown-instance", &[]);
}

/// grammar/GATE-9
#[test]
fn a_key_stands_for_its_instance_unless_it_is_shared() {
    let repo = Repo::without_git();
    for name in ["REQ-7-in", "REQ-71-cart", "REQ-8-a", "REQ-8-b"] {
        repo.write(&format!("specs/{name}/requirements.md"), numbered(1));
    }
    let directed = format!("# {DIRECTIVE} REQ-71\n# AC-1");
    let rows = [
        ("# REQ-7/AC-1", "REQ-7-in/1"),
        (&directed, "REQ-71-cart/1"),
        ("# REQ-8/AC-1", ""),
        ("# REQ-8-b/AC-1", "REQ-8-b/1"),
    ];
    assert_cited(repo.settings("alias_pattern: 'REQ-[0-9]+'"), &rows);
    repo.report("check").finds("ambiguous-reference", &["tests/test_2.py:1"]);
    repo.report("gate REQ-7 testing").exits(0).defines(&["REQ-7-in/AC-1"]);
    repo.acgate("why REQ-71/AC-1").exits(0).says("REQ-71-cart/AC-1 is covered");

    repo.remove("tests").write(TEST, citing(&["AC-1"]));
    repo.settings("alias_pattern: 'REQ-[0-9]+'\ninstances: {REQ-7: {tests: tests}}");
    repo.report("check").covers(&["REQ-7-in/AC-1"]).finds("unknown-instance", &[]);
}

/// grammar/GATE-10
#[test]
fn a_bad_pattern_names_its_key() {
    let repo = Repo::login();
    for key in ["id_pattern", "alias_pattern"] {
        for pattern in ["AC-(", "", "x*", r"(A)\1", "((A{999}){999}){999}", r"\w{5000}"] {
            repo.settings(&format!("{key}: '{pattern}'"));
            for command in ["check", "init", "fix"] {
                repo.acgate(command).exits(2).says(&format!("traceability.{key}"));
            }
        }
    }
    // This one is explosive only for an engine that backtracks.
    repo.settings("id_pattern: '(A+)+C-[0-9]'").append(TEST, &format!("# {}\n", "A".repeat(50_000)));
    repo.report("check").exits(0).covers(&["login/AC-1", "login/AC-2"]);
}
