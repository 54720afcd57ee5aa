//! The checklist in a pull request's body.

use serde_json::{Value, json};

use super::{FIRST, sound};
use crate::ci::{merge_pull_request, on_event};
use crate::harness::{Repo, TEST};

fn with_body(repo: &Repo, event: &Value, body: &str) -> Repo {
    let mut event = event.clone();
    event["pull_request"]["body"] = json!(body);
    on_event(repo, "pull_request", &event)
}

/// review/GATE-13
#[test]
fn the_mode_says_which_bodies_are_reviewed() {
    let repo = Repo::login();
    let event = merge_pull_request(&repo, |it| it.append(TEST, "    assert more()\n"));
    let broken = sound().replace(":5", ":50");
    let table = "## AC coverage\n| ID | Test |\n|---|---|\n| AC-1 | gone.py:1 |\n";
    for (body, statuses) in [
        (sound().as_str(), [0, 0, 0]),
        (&broken, [1, 1, 0]),
        (table, [1, 1, 0]),
        ("", [0, 1, 0]),
        ("## AC coverage\n", [0, 1, 0]),
        (FIRST, [0, 1, 0]),
    ] {
        for (flags, status) in ["", "--review required", "--review off"].into_iter().zip(statuses) {
            with_body(&repo, &event, body).acgate(&format!("ci {flags}")).exits(status);
        }
    }
    with_body(&repo, &event, &broken).acgate("ci --only-new").exits(1).says("bad-location");
    assert!(repo.read("../summary.md").contains("def test"), "the summary shows the cited lines");
    on_event(&repo, "schedule", &json!({})).acgate("ci --review required").exits(0);
}

/// review/GATE-2, review/GATE-13
#[test]
fn a_label_in_html_or_with_more_words_is_found() {
    let repo = Repo::login();
    let event = merge_pull_request(&repo, |it| it.append(TEST, "    assert more()\n"));
    let ci = |body: &str| with_body(&repo, &event, body).acgate("ci");
    for label in
        ["<h2>AC coverage</h2>", "<h3 id=\"ac\">AC coverage</h3>\n", "## AC coverage for login", "## Login AC coverage"]
    {
        let body = sound().replace("## AC coverage", label) + "\n<h2>Chores</h2>\n\n- [ ] Docs\n";
        ci(&body).exits(0);
        ci(&body.replace(":5", ":50")).exits(1).says("bad-location");
    }
    ci("## Raise AC coverage\n- [ ] Docs\n").exits(0);
}

/// review/GATE-13
#[test]
fn required_demands_criteria_to_compare_with() {
    let repo = Repo::login();
    let event = merge_pull_request(&repo, |it| it.write("specs/cart/requirements.md", "No criteria yet.\n"));
    let job = with_body(&repo, &event, &sound());
    job.acgate("ci").exits(0).says("completeness was not checked");
    job.acgate("ci --review required").exits(1).says("criteria-drift");
    job.acgate("ci --review required --instance login").exits(0);
}

/// review/GATE-13
#[test]
fn lines_are_those_of_the_head_and_not_of_the_merge() {
    let repo = Repo::login();
    let event = merge_pull_request(&repo, |it| it.append(TEST, "    assert more()\n"));
    repo.write(TEST, format!("\n\n\n{}", repo.read(TEST))).git("commit -qa --amend --no-edit");
    repo.stdin(sound()).acgate("review -").exits(1);
    with_body(&repo, &event, &sound()).acgate("ci --deny-warnings").exits(0);
}

/// review/GATE-13
#[test]
fn with_only_an_issue_a_run_never_checks_nothing() {
    let repo = Repo::new();
    repo.write("../issue.md", "## Acceptance criteria\n- It prints\n").commit();
    let event = merge_pull_request(&repo, |it| it.write("print.c", "print();\n"));
    let (line, body) = ("ci --issue ../issue.md", "## AC coverage\n- [x] It prints — covered by print.c:1\n");
    with_body(&repo, &event, body).acgate(line).exits(0);
    with_body(&repo, &event, &body.replace("prints", "folds")).acgate(line).exits(1).says("criteria-drift");
    with_body(&repo, &event, "").acgate(line).exits(1).says("missing-checklist");
    with_body(&repo, &event, body).acgate(&format!("{line} --review off")).exits(2);
    with_body(&repo, &event, body).acgate("ci --issue absent.md").exits(2).says("absent.md");
    on_event(&repo, "schedule", &json!({})).acgate(line).exits(2);
}

/// review/GATE-15
#[cfg(unix)]
#[test]
fn the_example_workflow_saves_the_issue_as_it_is() {
    let workflow = crate::examples::example("workflows").read("github-review.yml");
    let workflow: Value = serde_yaml::from_str(&workflow).unwrap();
    assert!(workflow["on"]["pull_request"]["types"].as_array().unwrap().contains(&json!("edited")));
    let steps = &workflow["jobs"]["review"]["steps"];
    assert_eq!(
        steps[2]["with"]["issue-file"],
        format!("${{{{ steps.{}.outputs.file }}}}", steps[1]["id"].as_str().unwrap())
    );
    for body in ["$(touch ran) `touch ran`\nfile=other.md\n", ""] {
        let repo = Repo::without_git();
        repo.write("step.sh", steps[1]["run"].as_str().unwrap()).write("body", body).write("outputs", "");
        repo.write_script("bin/gh", "#!/bin/sh\ncat body\n");
        let path = format!("{}:{}", repo.path("bin").display(), std::env::var("PATH").unwrap());
        let job = repo.env("PATH", path).env("RUNNER_TEMP", &repo.root).env("GITHUB_OUTPUT", "outputs");
        job.run("bash", "-e step.sh").exits(0).is_silent();
        let output =
            if body.is_empty() { String::new() } else { format!("file={}\n", repo.path("issue.md").display()) };
        assert_eq!(
            (repo.read("issue.md"), repo.read("outputs"), repo.path("ran").exists()),
            (body.to_owned(), output, false)
        );
    }
}
