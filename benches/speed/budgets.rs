//! The gate and the hooks beside the git commands that do the least that each could.

use anyhow::Result;

use crate::measure::{self, ACGATE, Cost, Job};
use crate::monorepo::{self, FEATURES_IN_50_000_FILES};
use crate::repository::{File, Repository};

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
    let beside_diff = |job| Ok([job, Job::new(repository, "git", DIFF)]);
    let mut commits = |edit| {
        measure::in_turns(HOOK_ROUNDS, || {
            edits.stage_only(edit)?;
            beside_diff(Job::new(repository, ACGATE, "hook pre-commit"))
        })
    };
    holds &= row("pre-commit, a test edited", commits(plain_test)?, 2.5, 50);
    holds &= row("pre-commit, a citing test added", commits(citing_test)?, 2.5, 50);
    holds &= row("pre-commit, a criterion added", commits(criterion)?, 5.0, 50);

    repository.git("branch topic")?;
    let push = measure::in_turns(HOOK_ROUNDS, || {
        let pushed = repository.git("rev-parse topic")?;
        for _ in 0..10 {
            let path = edits.make(citing_test)?;
            repository.commit_on("topic", (path.clone(), repository.read(&path)?))?;
        }
        let input = format!("refs/heads/topic {} refs/heads/topic {pushed}\n", repository.git("rev-parse topic")?);
        beside_diff(Job { input, ..Job::new(repository, ACGATE, "hook pre-push") })
    })?;
    holds &= row("pre-push of ten commits", push, 5.0, 50);

    // A hook that checked nothing would be the quickest of all.
    repository.git("rm -qrf packages/area0")?;
    Job { status: 1, ..Job::new(repository, ACGATE, "hook pre-commit") }.run()?;
    Ok(holds)
}

/// A path and the text to add to it, given a package that is in Python and a number that is new.
type Edit = fn(usize, usize) -> File;

fn plain_test(package: usize, n: usize) -> File {
    (monorepo::test_path(package, n % 10), format!("def test_added_{n}(store):\n    assert store.count() == {n}\n"))
}

fn citing_test(package: usize, n: usize) -> File {
    let (path, test) = plain_test(package, n);
    (path, format!("# feature-{}/AC-1\n{test}", package / 10))
}

fn criterion(package: usize, n: usize) -> File {
    (monorepo::spec_path(package / 10), (monorepo::ACGATE.criterion)(package / 10, n))
}

/// Edits a different file each time, all over the repository.
struct Edits<'a> {
    repository: &'a Repository,
    made: usize,
}

impl Edits<'_> {
    /// Returns the path that was edited.
    fn make(&mut self, edit: Edit) -> Result<String> {
        self.made += 1;
        let (path, text) = edit(self.made * 74 % 1000 + 1, self.made);
        self.repository.append(&path, &text)?;
        Ok(path)
    }

    /// Commits what was staged before by plumbing, since `git commit` would look at every file on disk.
    fn stage_only(&mut self, edit: Edit) -> Result<()> {
        let git = |arguments: &str| self.repository.git(arguments);
        let commit = git(&format!("commit-tree -p main -m edit {}", git("write-tree")?))?;
        git(&format!("update-ref refs/heads/main {commit}"))?;
        let path = self.make(edit)?;
        self.repository.git(&format!("add {path}"))?;
        // git does this before it runs the hook.
        self.repository.git("write-tree").map(drop)
    }
}
