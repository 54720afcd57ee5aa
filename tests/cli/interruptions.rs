//! Whatever goes wrong around a run, it gives the right answer or exits 2, and harms none of the user's work.

use std::fs;
use std::process::Stdio;

use crate::harness::{Repo, SPEC, TEST, citing};

const LOST: &str = "login/AC-2";

/// Stages the loss of AC-2's test. The working tree still has it, so a run that fell back on the disk would pass.
fn stage_a_loss(repo: &Repo) -> &Repo {
    let whole = repo.read(TEST);
    repo.write(TEST, citing(&["AC-1"])).stage().write(TEST, whole)
}

/// Runs `work`, which must leave what is staged and the files on disk as they were.
#[track_caller]
fn harmlessly<T>(repo: &Repo, work: impl FnOnce() -> T) -> T {
    let state = || {
        let listed = ["ls-files --stage", "ls-files --others"].map(|question| repo.git(question));
        (listed, repo.read(SPEC), repo.read(TEST), repo.path(".git/index.lock").exists())
    };
    let (before, result) = (state(), work());
    assert_eq!(state(), before);
    result
}

#[cfg(unix)]
mod no_room {
    use std::time::SystemTime;

    use super::*;
    use crate::harness::{ACGATE, CONFIG, Run};

    /// The system kills a process that writes past its limit, unless it ignores the signal. Then the write fails.
    const SURVIVING: &str = "trap \"\" XFSZ;";

    /// Runs acgate so that no file can grow past `blocks` of 512 or 1,024 bytes.
    fn cramped(repo: &Repo, preamble: &str, blocks: u32, line: &str) -> Run {
        let script = format!("{preamble} ulimit -c 0; ulimit -f {blocks}; exec \"$ACGATE\" {line}");
        harmlessly(repo, || repo.env("ACGATE", ACGATE).run("sh", &format!("-c '{script}'")))
    }

    /// Its cache takes more than four blocks, and each of git's own files less.
    fn project() -> Repo {
        let repo = Repo::login();
        repo.write("tests/test_many.py", "# AC-1\n".repeat(2000)).commit();
        stage_a_loss(&repo);
        repo
    }

    fn unfinished(repo: &Repo) -> Vec<fs::DirEntry> {
        let files = repo.path(".git/acgate").read_dir().unwrap().map(Result::unwrap);
        files.filter(|file| file.file_name().to_string_lossy().starts_with(".tmp")).collect()
    }

    /// interruptions/GATE-1
    #[test]
    fn killed_while_writing_the_cache() {
        let repo = project();
        assert_eq!(cramped(&repo, "", 4, "hook pre-commit").status, None);
        let [half] = &unfinished(&repo)[..] else { panic!("the run was not killed in the middle of one write") };
        assert!(half.metadata().unwrap().len() > 0);
        fs::File::open(half.path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        repo.acgate("hook pre-commit").exits(1).says(LOST);
        assert!(unfinished(&repo).is_empty());

        repo.append("tests/test_many.py", "# more\n").git("add tests/test_many.py");
        assert_eq!(cramped(&repo, "", 4, "hook pre-commit").status, None);
        repo.acgate("hook pre-commit -v").exits(1).says(LOST).says(" 1 scanned, ");
        repo.stage().acgate("hook pre-commit").exits(0).is_silent();
    }

    /// interruptions/GATE-2
    #[test]
    fn a_full_disk() {
        let repo = project();
        cramped(&repo, SURVIVING, 0, "check").exits(0);
        cramped(&repo, SURVIVING, 0, "check > ../report").exits(2).says("cannot write to standard output");
        cramped(&repo, SURVIVING, 0, "check --rev HEAD").exits(0);
        cramped(&repo, SURVIVING, 0, "hook pre-commit").exits(2).says("room").never_says("conflicts");
        cramped(&repo, SURVIVING, 4, "hook pre-commit").exits(1).says(LOST);
        assert!(unfinished(&repo).is_empty());
        cramped(&repo, SURVIVING, 0, "install").exits(2).says("pre-commit");
        assert!(!repo.path(".git/hooks/pre-commit").exists());
        repo.git("fsck");
    }

    /// interruptions/GATE-2
    #[test]
    fn a_full_disk_cuts_no_edited_file_short() {
        let repo = Repo::login();
        repo.write("specs/cart/requirements.md", "AC-1: Starts empty\n").settings("require: mentioned");
        repo.write("specs/shop/spec.md", "AC-1: Opens\n");
        let settings = repo.read(CONFIG);
        cramped(&repo, SURVIVING, 0, "fix").says(&format!("cannot write {TEST}"));
        cramped(&repo, SURVIVING, 0, "init").says("config.yaml alone: cannot write");
        assert_eq!(repo.read(CONFIG), settings);
    }
}

/// interruptions/GATE-3
#[test]
fn eight_hooks_at_once() {
    let repo = Repo::login();
    repo.acgate("install").exits(0);
    let add = |n| {
        repo.git(&format!("worktree add -q ../w{n}"));
        repo.at(&format!("../w{n}"))
    };
    let worktrees: Vec<Repo> = (0..8).map(add).collect();
    // Many new files have each hook rewrite the cache, and one has it add to the journal.
    for (round, files) in [30, 1].into_iter().enumerate() {
        let is_sound = |n: usize| (n + round).is_multiple_of(2);
        for (n, worktree) in worktrees.iter().enumerate() {
            (0..files).for_each(|at| _ = worktree.write(&format!("tests/test_{at}.py"), format!("# {round} {n} {at}")));
            worktree.write(TEST, citing(if is_sound(n) { &["AC-1", "AC-2"] } else { &["AC-1"] })).stage();
        }
        let start = |it: &Repo| it.command("git", "commit -q -m change").stderr(Stdio::piped()).spawn().unwrap();
        let commits: Vec<_> = worktrees.iter().map(start).collect();
        for (n, commit) in commits.into_iter().enumerate() {
            let output = commit.wait_with_output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert_eq!((output.status.success(), said.contains(LOST)), (is_sound(n), !is_sound(n)), "{said}");
            worktrees[n].acgate("check --staged").exits(i32::from(!is_sound(n)));
        }
    }
    repo.git("fsck");
}

/// interruptions/GATE-4
#[test]
fn a_locked_index() {
    let repo = Repo::login();
    stage_a_loss(&repo).write(".git/index.lock", "held");
    harmlessly(&repo, || repo.acgate("hook pre-commit")).exits(1).says(LOST);
    assert_eq!(repo.read(".git/index.lock"), "held");
}

/// interruptions/GATE-9
#[test]
fn an_unfinished_merge() {
    let repo = Repo::login();
    repo.git("switch -qc topic");
    repo.append(TEST, "# theirs\n").commit().git("switch -q main");
    repo.append(TEST, "# ours\n").commit().try_git("merge topic").exits(1);
    harmlessly(&repo, || repo.acgate("check --staged")).exits(2).says("resolve the conflicts");
}

/// A clone of a history whose last commit adds a criterion with no test.
fn clone(flags: &str) -> (Repo, Repo) {
    let source = Repo::login();
    source.append(SPEC, "AC-3: A session expires\n").commit().git("config uploadpack.allowFilter true");
    source.git(&format!("clone -q --no-local {flags} . ../clone"));
    let clone = source.at("../clone");
    clone.acgate("install").exits(0);
    (clone, source)
}

/// interruptions/GATE-5
#[test]
fn a_shallow_clone() {
    let (repo, _) = clone("--depth 1");
    repo.acgate("check --base HEAD~1").exits(2).says("HEAD~1");
    repo.append(TEST, "# more\n").try_git("commit -qam change").exits(0).is_silent();
    repo.try_git("push -q origin HEAD:topic").exits(0).is_silent();
    stage_a_loss(&repo).try_git("commit -qm change").exits(1).says(LOST).never_says("A session expires");
    repo.git("commit -qm change --no-verify");
    repo.try_git("push -q origin HEAD:topic").exits(1).says(LOST).never_says("A session expires");
}

/// interruptions/GATE-6
#[test]
fn a_partial_clone() {
    for filter in ["blob:none", "tree:0"] {
        let (repo, source) = clone(&format!("--filter={filter}"));
        assert!(repo.git("rev-list --objects --missing=print HEAD").contains('?'));
        repo.git("remote set-url origin ../gone");
        harmlessly(&repo, || repo.acgate("check --base HEAD~1")).exits(2).says("cannot read git object");
        stage_a_loss(&repo).try_git("commit -qm change").exits(1).says(LOST);

        repo.git(&format!("remote set-url origin '{}'", source.root.display()));
        harmlessly(&repo, || repo.acgate("check --base HEAD~1")).exits(1).says("A session expires");
        repo.acgate("check --rev HEAD~1").exits(0);
    }
}

/// interruptions/GATE-7
#[test]
fn a_missing_or_damaged_object() {
    let repo = Repo::new();
    // Each of the three files is needed to see that the second commit loses something.
    repo.write_login().settings("require: tested").commit().git("update-ref refs/remotes/origin/main HEAD");
    repo.write(TEST, citing(&["AC-1"]) + "\n\ndef helper():\n    return 'AC-2'\n").commit().git("branch lossy");
    repo.git("reset -q --soft HEAD~1");
    let pushing = repo.stdin(format!("lossy {} refs/heads/lossy {}\n", repo.git("rev-parse lossy"), "0".repeat(40)));
    let lines = ["hook pre-commit", "hook pre-push", "check --rev lossy --base main"];
    lines.iter().for_each(|line| _ = pushing.acgate(line).exits(1).says(LOST));

    for object in repo.git("rev-list --objects --no-object-names --all").lines() {
        let path = format!(".git/objects/{}/{}", &object[..2], &object[2..]);
        let whole = fs::read(repo.path(&path)).unwrap();
        let assert_no_pass = || {
            for line in lines.iter().flat_map(|line| [format!("{line} --no-cache"), (*line).to_owned()]) {
                let run = pushing.acgate(&line);
                if run.status != Some(2) {
                    run.exits(1).says(LOST);
                }
            }
        };
        repo.remove(&path);
        harmlessly(&repo, assert_no_pass);
        harmlessly(repo.write(&path, &whole[..whole.len() / 2]), assert_no_pass);
        repo.remove(&path).write(&path, whole);
    }
}

/// interruptions/GATE-8
#[test]
fn a_damaged_index_or_branch() {
    for path in [".git/index", ".git/refs/heads/main"] {
        let repo = Repo::login();
        stage_a_loss(&repo).write(path, "");
        repo.acgate("hook pre-commit").exits(2).never_says("conflicts");
        assert_eq!(repo.read(path), "");
    }
}
