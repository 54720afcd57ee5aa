//! What `why` prints.

use std::fmt::Write;

use owo_colors::{OwoColorize, Style};

use super::escape::{self, terminal};
use super::format::Format;
use crate::config::Preset;
use crate::explain::Account;
use crate::finding::{Place, Rule, Severity};
use crate::gate::Status;

const MOST_PLACES: usize = 20;
const MOST_CANDIDATES: usize = 3;

pub fn rule(rule: Rule, severity: Severity, format: Format) -> String {
    let mut presets = serde_json::Map::new();
    let mut remarks = String::new();
    for preset in Preset::ALL {
        let Some(severity) = preset.severity(rule) else { continue };
        presets.insert(preset.name().to_owned(), severity.name().into());
        _ = writeln!(remarks, "Under `preset: {}`, its default is {}.", preset.name(), severity.name());
    }
    if format == Format::Json {
        let (name, summary, help) = (rule.name(), rule.summary(), rule.help());
        return escape::json(
            &serde_json::json!({"schema_version": 1, "rule": name, "severity": severity, "presets": presets, "summary": summary, "help": help}),
        );
    }
    let default = rule.default_severity();
    let setting = if severity == default { String::new() } else { format!("{} here, ", severity.name()) };
    format!(
        "{} ({setting}{} by default)\n\n{}\n{}\n\nSet it under `rules:` in .aidlc/config.yaml, to error, warning or off.\n{remarks}",
        rule.name().bold(),
        default.name(),
        rule.summary(),
        rule.help(),
    )
}

pub fn accounts(accounts: &[Account], is_verbose: bool) -> String {
    let most = if is_verbose { usize::MAX } else { MOST_PLACES };
    accounts.iter().map(|one| account(one, most)).collect::<Vec<_>>().join("\n")
}

fn account(account: &Account, most: usize) -> String {
    let mut out = terminal(&account.heading).bold().to_string();
    if let Some(status) = account.status {
        let style = match status {
            Status::Covered => Style::new().green(),
            Status::Uncovered => Style::new().red(),
            _ => Style::new().cyan(),
        };
        _ = write!(out, " is {}", status.name().style(style.bold()));
    }
    out.push('\n');
    for line in &account.summary {
        _ = writeln!(out, "  {}", terminal(line));
    }
    places(&mut out, "counted", &account.counted, most);
    places(&mut out, "not counted", &account.not_counted, most);
    if !account.candidates.is_empty() {
        _ = writeln!(out, "  {}:", "tests that may check it; `acgate link --interactive` links one".bold());
    }
    for test in account.candidates.iter().take(MOST_CANDIDATES) {
        _ = writeln!(out, "    {}", terminal(&super::link::describe(test)));
    }
    if let Some(fix) = &account.fix {
        _ = writeln!(out, "  {}: {}", "help".cyan().bold(), terminal(fix));
    }
    out
}

fn places(out: &mut String, label: &str, places: &[(Place, String)], most: usize) {
    if !places.is_empty() {
        _ = writeln!(out, "  {}:", label.bold());
    }
    for (place, reason) in places.iter().take(most) {
        _ = writeln!(out, "    {}", terminal(&format!("{place}  {reason}")));
    }
    if places.len() > most {
        _ = writeln!(out, "    … and {} more; -v shows them all", places.len() - most);
    }
}
