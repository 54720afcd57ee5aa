//! What `fix` prints: each edit, and what it had to leave.

use super::screen::Screen;
use crate::adopt::Repair;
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
        match state {
            EditState::Failed(cause) if repair.insertions.is_empty() => left_outdated.push(cause.clone()),
            EditState::Failed(cause) => left_ambiguous.push(cause.clone()),
            EditState::Planned | EditState::Made => {
                show_edits(&mut screen, repair);
                restored.push(repair.restored);
                renumbered.push(repair.renumbering.count);
            }
        }
        left_ambiguous.extend(still_ambiguous(repair, state));
        for (line, why) in &repair.renumbering.left_alone {
            left_outdated.push(format!("{}:{}: {why}", repair.path, line_now(*line, repair, state)));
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

fn show_edits(screen: &mut Screen, repair: &Repair) {
    for insertion in &repair.insertions {
        screen.heading(&format!("{}:{}", repair.path, insertion.line_in(&repair.text)));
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

fn still_ambiguous(repair: &Repair, state: &EditState) -> Option<String> {
    let (first, others) = repair.lines_left.split_first()?;
    let more = if others.is_empty() { String::new() } else { format!(" and {}", count(others.len(), "more line")) };
    Some(format!("{}:{}{more}: {}", repair.path, line_now(*first, repair, state), repair.why_left))
}

/// Where `line` is, now that the comments may have pushed it down.
fn line_now(line: u32, repair: &Repair, state: &EditState) -> usize {
    let line = line as usize;
    let EditState::Made = state else { return line };
    line + repair.insertions.iter().filter(|insertion| insertion.line_in(&repair.text) <= line).count()
}
