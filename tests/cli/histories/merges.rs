//! Plays random branches and merges, and holds both hooks against an oracle that knows only the graph of commits.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::Index;

use crate::harness::{Repo, Run, SPEC, citing};

const CRITERIA: usize = 6;

/// A commit, as the oracle knows it.
struct Commit {
    id: String,
    /// The positions of itself and its ancestors.
    history: BTreeSet<usize>,
    is_covered: Vec<bool>,
}

/// Picks a commit's parents among the earlier ones, and which criteria gain or lose their test.
type Plan = (Vec<Index>, Vec<bool>);

fn plan() -> impl Strategy<Value = Plan> {
    let parents =
        prop_oneof![4 => prop::collection::vec(any::<Index>(), 1), 1 => prop::collection::vec(any::<Index>(), 2)];
    (parents, prop::collection::vec(prop::bool::weighted(0.25), CRITERIA))
}

fn stage(repo: &Repo, is_covered: &[bool]) {
    let ids: Vec<String> = (1..=CRITERIA).filter(|n| is_covered[n - 1]).map(|n| format!("AC-{n}")).collect();
    repo.write("tests/test_login.py", citing(&ids.iter().map(String::as_str).collect::<Vec<_>>())).stage();
}

fn commit(repo: &Repo, parents: &[&str], message: usize) -> String {
    let parents: String = parents.iter().map(|parent| format!(" -p {parent}")).collect();
    repo.git(&format!("commit-tree -m {message}{parents} {}", repo.git("write-tree")))
}

/// Those of `some` that are in the history of no other.
fn newest(commits: &[Commit], some: &BTreeSet<usize>) -> BTreeSet<usize> {
    let is_ancestor = |one: usize| some.iter().any(|&other| other != one && commits[other].history.contains(&one));
    some.iter().copied().filter(|&one| !is_ancestor(one)).collect()
}

/// Whether a merge of `bases` that leaves a criterion with no test has lost its coverage. It has if every base had
/// it, or if one base has added it since parting from another. It has not if no commit with a gap was ever repaired.
fn is_lost(commits: &[Commit], bases: &BTreeSet<usize>, criterion: usize) -> Option<bool> {
    let is_covered = |commit: &usize| commits[*commit].is_covered[criterion];
    let (covered, uncovered): (Vec<usize>, Vec<usize>) = bases.iter().copied().partition(is_covered);
    if uncovered.is_empty() {
        return Some(true);
    }
    let mut may_be_repaired = false;
    for one in &covered {
        for other in &uncovered {
            let shared = &commits[*one].history & &commits[*other].history;
            if !newest(commits, &shared).iter().all(is_covered) {
                return Some(true);
            }
            may_be_repaired |= !shared.iter().all(is_covered);
        }
    }
    // Among three or more, a gap that was closed and opened again is new or old by the order of merging.
    if may_be_repaired && bases.len() > 2 { None } else { Some(false) }
}

fn hold_to_oracle(run: &Run, commits: &[Commit], bases: &BTreeSet<usize>) {
    let findings = run.rows("findings");
    assert_eq!(findings.len(), CRITERIA, "{run}");
    for (criterion, finding) in findings.iter().enumerate() {
        if let Some(is_lost) = is_lost(commits, bases, criterion) {
            assert_eq!(finding["new"], is_lost, "AC-{} after merging {bases:?}: {run}", criterion + 1);
        }
    }
}

fn play(at_first: Vec<bool>, plans: &[Plan], merges: &[Vec<Index>]) {
    let repo = Repo::new();
    repo.write(SPEC, (1..=CRITERIA).map(|n| format!("AC-{n}: Rule {n} holds\n")).collect::<String>());
    stage(&repo, &at_first);
    let mut commits = vec![Commit { id: commit(&repo, &[], 0), history: [0].into(), is_covered: at_first }];
    for (picks, flips) in plans {
        let parents: BTreeSet<usize> = picks.iter().map(|pick| pick.index(commits.len())).collect();
        let parents: Vec<&Commit> = parents.iter().map(|&parent| &commits[parent]).collect();
        let is_covered: Vec<bool> = parents[0].is_covered.iter().zip(flips).map(|(was, flip)| was != flip).collect();
        let history = parents.iter().flat_map(|parent| parent.history.clone()).chain([commits.len()]).collect();
        stage(&repo, &is_covered);
        let id = commit(&repo, &parents.iter().map(|parent| parent.id.as_str()).collect::<Vec<_>>(), commits.len());
        commits.push(Commit { id, history, is_covered });
    }
    let refs = commits.iter().enumerate().map(|(n, commit)| format!("update refs/remotes/origin/{n} {}\n", commit.id));
    repo.stdin(refs.collect::<String>()).git("update-ref --stdin");

    // Every merge drops every test, so the hooks must say of each criterion whether that is a loss.
    stage(&repo, &[false; CRITERIA]);
    for picks in merges {
        let merged: BTreeSet<usize> = picks.iter().map(|pick| pick.index(commits.len())).collect();
        let ids: Vec<&str> = merged.iter().map(|&one| commits[one].id.as_str()).collect();

        repo.git(&format!("update-ref HEAD {}", ids[0]));
        repo.write(".git/MERGE_HEAD", ids[1..].join("\n"));
        hold_to_oracle(&repo.report("hook pre-commit"), &commits, &merged);
        repo.remove(".git/MERGE_HEAD");

        let one_by_one = ids[1..].iter().fold(commit(&repo, &ids[..1], 100), |tip, id| commit(&repo, &[&tip, id], 100));
        for tip in [one_by_one, commit(&repo, &ids, 101)] {
            let push = repo.stdin(format!("HEAD {tip} refs/heads/work {}\n", "0".repeat(40)));
            hold_to_oracle(&push.report("hook pre-push"), &commits, &newest(&commits, &merged));
        }
    }
}

proptest! {
    #![proptest_config(super::seeded())]

    /// pushes/GATE-1
    #[test]
    fn no_merge_hides_lost_coverage(
        at_first in prop::collection::vec(any::<bool>(), CRITERIA),
        plans in prop::collection::vec(plan(), 8..14),
        merges in prop::collection::vec(prop::collection::vec(any::<Index>(), 2..7), 5),
    ) {
        play(at_first, &plans, &merges);
    }
}
