//! The table of `status`: a line for each instance, within 80 columns.

use owo_colors::OwoColorize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::escape::terminal;
use crate::gate::Status;
use crate::report::{Counts, Overview};

const WIDTH: usize = 80;
const BAR_WIDTH: usize = 10;
const LONGEST_PHASE: usize = "implementation".len();
/// The room that names keep before the rarer counts get a column.
const NAME_ROOM: usize = 22;
const COLUMNS: [(Status, &str); 5] = [
    (Status::Covered, "covered"),
    (Status::Uncovered, "uncovered"),
    (Status::NotDue, "not due"),
    (Status::Attested, "attested"),
    (Status::Retired, "retired"),
];

/// Under `-v`, no name is cut and no column is left out, however wide that makes it.
pub fn render(overview: &Overview, is_verbose: bool) -> String {
    let mut rows = Vec::new();
    for instance in &overview.instances {
        rows.push((terminal(&instance.name), terminal(instance.phase.as_deref().unwrap_or("-")), instance.counts));
    }
    let mut name_width = rows.iter().map(|(name, ..)| name.width()).fold("instance".len(), usize::max);
    let mut phase_width = rows.iter().map(|(_, phase, _)| phase.width()).fold("phase".len(), usize::max);
    let mut columns = COLUMNS.to_vec();
    columns
        .retain(|&(status, _)| matches!(status, Status::Covered | Status::Uncovered) || overview.totals.of(status) > 0);
    if !is_verbose {
        phase_width = phase_width.min(LONGEST_PHASE);
        let room = |columns: &[(Status, &str)]| {
            WIDTH - columns.iter().map(|(_, title)| 1 + title.len()).sum::<usize>() - (2 + phase_width + 2 + BAR_WIDTH)
        };
        while room(&columns) < name_width.min(NAME_ROOM) {
            columns.pop();
        }
        name_width = name_width.min(room(&columns));
    }

    let start = |name: &str, phase: &str| format!("{}  {}  ", fitted(name, name_width), fitted(phase, phase_width));
    let mut titles = start("instance", "phase") + &" ".repeat(BAR_WIDTH);
    titles.extend(columns.iter().map(|(_, title)| format!(" {title}")));
    let mut out = format!("{}\n", titles.bold());
    for (name, phase, counts) in &rows {
        out += &(start(name, phase) + &bar(counts));
        out.extend(columns.iter().map(|&(status, title)| format!(" {:>1$}", counts.of(status), title.len())));
        out += "\n";
    }
    // The titles of a long table have left the screen by its end.
    if rows.len() > 20 {
        out += &format!("{}\n", titles.bold());
    }
    out
}

/// `text` in exactly `width` columns. The middle gives way, since names tend to differ at their ends.
fn fitted(text: &str, width: usize) -> String {
    let mut shown = text.to_owned();
    if text.width() > width {
        let end: String = first_columns(text.chars().rev(), (width - 1) / 2).chars().rev().collect();
        shown = format!("{}…{end}", first_columns(text.chars(), width / 2));
    }
    let padding = " ".repeat(width.saturating_sub(shown.width()));
    shown + &padding
}

fn first_columns(characters: impl Iterator<Item = char>, most: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= most
    };
    characters.take_while(fits).collect()
}

/// Covered or attested, then uncovered, then not yet due. Any criterion at all earns its state a cell.
fn bar(counts: &Counts) -> String {
    let parts = [counts.covered + counts.attested, counts.uncovered, counts.not_due];
    let total: usize = parts.iter().sum();
    if total == 0 {
        return " ".repeat(BAR_WIDTH);
    }
    let mut cells = parts.map(|part| if part == 0 { 0 } else { (part * BAR_WIDTH / total).max(1) });
    let largest = (0..parts.len()).max_by_key(|&index| parts[index]).unwrap_or(0);
    cells[largest] = BAR_WIDTH + cells[largest] - cells.iter().sum::<usize>();
    format!("{}{}{}", "█".repeat(cells[0]).green(), "░".repeat(cells[1]).red(), "·".repeat(cells[2]).dimmed())
}
