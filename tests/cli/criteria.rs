use crate::harness::{Repo, Run, SPEC, TEST, citing};

/// Checks each text as the requirements of its own instance, all in one run, and returns the texts that fail `holds`.
fn exceptions<'a>(texts: &[&'a str], holds: impl Fn(&Run, &str) -> bool) -> Vec<&'a str> {
    let repo = Repo::without_git();
    for (n, text) in texts.iter().enumerate() {
        repo.write(&format!("specs/case{n}/requirements.md"), format!("{text}\n"));
    }
    let run = repo.report("check");
    texts.iter().enumerate().filter(|(n, _)| !holds(&run, &format!("case{n}"))).map(|(_, text)| *text).collect()
}

const NONE: [&str; 0] = [];

fn values(run: &Run, list: &str, instance: &str, key: &str) -> Vec<serde_json::Value> {
    run.rows(list).iter().filter(|row| row["instance"] == instance).map(|row| row[key].clone()).collect()
}

fn rules(run: &Run, instance: &str) -> Vec<serde_json::Value> {
    values(run, "findings", instance, "rule")
}

/// criteria/GATE-1
#[test]
fn decoration_is_taken_off() {
    let forms = [
        "AC-1: signs in",
        "- AC-1: signs in",
        "* AC-1: signs in",
        "+ AC-1: signs in",
        "1. AC-1: signs in",
        "2) AC-1: signs in",
        "- [ ] **AC-1:** signs in",
        "- [x] AC-1: signs in",
        "### AC-1: signs in",
        "> AC-1: signs in",
        "> - **AC-1**: signs in",
        "*AC-1*: signs in",
        "__AC-1:__ signs in",
        "`AC-1`: signs in",
        "`AC-1:` signs in",
        "**AC-1: signs in**",
        "- Story\n    - AC-1: signs in",
        "Some prose\nAC-1: signs in",
        "AC-1: signs in\n---",
        "- AC-1: signs\n  in",
        "AC-1: signs\nin\n\nOther prose",
        "<details>\n\nAC-1: signs in\n\n</details>",
        "<!-- note -->\nAC-1: signs in",
        "AC-1: signs in <!-- note -->",
        "AC-1:signs in",
        "AC-1:\n  signs in",
        "<b>AC-1</b>: signs in",
        "\u{a0}AC-1: signs in",
        "> [!NOTE]\n> AC-1: signs in",
        "**AC coverage**\n- [x] Other\n\n**More**\n- [ ] AC-1: signs in",
    ];
    let is_required = |run: &Run, name: &str| {
        values(run, "criteria", name, "text") == ["signs in"] && rules(run, name) == ["uncovered-criterion"]
    };
    assert_eq!(exceptions(&forms, is_required), NONE);
}

/// criteria/GATE-2
#[test]
fn some_places_define_nothing() {
    let texts = [
        "<!-- AC-1: x -->",
        "<!--\nAC-1: x\n\nAC-2: y\n-->",
        "```\nAC-1: x\n```",
        "~~~md\nAC-1: x\n~~~",
        "Prose\n\n    AC-1: x",
        "```ac-attest\nAC-1: seen by hand\n```",
        "## AC coverage\n- [x] AC-1: x — covered by a.py:1",
        "See AC-1: it matters",
    ];
    assert_eq!(exceptions(&texts, |run, name| values(run, "criteria", name, "id").is_empty()), NONE);
}

/// criteria/GATE-3
#[test]
fn a_repeated_id_is_an_error() {
    let repo = Repo::without_git();
    for repeat in ["AC-1: Something else\n", "AC-1 (retired): A user signs in\n"] {
        let run = repo.write_login().append(SPEC, repeat).report("check");
        run.exits(1).finds("duplicate-criterion", &[&format!("{SPEC}:3")]);
    }
}

/// criteria/GATE-4
#[test]
fn retired_criteria_need_no_test() {
    let forms = [
        "AC-1 (retired): x",
        "AC-1: (retired) x",
        "AC-1 [retired]: x",
        "AC-1: [RETIRED] x",
        "AC-1 (Retired: moved): x",
        "AC-1: (retired: moved) x",
        "~~AC-1~~: x",
        "~~AC-1: x~~",
        "AC-1: ~~x y~~",
        "- [ ] **AC-1** (retired): x",
    ];
    let is_retired =
        |run: &Run, name: &str| values(run, "criteria", name, "retired") == [true] && rules(run, name).is_empty();
    assert_eq!(exceptions(&forms, is_retired), NONE);
    let repo = Repo::without_git();
    repo.write_login().write(SPEC, "AC-1: A user signs in\nAC-2 (retired): A user signs out\n");
    repo.report("check").exits(0).finds_only(&[]);
}

/// criteria/GATE-5
#[test]
fn lookalikes_are_not_retired() {
    let forms = [
        "AC-1: Retired users cannot sign in",
        "AC-1: A user (retired) gets a pension",
        "AC-1: (retired users) see a notice",
        "AC-1: ~~three~~ five tries",
        "AC-1: five ~~tries~~",
        "AC-1: ~~a~~ and ~~b~~",
        "- AC-1: ~~old wording~~\n  new wording",
        "AC-1: ~5 to ~9 tries",
        "## Retired\nAC-1: x",
    ];
    assert_eq!(exceptions(&forms, |run, name| rules(run, name) == ["uncovered-criterion"]), NONE);
}

/// criteria/GATE-6
#[test]
fn near_misses_are_reported() {
    let misses = [
        "AC-01: x",
        "AC-1 : x",
        "AC-1 x",
        "AC:1 x",
        "AC1: x",
        "AC 1: x",
        "ac-1: x",
        "AC-1 — x",
        "AC-1：x",
        "AC-1:",
        "AC1 x",
        "| ID | Text |\n|---|---|\n| AC-1 | x |",
        "```\nAC-1: x\n```",
        "Prose\n\n    AC-1: x",
        "AC\u{2011}1: x",
        "AC\u{2013}1: x",
        "AC\u{2212}1: x",
        "AC-2b: x",
        "AC-MIG-1: x",
        "AC-1.2: x",
        "AC-0: x",
        "- [ ] **ac 01** - x",
        "### AC-1",
        "AC-1 (draft): x",
    ];
    let is_missed = |run: &Run, name: &str| {
        values(run, "criteria", name, "id").is_empty() && rules(run, name).contains(&"malformed-criterion".into())
    };
    assert_eq!(exceptions(&misses, is_missed), NONE);
    let repo = Repo::without_git();
    let run = repo.write_login().append(SPEC, "\nAC-03: A session expires\n").acgate("check");
    run.exits(0).says(&format!("{SPEC}:4")).says("AC-3: A session expires");
}

/// criteria/GATE-7
#[test]
fn talk_of_a_defined_criterion_is_no_near_miss() {
    let texts = [
        "AC-1: x\n\nAC-1 matters most.",
        "AC-1: x\n\n| ID | Owner |\n|---|---|\n| AC-1 | web |",
        "AC-1: x\n\n```\nAC-1: x\n```",
        "AC-1: x\n\nACME ships it.\n\nAC power is needed.",
    ];
    assert_eq!(exceptions(&texts, |run, name| rules(run, name) == ["uncovered-criterion"]), NONE);
}

/// criteria/GATE-8
#[test]
fn gaps_are_reported_once_an_instance() {
    let gaps = |run: &Run, name: &str| rules(run, name).iter().filter(|rule| *rule == "numbering-gap").count();
    let gapped = ["AC-2: x", "AC-1: x\nAC-3: y\nAC-7: z", "AC-1: x\nAC-4000000000: y"];
    assert_eq!(exceptions(&gapped, |run, name| gaps(run, name) == 1), NONE);
    let whole = ["AC-2: x\nAC-1: y", "AC-1: x\nAC-2 (retired): y\nAC-3: z"];
    assert_eq!(exceptions(&whole, |run, name| gaps(run, name) == 0), NONE);
}

/// criteria/GATE-9
#[test]
fn no_criteria_is_a_quiet_pass() {
    let repo = Repo::without_git();
    repo.write(SPEC, "# Login\n\nStill being written.\n").write(TEST, citing(&["AC-9"])).write("tests/blob.py", "\0");
    let run = repo.acgate("gate login testing");
    assert_eq!(run.exits(0).stdout.lines().count(), 1, "{run}");
}

/// criteria/GATE-10
#[test]
fn a_gate_never_checks_nothing_by_accident() {
    let repo = Repo::without_git();
    let kiro = "### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN a user signs in THEN the system SHALL greet them\n2. WHEN idle THEN the system SHALL lock\n";
    for text in ["AC-01: x\nAC-02: y\n", kiro, "- FR-001: x\n- FR-002: y\n"] {
        repo.write(SPEC, text).report("check").exits(1).finding("unrecognized-criteria");
    }
    repo.write("specs/cart/requirements.md", "AC-1: A cart starts empty\n").write(TEST, citing(&["AC-1"]));
    repo.report("check").exits(0).finds_only(&[]);
    repo.write(SPEC, "AC1 x\n\nAC2 y\n").report("gate login testing").exits(1).finding("unrecognized-criteria");
}

/// criteria/GATE-11
#[test]
fn unreadable_requirements_are_never_skipped() {
    let repo = Repo::new();
    repo.write(TEST, citing(&["AC-1"])).settings("max_file_size: 200");
    let large = format!("AC-1: x\n{}", "\n".repeat(200));
    for text in ["AC-1: x\n\0", &large, "AC-1: x\n\n<!-- note\n\nAC-2: y\n", "AC-1: x\n\n```\ncode\n\nAC-2: y\n"] {
        repo.write(SPEC, text).stage();
        for line in ["check", "check --staged", "gate login design"] {
            repo.report(line).exits(1).finding("unreadable-requirements");
        }
    }
}

#[cfg(unix)]
/// criteria/GATE-12
#[test]
fn linked_requirements_are_an_error() {
    let repo = Repo::login();
    repo.git(&format!("mv {SPEC} real.md"));
    std::os::unix::fs::symlink("../../real.md", repo.path(SPEC)).unwrap();
    for line in ["check", "check --staged"] {
        repo.stage().report(line).exits(1).finding("unreadable-requirements");
    }
}

/// criteria/GATE-13
#[test]
fn instances_are_named_by_front_matter_folder_or_stem() {
    let repo = Repo::without_git();
    for path in ["requirements.md", "specs/cart/Requirements.MD", "docs/pay.md"] {
        repo.write(path, "AC-1: x\n");
    }
    repo.write(SPEC, "---\ninstance: auth\ntitle: [a, b]\n---\nAC-1: x\n");
    repo.report("check").defines(&["default/AC-1", "cart/AC-1", "auth/AC-1"]);
    repo.settings("requirements: [docs/*.md, specs/*/requirements.md]");
    repo.report("check").defines(&["pay/AC-1", "cart/AC-1", "auth/AC-1"]);
}

/// criteria/GATE-14
#[test]
fn a_shared_name_drops_no_criteria() {
    let repo = Repo::without_git();
    repo.write_login()
        .write("old/login/requirements.md", "AC-1: A pin works\nAC-2: A pin expires\nAC-3: A pin locks\n");
    let run = repo.report("check");
    run.exits(1)
        .defines(&["login/AC-1", "login/AC-1", "login/AC-2", "login/AC-2", "login/AC-3"])
        .finding("duplicate-instance");
    repo.settings("rules: {duplicate-instance: off}")
        .report("gate login testing")
        .exits(1)
        .finding("uncovered-criterion");
}

/// criteria/GATE-15
#[test]
fn bad_front_matter_leaves_coverage_due() {
    let deep = format!("---\nphase: design\nother: {}{}\n---\nAC-1: x", "[".repeat(1_001), "]".repeat(1_001));
    let texts = [
        &deep,
        "---\nphase: desing\n---\nAC-1: x",
        "---\nphase: [design\n---\nAC-1: x",
        "---\nphase: [design]\n---\nAC-1: x",
        "---\nphase: design\nphase: testing\n---\nAC-1: x",
        "---\nphase: design\n\nAC-1: x",
    ];
    assert_eq!(exceptions(&texts, |run, name| rules(run, name) == ["bad-front-matter", "uncovered-criterion"]), NONE);
}

/// criteria/GATE-16
#[test]
fn rules_at_the_top_hide_no_criterion() {
    let texts = ["---\nAC-1: x\n---", "---\n- AC-1: x\n---", "---\n\nAC-1: x\n\n---\n\nMore"];
    assert_eq!(exceptions(&texts, |run, name| !rules(run, name).is_empty()), NONE);
}

/// criteria/GATE-17
#[test]
fn encodings_are_ordinary_text() {
    let encodings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace("AC-2:", "\x1b[1;32mAC-2\x1b[0m:").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| [text.as_bytes(), b"\n# caf\xe9\n"].concat(),
    ];
    let repo = Repo::new();
    for encode in encodings {
        repo.write(SPEC, encode("---\ninstance: auth\n---\nAC-1: A user signs in\nAC-2: A user signs out\n"));
        repo.write(TEST, encode(&citing(&["AC-1"]))).stage();
        for line in ["check", "check --staged"] {
            let run = repo.report(line);
            run.covers(&["auth/AC-1"]).finds("uncovered-criterion", &[&format!("{SPEC}:5")]);
            assert_eq!(run.criterion("auth/AC-1")["text"], "A user signs in");
        }
    }
}

/// criteria/GATE-18
#[test]
fn an_id_that_almost_opens_its_line_is_a_near_miss() {
    let repo = Repo::without_git();
    repo.write_login();
    let read = |line: &str| repo.write(SPEC, format!("AC-1: In\nAC-2: Out\n\n{line}\n")).report("check");
    for start in ["### 2.1 ", "- [P1] ", "- Criterion ", "- :tada: ", "Also<br>", "| 3 | "] {
        read(&format!("{start}AC-3: Locks")).finds("malformed-criterion", &[&format!("{SPEC}:4")]);
    }
    for prose in ["See AC-3: it is in the cart's spec", "1.2 AC-1: again", "[P1] AC-3 is elsewhere"] {
        read(prose).finds_only(&[]);
    }
}

/// criteria/GATE-19
#[test]
fn a_tests_name_is_no_near_miss() {
    let repo = Repo::without_git();
    let names = "- `ac1_locks_the_account`: passes\n- ac_2_signs_out\n\n```\nAC3_Signs_In ... ok\n```\n";
    repo.write(SPEC, names).report("check").finds_only(&[]);
    repo.write(SPEC, "- AC1_login: A user signs in\n").report("check").finding("malformed-criterion");
}

/// criteria/GATE-13
#[test]
fn notes_that_the_glob_matches_are_an_instance_if_they_have_criteria() {
    let repo = Repo::without_git();
    repo.settings("requirements: specs/*.md").write("specs/login.md", "AC-1: A user signs in\n");
    repo.write("specs/testing.md", "Run by hand.\n").report("check").defines(&["login/AC-1"]);
    repo.write("specs/testing.md", "AC-1: The suite runs offline\n");
    repo.report("check").defines(&["login/AC-1", "testing/AC-1"]);
}
