use crate::harness::{Repo, SPEC, TEST, citing};

const RULE: &str = "renumbered-criterion";

/// A criterion for each word, numbered from 1.
fn spec(words: &str) -> String {
    (1..).zip(words.split(' ')).map(|(number, word)| format!("- AC-{number}: It {word}\n")).collect()
}

/// A project in which `boils stops pours` have been committed with `tests`, and the spec now has `words`.
fn renumbered(tests: &str, words: &str) -> Repo {
    let repo = Repo::new();
    repo.settings("references: loose").write(SPEC, spec("boils stops pours")).write(TEST, tests).commit();
    repo.write(SPEC, spec(words));
    repo
}

#[track_caller]
fn assert_fixes(repo: &Repo, path: &str, expected: &str) {
    repo.acgate("fix").exits(0).says("Renumbered").never_says("Left alone");
    assert_eq!(repo.read(path), expected);
    repo.report("check --base HEAD").finds(RULE, &[]).finds("stale-coverage", &[]);
    repo.acgate("fix").exits(0).says("nothing was changed");
    repo.commit().acgate("fix").exits(0).says("nothing was changed");
    assert_eq!(repo.read(path), expected);
}

/// renumbering/GATE-1
#[test]
fn an_inserted_criterion_does_not_inherit_a_test() {
    let repo = renumbered(&citing(&["AC-1", "AC-2", "AC-3", "AC-2, AC-3"]), "boils shines stops pours");
    let places = [4, 7, 10].map(|line| format!("{TEST}:{line}"));
    repo.report("check --base HEAD").exits(1).finds(RULE, &places.each_ref().map(String::as_str));
    repo.stage().acgate("hook pre-commit").exits(1).says("login/AC-2 is now AC-3").says("acgate fix");
}

/// renumbering/GATE-2
#[test]
fn a_test_is_followed_when_it_is_renamed_moved_or_edited() {
    let test = "def test_boils():\n    '''AC-1'''\n    assert boil()\n";
    let other = "tests/test_other.py";
    for (path, text) in [
        (TEST, test.replace("test_boils", "test_heats")),
        (TEST, test.replace("boil()", "boil() == 100")),
        (other, test.to_owned()),
        (other, format!("import kettle\n{}", test.replace("boil()", "kettle.boil()"))),
    ] {
        let repo = renumbered(test, "shines boils stops pours");
        repo.write(TEST, "").write(path, &text).acgate("check --base HEAD").says(RULE);
        assert_fixes(&repo, path, &text.replace("AC-1", "AC-2"));
    }
}

/// renumbering/GATE-2
#[test]
fn a_new_test_may_cite_the_id_that_has_changed_hands() {
    let boils = "def test_ac_1():\n    assert boil()\n";
    let repo = renumbered(boils, "shines boils stops pours");
    let tests = format!("def test_ac_1():\n    assert shine()\n{}", boils.replace("ac_1", "ac_2"));
    repo.write(TEST, &tests).report("check --base HEAD").exits(0).finds(RULE, &[]);
    repo.acgate("fix").exits(0);
    assert_eq!(repo.read(TEST), tests);
}

/// renumbering/GATE-3
#[test]
fn every_spelling_is_kept() {
    for (before, after) in [
        ("login/AC-2", "login/AC-3"),
        ("AC-1, AC-2 and AC-3", "AC-1, AC-3 and AC-4"),
        ("AC-1/2/3", "AC-1/3/4"),
        ("AC-2..3", "AC-3..4"),
        ("AC-1..AC-2", "AC-1, AC-3"),
        ("login/AC-1..3", "login/AC-1, AC-3, AC-4"),
    ] {
        assert_fixes(&renumbered(&citing(&[before]), "boils shines stops pours"), TEST, &citing(&[after]));
    }
}

/// renumbering/GATE-3
#[test]
fn names_titles_and_bodies_are_rewritten_and_other_bytes_kept() {
    let tests = "\u{feff}# é AC-2\r\nclass TestAC2Stops:\r\n    def test_ac_2_stops(self):\r\n        '''AC-2'''\r\n        assert stop(2), 'AC-2'\r\n";
    let repo = renumbered(tests, "boils shines stops pours");
    repo.acgate("fix --dry-run").exits(0).says("Would renumber 5 references in 1 file");
    assert_eq!(repo.read(TEST), tests);
    assert_fixes(&repo, TEST, &tests.replace('2', "3").replace("stop(3)", "stop(2)"));
}

/// renumbering/GATE-3
#[test]
fn kiro_numbers_follow_an_inserted_requirement() {
    const KIRO: &str = ".kiro/specs/kettle/requirements.md";
    let page = |words: &str| -> String {
        let requirement = |(n, word)| format!("### Requirement {n}\n\n1. It SHALL {word}\n2. It SHALL log\n\n");
        (1..).zip(words.split(' ')).map(requirement).collect()
    };
    let repo = Repo::new();
    repo.settings("method: kiro").write(KIRO, page("boil stop"));
    repo.write(TEST, citing(&["Requirements 1.1, 2.1", "Req 2.1-2.2"])).commit();
    repo.write(
        KIRO,
        page("boil stop").replace("Requirement 2", "Requirement 3").replace("Requirement 1", "Requirement 2"),
    );
    assert_fixes(&repo, TEST, &citing(&["Requirements 2.1, 3.1", "Req 3.1-3.2"]));
}

/// renumbering/GATE-4
#[test]
fn chains_and_swaps_are_made_once() {
    for (words, before, after) in [
        ("shines boils stops pours", ["AC-1", "AC-2, AC-3"], ["AC-2", "AC-3, AC-4"]),
        ("stops boils pours", ["AC-1", "AC-2"], ["AC-2", "AC-1"]),
        ("pours boils stops", ["AC-1, AC-2", "AC-3"], ["AC-2, AC-3", "AC-1"]),
        ("stops pours", ["AC-2", "AC-2, AC-3"], ["AC-1", "AC-1, AC-2"]),
    ] {
        assert_fixes(&renumbered(&citing(&before), words), TEST, &citing(&after));
    }
    let named = |first, second| {
        format!("def test_ac_{first}():\n    assert run()\ndef test_ac_{second}():\n    assert run()\n")
    };
    assert_fixes(&renumbered(&named(1, 2), "shines boils stops pours"), TEST, &named(2, 3));
}

/// renumbering/GATE-5
#[test]
fn what_cannot_be_rewritten_safely_is_named_and_left() {
    let stops = "def test_ac_2():\n    assert stop()\n";
    for (before, after, why) in [
        (stops.to_owned(), format!("{stops}def test_ac_3():\n    assert other()\n"), "a name that the file uses"),
        (stops.replace("test_ac_2", "ac_2") + "ac_2()\n", stops.replace("test_ac_2", "ac_2") + "ac_2()\n", "a name"),
        (citing(&["AC-2"]), citing(&["AC-2 and AC-2"]), "more often than it did"),
    ] {
        let repo = renumbered(&before, "boils shines stops pours");
        repo.write(TEST, &after).acgate("fix").exits(0).says(&format!("{TEST}:1: AC-2 is now AC-3")).says(why);
        assert_eq!(repo.read(TEST), after);
    }
}

/// renumbering/GATE-6
#[test]
fn a_committed_renumbering_is_repaired() {
    let repo = renumbered(&citing(&["AC-1", "AC-2"]), "shines boils stops pours");
    repo.commit().write("notes.txt", "later").commit();
    repo.acgate("fix --dry-run --base HEAD~2").exits(0).says("Would renumber 2 references");
    assert_fixes(&repo, TEST, &citing(&["AC-2", "AC-3"]));
}

/// renumbering/GATE-7
#[test]
fn the_test_of_a_deleted_criterion_is_stale() {
    let repo = renumbered(&citing(&["AC-1", "AC-2"]), "stops pours");
    repo.report("check --base HEAD").finds("stale-coverage", &[&format!("{TEST}:1")]);
    repo.acgate("fix").exits(0).says("the criterion that was AC-1 is gone");
    assert_eq!(repo.read(TEST), citing(&["AC-1", "AC-1"]));
}

/// renumbering/GATE-8
#[test]
fn a_merge_does_not_hand_a_new_test_to_another_criterion() {
    let repo = renumbered(&citing(&["AC-1"]), "boils stops pours");
    repo.git("switch -qc topic");
    repo.write("tests/test_stop.py", "def test_stops():\n    assert stop(), 'AC-2'\n").commit();
    repo.git("switch -q main");
    repo.write(SPEC, spec("boils shines stops pours")).commit();
    repo.git("merge -q --no-commit topic");
    repo.acgate("hook pre-commit").exits(1).says(RULE);
    repo.acgate("fix").exits(0).says("Renumbered 1 reference");
    repo.stage().acgate("hook pre-commit").exits(0);
}

/// renumbering/GATE-3
#[test]
fn a_story_keeps_the_spellings_of_its_method() {
    const STORY: &str = "docs/stories/4.2.kettle.md";
    let page = |words: &str| -> String {
        let items: String = words.split(' ').map(|word| format!("- It {word}\n")).collect();
        format!("# Story 4.2\n\nStatus: Done\n\n## Acceptance Criteria\n\n{items}")
    };
    let tests = |[citations @ .., name]: [&str; 8]| citing(&citations) + &format!("def {name}():\n    assert go()\n");
    let before = ["AC2", "AC #2", "(AC: 1, 2)", "AC 2", "Story 4.2 AC 2-3", "4.2/AC-3", "AC1-3", "test_ac2_x"];
    let after = ["AC3", "AC #3", "(AC: 1, 3)", "AC 3", "Story 4.2 AC 3-4", "4.2/AC-4", "AC1, AC3, AC4", "test_ac3_x"];
    let repo = Repo::new();
    repo.settings("method: bmad").write(STORY, page("boils stops pours")).write(TEST, tests(before)).commit();
    repo.write(STORY, page("boils shines stops pours")).acgate("check --base HEAD").exits(1).says(RULE);
    assert_fixes(&repo, TEST, &tests(after));
}

/// renumbering/GATE-3
#[test]
fn scenarios_follow_an_inserted_or_divided_story() {
    const KIT: &str = "specs/006-kettle/spec.md";
    let page = |stories: &[&str]| -> String {
        let mut page = String::new();
        for (number, words) in (1..).zip(stories) {
            page += &format!("### User Story {number} - Tea\n\n**Acceptance Scenarios**:\n\n");
            for (item, word) in (1..).zip(words.split(' ')) {
                page += &format!("{item}. **Given** water, **Then** it {word}\n");
            }
        }
        page
    };
    let inserted = ["shines", "boils stops pours"];
    for (stories, before, after) in [
        (inserted, "US1/AC2, Story 1 acceptance scenario 3", "US2/AC2, Story 2 acceptance scenario 3"),
        (inserted, "US1-AS1/AS2", "US2-AS1/AS2"),
        (inserted, "006/US1-AS1..AS3", "006/US2-AS1..AS3"),
        (["boils", "stops pours"], "US1-AS1/AS2", "US1-AS1/US2-AS1"),
        (["boils", "stops pours"], "US1-AS1..AS3", "US1-AS1, US2-AS1, US2-AS2"),
    ] {
        let repo = Repo::new();
        repo.settings("method: speckit").write(KIT, page(&["boils stops pours"]));
        repo.write(TEST, citing(&[before])).commit().write(KIT, page(&stories));
        assert_fixes(&repo, TEST, &citing(&[after]));
    }
}

/// renumbering/GATE-9
#[test]
fn the_gap_that_a_renumbering_leaves_names_the_repair() {
    let repo = renumbered(&citing(&["AC-3"]), "boils shines stops pours");
    repo.acgate("check --base HEAD").says("it was AC-3, which its test still cites").says("or write `AC-4` in that");
    repo.remove(TEST).acgate("check --base HEAD").exits(1).never_says("acgate fix");
}

/// renumbering/GATE-3
#[test]
fn an_id_in_a_title_is_rewritten_where_titles_cite_scenarios() {
    const OPEN: &str = "openspec/specs/kettle/spec.md";
    const JS: &str = "test/kettle.test.js";
    let page = |words: &str| -> String {
        let requirement = |(n, word)| format!("### Requirement: KET-{n} It {word}\n\n#### Scenario: Tea {word}\n\n");
        format!("## Requirements\n\n{}", (1..).zip(words.split(' ')).map(requirement).collect::<String>())
    };
    let test = |id: &str| format!("it('{id} boils water', () => {{ expect(boil()).toBe(1); }});\n");
    let repo = Repo::new();
    repo.settings("method: openspec\nid_pattern: KET-[0-9]+").write(OPEN, page("boils")).write(JS, test("KET-1"));
    repo.commit().write(OPEN, page("shines boils")).acgate("check --base HEAD").says(RULE);
    assert_fixes(&repo, JS, &test("KET-2"));
}
