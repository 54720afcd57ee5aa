use crate::harness::{Repo, TEST, citing};
use crate::stories::is_due;

const STORY: &str = "_bmad-output/implementation-artifacts/4-2-kettle.md";
const SPRINT: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";

fn story(number: &str, status: &str) -> String {
    format!(
        "# Story {number}: Kettle\n\n{status}\n\n## Acceptance Criteria\n\n1. **AC-{number}.1: Boils**\n\n\
         ## Tasks / Subtasks\n\n- [ ] Wire it (AC: 1)\n\n## QA Results\n\nStatus: Draft\n\n### Acceptance Criteria\n\n- AC1: met\n"
    )
}

fn kettle(status: &str) -> Repo {
    let repo = Repo::without_git();
    repo.settings("method: bmad").write(STORY, story("4.2", status));
    repo
}

/// bmad/GATE-1
#[test]
fn only_stories_are_read_in_each_place() {
    let repo = kettle("Status: done");
    let quick_spec = "---\nstatus: 'done' # draft | done\n---\n## Tasks & Acceptance\n\n**Execution:**\n- [ ] Wire it\n\n\
                      **Acceptance Criteria:**\n- Given water, when on, then it boils\n";
    repo.write("docs/stories/1.1.pot.md", story("1.1", "Status: Done"))
        .write("docs/stories/1.1.launch-checklist.md", story("1.1", "Status: Done"))
        .write("docs/sprint-artifacts/2-1-cup.md", story("2.1", "Status: done"))
        .write("_bmad-output/implementation-artifacts/spec-lid.md", quick_spec);
    for other in ["docs/prd.md", "docs/stories/1.1.test-plan.md", "docs/sprint-artifacts/tech-spec-epic-2.md"] {
        repo.write(other, story("1.1", ""));
    }
    let all = ["4-2-kettle/AC-1", "1.1.pot/AC-1", "1.1.launch-checklist/AC-1", "2-1-cup/AC-1", "spec-lid/AC-1"];
    repo.report("check").defines(&all).finds_only(&["uncovered-criterion"; 5]);
}

/// bmad/GATE-2
#[test]
fn the_story_number_is_the_key() {
    let repo = kettle("Status: done");
    repo.write("docs/stories/1a-2-pot.md", story("1a.2", ""))
        .write("docs/stories/5-1-3-cups.md", story("5.1", ""))
        .write("docs/stories/story-6.1.2.md", story("9.9", ""));
    repo.write(TEST, citing(&["4.2/AC-1", "1a-2/AC-1", "5.1/AC-1", "6.1.2/AC-1"]));
    repo.report("check").exits(0).covers(&["4-2-kettle/AC-1", "1a-2-pot/AC-1", "5-1-3-cups/AC-1", "story-6.1.2/AC-1"]);
}

/// bmad/GATE-3
#[test]
fn the_status_gives_the_phase() {
    let early = [
        "## Status\n\nDraft",
        "## Status: Approved",
        "**Status:** 🚧 InProgress (half way)",
        "Status: ready-for-dev",
        "| Status | Backlog |",
        "## Status\n\n- [x] Draft\n- [ ] Done",
    ];
    for status in early {
        assert!(!is_due(&kettle(status)), "{status}");
    }
    let late = [
        "## Status\n\nReady for Review",
        "Status: done",
        "Status: Approved - ready for done",
        "Status: Draft → Done",
        "Status: simmering",
        "## Status\n\n- [x] Draft\n- [x] Done",
        "",
    ];
    for status in late {
        assert!(is_due(&kettle(status)), "{status}");
    }
}

/// bmad/GATE-4
#[test]
fn the_later_of_the_story_and_the_sprint_counts() {
    let cases = [
        ("Status: drafted", "4-2-kettle: in-progress", false),
        ("", "4-2-kettle: backlog # next", false),
        ("Status: drafted", "4-20-pot: done", false),
        ("Status: drafted", "\"4-2-kettle\": 'review'", true),
        ("Status: drafted", "4-2-old-title: done", true),
        ("Status: drafted", "4-2-kettle:\n    status: done", true),
        ("Status: drafted", "4-2-kettle: done\n  4-2-kettle: backlog", true),
        ("Status: done", "4-2-kettle: backlog", true),
    ];
    for (status, line, expected) in cases {
        let repo = kettle(status);
        repo.write(SPRINT, format!("project: tea\r\ndevelopment_status:\r\n  epic-4: done\r\n\r\n  {line}\r\n"));
        assert_eq!(is_due(&repo), expected, "{status}, {line}");
    }
    let repo = kettle("Status: drafted");
    repo.write("docs/sprint-status.yaml", "development_status:\n  4-2-kettle: done\n");
    repo.acgate("why 4-2-kettle/AC-1").says("docs/sprint-status.yaml:2 says `done`");
}

/// bmad/GATE-5
#[test]
fn an_unreadable_sprint_makes_its_stories_due() {
    let cases: [(&[u8], u32); 4] = [
        (b"development_status: [4-2-kettle\n", 1),
        (b"development_status:\n  4-2-kettle done\n", 2),
        (b"development_status:\n<<<<<<< HEAD\n  4-2-kettle: backlog\n", 2),
        (b"\0\x01\x02", 1),
    ];
    for (content, line) in cases {
        let repo = kettle("Status: drafted");
        repo.write(SPRINT, content).report("check").finds("unreadable-requirements", &[&format!("{SPRINT}:{line}")]);
        assert!(is_due(&repo));
    }
}

/// bmad/GATE-6
#[test]
fn marking_a_story_done_needs_its_tests() {
    let repo = Repo::new();
    repo.settings("method: bmad").write(STORY, story("4.2", "Status: in-progress"));
    repo.write(SPRINT, "development_status:\n  4-2-kettle: in-progress\n").commit();
    repo.acgate("install").exits(0);
    repo.write(SPRINT, "development_status:\n  4-2-kettle: review\n").stage();
    repo.try_git("commit -m Finish").exits(1).says("4-2-kettle/AC-1");
    repo.write(TEST, citing(&["4.2/AC-1"])).stage().try_git("commit -m Finish").exits(0);
}
