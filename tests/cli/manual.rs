//! Keeps the manual (`README.md` and the pages below `docs/`) true to the binary.
//!
//! `ACGATE_UPDATE_DOCS=1 cargo test manual` rewrites `docs/reference/rules.md` and each transcript's output.
//! Read the diff, then run the tests again: the others may have seen the old pages.
//!
//! `manual/transcripts.rs` says how to write a transcript.

mod page;
#[cfg(unix)]
mod transcripts;

use std::collections::BTreeSet;

use regex::Regex;

use crate::harness::{CONFIG, Repo};
use page::{Page, Part};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const RULES_PAGE: &str = "docs/reference/rules.md";
const RULES_OPENING: &str = "\
# Rules

<!-- Generated from the rule table by `ACGATE_UPDATE_DOCS=1 cargo test manual`. -->

Every finding belongs to a rule. An error fails the gate, and a warning fails it only under `--deny-warnings`.
Set a rule to `error`, `warning` or `off` under [`rules`](settings.md#rules). `acgate why RULE` prints its entry,
and the [glossary](glossary.md) explains the terms.
";

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// manual/GATE-1
#[test]
fn the_rules_page_is_the_rule_table() {
    let repo = Repo::without_git();
    let mut wanted = RULES_OPENING.to_owned();
    for name in rule_names() {
        let rule = repo.report(&format!("why {name}")).exits(0).json();
        let mut severity = rule["severity"].as_str().unwrap().to_owned();
        for (preset, under_it) in rule["presets"].as_object().unwrap() {
            severity += &format!("; under `{preset}`: {}", under_it.as_str().unwrap());
        }
        let summary = rule["summary"].as_str().unwrap();
        let help = rule["help"].as_str().unwrap();
        wanted += &format!("\n## {name}\n\nDefault: {severity}. {summary}\n\n{help}\n");
    }
    if let Err(fault) = Page::read(RULES_PAGE).check_or_update(&wanted) {
        panic!("\n{fault}");
    }
}

/// Every rule, in alphabetical order. acgate lists them when the settings name one that does not exist.
fn rule_names() -> Vec<String> {
    let refusal = Repo::without_git().settings("rules: {\"?\": off}").acgate("check");
    refusal.exits(2).says("uncovered-criterion").never_says(" more");
    let (_, list) = refusal.stderr.split_once("`?`").expect("the rule is named");
    let name = Regex::new(r"[a-z]+(-[a-z]+)+").unwrap();
    let mut names: Vec<String> = name.find_iter(list).map(|found| found.as_str().to_owned()).collect();
    names.sort();
    names
}

/// manual/GATE-3
#[test]
fn settings_examples_are_accepted() {
    let repo = Repo::without_git();
    let mut examples = 0;
    for page in Page::all() {
        for part in page.parts() {
            let Part::Fence { info, text, .. } = part else { continue };
            if info.starts_with("yaml") && text.lines().any(|line| line.starts_with("traceability:")) {
                let run = repo.write(CONFIG, &text).acgate("why uncovered-criterion");
                assert_eq!(run.status, Some(0), "{} shows\n{text}{run}", page.name);
                examples += 1;
            }
        }
    }
    assert!(examples > 0);
}

/// manual/GATE-4
#[test]
fn relative_links_resolve() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for part in page.parts() {
            let Part::Link(link) = part else { continue };
            if !link.contains("://") && !resolves(&page, &link) {
                faults.push(format!("{} links to {link}, which is not there", page.name));
            }
        }
    }
    assert_none(&faults);
}

fn resolves(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.path() } else { page.path().with_file_name(file) };
    if !target.exists() {
        return false;
    }
    anchor.is_empty() || Page::read(target.to_str().unwrap()).has_anchor(anchor)
}

/// manual/GATE-5
#[test]
fn every_command_and_flag_is_named() {
    let names = commands_and_flags();
    assert!(names.contains("acgate hook pre-push") && names.contains("--staged"), "--help was misread: {names:?}");
    let manual: String = Page::all().into_iter().map(|page| page.text).collect();
    let mut faults = Vec::new();
    for name in names {
        let whole_name = Regex::new(&format!(r"{name}[^\w-]")).unwrap();
        if !whole_name.is_match(&manual) {
            faults.push(format!("the manual never names `{name}`"));
        }
    }
    assert_none(&faults);
}

/// What `--help` lists at every level, such as `acgate hook pre-push` and `--staged`.
fn commands_and_flags() -> BTreeSet<String> {
    let repo = Repo::without_git();
    let flag = Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)").unwrap();
    let mut names = BTreeSet::new();
    let mut pending = vec![String::new()];
    while let Some(command) = pending.pop() {
        names.insert(format!("acgate{command}"));
        let help = repo.acgate(&format!("{command} --help")).exits(0).stdout.clone();
        for found in flag.captures_iter(&help) {
            names.insert(found[1].to_owned());
        }
        let Some((_, rows)) = help.split_once("\nCommands:\n") else { continue };
        for row in rows.lines() {
            let Some(child) = row.split_whitespace().next() else { break };
            if child != "help" {
                pending.push(format!("{command} {child}"));
            }
        }
    }
    names
}
