use std::collections::BTreeSet;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::{Value, json};

use crate::ci::annotations;
use crate::harness::{Repo, SPEC};

/// An error on line 3 of [`SPEC`], and a warning on line 4.
fn with_findings() -> Repo {
    let repo = Repo::new();
    repo.write_login().append(SPEC, "AC-3: A session expires\n- AC-04: A lock lifts\n");
    repo
}

fn render(repo: &Repo, format: &str) -> String {
    repo.acgate(&format!("check --format {format}")).exits(1).stdout.clone()
}

fn parse(repo: &Repo, format: &str) -> Value {
    serde_json::from_str(&render(repo, format)).unwrap()
}

fn events(page: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new_ext(page, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH)
}

/// Each table row's cells, as a reader sees them.
fn rows(page: &str) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), String::new());
    for event in events(page) {
        match event {
            Event::Start(Tag::TableRow) => row.clear(),
            Event::Start(Tag::TableCell) => cell.clear(),
            Event::Text(text) | Event::Code(text) => cell += &text,
            Event::End(TagEnd::TableCell) => row.push(cell.clone()),
            Event::End(TagEnd::TableRow) => rows.push(row.clone()),
            _ => {}
        }
    }
    rows
}

/// formats/GATE-1
#[test]
fn the_format_never_changes_the_status() {
    let (passing, failing) = (Repo::login(), with_findings());
    for format in ["markdown", "github", "sarif", "gitlab", "html"] {
        passing.acgate(&format!("check --format {format}")).exits(0);
        failing.acgate(&format!("check --format {format}")).exits(1);
        failing.acgate(&format!("gate login design --format {format}")).exits(0);
        failing.acgate(&format!("gate login design --format {format} --deny-warnings")).exits(1);
    }
    assert_eq!(passing.acgate("check --format gitlab").json(), json!([]));
    assert_eq!(passing.acgate("check --format sarif").json()["runs"][0]["results"], json!([]));
}

/// formats/GATE-2
#[test]
fn markdown_leads_with_what_is_missing() {
    let repo = with_findings();
    repo.write("specs/cart/requirements.md", "---\nphase: design\n---\nAC-9: A cart starts empty\n");
    let page = render(&repo, "markdown");
    let [lead, cart, login] = page.split("<details>").collect::<Vec<_>>()[..] else { panic!("{page}") };
    assert!(lead.lines().next().unwrap().contains("FAIL"), "{page}");
    assert_eq!(rows(lead)[0][..2], ["uncovered-criterion", &format!("{SPEC}:3")]);
    assert!(lead.contains("A session expires") && !lead.contains("A user signs in"), "{page}");
    assert_eq!(rows(cart)[0][..3], ["AC-9", "A cart starts empty", "not yet due"]);
    let login = rows(login);
    assert_eq!(login.iter().map(|row| &row[2]).collect::<Vec<_>>(), ["covered", "covered", "uncovered"]);
    assert!(login[1][3].contains("tests/test_login.py:4"), "{page}");
}

/// formats/GATE-3
#[test]
fn markdown_fits_a_step_summary_and_counts_what_it_left_out() {
    for total in [900, 2000] {
        let repo = Repo::without_git();
        repo.write(SPEC, (1..=total).map(|n| format!("AC-{n}: {}\n", "é".repeat(300))).collect::<String>());
        let page = render(&repo, "markdown");
        assert!((900_000..=1 << 20).contains(&page.len()), "{} bytes", page.len());
        assert_eq!(page.matches("<details>").count(), page.matches("</details>").count());
        let (rows, closing) = (rows(&page), page.lines().last().unwrap());
        for (noun, first_cell) in [("finding", "uncovered-criterion"), ("criteri", "AC-")] {
            let left_out = Regex::new(&format!(r"([\d,]+) {noun}")).unwrap().captures(closing);
            let left_out: usize = left_out.map_or(0, |found| found[1].replace(',', "").parse().unwrap());
            assert_eq!(rows.iter().filter(|row| row[0].starts_with(first_cell)).count() + left_out, total, "{closing}");
        }
    }
}

/// formats/GATE-4
#[test]
fn strangers_text_is_no_markup() {
    let own_tag = Regex::new("</?(details|summary|b|br)>").unwrap();
    let texts = ["<img src=x>", "</details><h1>", "![a](b) [c](d)", "a | b \\| c", "` <i> ``", "~~a~~ *b* $c$ &lt;"];
    for text in texts {
        let repo = Repo::without_git();
        let escaped: String =
            text.chars().map(|c| format!("{}{c}", if c.is_ascii_punctuation() { "\\" } else { "" })).collect();
        repo.write(SPEC, format!("---\ninstance: {}\n---\nAC-1: See {escaped}\n- AC-02: {text}\n", json!(text)));
        #[cfg(unix)]
        repo.write(&format!("tests/{text}_test.py"), "# AC-7\n");
        let page = render(&repo, "markdown");
        for event in events(&page) {
            match event {
                Event::Html(html) | Event::InlineHtml(html) => {
                    assert!(!own_tag.replace_all(&html, "").contains('<'), "{page}")
                }
                Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis | Tag::Strikethrough)
                | Event::InlineMath(_) => panic!("{event:?} in {page}"),
                _ => {}
            }
        }
        let criterion = repo.report("check").rows("criteria").remove(0);
        assert_eq!(rows(&page).last().unwrap()[1..3], [criterion["text"].as_str().unwrap(), "uncovered"], "{page}");
    }
}

/// formats/GATE-5
#[test]
fn github_escapes_and_keeps_the_fix_in_sight() {
    let repo = Repo::without_git();
    repo.write("specs/a,b 5%/requirements.md", format!("AC-1: 100% of {}\n", "words ".repeat(2000)));
    let run = repo.acgate("check --format github");
    let [annotation] = annotations(run.exits(1), "error")[..] else { panic!("{run}") };
    assert!(annotation.starts_with("::error file=specs/a%2Cb 5%25/requirements.md,line=1,"), "{run}");
    assert!(annotation.contains("100%25 of") && annotation.contains("%0Ahelp: "), "{run}");
    assert!(annotation.chars().count() < 4096, "{run}");
}

/// formats/GATE-6
#[test]
fn sarif_describes_each_rule_and_places_each_result() {
    let log = parse(&with_findings(), "sarif");
    assert_eq!(log["version"], "2.1.0");
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    for rule in rules {
        for key in ["shortDescription", "fullDescription", "help"] {
            assert!(rule[key]["text"].as_str().is_some_and(|text| !text.is_empty()), "{key} of {rule}");
        }
    }
    let describe = |result: &Value| {
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        assert!(result["message"]["text"].as_str().unwrap().contains("AC-"), "{result}");
        let place = &result["locations"][0]["physicalLocation"];
        json!([result["ruleId"], result["level"], place["artifactLocation"]["uri"], place["region"]["startLine"]])
    };
    let results: Vec<Value> = log["runs"][0]["results"].as_array().unwrap().iter().map(describe).collect();
    assert_eq!(results.len(), 2);
    assert!(results.contains(&json!(["uncovered-criterion", "error", SPEC, 3])), "{results:?}");
    assert!(results.contains(&json!(["malformed-criterion", "warning", SPEC, 4])), "{results:?}");
}

/// formats/GATE-7
#[test]
fn gitlab_places_and_grades_each_finding() {
    let report = parse(&with_findings(), "gitlab");
    assert_eq!(report.as_array().unwrap().len(), 2);
    for (rule, severity, line) in [("uncovered-criterion", "major", 3), ("malformed-criterion", "minor", 4)] {
        let finding = report.as_array().unwrap().iter().find(|it| it["check_name"] == rule).unwrap();
        assert_eq!(finding["severity"], severity);
        assert_eq!(finding["location"], json!({"path": SPEC, "lines": {"begin": line}}));
        assert!(finding["description"].as_str().unwrap().contains("AC-"), "{finding}");
    }
}

/// formats/GATE-8
#[test]
fn fingerprints_differ_and_survive_a_move() {
    for (format, list, key) in [("gitlab", "", "fingerprint"), ("sarif", "/runs/0/results", "partialFingerprints")] {
        let repo = with_findings();
        repo.append(SPEC, "- AC-04: A lock lifts\n").write("specs/cart/requirements.md", "AC-3: A session expires\n");
        let fingerprints = || {
            let report = parse(&repo, format);
            let findings = report.pointer(list).unwrap().as_array().unwrap();
            let distinct: BTreeSet<String> = findings.iter().map(|finding| finding[key].to_string()).collect();
            assert!(findings.len() > 3 && distinct.len() == findings.len(), "{report}");
            distinct
        };
        let before = fingerprints();
        repo.write(SPEC, format!("# Login\n\n{}", repo.read(SPEC)));
        assert_eq!(fingerprints(), before);
    }
}

/// formats/GATE-9
#[test]
fn paths_start_at_the_top_of_the_repository() {
    let project = Repo::new().at("my app");
    project.write(SPEC, "AC-1: A user signs in\n").settings("require: mentioned");
    for (format, folder) in [("markdown", "my app"), ("github", "my app"), ("gitlab", "my app"), ("sarif", "my%20app")]
    {
        let report = render(&project, format);
        assert!(report.contains(&format!("{folder}/{SPEC}")), "{report}");
    }
}
