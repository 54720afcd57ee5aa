//! The whole report as a page: the verdict, what is missing, then a folded table for each instance.

use super::escape::{code, html, markdown, markdown_message};
use super::{Report, claims};
use crate::finding::{Finding, Rule, Severity};
use crate::gate::{Graded, Status};
use crate::review::{Review, ReviewedItem};
use crate::wording::{count, shorten};

/// GitHub drops a step summary of more than 1 MiB whole.
const MOST_BYTES: usize = 1_000_000;
const LONGEST_CELL: usize = 1000;
const MOST_PLACES: usize = 3;

pub fn render(report: &Report<'_, '_>) -> String {
    let tally = format!("{}{}", report.tally(), report.finding_counts());
    let mut page =
        MarkdownPage { text: format!("## acgate: {}\n\n{tally}\n", report.headline()), left_out: Vec::new() };
    for hint in &report.hints {
        page.text += &format!("\nHelp: {}\n", markdown_message(hint));
    }
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|it| !it.new);
    let (current, old): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(|it| report.standard.counts(it));
    let (weakened, current): (Vec<&Finding>, Vec<&Finding>) =
        current.iter().partition(|it| it.rule == Rule::GateWeakened);
    let (errors, warnings) = current.into_iter().partition(|it| it.severity == Severity::Error);
    page.findings(report, "\n### Less is required than before\n", weakened, "");
    page.findings(report, "\n### Errors\n", errors, "");
    page.findings(report, "\n### Warnings\n", warnings, "");
    let fold = format!("\n<details><summary>{}, which the base has too</summary>\n", count(old.len(), "old finding"));
    page.findings(report, &fold, old, "\n</details>\n");
    report.reviews.iter().for_each(|review| page.review(review));
    for criteria in report.criteria.chunk_by(|a, b| a.instance == b.instance) {
        page.instance(report, criteria);
    }
    page.finish()
}

/// The page for a run that could not finish.
pub fn failure(message: &str) -> String {
    let lines: Vec<String> = message.lines().map(|line| format!("**Error:** {}\n", markdown_message(line))).collect();
    format!("## acgate could not run\n\n{}", lines.join("\n"))
}

struct MarkdownPage {
    text: String,
    /// How many of each kind of row did not fit.
    left_out: Vec<(&'static str, usize)>,
}

impl MarkdownPage {
    /// Adds as many of `rows` as fit, between `opening` and `closing`.
    fn table(&mut self, noun: &'static str, opening: &str, rows: impl ExactSizeIterator<Item = String>, closing: &str) {
        let (mut remaining, mut body) = (rows.len(), String::new());
        let room =
            if self.left_out.is_empty() { MOST_BYTES.saturating_sub(self.text.len() + opening.len()) } else { 0 };
        for row in rows {
            if body.len() + row.len() > room {
                break;
            }
            body += &row;
            remaining -= 1;
        }
        if !body.is_empty() {
            self.text.extend([opening, &body, closing]);
        }
        match self.left_out.last_mut() {
            Some((last, number)) if *last == noun => *number += remaining,
            _ => self.left_out.extend((remaining > 0).then_some((noun, remaining))),
        }
    }

    fn findings(&mut self, report: &Report<'_, '_>, opening: &str, findings: Vec<&Finding>, closing: &str) {
        let row = |finding: &Finding| {
            let mut lines = vec![markdown_message(&shorten(&finding.message, LONGEST_CELL))];
            lines.extend(finding.quote.iter().map(|quote| markdown(&shorten(quote, LONGEST_CELL))));
            lines.extend(finding.all_notes().map(|note| markdown_message(&shorten(note, LONGEST_CELL))));
            let place = code(&format!("{}:{}", report.repository_path(finding), finding.place.line));
            let new = if report.is_compared && finding.new { " (new)" } else { "" };
            let fix = markdown_message(&shorten(&finding.fix, LONGEST_CELL));
            format!("| `{}`{new} | {place} | {} | {fix} |\n", finding.rule.name(), lines.join("<br>"))
        };
        let opening = format!("{opening}\n| Rule | Place | Finding | Fix |\n|---|---|---|---|\n");
        self.table("finding", &opening, findings.into_iter().map(row), closing);
    }

    fn review(&mut self, review: &Review) {
        let caveat = if review.against.is_some() { "" } else { "; completeness was not checked" };
        let title = markdown_message(&claims::title(review));
        let opening =
            format!("\n### Checklist: {title}{caveat}\n\n| Claim | Item | Cited lines, or reason |\n|---|---|---|\n");
        let row = |item: &ReviewedItem| {
            let mut lines = Vec::from_iter(item.reason.iter().map(|reason| markdown(&shorten(reason, LONGEST_CELL))));
            for cited in item.locations.iter().take(MOST_PLACES) {
                let absence = if cited.lines.is_some() { "" } else { " (not found)" };
                lines.push(format!("**{}**{absence}", code(&format!("{}{}", cited.path, cited.spot))));
                lines.extend(cited.excerpt.iter().map(|(_, text)| code(text.trim())));
            }
            let claim = if item.is_checked {
                "covered"
            } else if item.reason.is_some() {
                "blocked"
            } else {
                "open"
            };
            format!("| {claim} | {} | {} |\n", markdown(&claims::wording(item)), lines.join("<br>"))
        };
        self.table("checklist item", &opening, review.items.iter().map(row), "");
    }

    fn instance<'p>(&mut self, report: &Report<'_, 'p>, criteria: &[&Graded<'p>]) {
        let outcome = report.outcome;
        let with = |status| criteria.iter().filter(|graded| outcome.status(graded) == status).count();
        let present = Status::ALL.into_iter().filter(|status| with(*status) > 0);
        let tally: Vec<String> = present.map(|status| format!("{} {}", with(status), status.name())).collect();
        let opening = format!(
            "\n<details><summary><b>{}</b>: {}</summary>\n\n| ID | Criterion | Status | Evidence |\n|---|---|---|---|\n",
            html(&shorten(outcome.instance_of(criteria[0]).name, LONGEST_CELL)),
            tally.join(", "),
        );
        let row = |graded: &&Graded<'p>| {
            let text = markdown(&shorten(&graded.criterion.text, LONGEST_CELL));
            let status = match outcome.status(graded) {
                Status::Uncovered => "**uncovered**",
                status => status.name(),
            };
            format!("| {} | {text} | {status} | {} |\n", markdown(&graded.criterion.id), evidence(report, graded))
        };
        self.table("criterion", &opening, criteria.iter().map(row), "\n</details>\n");
    }

    fn finish(self) -> String {
        if self.left_out.is_empty() {
            return self.text;
        }
        let counts: Vec<String> = self.left_out.iter().map(|(noun, number)| count(*number, noun)).collect();
        let counts = counts.join(" and ");
        self.text + &format!("\nLeft out, to fit GitHub's size limit: {counts}. `--format json` gives everything.\n")
    }
}

fn evidence(report: &Report<'_, '_>, graded: &Graded<'_>) -> String {
    let mut places: Vec<_> = graded.citations.iter().map(|citation| citation.place()).collect();
    places.dedup();
    let shown = places.iter().map(|place| code(&format!("{}{place}", report.prefix)));
    let mut parts = Vec::from_iter(
        (!places.is_empty())
            .then(|| format!("{}: {}", graded.evidence.name(), crate::wording::list(shown, MOST_PLACES))),
    );
    parts.extend(
        graded.attestation.iter().map(|it| format!("attested: {}", markdown(&shorten(it.evidence, LONGEST_CELL)))),
    );
    parts.join("<br>")
}
