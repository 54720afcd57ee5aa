//! The view of the findings: a group for each rule, errors first.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::parts::{MOST_UNFOLDED, criterion_link, prose, state_class, wording};
use crate::finding::Finding;
use crate::report::Report;

pub fn render(report: &Report) -> Markup {
    let mut positions: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    for (position, criterion) in report.criteria.iter().enumerate() {
        positions.entry((&criterion.instance, &criterion.id)).or_insert(position);
    }
    let criterion_of = |finding: &Finding| {
        let name = (finding.instance.as_deref()?, finding.id.as_deref()?);
        positions.get(&name).copied()
    };
    let of_each_rule = report.findings.chunk_by(|a, b| a.severity == b.severity && a.rule == b.rule);
    html! {
        section.view #findings data-items="findings" {
            h2 { "Findings" }
            @for findings in of_each_rule.rev() {
                @let Finding { rule, severity, .. } = findings[0];
                details.group data-name=(rule.name()) open[findings.len() <= MOST_UNFOLDED] {
                    summary {
                        h3 { (rule.name()) " " span.tag.(severity.name()) { (severity.name()) } }
                        span.legend { b { (findings.len()) } }
                    }
                    p.about { (prose(rule.summary())) }
                    @for finding in new_first(findings) { (item(report, finding, criterion_of(finding))) "\n" }
                }
            }
            @if report.findings.is_empty() { p.empty { "No findings." } }
        }
    }
}

fn new_first(findings: &[Finding]) -> Vec<&Finding> {
    let mut sorted: Vec<&Finding> = findings.iter().collect();
    sorted.sort_by_key(|finding| !finding.new);
    sorted
}

/// `position` is that of the criterion that it is about.
fn item(report: &Report, finding: &Finding, position: Option<usize>) -> Markup {
    let state = position.map(|position| state_class(report.criteria[position].status));
    html! {
        article.item data-state=[state] {
            div {
                p { (prose(&finding.message)) " " (tags(report, finding)) }
                @if let Some(quote) = &finding.quote {
                    " " p.quiet { (wording(quote)) }
                } @else if let Some(source) = &finding.source {
                    " " p.quiet { code { (source.trim()) } }
                }
                " " p.place { (finding.place) }
            }
            div {
                (advice(finding))
                @if let Some(position) = position { " " p { (criterion_link(position, &report.criteria[position])) } }
            }
        }
    }
}

/// Whether the base has it too, where there is a base, and whether it was accepted.
pub fn tags(report: &Report, finding: &Finding) -> Markup {
    html! {
        @if report.is_compared {
            @if finding.new { span.tag.(finding.severity.name()) { "new" } } @else { span.tag { "old" } }
        }
        @if finding.is_accepted { " " span.tag { "accepted" } }
    }
}

/// Its fix and its notes. Several notes are folded, so that they do not bury the fix.
pub fn advice(finding: &Finding) -> Markup {
    let notes: Vec<&str> = finding.all_notes().collect();
    html! {
        " " p.quiet { b { "Fix: " } (prose(&finding.fix)) } " "
        @if let [note] = notes[..] {
            p.quiet { b { "Note: " } (prose(note)) }
        } @else if !notes.is_empty() {
            details.notes {
                summary { (notes.len()) " notes" }
                ul { @for note in notes { " " li { (prose(note)) } } }
            }
        }
    }
}
