use crate::harness::{Repo, citing};

/// Commits, and expects the same report from every snapshot.
#[track_caller]
fn assert_covers_everywhere(repo: &Repo, names: &[&str]) {
    let on_disk = repo.commit().report("check");
    on_disk.exits(0).covers(names).finds_only(&[]);
    for source in ["--staged", "--rev HEAD"] {
        assert_eq!(repo.report(&format!("check {source}")).stdout, on_disk.stdout, "{source}");
    }
}

#[track_caller]
fn assert_checklist_is_done(repo: &Repo, instance: &str) {
    let checklist = repo.acgate(&format!("checklist '{instance}'")).stdout;
    for source in ["", "--rev HEAD"] {
        repo.stdin(&checklist).acgate(&format!("review - {source}")).exits(0).says("1 checked");
    }
}

/// paths/GATE-1
#[test]
fn spaces_accents_and_marks() {
    let only_on_unix = ["a\"b", "a*b", "a:b"].into_iter().filter(|_| cfg!(unix));
    // macOS gives git and programs different spellings of a decomposed accent.
    let decomposed = cfg!(target_os = "linux").then_some("cafe\u{301}");
    for name in ["my shop", "café", "注文", "[id]", "-a#1 (b) 5%"].into_iter().chain(only_on_unix).chain(decomposed)
    {
        let (repo, test) = (Repo::new(), format!("tests/{name}/test {name}.py"));
        repo.write("specs/mon café/requirements.md", "AC-1: Opens\n").write(&test, citing(&["AC-1"]));
        assert_covers_everywhere(&repo, &["mon café/AC-1"]);
        assert_eq!(repo.report("check").criterion("mon café/AC-1")["references"][0]["path"], test);
        assert_checklist_is_done(&repo, "mon café");
        repo.remove(&test).stage().acgate("hook pre-commit").exits(1).says(&test);
    }
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
mod not_utf8 {
    use std::ffi::OsStr;
    use std::fs;
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;

    use super::*;
    use crate::harness::{DIRECTIVE, SPEC, TEST};

    fn raw(repo: &Repo, path: &[u8]) -> PathBuf {
        repo.root.join(OsStr::from_bytes(path))
    }

    /// paths/GATE-2
    #[test]
    fn files() {
        let repo = Repo::new();
        repo.write(SPEC, "AC-1: Opens\n").write("tests/README", "");
        let (cited, twin) = (raw(&repo, b"tests/test_caf\xE9.py"), raw(&repo, b"tests/test_caf\xE8.py"));
        fs::write(&cited, citing(&["AC-1"])).and(fs::write(twin, citing(&["nothing"]))).unwrap();
        assert_covers_everywhere(&repo, &["login/AC-1"]);
        assert_eq!(repo.report("check").criterion("login/AC-1")["references"][0]["path"], r"tests/test_caf\xE9.py");
        assert_checklist_is_done(&repo, "login");
        let misspelt = repo.stdin(r"- [x] AC-1 — covered by `tests/test_c\x61f\xE9.py:2`");
        for source in ["", "--rev HEAD"] {
            misspelt.report(&format!("review - {source}")).finds_only(&["bad-location"]);
        }

        repo.write("specs/cart/requirements.md", "AC-1: Starts empty\n").acgate("fix").exits(0);
        assert!(fs::read_to_string(&cited).unwrap().contains(DIRECTIVE));
        fs::remove_file(cited).unwrap();
        repo.stage().acgate("hook pre-commit").exits(1).says("login/AC-1");
    }

    /// paths/GATE-3
    #[test]
    fn the_repository() {
        let mut repo = Repo::login();
        let moved = repo.root.with_file_name(OsStr::from_bytes(b"caf\xE9"));
        fs::rename(&repo.root, &moved).unwrap();
        repo.root = moved;
        assert_covers_everywhere(&repo, &["login/AC-1", "login/AC-2"]);
        repo.acgate("install").exits(0);
        repo.write(TEST, citing(&["AC-1"])).try_git("commit -qam change").exits(1).says("login/AC-2");
    }
}
