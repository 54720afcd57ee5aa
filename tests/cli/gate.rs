use crate::harness::{Repo, SPEC, TEST, citing};

/// gate/GATE-1
#[test]
fn fails_until_every_criterion_is_cited() {
    let repo = Repo::without_git();
    repo.write_login().append(SPEC, "AC-3: A session expires\n");
    repo.report("check").exits(1).finds("uncovered-criterion", &[&format!("{SPEC}:3")]);
    repo.acgate("").exits(1);
    repo.write(TEST, citing(&["AC-1", "AC-2", "AC-3"]));
    repo.report("check").exits(0).covers(&["login/AC-1", "login/AC-2", "login/AC-3"]).finds_only(&[]);
}

/// gate/GATE-2
#[test]
fn coverage_is_due_from_the_testing_phase() {
    let repo = Repo::without_git();
    for (phase, status) in [("requirements", 0), ("design", 0), ("implementation", 0), ("testing", 1), ("release", 1)] {
        repo.write(SPEC, format!("---\nphase: {phase}\n---\nAC-1: A user signs in\n"));
        assert_eq!(repo.report("check").exits(status).criterion("login/AC-1")["due"], status == 1, "{phase}");
    }
}

/// gate/GATE-3
#[test]
fn gate_judges_one_instance_at_the_phase_given() {
    let repo = Repo::without_git();
    repo.write(SPEC, "---\nphase: design\n---\nAC-1: A user signs in\n");
    repo.write("specs/cart/requirements.md", "AC-1: A cart starts empty\n");
    repo.acgate("gate login implementation").exits(0);
    repo.report("gate login testing").exits(1).finds("uncovered-criterion", &[&format!("{SPEC}:4")]);
    repo.acgate("gate cart design").exits(0);
}

/// gate/GATE-4
#[test]
fn named_instances_hide_the_findings_of_others() {
    let repo = Repo::without_git();
    repo.write_login().write("specs/cart/requirements.md", "AC-7: A cart starts empty\n");
    repo.report("check login").exits(0).finds_only(&[]);
    repo.report("check cart").exits(1).finds_only(&["numbering-gap", "uncovered-criterion"]);
}

/// gate/GATE-5
#[test]
fn each_snapshot_has_its_own_settings_requirements_and_tests() {
    let repo = Repo::login();
    repo.append(SPEC, "AC-3: A session expires\n").stage();
    repo.write("checks/all.py", citing(&["AC-3"])).settings("tests: checks/*.py");
    repo.report("check --rev HEAD").exits(0).covers(&["login/AC-1", "login/AC-2"]);
    repo.report("check --staged").exits(1).covers(&["login/AC-1", "login/AC-2"]);
    repo.report("check").exits(1).covers(&["login/AC-3"]);
}

/// gate/GATE-6
#[test]
fn what_cannot_run_is_exit_2_with_the_cause() {
    let repo = Repo::login();
    for (line, words) in [
        ("check logon", &["logon", "login"][..]),
        ("gate logon testing", &["logon", "login"]),
        ("gate login shipping", &["shipping", "release"]),
        ("check --rev nowhere", &["nowhere"]),
        ("check --base nowhere", &["nowhere"]),
        ("check --staged --rev HEAD", &["--staged"]),
        ("check --require plenty", &["plenty", "mentioned"]),
        ("check --config absent.yaml", &["absent.yaml"]),
        ("-C absent check", &["absent"]),
        ("chekc", &["chekc"]),
    ] {
        let run = repo.acgate(line);
        for word in words {
            run.exits(2).says(word);
        }
    }
    repo.remove(SPEC).acgate("check").exits(2).says("requirements");
    Repo::without_git().write_login().acgate("check --staged").exits(2).says("git");
}

/// gate/GATE-7
#[test]
fn the_root_is_the_nearest_config_or_else_the_top_level() {
    let repo = Repo::login();
    repo.at("tests").report("check").exits(0).covers(&["login/AC-1", "login/AC-2"]);
    let shop = repo.at("apps/shop");
    shop.settings("coverage_from: testing").write("cart/requirements.md", "AC-1: A cart starts empty\n").commit();
    for source in ["", "--staged", "--rev HEAD"] {
        let run = repo.report(&format!("-C apps/shop/cart check {source}"));
        run.defines(&["cart/AC-1"]).finds("uncovered-criterion", &["cart/requirements.md:1"]);
    }
}

/// gate/GATE-8
#[test]
fn warnings_fail_only_when_denied() {
    let repo = Repo::without_git();
    repo.write_login().append(SPEC, "AC-4 (retired): A user has a pin\n");
    repo.report("check").exits(0).finds_only(&["numbering-gap"]);
    repo.acgate("check --deny-warnings").exits(1);
}
