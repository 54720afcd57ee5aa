use std::fs;
use std::path::PathBuf;

use crate::harness::{Repo, SPEC, TEST, citing};

const CACHE: &str = ".git/acgate";

/// One requirements file and 40 tests, with AC-3 uncovered.
fn project() -> Repo {
    project_in(Repo::new())
}

fn project_in(repo: Repo) -> Repo {
    repo.write_login().append(SPEC, "AC-3: A session expires\n");
    for n in 1..40 {
        repo.write(&format!("tests/test_{n}.py"), citing(&[&format!("AC-1, case {n}")]));
    }
    repo.commit();
    repo
}

fn cache_files(repo: &Repo) -> Vec<PathBuf> {
    let files: Vec<_> = repo.path(CACHE).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    files
}

#[track_caller]
fn assert_same_without_cache(repo: &Repo, line: &str) {
    let (cached, fresh) = (repo.report(line), repo.report(&format!("{line} --no-cache")));
    assert!(!fresh.rows("criteria").is_empty());
    assert_eq!((cached.status, cached.stdout, cached.stderr), (fresh.status, fresh.stdout, fresh.stderr));
}

/// cache/GATE-1
#[test]
fn only_unseen_content_is_scanned() {
    let repo = project();
    repo.acgate("check --staged -v").says(" 41 scanned, 0 reused");
    repo.acgate("check --rev HEAD -v").says(" 0 scanned, 41 reused");
    repo.append(TEST, "# more\n").write("src/app.py", "").stage();
    repo.acgate("hook pre-commit -v").says(" 1 scanned, ");
    repo.git("mv tests/test_1.py tests/test_moved.py");
    repo.acgate("check --staged -v").says(" 0 scanned, 41 reused");
}

/// cache/GATE-2
#[test]
fn no_cache_leaves_the_index_alone() {
    let repo = project();
    repo.acgate("check --staged --no-cache").exits(1);
    assert!(!repo.path(CACHE).exists());
    repo.acgate("check --staged").exits(1);
    repo.acgate("check --staged --no-cache -v").says(" 41 scanned, 0 reused");
}

/// cache/GATE-3
#[test]
fn worktrees_share_the_index() {
    let repo = project();
    repo.git("worktree add -q ../linked");
    let linked = repo.at("../linked");
    linked.acgate("check --staged").exits(1);
    repo.acgate("check --staged -v").says(" 0 scanned, 41 reused");
    assert_eq!(linked.git("status --porcelain --ignored"), "");
}

/// cache/GATE-4
#[test]
fn damage_changes_no_answer() {
    damage_the_cache_of(project());
}

/// cache/GATE-4
#[test]
fn nor_does_it_under_the_strict_preset() {
    let repo = Repo::new();
    repo.settings("preset: strict");
    damage_the_cache_of(project_in(repo));
}

fn damage_the_cache_of(repo: Repo) {
    let damages: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.reverse(),
        // Still well formed, and it would cover AC-3.
        |bytes| {
            if let Some(at) = bytes.windows(4).rposition(|window| window == b"AC-2") {
                bytes[at + 3] = b'3';
            }
        },
    ];
    // A preset's rules read these edits. The second makes the only test of AC-2 weak.
    repo.write(TEST, repo.read(TEST).replace("== 0", ">= 0").replace("== 1", "== 1 or True")).stage();
    repo.acgate("check --staged --base HEAD");
    for damage in damages {
        for file in cache_files(&repo) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_same_without_cache(&repo, "check --staged --base HEAD");
    }
    let other = project();
    other.write(TEST, citing(&["AC-2", "AC-3"])).stage().acgate("check --staged").exits(0);
    for file in cache_files(&other) {
        fs::copy(&file, repo.path(CACHE).join(file.file_name().unwrap())).unwrap();
    }
    assert_same_without_cache(&repo, "check --staged");
    assert_same_without_cache(repo.remove(CACHE).write(CACHE, "a file in the folder's place"), "check --staged");
}

/// cache/GATE-5
#[test]
fn the_index_follows_every_change() {
    let repo = project();
    let changes: [fn(&Repo) -> &Repo; 9] = [
        |repo| repo,
        |repo| repo.remove(TEST).write("src/login.py", citing(&["AC-1", "AC-2"])),
        |repo| repo.write("tests/test_copy.py", repo.read(SPEC)),
        |repo| repo.remove("tests/test_copy.py").write("tests/test_copy.py/a.py", citing(&["AC-2"])),
        |repo| repo.settings("tests: src/**"),
        |repo| repo.settings("max_file_size: 70"),
        |repo| repo.settings("id_pattern: 'AC-[23]'"),
        |repo| repo.remove(".aidlc").write("specs/cart/requirements.md", repo.read(SPEC)),
        |repo| repo.remove("tests"),
    ];
    for change in changes {
        assert_same_without_cache(change(&repo).stage(), "check --staged --base HEAD");
    }
}

/// cache/GATE-6
#[test]
fn a_hook_counts_each_file_once() {
    let repo = Repo::login();
    repo.acgate("check --staged").exits(0);
    repo.append(TEST, "# more\n").stage().acgate("hook pre-commit -v").says(" 1 scanned, 1 reused");
}

fn cache_size(repo: &Repo) -> u64 {
    cache_files(repo).iter().map(|file| file.metadata().unwrap().len()).sum()
}

/// cache/GATE-10
#[test]
fn the_index_stops_growing() {
    const FILES: usize = 300;
    let commits: usize = std::env::var("ACGATE_COMMITS").map_or(24, |count| count.parse().unwrap());
    // Each file is the only test of its criterion, so each is parsed as well as scanned.
    let spec: String = (1..=FILES).map(|n| format!("AC-{n}: Case {n}\n")).collect();
    let file = |path: &str, text: &str| format!("M 644 inline {path}\ndata {}\n{text}\n", text.len());
    let mut history = String::new();
    for commit in 0..commits {
        history += &format!("commit refs/heads/b{commit}\ncommitter Test <test@example.invalid> 0 +0000\ndata 0\n");
        history += &file(SPEC, &spec);
        let test = |n| file(&format!("tests/test_{n}.py"), &citing(&[&format!("AC-{n} in {commit}")]));
        history.extend((1..=FILES).map(test));
    }
    let repo = Repo::new();
    repo.stdin(history).git("fast-import --quiet");
    let size_after = |commit| {
        repo.git(&format!("symbolic-ref HEAD refs/heads/b{commit}"));
        repo.git("read-tree HEAD");
        repo.acgate("check --staged --require tested").exits(0);
        cache_size(&repo)
    };
    let sizes: Vec<u64> = (0..commits).map(size_after).collect();
    println!("bytes after each commit: {sizes:?}");
    let (early, late) = sizes.split_at(commits / 2);
    assert!(*late.iter().max().unwrap() <= early.iter().max().unwrap() * 11 / 10, "{sizes:?}");
}

/// cache/GATE-11
#[test]
fn old_settings_are_forgotten() {
    let repo = Repo::login();
    for size in 1000..1070 {
        repo.settings(&format!("max_file_size: {size}")).acgate("check --staged --config .aidlc/config.yaml").exits(0);
    }
    assert!(cache_files(&repo).len() <= 64);
    repo.acgate("check --staged --config .aidlc/config.yaml -v").says(" 0 scanned, ");
}
