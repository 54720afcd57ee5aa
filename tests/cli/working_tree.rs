use crate::harness::{Repo, SPEC, TEST, citing};

const BOTH: &[&str] = &["login/AC-1", "login/AC-2"];

/// working_tree/GATE-1
#[test]
fn a_sparse_checkout_keeps_its_settings_and_root() {
    for (project, flags) in [(".", ""), ("shop", ""), ("shop", "--sparse-index")] {
        let top = Repo::new();
        let repo = top.at(project);
        repo.write_login().settings("require: tested").write(TEST, "# AC-1 AC-2\n");
        let in_full = repo.commit().report("check");
        in_full.exits(1).covers(&[]);
        let prefix = if project == "." { "" } else { "shop/" };
        top.git(&format!("sparse-checkout set --cone {flags} {prefix}specs {prefix}tests"));
        assert!(!repo.path(".aidlc").exists());
        for source in ["", "--staged", "--rev HEAD"] {
            assert_eq!(repo.at("tests").report(&format!("check {source}")).stdout, in_full.stdout, "{source}");
        }
        repo.acgate("init").exits(2).says("git sparse-checkout add .aidlc");
    }
    // Settings that were deleted are gone.
    Repo::login().settings("tests: []").commit().remove(".aidlc").acgate("check").exits(0);
}

/// working_tree/GATE-2
#[test]
fn the_excludes_file_is_the_one_that_git_reads() {
    let top = Repo::new();
    let repo = top.at("shop");
    repo.write_login().settings("require: tested").write("../../tests.ignore", "/shop/tests/\n");
    repo.write("../../specs.ignore", "requirements.md\n").git("config --global core.excludesFile ~/specs.ignore");
    repo.acgate("check").exits(2).says("no requirements file");
    repo.git("config core.excludesFile ../tests.ignore");
    repo.env("GIT_LITERAL_PATHSPECS", "1").report("check").exits(1).defines(BOTH).covers(&[]);
    repo.git(&format!("add --force {TEST}"));
    repo.report("check").exits(0).covers(BOTH);
}

/// working_tree/GATE-2
#[test]
fn ignore_rules_match_in_the_case_that_git_does() {
    let repo = Repo::new();
    repo.write(SPEC, "AC-1: One\nAC-2: Two\n")
        .write(TEST, citing(&["AC-1"]))
        .write("tests/old_test.py", citing(&["AC-2"]));
    repo.write(".gitignore", "TEST_LOGIN.py\nold*\n!OLD_TEST.py\n");
    for (ignores_case, covered) in [(false, "login/AC-1"), (true, "login/AC-2")] {
        repo.git(&format!("config core.ignorecase {ignores_case}"));
        repo.report("check").covers(&[covered]);
    }
}
