//! What `fix` prints: each edit, and what it had to leave.

use super::screen::Screen;
use crate::repair::Repair;
use crate::text::LineCounter;
use crate::wording::count;

/// What became of the edits to one file.
pub enum EditState {
    Planned,
    /// Also when there were none to make.
    Made,
    /// Why the file could not be written.
    Failed(String),
}

pub fn render(repairs: &[(Repair, EditState)], is_verbose: bool) -> String {
    let mut screen = Screen::new(is_verbose);
    let mut left_ambiguous = Vec::new();
    let mut left_outdated = Vec::new();
    // For each file, how many references its edits mend.
    let mut restored = Vec::new();
    let mut renumbered = Vec::new();
    for (repair, state) in repairs {
        let comment_lines = comment_lines(repair);
        // Where a line is, now that the comments may have pushed it down.
        let line_now = |line: u32| match state {
            EditState::Made => line + comment_lines.partition_point(|&above| above <= line) as u32,
            _ => line,
        };
        match state {
            EditState::Failed(cause) if repair.insertions.is_empty() => left_outdated.push(cause.clone()),
            EditState::Failed(cause) => left_ambiguous.push(cause.clone()),
            EditState::Planned | EditState::Made => {
                show_edits(&mut screen, repair, &comment_lines);
                restored.push(repair.restored);
                renumbered.push(repair.renumbering.count);
            }
        }
        left_ambiguous.extend(still_ambiguous(repair, line_now));
        for (line, why) in &repair.renumbering.left_alone {
            left_outdated.push(format!("{}:{}: {why}", repair.path, line_now(*line)));
        }
    }
    if !left_ambiguous.is_empty() {
        screen.heading("Left alone. Name the instance yourself, as `NAME/ID` or in a comment `acgate-instance: NAME`");
        screen.rows(&left_ambiguous, 20);
    }
    if !left_outdated.is_empty() {
        screen.heading("Left alone. Correct the IDs of these tests yourself");
        screen.rows(&left_outdated, 20);
    }
    let is_planned = matches!(repairs.first(), Some((_, EditState::Planned)));
    let mut sentences = Vec::new();
    sentences.extend(tally(if is_planned { "Would restore" } else { "Restored" }, &restored));
    sentences.extend(tally(if is_planned { "Would renumber" } else { "Renumbered" }, &renumbered));
    if repairs.is_empty() {
        screen.heading("No reference is ambiguous or has an old ID, so nothing was changed.");
    } else if sentences.is_empty() {
        screen.heading("Nothing was changed.");
    } else if is_planned {
        screen.heading(&sentences.join(" "));
    } else {
        screen.heading(&format!("{} Read the edits, then `git add` them.", sentences.join(" ")));
    }
    screen.text
}

/// The line above which each comment goes, ascending.
fn comment_lines(repair: &Repair) -> Vec<u32> {
    let mut counter = LineCounter::new(&repair.text);
    repair.insertions.iter().map(|insertion| counter.position_at(insertion.offset).0).collect()
}

fn show_edits(screen: &mut Screen, repair: &Repair, comment_lines: &[u32]) {
    for (insertion, line) in repair.insertions.iter().zip(comment_lines) {
        screen.heading(&format!("{}:{line}", repair.path));
        screen.added(&insertion.text);
    }
    for line in &repair.renumbering.lines {
        screen.heading(&format!("{}:{}", repair.path, line.number));
        screen.removed(&line.before);
        screen.added(&line.after);
    }
}

/// Such as "Restored 3 references in 2 files." None if there are none.
fn tally(verb: &str, references_by_file: &[usize]) -> Option<String> {
    let files = references_by_file.iter().filter(|&&references| references > 0).count();
    let references = count(references_by_file.iter().sum(), "reference");
    if files == 0 { None } else { Some(format!("{verb} {references} in {}.", count(files, "file"))) }
}

fn still_ambiguous(repair: &Repair, line_now: impl Fn(u32) -> u32) -> Option<String> {
    let (first, others) = repair.lines_left.split_first()?;
    let more = if others.is_empty() { String::new() } else { format!(" and {}", count(others.len(), "more line")) };
    Some(format!("{}:{}{more}: {}", repair.path, line_now(*first), repair.why_left))
}
