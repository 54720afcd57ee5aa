mod committed;
mod evidence;
mod forms;
mod issues;
mod pull_requests;

use serde_json::json;

use crate::examples::example;
use crate::harness::{DIRECTIVE, Repo, Run, SPEC, TEST, citing};

pub const NOTES: &str = "specs/login/testing.md";
const FIRST: &str = "- [x] AC-1: A user signs in — covered by tests/test_login.py:2\n";
const SECOND: &str = "- [x] AC-2: A user signs out — covered by tests/test_login.py:5\n";
const SOURCE: &str = "def run(n):\n\n    return n\n";

/// A sound checklist for [`Repo::login`].
pub fn sound() -> String {
    format!("## AC coverage\n{FIRST}{SECOND}")
}

fn login() -> Repo {
    let repo = Repo::without_git();
    repo.write_login().write("src/auth.py", SOURCE);
    repo
}

/// Reviews a checklist in which `item` answers for AC-1.
fn with_item(repo: &Repo, item: &str) -> Run {
    repo.stdin(format!("## AC coverage\n{item}\n{SECOND}")).report("review -")
}

fn with_place(repo: &Repo, place: &str) -> Run {
    with_item(repo, &format!("- [x] AC-1 — covered by {place}"))
}

/// review/GATE-1
#[test]
fn shows_each_claim_beside_its_lines() {
    let repo = login();
    repo.append(SPEC, "AC-3: It is logged\n");
    let page = format!("## AC coverage\n{FIRST}- [x] AC-2 — covered by {TEST}:6\n- [ ] AC-3 — blocked: needs #45\n");
    let run = repo.write("pr.md", &page).acgate("review pr.md");
    run.exits(0).says(
        "[x] AC-1: A user signs in\n    --> tests/test_login.py:2\n    2 | def test_case_0():\n    3 |     assert",
    );
    run.says("[x] AC-2: A user signs out\n    --> tests/test_login.py:6, in test_case_1\n    5 | def test_case_1():\n    6 |     assert run(1)");
    run.says("blocked: AC-3: It is logged — needs #45\nDONE: 3 items, 2 checked, 1 blocked\n");

    let run = repo.report("review pr.md");
    assert_eq!((&run.json()["verdict"], &run.json()["criteria"]), (&json!("done"), &json!(null)));
    let row =
        |at: usize| json!(["id", "text", "line", "checked", "reason"].map(|key| run.rows("items")[at][key].clone()));
    assert_eq!(row(0), json!(["AC-1", "A user signs in", 2, true, null]));
    assert_eq!(row(2), json!(["AC-3", "It is logged", 4, false, "needs #45"]));

    let run = repo.write("pr.md", page.replace(":6", ":60")).acgate("review pr.md");
    run.exits(1).says("signs out  <- bad-location\n").says(":60 (not found)").says("\nNEEDS_REVIEW: ");
}

/// review/GATE-1
#[test]
fn long_excerpts_are_cut_and_never_reach_the_terminal_as_escapes() {
    let repo = login();
    repo.write("src/long.py", "say('\x1b[2J')\n".repeat(20));
    let run = repo.stdin(sound().replace("tests/test_login.py:2", "src/long.py:1-20")).acgate("review -");
    run.exits(0).says("6 | say(").says("… 14 more").never_says("\x1b");
}

/// review/GATE-3
#[test]
fn no_checklist_needs_review() {
    let pages =
        ["", "All done.\n- [x] I read the guide\n", "## AC coverage\n\n## Chores\n- [x] Docs\n"].map(str::to_owned);
    for page in pages.into_iter().chain([format!("<!--\n{}-->\n", sound()), format!("```\n{}```\n", sound())]) {
        login().stdin(page).report("review -").exits(1).finds_only(&["missing-checklist"]);
    }
    login().acgate("review absent.md").exits(2).says("absent.md");
    login().acgate("review - --instance nope").exits(2).says("login");
}

/// review/GATE-3
#[test]
fn an_item_that_cannot_be_read_is_a_finding() {
    let repo = Repo::without_git();
    repo.write(TEST, citing(&["AC-1", "AC-2"])).stdin(sound()).report("review -").exits(0);
    for more in [
        "- [~] AC-3: Half done\n",
        "- [-] Half done\n",
        "- AC-3: No box\n",
        "☐ AC-3: Another box\n",
        "\n✅ AC-3: No list — covered by a.py:3\n",
        "\n| ID | Test |\n|---|---|\n| AC-3 | a.py:3 |\n",
        "  - [ ] Nested\n",
        "<!-- never closed\n- [x] AC-3 — covered by a.py:3\n",
    ] {
        repo.stdin(sound() + more).report("review -").exits(1).finds_only(&["unjustified-item"]);
    }
}

/// review/GATE-4
#[test]
fn items_need_a_real_reason_or_a_location() {
    let repo = login();
    #[rustfmt::skip]
    let tails = [
        "", "—", "— blocked:", "— blocked: TODO", "— TBD", "— blocked: `<reason>`", "— not yet covered", "— ❌ MISSING",
        "— blocked: <!-- why -->", "— covered by <file:line>", "— covered by path:line", "— MISSING — TODO",
        "— not yet covered (TODO)", "— blocked: <reason>\n  - covered by <file:line>", "\nThanks!",
        "— todo write the test", "— Todo add one", "— TODO list the cases", "— WIP on my branch",
    ];
    for tail in tails {
        with_item(&repo, &format!("- [ ] AC-1: A user signs in {tail}")).exits(1).finding("unjustified-item");
    }
    for tail in ["", "— covered by the tests", "— covered by tests/test_login.py", "— covered by <path:line>"] {
        with_item(&repo, &format!("- [x] AC-1: A user signs in {tail}")).exits(1).finds_only(&["missing-location"]);
    }
}

/// review/GATE-5
#[test]
fn a_run_of_delimiters_hides_no_missing_place() {
    for run in [",", " "].map(|delimiter| delimiter.repeat(100_000)) {
        with_place(&login(), &format!("{TEST}::test_case_0{run} gone.py:1")).exits(1).finds_only(&["bad-location"]);
    }
}

/// review/GATE-5
#[test]
fn a_long_list_hides_no_missing_place() {
    let (repo, lines, tests) = (login(), "2, ".repeat(40), "test_case_0, ".repeat(40));
    with_place(&repo, &format!("{TEST}:{lines}1")).exits(0).finds_only(&[]);
    for place in [format!(":{lines}99, 2"), format!(":{lines}0, 2"), format!("::{tests}test_case_9")] {
        with_place(&repo, &format!("{TEST}{place}")).exits(1).finds_only(&["bad-location"]);
    }
}

/// review/GATE-5
#[test]
fn every_location_must_exist() {
    let repo = login();
    #[rustfmt::skip]
    let places = [
        "src/gone.py:1", "@:0", "@:2", "@:4", "@:3-1", "@:1-4", "@:1—4", "@:99999999999", "@::walk", "@:1, @:9", "@:1, 9",
        "@:1 and 9", "[@:9](@#L1)", "[@:1](@#L9)", "[src/gone.py:1](@#L1)", "[@:9](https://h.example) and @:1",
        "@:1\n  - covered by gone:3", "tests/test_login.py::testcase0", "tests/test_login.py::Other::test_case_0",
        "tests/test_login.py::test_case_0, test_case_9",
    ];
    for place in places {
        with_place(&repo, &place.replace('@', "src/auth.py")).exits(1).finds_only(&["bad-location"]);
    }
}

/// review/GATE-5
#[test]
fn locations_are_read_from_the_snapshot() {
    let repo = Repo::login();
    repo.write("src/auth.py", SOURCE);
    let repo = repo.stdin(sound().replace("tests/test_login.py:2", "src/auth.py:1"));
    repo.report("review -").exits(0);
    repo.report("review - --staged").finds_only(&["bad-location"]);
    repo.stage().report("review - --staged").exits(0);
    repo.report("review - --rev HEAD").finds_only(&["bad-location"]);
}

/// review/GATE-5
#[test]
fn nothing_outside_the_project_is_read() {
    let top = Repo::new();
    let repo = top.at("app");
    repo.write_login()
        .settings("require: mentioned")
        .write(".gitignore", "ignored.txt\n")
        .write("ignored.txt", "hush\n");
    top.write("above.txt", "hush\n").write("../outside/key.txt", "hush\n");
    #[cfg(unix)]
    for (link, target) in [("link.txt", "../above.txt"), ("linked", "../../outside")] {
        std::os::unix::fs::symlink(target, repo.path(link)).unwrap();
    }
    top.commit();
    let absolute = format!("`{}:1`", top.path("above.txt").display());
    #[rustfmt::skip]
    let places = [
        "../above.txt:1", "tests/../../above.txt:1", "..\\above.txt:1", "%2E%2E/above.txt:1", "../../outside/key.txt:1",
        "[above.txt:1](../above.txt#L1)", "https://h.example/o/r/blob/main/../above.txt#L1", "../above.txt::hush",
        "link.txt:1", "linked/key.txt:1", "ignored.txt:1", &absolute,
    ];
    for place in places {
        for snapshot in ["", "--rev HEAD"] {
            let page = sound().replace("tests/test_login.py:2", place);
            repo.stdin(page)
                .acgate(&format!("review - {snapshot}"))
                .exits(1)
                .says("[bad-location]")
                .never_says("| hush");
        }
    }
    let plain = Repo::login();
    with_place(&plain, ".git/HEAD:1").finds_only(&["bad-location"]);
}

/// review/GATE-6
#[test]
fn a_place_must_be_able_to_bear_out_its_claim() {
    let repo = login();
    let hollow =
        "@pytest.mark.skip\ndef test_a():\n    assert run()\ndef test_b():\n    pass\ndef test_c():\n    assert True\n";
    repo.write("tests/test_more.py", format!("{hollow}def test_d():\n    assert run()\n"));
    repo.write(NOTES, "Tried it.\n```ac-attest\nAC-1: Signed in on a phone\nAC-2: Signed out on a phone\n```\n");
    for place in ["tests/test_more.py:3", "tests/test_more.py::test_b", "tests/test_more.py:7", "tests/test_login.py:6"]
    {
        with_place(&repo, place).exits(1).finds_only(&["unsupported-claim"]);
    }
    for place in [format!("{SPEC}:1"), format!("{NOTES}:1"), format!("{NOTES}:4")] {
        with_place(&repo, &place).exits(1).finds_only(&["unsupported-claim"]);
    }
    for place in ["tests/test_more.py:9", "src/auth.py:3", &format!("{NOTES}:3")] {
        with_place(&repo, place).exits(0).finds_only(&[]);
    }
}

/// review/GATE-6
#[test]
fn another_instances_test_is_no_support() {
    let repo = login();
    repo.write("specs/cart/requirements.md", "AC-1: It adds up\n").write(TEST, citing(&["cart/AC-1", "login/AC-2"]));
    let review = || repo.stdin(sound()).report("review - --instance login");
    review().finds("unsupported-claim", &["<stdin>:2"]);
    // Neither the criterion's own test nor a doubtful one, further down the same file, makes up for it.
    for other in ["login/AC-1", "AC-1"] {
        repo.write(TEST, citing(&["cart/AC-1", "login/AC-2", other]));
        review().finds("unsupported-claim", &["<stdin>:2"]);
    }
    repo.write(TEST, citing(&["carts/AC-1", "login/AC-2"]));
    review().finds("unsupported-claim", &["<stdin>:2"]);
}

/// review/GATE-7
#[test]
fn claims_on_untouched_files_are_suspect() {
    let repo = Repo::login().stdin(sound());
    repo.report("review -").finds_only(&[]);
    repo.report("review - --base HEAD").exits(0).finds_only(&["suspect-claim", "suspect-claim"]);
    repo.append(TEST, "    assert more()\n").report("review - --base HEAD").finds_only(&[]);
}

/// review/GATE-7, review/GATE-16
#[test]
fn the_example_shows_the_three_failures() {
    let review = |line: &str| example("review").report(&format!("review checklists/{line}"));
    review("done.md --deny-warnings").exits(0);
    review("wrong-locations.md").exits(1).finds_only(&["bad-location", "unsupported-claim"]);
    review("rubber-stamp.md").exits(0).finds_only(&["suspect-claim"]);
    review("rubber-stamp.md --deny-warnings").exits(1);
    review("edited-criterion.md").exits(1).finds("criteria-drift", &["checklists/edited-criterion.md:5"]);
}

/// review/GATE-8
#[test]
fn items_and_criteria_must_match() {
    let repo = login();
    repo.append(SPEC, "AC-3 (retired): A fax is sent\n").stdin(sound()).report("review -").exits(0);
    with_item(&repo, "").exits(1).finds("criteria-drift", &[&format!("{SPEC}:1")]);
    for wording in ["AC-1: A user signs on", "AC-1: A user signs in — twice", "AC-1: A user", "AC-1: Todo lists open"]
    {
        with_item(&repo, &format!("- [x] {wording} — covered by src/auth.py:1"))
            .finds("criteria-drift", &["<stdin>:2"]);
    }
    for extra in ["AC-4: It is fast", "It is fast", "cart/AC-1"] {
        let page = format!("{}- [ ] {extra} — blocked: no machine\n", sound());
        repo.stdin(page).report("review -").exits(1).finds("criteria-drift", &["<stdin>:4"]);
    }
}

/// review/GATE-9
#[test]
fn finds_the_instance_or_says_that_it_could_not() {
    let repo = login();
    repo.write("specs/cart/requirements.md", "AC-7: It adds up\n");
    let (half, gap) = (format!("## AC coverage\n{FIRST}"), format!("{SPEC}:2"));
    repo.stdin(&half).acgate("review -").exits(0).says("completeness was not checked");
    repo.stdin(&half).report("review - --instance login").finds("criteria-drift", &[&gap]);
    repo.write(NOTES, &half).report(&format!("review {NOTES}")).finds("criteria-drift", &[&gap]);
    repo.stdin(half.replace("AC-1", "login/AC-1")).report("review -").finds("criteria-drift", &[&gap]);
    repo.stdin(format!("{half}<!-- {DIRECTIVE} login -->\n")).report("review -").finds("criteria-drift", &[&gap]);
    for misspelt in [half.replace("AC-1", "logn/AC-1"), format!("{half}<!-- {DIRECTIVE} logn -->\n")] {
        repo.stdin(misspelt).acgate("review -").exits(1).says("unknown instance `logn`");
    }
}

/// review/GATE-5, review/GATE-6
#[test]
fn a_dead_test_is_no_support_by_its_data_its_group_or_a_helpers_name() {
    let repo = login();
    let tests = "describe('login', () => {\n  it.skip('opens', () => {\n    open(`\n      door\n    `);\n  });\n  \
                 it.each(doors)('shuts %s twice', () => { shut() });\n});\nfunction testOpens() { open() }\n";
    repo.write("tests/a.test.js", tests).write("src/a.js", "function opens() { open() }\n");
    with_place(&repo, "tests/a.test.js:4").finds_only(&["unsupported-claim"]);
    with_place(&repo, "tests/a.test.js:1-6").finds_only(&["unsupported-claim"]);
    with_place(&repo, "tests/a.test.js::testOpens").finds_only(&["bad-location"]);
    with_place(&repo, "tests/a.test.js::shuts it once").finds_only(&["bad-location"]);
    for spot in [":1", ":1-8", "::shuts %s twice", "::login > shuts it twice"] {
        with_place(&repo, &format!("tests/a.test.js{spot}")).exits(0).finds_only(&[]);
    }
    with_place(&repo, "src/a.js::opens").exits(0).finds_only(&[]);
}
