//! The gate and the hooks beside the git commands that do the least that each could.

use anyhow::Result;

use crate::measure::{self, ACGATE, Cost, Job};
use crate::monorepo::{self, FEATURES_IN_50_000_FILES};
use crate::repository::Repository;

const GREP: &str = "grep --cached -wo -E AC-[0-9]+ -- */tests/*";
const DIFF: &str = "diff --cached --name-only";
const HOOK_ROUNDS: usize = 21;

pub fn run(scale: usize) -> Result<bool> {
    println!("{} files: acgate, then git, then their ratio", scale * 50_000);
    let files = monorepo::files(scale * FEATURES_IN_50_000_FILES, &monorepo::ACGATE);
    let repository = &Repository::of(files)?.checked_out()?;
    let row = |name: &str, [ours, git]: [Cost; 2], most_times: f64, most_megabytes: usize| {
        let ratio = ours.seconds / git.seconds;
        let holds = ratio <= most_times && ours.megabytes <= (most_megabytes * scale) as f64;
        measure::row(
            name,
            &format!("{ours} {:>6.0} ms  {ratio:.2} (at most {most_times})", git.seconds * 1000.0),
            holds,
        )
    };
    let cold = "check --rev HEAD --no-cache --require tested";
    let cold = measure::in_turns(5, || Ok([Job::new(repository, ACGATE, cold), Job::new(repository, "git", GREP)]))?;
    let mut holds = row("cold gate", cold, 4.0, 150);

    let mut edits = Edits { repository, made: 0 };
    for (name, edit) in [("a test edited", plain_test as Edit), ("a citing test added", citing_test)] {
        let commit = measure::in_turns(HOOK_ROUNDS, || {
            edits.commit()?;
            edits.stage(edit)?;
            // git does this before it runs the hook.
            repository.git("write-tree")?;
            Ok([Job::new(repository, ACGATE, "hook pre-commit"), Job::new(repository, "git", DIFF)])
        })?;
        holds &= row(&format!("pre-commit, {name}"), commit, 2.5, 50);
        let push = measure::in_turns(HOOK_ROUNDS, || {
            let pushed = repository.git("rev-parse main")?;
            repository.git("update-ref refs/remotes/origin/main main")?;
            (0..10).try_for_each(|_| edits.stage(edit).and_then(|()| edits.commit()))?;
            let input = format!("refs/heads/main {} refs/heads/main {pushed}\n", repository.git("rev-parse main")?);
            Ok([Job { input, ..Job::new(repository, ACGATE, "hook pre-push") }, Job::new(repository, "git", DIFF)])
        })?;
        holds &= row(&format!("pre-push, ten times {name}"), push, 5.0, 50);
    }

    // A hook that checked nothing would be the quickest of all.
    repository.git("rm -qr packages/area0")?;
    Job { status: 1, ..Job::new(repository, ACGATE, "hook pre-commit") }.run()?;
    Ok(holds)
}

/// The Python to add to a test file, given its feature and a number that is new.
type Edit = fn(usize, usize) -> String;

fn plain_test(_: usize, n: usize) -> String {
    format!("def test_added_{n}(store):\n    assert store.count() == {n}\n")
}

fn citing_test(feature: usize, n: usize) -> String {
    format!("# feature-{feature}/AC-1\n{}", plain_test(feature, n))
}

/// Edits a different test file each time, all over the repository.
struct Edits<'a> {
    repository: &'a Repository,
    made: usize,
}

impl Edits<'_> {
    fn stage(&mut self, edit: Edit) -> Result<()> {
        self.made += 1;
        let package = self.made * 74 % 1000 + 1;
        let path = monorepo::test_path(package, self.made % 10);
        self.repository.append(&path, &edit(package / 10, self.made))?;
        self.repository.git(&format!("add {path}")).map(drop)
    }

    /// By plumbing, since `git commit` would look at every file on disk.
    fn commit(&self) -> Result<()> {
        let tree = self.repository.git("write-tree")?;
        let commit = self.repository.git(&format!("commit-tree -p main -m edit {tree}"))?;
        self.repository.git(&format!("update-ref refs/heads/main {commit}")).map(drop)
    }
}
