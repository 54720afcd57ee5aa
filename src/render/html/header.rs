//! The top of the page: the verdict, what it is a verdict on, and the totals.

use maud::{Markup, html};

use super::parts::{StateCounts, prose};
use crate::finding::Finding;
use crate::render::tally;
use crate::report::{Difference, Provenance, Report, ShownCommit};
use crate::wording::shorten;

const SHORT_ID: usize = 10;
const LONGEST_SUBJECT: usize = 120;

pub fn render(report: &Report, provenance: &Provenance) -> Markup {
    let counts = StateCounts::of(report.criteria.iter());
    let findings = tally::of_findings(report);
    html! {
        header {
            p.project { b { (provenance.project) } " · acceptance criteria" }
            h1 {
                span.verdict.(report.verdict()) { (report.verdict().to_uppercase()) } " "
                (headline(report, &findings))
            }
            p.source {
                @match &provenance.commit {
                    Some(commit) => (commit_line(commit)),
                    None => "Files that are in no commit.",
                }
                @for base in &provenance.bases { " Compared with " (commit_id(base)) "." }
                @if let Some(phase) = &provenance.phase { " Judged as if at the phase " code { (phase) } "." }
                @if report.threshold.deny_warnings { " Warnings fail too." }
            }
            (counts.bar())
            (counts.legend())
            @for hint in &report.hints { p.hint { b { "Help: " } (prose(hint)) } }
        }
    }
}

/// Such as "2 errors, 1 warning". A pass that leaves old errors behind does not read as a clean one.
fn headline(report: &Report, findings: &[String]) -> String {
    let has_errors = report.findings.iter().any(Finding::is_open_error);
    if findings.is_empty() && report.findings.is_empty() {
        "No findings".to_owned()
    } else if findings.is_empty() {
        "Nothing new".to_owned()
    } else if report.passes() && has_errors {
        let news = if report.current_findings().next().is_none() { "Nothing new" } else { "No new errors" };
        format!("{news}: {}", findings.join(", "))
    } else {
        findings.join(", ")
    }
}

fn commit_line(commit: &ShownCommit) -> Markup {
    html! {
        "Commit " (commit_id(&commit.id)) " " q { (shorten(&commit.subject, LONGEST_SUBJECT)) }
        @match commit.difference {
            Difference::None => ".",
            Difference::CleanWorkingTree => ", with a clean working tree.",
            Difference::ChangedWorkingTree => { ", " strong { "with uncommitted changes" } "." },
            Difference::StagedChanges => { ", " strong { "with staged changes" } "." },
            Difference::Unknown => { ", " strong { "with a working tree that git could not compare" } "." },
        }
    }
}

fn commit_id(id: &str) -> Markup {
    html! { code title=(id) { (&id[..SHORT_ID]) } }
}
