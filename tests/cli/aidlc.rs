use crate::harness::{Repo, TEST, citing};
use crate::stories::{ids, is_due};

const STORIES: &str = "aidlc/spaces/default/intents/260930-kettle/inception/user-stories/stories.md";
const STATE: &str = "aidlc/spaces/default/intents/260930-kettle/aidlc-state.md";
const PAGE: &str = "### US1.1 Boil\n\n- As a guest, I want tea.\n- **AC1.1.1** Given water, when on, then it boils.\n";

fn kettle() -> Repo {
    let repo = Repo::without_git();
    repo.settings("method: aidlc").write(STORIES, PAGE);
    repo
}

/// aidlc/GATE-1
#[test]
fn each_intent_is_an_instance() {
    let repo = kettle();
    repo.write(&STORIES.replace("260930-kettle", "261001-pot"), format!("{PAGE}\n{}", PAGE.replace("1.1", "2.1")));
    repo.write(&STORIES.replace("stories.md", "personas.md"), PAGE).write(TEST, citing(&["261001-pot/AC1.1.1"]));
    let all = ["260930-kettle/AC1.1.1", "261001-pot/AC1.1.1", "261001-pot/AC2.1.1"];
    repo.report("check").defines(&all).covers(&["261001-pot/AC1.1.1"]);
}

/// aidlc/GATE-2
#[test]
fn the_older_stories_need_no_label() {
    let bodies = [
        "**Scenario 1: Full**\n- Given water\n- Then it boils\n\n**Scenario 2: Dry**\n- Given none\n- Then it stops\n",
        "- Refs: FR-1\n- **Given** water\n  **Then** it boils\n- **Given** none\n  **Then** it stops\n",
        "- Hyväksymiskriteerit:\n  - Given water, then it boils\n  - Given none, then it stops\n- Size: S\n",
        "```gherkin\nScenario: Full\n  Given water\n\nScenario: Dry\n  Given none\n```\n",
    ];
    for body in bodies {
        let repo = kettle();
        let page = format!("### TEA-01: Boil\n**As a** guest\n\n{body}\n### Story 1.2\n\n{body}");
        repo.remove(STORIES).write("aidlc-docs/inception/user-stories/stories.md", page);
        assert_eq!(ids(&repo), ["TEA-01.1", "TEA-01.2", "AC-1.2.1", "AC-1.2.2"], "{body}");
        repo.report("check").criterion("aidlc-docs/TEA-01.1");
    }
}

/// aidlc/GATE-3
#[test]
fn the_state_file_gives_the_phase() {
    assert!(is_due(&kettle()));
    let cases = [
        ("- **Current Stage**: refined-mockups\n- **Status**: Running\n- [-] build-and-test — EXECUTE", false),
        ("- **Current Stage**: INCEPTION - User Stories complete\n- **Status**: Ready to proceed", false),
        ("- [x] Code Generation\n- [ ] CONSTRUCTION - Build and Test", false),
        ("- **Status**: Running\n- [x] build-and-test — EXECUTE", true),
        ("- **Status**: Completed\n- [S] build-and-test — SKIP", true),
        ("- **Current Stage**: Build & Test done\n- [ ] Build and Test — PENDING", true),
        ("- **Status**: Paused\n- [ ] build-and-test", true),
        ("- **Current Stage**: Shipped\n- [ ] Build and Test", true),
        ("# State", true),
    ];
    for (state, expected) in cases {
        assert_eq!(is_due(kettle().write(STATE, state)), expected, "{state}");
    }
}

/// aidlc/GATE-4
#[test]
fn what_cannot_be_read_is_reported() {
    let repo = kettle();
    repo.write(STATE, "<<<<<<< HEAD\n- **Status**: Running\n");
    repo.report("check").finds("unreadable-requirements", &[&format!("{STATE}:1")]);
    assert!(is_due(&repo));
    repo.remove(STATE).write(STORIES, "# Stories\n\n### US1.1 Boil\n\nIt should boil.\n");
    repo.report("check").exits(1).finds("unrecognized-criteria", &[&format!("{STORIES}:3")]);
}
