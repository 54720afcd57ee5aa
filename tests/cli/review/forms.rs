//! The ways that people and agents type a sound checklist.

use super::{FIRST, SECOND, login, sound, with_item, with_place};
use crate::harness::{TEST, place_of};

/// review/GATE-2
#[test]
fn labels() {
    let repo = login();
    #[rustfmt::skip]
    let labels = [
        "", "**AC coverage**\n", "__ac coverage:__\n\n", "### Acceptance Criteria Coverage\n", "AC coverage\n---\n",
        "## ✅ AC coverage (login)\nSee below.\n\n", "<details><summary>AC coverage</summary>\n\n",
        "- [ ] Bug fix\n\n## AC coverage\n<!-- - [ ] AC-9: <text> -->\n",
    ];
    for label in labels {
        for end in ["", "\nAC-1 is covered by tests/test_login.py:2 best.\n", "\n## Chores\n- [ ] Docs\n"] {
            let run = repo.stdin(format!("{label}{FIRST}{SECOND}{end}")).report("review -");
            assert_eq!(run.exits(0).finds_only(&[]).rows("items").len(), 2, "{run}");
        }
    }
}

/// review/GATE-2
#[test]
fn encodings() {
    let windows = format!("\u{feff}{}", sound().replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let coloured = sound().replace("- [x]", "\x1b[32m- [x]\x1b[0m").into_bytes();
    let code_page = sound().chars().map(|c| if c == '—' { 0x97 } else { c as u8 }).collect();
    for page in [windows.into_bytes(), wide, code_page, coloured] {
        login().write("pr.md", &page).report("review pr.md").exits(0).finds_only(&[]);
        login().stdin(page).report("review -").exits(0).finds_only(&[]);
    }
}

/// review/GATE-2, review/GATE-8
#[test]
fn openings() {
    let repo = login();
    #[rustfmt::skip]
    let openings = [
        "* [X] **AC-1:** A user signs in", "1. [x] `AC-1` A user signs in.", "+ [x] AC-1", "- [x] AC-1: <text>",
        "- [x] a *user*  SIGNS in", "- [x] login/AC-1: A user signs in", "- [x] AC-1 — A user signs in",
        "- [x] [AC-1] \"A user signs in\"", "- [x] ✅ AC\u{2011}1:\u{a0}A user signs in", "- [x] AC-1: A user\n  signs in",
        "- [x] A user signs in (AC-1)", "- [x] AC-1: (criterion text)",
    ];
    for opening in openings {
        let run = with_item(&repo, &format!("{opening} — covered by {TEST}:2"));
        assert_eq!(run.exits(0).finds_only(&[]).rows("items")[0]["id"], "AC-1");
    }
}

/// review/GATE-2
#[test]
fn evidence() {
    let repo = login();
    #[rustfmt::skip]
    let tails = [
        "- covered in `@:2-3`", "– covered by @#L2", "-- Covered by @#L2-L3.", "(covered by @:2)", "| covered by @:2", "— @:2",
        "— **covered by** **@:2**", "— covered by _@:2_", "— covered by “@:2”", "— covered by `@`:2", "— covered by ./@:2",
        "— covered by [the test](@#L2)", "— covered by [@:2](https://h.example/o/r/blob/main/@#L2)", "— covered by [`@:2`](@)",
        "— covered by [test_login.py:2](@#L2)", "— covered by [@:2](../../@#L2)", "— covered by @::test_case_0",
        "— covered by `@::test_case_0()`", "— covered by @::test\\_case\\_0", "— covered by tests\\test_login.py:2",
        "— covered by @:2, 40 cases on localhost:3000", "— covered by @:2 (4.5:1 contrast)", "\n  - covered by @:2",
        "－ covered by @:2", "— covered by\n  @:2", "— covered by:\n  - @:2", "— covered by @:2 <!-- or gone.py:1 -->",
    ];
    for tail in tails {
        let run = with_item(&repo, &format!("- [x] AC-1: A user signs in {}", tail.replace('@', TEST)));
        let locations = run.exits(0).finds_only(&[]).rows("items")[0]["locations"].as_array().unwrap().clone();
        assert_eq!(locations.iter().map(place_of).collect::<Vec<_>>(), [format!("{TEST}:2")], "{tail}");
    }
    for several in ["@:1, @:3", "`@:1` and `@:3`", "@:1,3", "@:1 and 3", "\n  - @:1\n  - @:3"] {
        let run = with_place(&repo, &several.replace('@', "src/auth.py"));
        assert_eq!(run.exits(0).rows("items")[0]["locations"].as_array().unwrap().len(), 2, "{several}");
    }
}

/// review/GATE-2
#[test]
fn titles_and_unusual_paths() {
    let repo = login();
    repo.write("tests/a.test.js", "describe('login', () => {\n  it('opens, fast (really)', () => { open() })\n})\n");
    repo.write("app/[id]/my page.tsx", "show()\n").write("app/(shop)/page.tsx", "show()\n");
    with_place(&repo, "[app/(shop)/page.tsx:1](app/(shop)/page.tsx#L1)").exits(0);
    with_place(&repo, "`app/[id]/my page.tsx:1`, `app/[id]/your page.tsx:1`").finds_only(&["bad-location"]);
    for place in [
        "tests/a.test.js::opens, fast (really)",
        "`tests/a.test.js::login > opens, fast (really)`",
        "`app/[id]/my page.tsx:1`",
    ] {
        with_place(&repo, place).exits(0).finds_only(&[]);
    }
}

/// review/GATE-2
#[test]
fn reasons() {
    let repo = login();
    for lead in ["— blocked: ", "- ", "– **Blocked:** ", "\n  - blocked: ", "— blocked:\n  "] {
        let run = with_item(&repo, &format!("- [ ] AC-1: A user signs in {lead}missing a key (see #45)"));
        assert_eq!(run.exits(0).rows("items")[0]["reason"], "missing a key (see #45)", "{lead}");
    }
    with_item(&repo, "- [ ] AC-1: A user signs in — blocked: Todo sync needs #45").exits(0).finds_only(&[]);
}
