use super::assert_snapshot;
use crate::harness::{Repo, SPEC, TEST, citing};

/// snapshots/GATE-5
#[test]
fn a_refused_commit() {
    let repo = Repo::login();
    repo.acgate("install").exits(0);
    let head = repo.git("rev-parse HEAD");
    let run = repo.write(TEST, citing(&["AC-1"])).stage().try_git("commit -q -m change");
    assert_eq!(repo.git("rev-parse HEAD"), head);
    repo.report("hook pre-commit").exits(1).finds_only(&["uncovered-criterion"]);
    assert_snapshot("pre-commit-refused", run.exits(1));
}

/// snapshots/GATE-5
#[test]
fn a_refused_push() {
    let repo = Repo::login();
    let remote = repo.add_remote();
    repo.acgate("install").exits(0);
    repo.git("push -q -u origin main");
    let published = remote.git("rev-parse main");
    let mut run = repo.append(SPEC, "AC-3: A session expires\n").commit().try_git("push -q origin main");
    assert_eq!(remote.git("rev-parse main"), published);
    // These are git's words, which may change between its versions.
    run.stderr = run.stderr.split_inclusive('\n').filter(|line| !line.contains("origin.git")).collect();
    assert_snapshot("pre-push-refused", run.exits(1).says("uncovered-criterion"));
}
