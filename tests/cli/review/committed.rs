//! Checklists in testing notes.

use super::{NOTES, sound};
use crate::harness::{Repo, SPEC, TEST};

fn broken() -> String {
    sound().replace(":5", ":50")
}

/// review/GATE-11
#[test]
fn bare_review_reads_the_notes_that_the_branch_changed() {
    let repo = Repo::login();
    repo.write("specs/cart/requirements.md", "AC-7: It adds up\n");
    repo.write("specs/cart/testing.md", "## AC coverage\n- [ ] AC-7\n").commit().git("switch -q -c topic");
    repo.report("review").exits(1).finds_only(&["missing-checklist"]);
    repo.write(NOTES, "Tried it.\n").report("review").exits(1).finds("missing-checklist", &[&format!("{NOTES}:1")]);
    repo.write(NOTES, sound()).acgate("review").exits(0).says("against `login`").never_says("cart");
    repo.commit().commit().at("tests").acgate("review").exits(0).says("DONE: 2 items");
    repo.write("specs/cart/testing.md", "## AC coverage\n")
        .report("review")
        .finds("missing-checklist", &["specs/cart/testing.md:1"]);
    repo.acgate("review --instance login").exits(0);
    repo.write(NOTES, broken()).report("review --instance login").exits(1).finding("bad-location");
    repo.acgate("review --rev HEAD").exits(0);
}

/// review/GATE-12
#[test]
fn hooks_review_a_checklist_as_it_is_recorded() {
    let repo = Repo::login();
    repo.add_remote();
    repo.git("push -q origin main");
    repo.acgate("install").exits(0);
    repo.write(NOTES, broken()).stage().write(NOTES, sound());
    repo.try_git("commit -qm notes").exits(1).says("bad-location");
    repo.git("commit -qm notes --no-verify");
    repo.try_git("push -q origin main").exits(1).says("bad-location");
    repo.git("commit -qam repair");
    repo.git("push -q origin main");
}

/// review/GATE-12
#[test]
fn an_untouched_checklist_is_history() {
    let repo = Repo::login();
    repo.write(NOTES, broken()).report("check --base HEAD").exits(1).finding("bad-location");
    repo.commit().report("check").exits(0).finds_only(&[]);
    repo.write(SPEC, "AC-1: A user logs on\nAC-2: A user signs out\n");
    repo.write(TEST, repo.read(TEST).replace("run(0) == 0", "log_on(0) == 0"));
    repo.write(NOTES, format!("Tried it.\n\n{}", broken())).report("check --base HEAD").exits(0).finds_only(&[]);
    repo.commit().git("mv specs/login specs/entry");
    repo.report("check --base HEAD").exits(0).finds_only(&[]);
    repo.commit().write("specs/entry/testing.md", sound());
    repo.report("check --base HEAD").exits(1).finds("criteria-drift", &["specs/entry/testing.md:2"]);
}
