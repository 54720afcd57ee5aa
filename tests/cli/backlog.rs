use crate::harness::{Repo, TEST, citing};
use crate::stories::{criteria, is_due};

const TASK: &str = "backlog/tasks/task-12 - Kettle.md";
const BODY: &str = "## Description\n\nLet users edit acceptance criteria.\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n\
                    - [x] #1 Boils\n- [ ] #3 Stops\n<!-- AC:END -->\n\n## Definition of Done\n- [x] #1 It is linted\n";

fn kettle(front_matter: &str) -> Repo {
    let repo = Repo::without_git();
    repo.settings("method: backlog").write(TASK, format!("---\nid: TASK-12\n{front_matter}\n---\n\n{BODY}"));
    repo
}

/// backlog/GATE-1
#[test]
fn tasks_are_read_under_their_ids() {
    let repo = kettle("status: Done");
    repo.write(
        "backlog/completed/old.md",
        "---\nid: 'TEA-4.1'\nstatus: Done\n---\n## Acceptance Criteria\n- [x] Pours\n",
    );
    for other in
        ["backlog/archive/tasks/task-12 - Old.md", "backlog/drafts/draft-1 - Lid.md", "backlog/tasks/readme.md"]
    {
        repo.write(other, BODY);
    }
    repo.write(TEST, citing(&["task-12/AC-3", "TEA-4.1/AC-1"]));
    repo.report("check")
        .defines(&["task-12/AC-1", "task-12/AC-3", "tea-4.1/AC-1"])
        .covers(&["task-12/AC-3", "tea-4.1/AC-1"]);
}

/// backlog/GATE-2
#[test]
fn the_status_gives_the_phase() {
    for status in ["To Do", "\"In Progress\"", "Won't Do", "Wontfix"] {
        assert!(!is_due(&kettle(&format!("status: {status}"))), "{status}");
    }
    for front_matter in ["status: Done", "status: In Review", "priority: low"] {
        assert!(is_due(&kettle(front_matter)), "{front_matter}");
    }
    let abandoned = kettle("status: Won't Do");
    abandoned.settings("method: backlog\ncoverage_from: requirements");
    assert!(!is_due(&abandoned));
}

/// backlog/GATE-3
#[test]
fn only_broken_front_matter_makes_a_task_due() {
    kettle("status: To Do\nassignee: @ada\nreporter: [@ada]").report("check").finds("bad-front-matter", &[]).exits(0);
    let broken = kettle("status: To Do\nlabels: [tea");
    broken.report("check").finding("bad-front-matter");
    assert!(is_due(&broken));
}

/// backlog/GATE-4
#[test]
fn a_nested_box_is_part_of_its_criterion() {
    let repo = kettle("");
    repo.write(TASK, "## Acceptance Criteria\n\n- [ ] Boils:\n  - [ ] water\n  - [ ] milk\n- [ ] Stops\n");
    assert_eq!(criteria(&repo), ["AC-1 Boils:", "AC-2 Stops"]);
}
