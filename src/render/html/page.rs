//! The document around the views: its policy, its style, its controls and its script.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::files::FileView;
use super::parts::{STATES, state_class};
use super::{criteria, findings, header};
use crate::render::escape;
use crate::report::Report;

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

pub fn render(report: &Report) -> String {
    let details = report.details.as_ref().expect("a command that offers HTML asks for the details");
    let files = FileView::new(report, details);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy());
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (report.verdict().to_uppercase()) ": " (details.provenance.project) " · acgate" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                (header::render(report, &details.provenance))
                (controls(report, files.count()))
                main {
                    (criteria::render(report, details))
                    (findings::render(report))
                    (files.render())
                }
                footer { "One run of acgate " (env!("CARGO_PKG_VERSION")) ". Paths start at the project root." }
                script type="module" { (PreEscaped(SCRIPT)) }
            }
        }
    };
    // The page may be printed to a terminal or a CI log, and a character that reorders text would act in it too.
    escape::terminal_lines(&page.into_string()) + "\n"
}

/// Lets the page's own style and script in, and nothing else.
fn policy() -> String {
    // A checkout may have given the two files other line ends, which the page does not keep.
    let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(escape::terminal_lines(text) + "\n"));
    format!(
        "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; base-uri 'none'; form-action 'none'",
        hash(STYLE),
        hash(SCRIPT),
    )
}

/// Links to the views, and the filter, which stays hidden unless the script runs.
fn controls(report: &Report, file_count: usize) -> Markup {
    html! {
        div.controls {
            nav aria-label="Views" {
                a href="#criteria" { "Criteria " span.count { (report.criteria.len()) } }
                a href="#findings" { "Findings " span.count { (report.findings.len()) } }
                a href="#files" { "Test files " span.count { (file_count) } }
            }
            div #filter role="search" hidden {
                input #search type="search" placeholder="Search (press /)" aria-label="Search" aria-keyshortcuts="/"
                    autocomplete="off" spellcheck="false";
                div.states role="radiogroup" aria-label="State" {
                    label { input type="radio" name="state" value="" autocomplete="off" checked; "all" }
                    @for status in STATES {
                        @if report.count(status) > 0 {
                            label {
                                input type="radio" name="state" value=(state_class(status)) autocomplete="off";
                                span.state.(state_class(status)) { (status.name()) }
                            }
                        }
                    }
                }
            }
        }
        p #matches role="status" {}
    }
}
