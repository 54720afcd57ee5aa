use crate::harness::{Repo, Run, SPEC};

const STORY: &str = "docs/stories/4.2.cart.md";
const KIRO_SPEC: &str = ".kiro/specs/cart/requirements.md";
const FEATURE: &str = "specs/001-cart/spec.md";
const CAPABILITY: &str = "openspec/specs/cart/spec.md";

/// A page that has one criterion, and to which a test adds a last line.
struct Page {
    settings: &'static str,
    path: &'static str,
    start: &'static str,
}

const STRICT: Page = Page { settings: "definitions: strict", path: SPEC, start: "# Login\n\n- AC-1: It locks\n" };
const LOOSE: Page = Page { settings: "definitions: loose", ..STRICT };
const NUMBERED: Page = Page {
    settings: "definitions: kiro",
    path: SPEC,
    start: "### Requirement 1\n\n#### Acceptance Criteria\n\n1. It SHALL lock\n",
};
const KIRO: Page = Page { settings: "method: kiro", path: KIRO_SPEC, ..NUMBERED };
const BMAD: Page = Page {
    settings: "method: bmad",
    path: STORY,
    start: "# Story 4.2: Cart\n\n## Acceptance Criteria\n\n- It locks\n",
};
const SPEC_KIT: Page = Page {
    settings: "method: speckit",
    path: FEATURE,
    start: "### Functional Requirements\n\n- **FR-001**: It locks\n",
};
const OPENSPEC: Page = Page {
    settings: "method: openspec",
    path: CAPABILITY,
    start: "## Requirements\n\n### Requirement: Lid\n\n#### Scenario: Locks\n\n- THEN it locks\n",
};

impl Page {
    fn with(&self, end: impl AsRef<[u8]>) -> Run {
        self.instead([self.start.as_bytes(), end.as_ref(), b"\n"].concat())
    }

    fn instead(&self, page: impl AsRef<[u8]>) -> Run {
        Repo::without_git().settings(self.settings).write(self.path, page).report("check")
    }
}

fn texts(run: &Run) -> Vec<String> {
    run.rows("criteria").iter().map(|row| row["text"].as_str().unwrap().to_owned()).collect()
}

/// The rules that `run` breaks, but for the lack of tests.
fn faults(run: &Run) -> Vec<String> {
    let findings = run.rows("findings");
    let rules = findings.iter().map(|row| row["rule"].as_str().unwrap().to_owned());
    rules.filter(|rule| rule != "uncovered-criterion").collect()
}

fn utf_16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// saving/GATE-1
#[test]
fn words_bullets_and_soft_hyphens_are_decoration() {
    for start in
        ["o\tAC-2", "§\tAC-2", "Ø\tAC-2", "\u{f0b7} AC-2", "iv.\tAC-2", "B)\tAC-2", "- AC\u{ad}-2", "- AC&shy;-2"]
    {
        for page in [STRICT, LOOSE, BMAD] {
            assert_eq!(texts(&page.with(format!("{start}: It warns"))), ["It locks", "It warns"], "{start}");
        }
    }
}

/// saving/GATE-2
#[test]
fn a_buried_id_is_reported() {
    for line in [
        "- Notes\x0bAC-2: x",
        "- Notes\x0cAC-2: x",
        "Notes\u{2028}- **AC-2**: x",
        "Notes\u{2029}AC-2 (P1): x",
        "Notes\u{85}AC-2: x",
        "Notes\tAC-2: x",
        "Notes • AC-2: x",
        "<ul><li>Notes</li><li>AC-2: x</li></ul>",
        "<UL><LI class=a>Notes<LI>AC-2: x</UL>",
        "<p>Notes</p><p>AC-2: x</p>",
        "<div><font color=red>AC-2: x</font></div>",
        "| Login | AC-2: x |",
        "o AC-2: x",
        "iv. AC-2: x",
        "aa) AC-2: x",
        "Notes\x0bac-02: x",
        "â€¢ AC-2: x",
        "- A\u{200d}C-2: x",
        "- AC\x1e2: x",
        "Notes\x0bAC\u{2011}2: x",
    ] {
        for page in [STRICT, LOOSE] {
            let run = page.with(format!("\n{line}"));
            assert_eq!(faults(&run), ["malformed-criterion"], "{line:?}\n{run}");
            run.finds("malformed-criterion", &[&format!("{SPEC}:5")]).says("write `AC-2: ");
        }
    }
    assert_eq!(faults(&STRICT.instead("- AC-1: It locks\u{2028}- AC-2: It warns\n")), ["malformed-criterion"]);
}

/// saving/GATE-3
#[test]
fn prose_stays_prose() {
    for text in [
        "See AC-2: it is the cart's",
        "Notes\x0bSee AC-2: it is the cart's",
        "见 AC-2: x",
        "Notes\x0bAC-1: again",
        "AC-1–5: all done",
        "cart/AC-2: x",
        "<!-- <li>AC-2: x</li> -->",
        "## AC coverage\n\n- [x] Notes\x0bAC-2: x",
    ] {
        assert_eq!(faults(&STRICT.with(format!("\n{text}"))), [""; 0], "{text:?}");
    }
}

/// saving/GATE-4
#[test]
fn a_methods_criterion_does_not_hide_in_another_line() {
    for (page, end) in [
        (NUMBERED, "2. It SHALL warn\x0b3. It SHALL log"),
        (KIRO, "2. It SHALL warn\u{2028}3. It SHALL log"),
        (KIRO, "\n<ol><li>It SHALL warn</li></ol>"),
        (BMAD, "- It warns\x0b- It logs"),
        (BMAD, "\n<ul><li>It warns</li><li>It logs</li></ul>"),
        (BMAD, "\no AC-2: It warns"),
        (SPEC_KIT, "- **FR-002**: It warns\x0b**FR-003**: It logs"),
        (SPEC_KIT, "\n<ul><li>Notes</li><li>FR-002: It warns</li></ul>"),
        (OPENSPEC, "- AND it beeps\u{2028}#### Scenario: Warns"),
    ] {
        assert_eq!(faults(&page.with(end)), ["malformed-criterion"], "{end:?}");
    }
    assert!(faults(&BMAD.instead(BMAD.start.replace('\n', "\u{2028}"))).contains(&"malformed-criterion".to_owned()));
    for (page, end) in [
        (KIRO, "2. WHEN it is hot\x0bTHEN it SHALL warn"),
        (BMAD, "- Given heat<br>When it boils<br>Then it warns"),
        (BMAD, "- It shows <ul><li>a light</li><li>a word</li></ul>"),
        (BMAD, "\n## Notes\n\n<ul><li>One</li><li>Two</li></ul>"),
    ] {
        assert_eq!(faults(&page.with(end)), [""; 0], "{end:?}");
    }
}

/// saving/GATE-5
#[test]
fn lost_bytes_that_hide_a_criterion_are_an_error() {
    let appended = |text: &str| [b"\nProse.\n\n".repeat(1000), utf_16(text)].concat();
    for (page, end) in [
        (STRICT, b"\x95 AC-2: x".to_vec()),
        (STRICT, b"\x81EAC-2: x".to_vec()),
        (STRICT, b"-\xa0AC-2: x".to_vec()),
        (STRICT, b"- AC\x962: x".to_vec()),
        (STRICT, b"- AC\xad-2: x".to_vec()),
        (STRICT, appended("- AC-2: x\r\n")),
        (STRICT, appended("\u{feff}• AC-2: x\r\n")),
        (LOOSE, appended("- AC-2 - x\r\n")),
        (NUMBERED, b"2.\xa0It SHALL warn".to_vec()),
        (KIRO, appended("2. It SHALL warn\r\n")),
        (BMAD, b"\x95 It warns".to_vec()),
        (SPEC_KIT, b"- FR\x96002: x".to_vec()),
        (OPENSPEC, b"\n####\xa0Scenario: Warns".to_vec()),
    ] {
        let run = page.with(end);
        assert_eq!(faults(run.exits(1).says("save the file as UTF-8")), ["unreadable-requirements"], "{run}");
    }
    let run = BMAD.instead(b"# Story 4.2\n\n## Crit\xe8res d'acceptation\n\n1. Il bout\n");
    run.exits(1).finds("unreadable-requirements", &[&format!("{STORY}:3")]);
}

/// saving/GATE-6
#[test]
fn a_spoiled_accent_is_named_only_where_it_matters() {
    for page in [STRICT, LOOSE, NUMBERED, KIRO, BMAD, SPEC_KIT, OPENSPEC] {
        let run = page.with(b"\xc9t\xe9 \x96 \x93caf\xe9\x94\n\n## R\xe9sum\xe9\n\nAC-1\x965: done");
        assert!(!faults(&run).contains(&"unreadable-requirements".to_owned()), "{run}");
        assert_eq!(texts(&run).len(), 1, "{run}");
    }
    let repo = Repo::without_git();
    let review = |criterion: &[u8], item: &[u8]| {
        repo.write(SPEC, [b"- AC-1: ", criterion].concat());
        repo.write("pr.md", [b"## AC coverage\n- [ ] AC-1: ", item, b" - blocked: no kettle"].concat());
        repo.acgate("review pr.md")
    };
    review(b"A caf\xe9", "A café".as_bytes()).exits(1).says("the criterion has bytes that are not UTF-8");
    review("A café".as_bytes(), b"A caf\xe9").exits(1).says("the item has bytes that are not UTF-8");
    review(b"A bar", b"A pub").exits(1).never_says("UTF-8");
}

/// saving/GATE-7
#[test]
fn a_mark_in_code_excuses_nothing() {
    for (written, text) in [
        ("`(retired)` is shown", "(retired) is shown"),
        ("`[Retired]` is shown", "[Retired] is shown"),
        ("(`retired`) is shown", "(retired) is shown"),
        ("<code>(retired)</code> is shown", "(retired) is shown"),
        ("`(planned)` is shown", "(planned) is shown"),
        ("`~~x~~`", "~~x~~"),
        ("`~~` closes `~~`", "~~ closes ~~"),
    ] {
        for (page, start) in [
            (STRICT, "- AC-2: "),
            (LOOSE, "- AC-2 - "),
            (NUMBERED, "2. "),
            (KIRO, "2. "),
            (BMAD, "- "),
            (BMAD, "- AC2: "),
            (SPEC_KIT, "- FR-002: "),
            (SPEC_KIT, "\n### Acceptance Scenarios\n\n1. "),
            (OPENSPEC, "\n#### Scenario: "),
        ] {
            let run = page.with(format!("{start}{written}"));
            let criterion = &run.rows("criteria")[1];
            assert_eq!((&criterion["text"], &criterion["retired"]), (&text.into(), &false.into()), "{run}");
            assert_eq!(criterion["due"], run.rows("criteria")[0]["due"], "{run}");
        }
    }
    for line in ["- AC-2 `(retired)`: x", "- `~~AC-2~~`: x", "- `AC-2 (retired): x`"] {
        assert_eq!(STRICT.with(line).criterion("login/AC-2")["retired"], false, "{line}");
    }
    assert_eq!(STRICT.with("- AC-2: ~~It shows `~~`~~").rows("criteria")[1]["retired"], true);
}

/// saving/GATE-8
#[test]
fn an_lfs_pointer_is_no_spec() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12\n", "0".repeat(64));
    for page in [STRICT, KIRO, BMAD, SPEC_KIT, OPENSPEC] {
        assert_eq!(faults(page.instead(&pointer).exits(1).says("Git LFS")), ["unreadable-requirements"]);
    }
}

/// saving/GATE-9
#[test]
fn a_series_may_start_at_a_hundred() {
    for whole in ["AC-101: x\nAC-102: y", "AC-200: x\nAC-201: y", "AC-3001: x"] {
        assert_eq!(faults(&STRICT.instead(whole)), [""; 0], "{whole}");
    }
    STRICT.instead("AC-102: x\nAC-104: y").says("skips AC-101").says("AC-103").never_says("AC-100");
    STRICT.instead("AC-1: x\nAC-101: y").says("skips AC-2 to AC-100");
}

/// saving/GATE-10
#[test]
fn a_remark_on_a_number_is_no_criterion() {
    for page in [NUMBERED, KIRO] {
        for remark in ["1.1.a/b come late", "1.1(b) is late", "1.1.ii is late", "1.2.a is next"] {
            let spelled_out = page.start.replace("1. It", "1.1. It");
            for start in [page.start, &spelled_out] {
                let run = page.instead(format!("{start}   - {remark}\n"));
                assert_eq!((texts(&run), faults(&run)), (vec!["It SHALL lock".to_owned()], vec![]), "{remark}");
            }
        }
        let rivals = page.instead(page.start.replace("1. It", "1.1.a It SHALL warn\n\n1.1.b It"));
        assert_eq!(faults(&rivals), ["duplicate-criterion"]);
        let repeated = page.instead(page.start.replace("1. It", "1.1 It SHALL warn\n\n1.1 It"));
        assert_eq!(faults(&repeated), ["duplicate-criterion"]);
    }
}

/// saving/GATE-11
#[test]
fn a_pattern_must_be_able_to_match_a_word() {
    let repo = Repo::without_git();
    repo.write(SPEC, "");
    for pattern in ["#[0-9]+", r"\[AC-\d+\]", r"AC-\d+:", "(#|@)[0-9]+", "要件-[0-9]+", "[А-Я]+-[0-9]+"] {
        for method in ["", "\nmethod: speckit"] {
            let run = repo.settings(&format!("id_pattern: '{pattern}'{method}")).acgate("check");
            run.exits(2).says("id_pattern").says("can never match a word");
        }
    }
    for pattern in ["#?[0-9]+", r"AC#\d+", r"\w+-\d+", "(?i)ac-[0-9]+", r"\bAC-\d+\b"] {
        repo.settings(&format!("id_pattern: '{pattern}'")).acgate("check").exits(0);
    }
}
