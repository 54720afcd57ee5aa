use super::{CART, assert_snapshot, mixed_project};
use crate::harness::{CONFIG, Repo, TEST, citing};

/// For [`mixed_project`]: all but the item for AC-2.
const SOUND_ITEMS: &str = "\
## AC coverage
- [x] AC-1: A user signs in — covered by tests/test_login.py::test_case_0
- [x] AC-3: The form fits a phone — covered by specs/login/testing.md:2
- [ ] AC-5: A session expires — blocked: there is no clock to fake yet
";

/// snapshots/GATE-4
#[test]
fn why() {
    let repo = mixed_project();
    for (name, topic) in [
        ("covered", "login/AC-1"),
        ("attested", "login/AC-3"),
        ("retired", "login/AC-4"),
        ("uncovered", "login/AC-5"),
        ("instance", "login"),
        ("rule", "numbering-gap"),
    ] {
        assert_snapshot(&format!("why-{name}"), repo.acgate(&format!("why {topic}")).exits(0));
    }
    assert_snapshot("why-covered-json", repo.report("why login/AC-1").exits(0).covers(&["login/AC-1"]));
    assert_snapshot("why-rule-json", repo.report("why numbering-gap").exits(0));

    repo.write(CART, "AC-1: A cart starts empty\n");
    assert_snapshot("why-ambiguous", repo.acgate("why AC-1").exits(0));
}

/// snapshots/GATE-4
#[test]
fn init() {
    let repo = Repo::new();
    repo.write("specs/001-login/spec.md", "- **FR-001**: A user signs in\n- **FR-002**: A user signs out\n")
        .write(TEST, citing(&["FR-001"]))
        .commit();
    assert_snapshot("init-dry-run", repo.acgate("init --dry-run").exits(0));
    assert!(!repo.path(CONFIG).exists());
    assert_snapshot("init", repo.acgate("init").exits(0));
    repo.report("check").exits(1).finds_only(&["uncovered-criterion"]);
    assert_snapshot("init-again", repo.acgate("init").exits(0));
}

/// snapshots/GATE-4
#[test]
fn fix() {
    let repo = Repo::login();
    repo.write(CART, "AC-1: A cart starts empty\nAC-2: A cart has a total\n");
    assert_snapshot("fix-dry-run", repo.acgate("fix --dry-run").exits(0));
    repo.report("check").covers(&[]);
    assert_snapshot("fix", repo.acgate("fix").exits(0));
    repo.report("check").covers(&["login/AC-1", "login/AC-2"]);
    assert_snapshot("fix-again", repo.acgate("fix").exits(0));
}

/// snapshots/GATE-4
#[test]
fn checklist() {
    assert_snapshot("checklist", mixed_project().acgate("checklist login").exits(0));
}

/// snapshots/GATE-4
#[test]
fn review() {
    let repo = mixed_project();
    for (name, line, status, rules) in [
        ("done", 5, 0, vec!["malformed-criterion"]),
        ("needs-review", 50, 1, vec!["malformed-criterion", "bad-location"]),
    ] {
        repo.write("pr.md", format!("{SOUND_ITEMS}- [x] AC-2: A user signs out — covered by {TEST}:{line}\n"));
        repo.report("review pr.md").exits(status).finds_only(&rules);
        for format in ["text", "markdown", "json"] {
            let run = repo.acgate(&format!("review pr.md --format {format}"));
            assert_snapshot(&format!("review-{name}-{format}"), run.exits(status));
        }
    }
}
