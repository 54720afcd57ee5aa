//! An issue's body in place of a requirements file.

use crate::harness::Repo;

/// The issue has exactly these criteria.
#[track_caller]
fn reads(issue: &str, criteria: &[&str]) {
    let repo = Repo::without_git();
    let items: String = criteria.iter().map(|text| format!("- [ ] {text} — blocked: needs a printer\n")).collect();
    let run = repo.write("issue.md", issue).stdin(items).report("review - --issue issue.md");
    assert_eq!(run.status, Some(0), "{issue}\n{run}");
}

/// review/GATE-10
#[test]
fn lists_and_their_ends() {
    for issue in [
        "- Intro\n\n## Acceptance criteria\n- [ ] It prints\n- [x] It **folds**\n\n## Tasks\n- [ ] Buy paper\n",
        "**Acceptance Criteria**:\r\n1. It prints\r\n2. It\r\n   folds\r\n\r\n**Tasks**\r\n- [ ] Buy paper\r\n",
        "Acceptance criteria:\n* It prints\n  * on both sides\n* It folds\n---\n- Buy paper\n",
        "Acceptance criteria:\n-It prints\n\n-It folds\n",
        "## Acceptance criteria\nAll of these hold.\n### Paper\n- It prints\n### Finish\n- It folds\n- ~~It staples~~\n",
        "**Acceptance criteria**\n\n**Paper**\n- It prints\n\n**Finish**\n- It folds\n\n**Out of scope**\n- Staples\n",
        "### Acceptance criteria\n<!-- - An example -->\n- Output:\n  - [ ] It prints\n  - [ ] It folds\n",
        "## Acceptance\n- It prints\n- It folds\n\n## Acceptance tests\n- Use A4\n",
        "Acceptance:\n- It prints\n- It folds\n",
        "AC-1: It prints\n\nAC-2: It folds\n",
        "## Acceptance criteria\n- AC-1: It prints\n- It folds\n",
    ] {
        reads(issue, &["It prints", "It folds"]);
    }
}

/// review/GATE-10
#[test]
fn criteria_without_a_list() {
    for issue in [
        "### Acceptance criteria\n\nIt prints\nIt folds\n",
        "**Acceptance criteria**\n\nIt prints.\n\nIt\nfolds.\n\n**Testing**\n\n- Use A4\n",
        "Acceptance criteria: It prints\nIt folds\n",
        "## Acceptance criteria\n| Rule |\n|---|\n| It prints |\n| It folds |\n",
    ] {
        reads(issue, &["It prints", "It folds"]);
    }
    reads("## Acceptance criteria\nTodo counts update\nIt folds\n\nTODO: more\n", &["Todo counts update", "It folds"]);
    let scenarios = "Given paper\nWhen I print\nThen it prints\n\nGiven none\nThen it beeps\nAnd it waits\n";
    let criteria = ["Given paper when I print then it prints", "Given none then it beeps and it waits"];
    for body in [scenarios.replace("Given", "**Given**"), format!("```gherkin\n{scenarios}```\n")] {
        reads(&format!("## Acceptance criteria\n{body}"), &criteria);
    }
    reads(&format!("## Acceptance criteria\n{scenarios}\n- It folds\n"), &[criteria[0], criteria[1], "It folds"]);
}

/// review/GATE-10, review/GATE-8
#[test]
fn an_edited_issue_needs_review_and_an_empty_one_is_refused() {
    let repo = Repo::without_git().stdin("- [x] It prints — covered by print.c:1\n");
    let review = |issue: &str| repo.write("issue.md", issue).report("review - --issue issue.md");
    repo.write("print.c", "print();\n");
    review("## Acceptance criteria\n- It prints\n").exits(0);
    review("## Acceptance criteria\n- It prints\n- It folds\n").exits(1).finds("criteria-drift", &["issue.md:3"]);
    review("## Acceptance criteria\n- It prints twice\n").finds("criteria-drift", &["issue.md:2", "<stdin>:1"]);
    for issue in ["", "- It prints\n", "### Acceptance criteria\n\nTBD\n", "### Acceptance criteria\n\n_No response_\n"]
    {
        review(issue).exits(2).says("issue.md has no criteria");
    }
    repo.acgate("review - --issue -").exits(2).says("--issue");
}

/// review/GATE-10
#[test]
fn a_scenario_may_be_very_long() {
    let scenario = format!("Given paper\n{}Then it prints\n", "When I wait\n".repeat(10_000));
    let repo = Repo::without_git();
    repo.write("issue.md", format!("## Acceptance criteria\n{scenario}It folds\n"));
    let run = repo.stdin("- [ ] It folds — blocked: needs a printer\n").report("review - --issue issue.md");
    assert_eq!(run.exits(1).rows("findings").len(), 1, "{run}");
}
