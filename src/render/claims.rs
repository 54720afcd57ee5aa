//! Each claim of a checklist beside the lines that it cites, for a reviewer at a terminal.

use std::fmt::Write;

use owo_colors::OwoColorize;

use super::escape::terminal;
use crate::review::{CitedLocation, Review, ReviewedItem};
use crate::wording::shorten;

const LONGEST_WORDING: usize = 300;

pub fn render(review: &Review) -> String {
    if review.items.is_empty() {
        return String::new();
    }
    let mut out = format!("{}\n\n", terminal(&title(review)).bold());
    out.extend(review.items.iter().map(item));
    out + "\n"
}

pub fn title(review: &Review) -> String {
    match &review.against {
        Some(against) => format!("{}, against {against}", review.path),
        None => review.path.to_string(),
    }
}

pub fn wording(item: &ReviewedItem) -> String {
    let wording = match &item.id {
        Some(id) if item.text.is_empty() => id.clone(),
        Some(id) => format!("{id}: {}", item.text),
        None => item.text.clone(),
    };
    shorten(&wording, LONGEST_WORDING)
}

fn item(item: &ReviewedItem) -> String {
    let mark = if item.is_checked { "[x]".green().to_string() } else { "[ ]".yellow().to_string() };
    let faults: String = item.faults.iter().map(|rule| format!("  {}", format!("<- {}", rule.name()).red())).collect();
    let mut out = format!("{mark} {}{faults}\n", terminal(&wording(item)).bold());
    if let Some(reason) = &item.reason {
        _ = writeln!(out, "    {} {}", "blocked:".yellow(), terminal(reason));
    }
    out.extend(item.locations.iter().map(excerpt));
    out
}

fn excerpt(cited: &CitedLocation) -> String {
    let remark = match (&cited.test, cited.lines) {
        (Some(test), _) => format!(", in {}", terminal(test)),
        (None, Some(_)) => String::new(),
        (None, None) => format!(" {}", "(not found)".red()),
    };
    let mut out = format!("    {} {}{remark}\n", "-->".blue(), terminal(&format!("{}{}", cited.path, cited.spot)));
    let width = cited.excerpt.last().map_or(0, |line| line.number.to_string().len());
    for line in &cited.excerpt {
        out += &left_out(line.left_out_above);
        _ = writeln!(out, "    {} {}", format!("{:>width$} |", line.number).blue(), terminal(&line.text));
    }
    out + &left_out(cited.lines_left_out)
}

fn left_out(lines: usize) -> String {
    if lines == 0 { String::new() } else { format!("    {}\n", format!("… {lines} more").blue()) }
}
