//! GitHub's workflow commands, which become annotations.

use std::fmt::Write;

use super::escape::terminal;
use super::{Report, text};
use crate::finding::{Finding, Rule, Severity};
use crate::wording::{count, shorten};

/// GitHub drops the rest of a step's annotations without a word.
const MOST_PER_SEVERITY: usize = 10;
/// GitHub cuts a message at 4,096 characters, and the fix comes last.
const LONGEST_PART: usize = 1200;

pub fn render(report: &Report<'_, '_>) -> String {
    let mut out = String::new();
    for severity in [Severity::Warning, Severity::Error] {
        let mut findings: Vec<&Finding> = report.current().filter(|it| it.severity == severity).collect();
        findings.sort_by_key(|it| (it.rule != Rule::GateWeakened, !it.new));
        findings.iter().take(MOST_PER_SEVERITY).for_each(|finding| out += &annotation(report, finding));
        if findings.len() > MOST_PER_SEVERITY {
            let rest = count(findings.len() - MOST_PER_SEVERITY, &format!("more {}", severity.name()));
            _ = writeln!(out, "… and {rest}, beyond the {MOST_PER_SEVERITY} that GitHub shows for a step");
        }
    }
    out + &text::closing(report)
}

fn annotation(report: &Report<'_, '_>, finding: &Finding) -> String {
    let (path, line) = (report.repository_path(finding), finding.place.line);
    let notes: Vec<&str> = finding.all_notes().collect();
    // The log shows only the message, so it repeats the place.
    let mut parts = vec![format!("{path}:{line}: {}", finding.headline())];
    parts.extend((!notes.is_empty()).then(|| format!("note: {}", notes.join("; "))));
    parts.push(format!("help: {}", finding.fix));
    let message: Vec<String> = parts.iter().map(|part| shorten(&terminal(part), LONGEST_PART)).collect();
    let file =
        if finding.place.is_in_file() { format!("file={},line={line},", property(&path)) } else { String::new() };
    format!("::{} {file}title={}::{}\n", finding.severity.name(), finding.rule.name(), data(&message.join("\n")))
}

/// The annotation for a run that could not finish.
pub fn failure(message: &str) -> String {
    format!("::error title=acgate could not run::{}\n", data(&super::escape::terminal_lines(message)))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    terminal(&data(text).replace(':', "%3A").replace(',', "%2C"))
}
