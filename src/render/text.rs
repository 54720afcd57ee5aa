//! The report for people, in the manner of rustc. It is always styled; the output stream drops colour.

use std::collections::BTreeMap;
use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use owo_colors::{OwoColorize, Style};
use rustc_hash::FxHashMap;

use super::escape::terminal;
use super::{Report, claims};
use crate::finding::{Finding, Place, Severity};
use crate::gate::Status;
use crate::index::Project;
use crate::wording::shorten;

const MOST_PER_RULE: usize = 10;
const LONGEST_LINE: usize = 240;

pub fn render(report: &Report<'_, '_>) -> String {
    let mut out: String = report.reviews.iter().filter(|_| report.is_review).map(claims::render).collect();
    out += &findings(report);
    for graded in report.criteria.iter().filter(|graded| report.outcome.status(graded) == Status::Attested) {
        let Some(attested) = graded.attestation.as_ref().filter(|_| report.is_verbose || !report.standard.only_new)
        else {
            continue;
        };
        let line = format!("{} at {}: {}", report.outcome.name_of(graded), attested.place, attested.evidence);
        _ = writeln!(out, "{}: {}", "attested".cyan().bold(), terminal(&shorten(&line, LONGEST_LINE)));
    }
    out + &closing(report)
}

/// The hints and the verdict line.
pub fn closing(report: &Report<'_, '_>) -> String {
    let mut out = String::new();
    for (item, reason) in report.items().filter_map(|item| Some((item, item.reason.as_ref()?))) {
        _ = writeln!(
            out,
            "{}: {}",
            "blocked".yellow().bold(),
            terminal(&format!("{} — {reason}", claims::wording(item)))
        );
    }
    for review in report.reviews.iter().filter(|it| it.against.is_none() && !it.items.is_empty()) {
        let note = format!(
            "completeness was not checked for {}; give --instance or --issue, or write `NAME/ID` in its items",
            review.path
        );
        _ = writeln!(out, "{}: {}", "note".cyan().bold(), terminal(&note));
    }
    for hint in &report.hints {
        _ = writeln!(out, "{}: {}", "help".cyan().bold(), terminal(hint));
    }
    let style = if report.passes() { Style::new().green() } else { Style::new().red() };
    out + &format!("{}: {}{}\n", report.headline().style(style.bold()), report.tally(), report.finding_counts())
}

fn findings(report: &Report<'_, '_>) -> String {
    let shown: Vec<&Finding> =
        report.findings.iter().filter(|it| report.is_verbose || report.standard.counts(it)).collect();
    let most = if report.is_verbose { usize::MAX } else { MOST_PER_RULE };
    let mut lines = SourceLines { project: report.outcome.project, files: FxHashMap::default() };
    let mut out = String::new();
    // Errors come last, so the one command that clears a collision would be below all the warnings that it causes.
    if let Some((1.., collision)) = shown.iter().enumerate().find(|(_, it)| it.cause.is_some()) {
        let help = format!("two specs now use the same IDs; {}", collision.fix);
        _ = writeln!(out, "{}: {}\n", "help".cyan().bold(), terminal(&help));
    }
    for of_rule in shown.chunk_by(|a, b| (a.severity, a.rule) == (b.severity, b.rule)) {
        let mut of_rule = of_rule.to_vec();
        of_rule.sort_by_key(|finding| (!finding.new, finding.cause.is_none()));
        let mut by_cause: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
        for finding in of_rule.iter().take(most) {
            match &finding.cause {
                Some(cause) => by_cause.entry(cause).or_default().push(finding),
                None => out += &block(single(finding, lines.of(finding), report.standard.counts(finding))),
            }
        }
        by_cause.iter().for_each(|(cause, findings)| out += &block(together(cause, findings)));
        if of_rule.len() > most {
            _ = writeln!(out, "… and {} more `{}`; -v shows them all\n", of_rule.len() - most, of_rule[0].rule.name());
        }
    }
    out
}

fn block(group: Group<'_>) -> String {
    Renderer::styled().term_width(2 * LONGEST_LINE + 20).render(&[group]) + "\n\n"
}

fn title<'a>(finding: &Finding, message: &str) -> Group<'a> {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    Group::with_title(level.primary_title(terminal(message)).id(finding.rule.name()))
}

fn single<'a>(finding: &Finding, source: Option<String>, counts: bool) -> Group<'a> {
    let (path, line) = (terminal(&finding.place.path), finding.place.line as usize);
    let mut group =
        title(finding, &if counts { finding.message.clone() } else { format!("{} (old)", finding.message) });
    let source = source.map(|source| terminal(&shorten(source.trim_end(), LONGEST_LINE))).filter(|it| !it.is_empty());
    group = match source {
        Some(source) => {
            let id = finding.id.as_ref().and_then(|id| {
                let is_whole = |&(at, _): &(usize, &str)| {
                    !source[at + id.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
                };
                source.match_indices(id).find(is_whole).map(|(at, _)| at..at + id.len())
            });
            let span = id.unwrap_or(source.len() - source.trim_start().len()..source.len());
            group.element(
                Snippet::source(source).path(path).line_start(line).annotation(AnnotationKind::Primary.span(span)),
            )
        }
        None => group.element(Origin::path(path).line(line)),
    };
    let notes = finding.notes.iter().map(|note| Level::NOTE.message(terminal(&shorten(note, 4 * LONGEST_LINE))));
    group.elements(notes).element(Level::HELP.message(terminal(&finding.fix)))
}

/// Findings with one cause, and so one fix.
fn together<'a>(cause: &str, findings: &[&Finding]) -> Group<'a> {
    let notes = findings.iter().map(|finding| {
        let headline = format!("{}: {}", finding.place, shorten(&finding.headline(), LONGEST_LINE));
        let lines: Vec<String> =
            std::iter::once(&headline).chain(finding.notes.first()).map(|line| terminal(line)).collect();
        Level::NOTE.message(lines.join("\n"))
    });
    title(findings[0], cause).elements(notes).element(Level::HELP.message(terminal(&findings[0].fix)))
}

/// Reads the lines to show, each file once. Keeping them in the index would triple its size.
struct SourceLines<'a> {
    project: &'a Project,
    files: FxHashMap<std::sync::Arc<str>, Vec<String>>,
}

impl SourceLines<'_> {
    fn of(&mut self, finding: &Finding) -> Option<String> {
        finding.source.clone().or_else(|| self.at(&finding.place))
    }

    fn at(&mut self, place: &Place) -> Option<String> {
        let lines = self.files.entry(place.path.clone()).or_insert_with(|| {
            let config = &self.project.config;
            let text = if place.path == config.path {
                Some(config.text.clone())
            } else {
                self.project.text(&place.path).ok().flatten().and_then(Result::ok)
            };
            text.unwrap_or_default().lines().map(|line| shorten(line, LONGEST_LINE + 1)).collect()
        });
        lines.get((place.line as usize).checked_sub(1)?).cloned()
    }
}
