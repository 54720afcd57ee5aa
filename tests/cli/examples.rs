use std::fs;
use std::path::Path;

use crate::harness::Repo;

/// A copy, so that nothing is written to this repository.
pub fn example(name: &str) -> Repo {
    let (repo, source) = (Repo::without_git(), Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name));
    for entry in ignore::WalkBuilder::new(&source).hidden(false).build() {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            repo.write(path.strip_prefix(&source).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    repo
}

/// examples/GATE-1
#[test]
fn the_passing_example_passes() {
    let repo = example("passing");
    repo.report("check").exits(0).finds_only(&[]).covers(&["lockout/AC-1", "lockout/AC-2", "lockout/AC-3"]);
    repo.remove("tests").report("check").exits(1).covers(&[]);
}

/// examples/GATE-2
#[test]
fn the_failing_example_shows_each_state() {
    let run = example("failing").report("check");
    run.exits(1).finds_only(&["ambiguous-reference", "uncovered-criterion", "uncovered-criterion"]);
    run.finds("uncovered-criterion", &["specs/cart/requirements.md:4", "specs/shipping/requirements.md:3"]);
    assert_eq!(run.criterion("cart/AC-3")["retired"], true);
    assert_eq!(run.criterion("cart/AC-4")["attested"], true);
}

/// examples/GATE-3
#[test]
fn the_spec_kit_example_fails_once_its_last_task_is_ticked() {
    let repo = example("speckit");
    repo.report("check").exits(0).finds_only(&[]).covers(&["001-lending/US1-AS1", "001-lending/US1-AS2"]);
    let tasks = "specs/001-lending/tasks.md";
    let run = repo.write(tasks, repo.read(tasks).replace("[ ]", "[x]")).report("check");
    assert_eq!(run.exits(1).finds_only(&["uncovered-criterion"]).finding("uncovered-criterion")["id"], "US2-AS1");
}

/// examples/GATE-4
#[test]
fn the_openspec_example_fails_once_its_change_is_done() {
    let repo = example("openspec");
    let accepted = ["cart/empty-cart", "cart/prices-are-summed-by-quantity", "cart/large-order"];
    repo.report("check").exits(0).finds_only(&[]).covers(&accepted);
    let tasks = "openspec/changes/add-coupons/tasks.md";
    let run = repo.write(tasks, repo.read(tasks).replace("[ ]", "[x]")).report("check");
    assert_eq!(run.exits(1).finds_only(&["uncovered-criterion"]).finding("uncovered-criterion")["id"], "valid-coupon");
}
