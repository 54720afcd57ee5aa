//! Plays random histories, and checks after each turn that no way of reaching an answer changes it.

mod changes;
mod merges;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::harness::{Repo, Run};
use changes::{Change, change};

#[derive(Clone, Debug)]
struct Turn {
    changes: Vec<Change>,
    is_staged: bool,
    question: Question,
    format: &'static str,
    next: Move,
}

#[derive(Clone, Copy, Debug)]
enum Question {
    Check(&'static str),
    Push,
    /// The same content as a working tree, as the index and as a commit, with these flags.
    Snapshots(&'static str),
}

#[derive(Clone, Copy, Debug)]
enum Move {
    Stay,
    Commit,
    Switch(&'static str),
    /// Left open, for the next turn's pre-commit to judge.
    Merge(&'static str),
    /// Of all three branches, left open too. It keeps the current files, since git gives up an octopus at a conflict.
    Octopus,
}

const BRANCHES: &[&str] = &["main", "left", "right"];

fn turn() -> impl Strategy<Value = Turn> {
    let checks = &["", "--staged", "--staged --base start", "--base HEAD", "--rev left", "--rev right --base main"][..];
    let question = prop_oneof![
        select(checks).prop_map(Question::Check),
        Just(Question::Push),
        select(&["", "--base start"][..]).prop_map(Question::Snapshots),
    ];
    let next = prop_oneof![
        1 => Just(Move::Stay),
        5 => Just(Move::Commit),
        2 => select(BRANCHES).prop_map(Move::Switch),
        2 => select(BRANCHES).prop_map(Move::Merge),
        1 => Just(Move::Octopus),
    ];
    let changes = prop_oneof![prop::collection::vec(change(), 1), prop::collection::vec(change(), 2..5)];
    (changes, prop::bool::weighted(0.9), question, select(&["text", "json"][..]), next)
        .prop_map(|(changes, is_staged, question, format, next)| Turn { changes, is_staged, question, format, next })
}

/// Runs `line` with the cache and without it.
fn same_without_cache(repo: &Repo, line: &str) -> Run {
    let (cached, fresh) = (repo.acgate(line), repo.acgate(&format!("{line} --no-cache")));
    assert!(matches!(fresh.status, Some(0..=2)), "{fresh}");
    let answer = |run: &Run| (run.status, run.stdout.clone(), run.stderr.clone());
    assert!(answer(&cached) == answer(&fresh), "{cached}\n{fresh}");
    cached
}

/// In text, a hook skips the gate when it sees that nothing can have changed. In JSON it never does.
fn compare_hook(repo: &Repo, hook: &str) {
    let brief = same_without_cache(repo, &format!("hook {hook}"));
    let full = same_without_cache(repo, &format!("hook {hook} --format json"));
    assert_eq!(brief.status, full.status, "{brief}\n{full}");
    if brief.stderr.is_empty() && !full.stdout.is_empty() {
        assert!(full.rows("findings").iter().all(|finding| finding["new"] == false), "{brief}\n{full}");
    }
}

fn compare_snapshots(repo: &Repo, flags: &str) {
    let commit = repo.git(&format!("commit-tree -p HEAD -m same {}", repo.stage().git("write-tree")));
    let on_disk = repo.acgate(&format!("check {flags} --no-cache"));
    for source in ["--staged".to_owned(), format!("--rev {commit}")] {
        let recorded = repo.acgate(&format!("check {flags} {source}"));
        assert!((recorded.status, &recorded.stdout) == (on_disk.status, &on_disk.stdout), "{recorded}\n{on_disk}");
    }
}

fn play(repo: &Repo, turn: &Turn) {
    turn.changes.iter().for_each(|change| change.make(repo));
    if turn.is_staged {
        repo.stage();
    }
    // The first run finds the index's tree out of date, and `git write-tree` then records it for the second.
    compare_hook(repo, "pre-commit");
    let format = turn.format;
    match turn.question {
        Question::Check(flags) => _ = same_without_cache(repo, &format!("check {flags} --format {format}")),
        Question::Snapshots(flags) => compare_snapshots(repo, &format!("{flags} --format {format}")),
        Question::Push => {
            let (tip, none) = (repo.git("rev-parse HEAD"), "0".repeat(40));
            compare_hook(&repo.stdin(format!("HEAD {tip} refs/heads/pushed {none}\n")), "pre-push");
            repo.git("update-ref refs/remotes/origin/pushed HEAD");
        }
    }
    match turn.next {
        Move::Stay => {}
        Move::Commit => _ = repo.commit(),
        Move::Switch(branch) => _ = repo.commit().git(&format!("switch -q {branch}")),
        Move::Octopus => _ = repo.commit().git("merge -q --no-ff --no-commit -s ours main left right"),
        // Conflicts stay in the files, as they do when someone commits them by mistake.
        Move::Merge(branch) => {
            // git 2.47 aborts on some renames, and leaves its lock behind.
            if repo.commit().try_git(&format!("merge -q --no-ff --no-commit -X theirs {branch}")).status.is_none() {
                repo.remove(".git/index.lock");
            }
        }
    }
}

fn play_all(settings: &Change, turns: &[Turn]) {
    let repo = changes::project();
    settings.make(&repo);
    repo.commit();
    for name in ["heads/left", "heads/right", "tags/start", "remotes/origin/main"] {
        repo.git(&format!("update-ref refs/{name} HEAD"));
    }
    turns.iter().for_each(|turn| play(&repo, turn));
}

/// cache/GATE-7, cache/GATE-8, cache/GATE-9
#[test]
fn nor_does_a_test_that_turns_weak_and_back() {
    let turn = |(sound, weak)| Turn {
        changes: vec![Change::Swap(sound, weak)],
        is_staged: true,
        question: Question::Snapshots("--base start"),
        format: "json",
        next: Move::Commit,
    };
    let edits = [("assert run(2)", "return run(2) == 2"), ("{ run(1); }", "{ expect(run(1)).toBe(1); }")];
    let turns: Vec<Turn> = edits.into_iter().cycle().take(4).map(turn).collect();
    play_all(&Change::Settings(vec![changes::STRICT]), &turns);
}

fn seeded() -> ProptestConfig {
    let (cases, rng_seed) = (4, RngSeed::Fixed(7));
    ProptestConfig { cases, rng_seed, max_shrink_iters: 60, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    /// cache/GATE-7, cache/GATE-8, cache/GATE-9
    #[test]
    fn no_history_changes_an_answer(settings in changes::settings(), turns in prop::collection::vec(turn(), 1..24)) {
        play_all(&settings, &turns);
    }

    /// cache/GATE-7, cache/GATE-8, cache/GATE-9
    #[test]
    fn nor_does_one_under_the_methods(turns in prop::collection::vec(turn(), 4..10)) {
        play_all(&Change::Settings(vec![changes::METHODS]), &turns);
    }

    /// cache/GATE-7, cache/GATE-8, cache/GATE-9
    #[test]
    fn nor_does_one_under_the_strict_preset(turns in prop::collection::vec(turn(), 6..14)) {
        play_all(&Change::Settings(vec![changes::STRICT]), &turns);
    }
}
