use regex::Regex;

use super::{assert_snapshot, mixed_project};
use crate::harness::{Repo, TEST, citing};

const FORMATS: &[&str] = &["text", "json", "markdown", "github", "sarif", "gitlab"];

/// snapshots/GATE-3
#[test]
fn each_format() {
    let repo = mixed_project();
    let report = repo.report("check");
    report.exits(1).finds_only(&["malformed-criterion", "uncovered-criterion"]);
    assert_eq!(report.criterion("login/AC-3")["attested"], true);
    assert_eq!(report.criterion("login/AC-4")["retired"], true);
    for format in FORMATS {
        assert_snapshot(&format!("format-{format}"), repo.acgate(&format!("check --format {format}")).exits(1));
    }
}

/// snapshots/GATE-3
#[test]
fn each_format_with_a_base() {
    let repo = mixed_project();
    repo.write(TEST, citing(&["AC-1"]));
    let report = repo.report("check --base main");
    report.exits(1).finds_only(&["malformed-criterion", "uncovered-criterion", "uncovered-criterion"]);
    for finding in report.rows("findings") {
        assert_eq!(finding["new"], finding["id"] == "AC-2", "{report}");
    }
    for format in FORMATS {
        let run = repo.acgate(&format!("check --base main --format {format}"));
        assert_snapshot(&format!("format-{format}-with-base"), run.exits(1));
    }
}

/// The page's markup, without its style, its script, and the policy that holds their hashes.
///
/// snapshots/GATE-3
#[test]
fn the_html_page() {
    let repo = mixed_project();
    let mut run = repo.remove(".git").acgate("check --format html");
    let markup = &run.stdout[run.stdout.find("<body>").unwrap()..run.stdout.find("<footer>").unwrap()];
    let block = Regex::new("<(header|nav|section|details|summary|article|div|p|ol|li)[ >]").unwrap();
    run.stdout = block.replace_all(markup, "\n$0").into_owned();
    assert_snapshot("format-html", run.exits(1));
}

/// snapshots/GATE-3
#[test]
fn no_format_is_left_out() {
    let help = Repo::without_git().acgate("check -h");
    let (_, flag) = help.exits(0).stdout.split_once("--format").expect("the flag is listed");
    let (_, values) = flag.split_once("[possible values:").expect("its values are listed");
    let (values, _) = values.split_once(']').unwrap();
    let mut listed: Vec<&str> = values.split(',').map(str::trim).collect();
    let mut recorded = [FORMATS, &["html"]].concat();
    listed.sort();
    recorded.sort();
    assert_eq!(recorded, listed);
}
