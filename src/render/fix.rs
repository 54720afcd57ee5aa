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
    let mut left_alone = Vec::new();
    let mut files = 0;
    let mut restored = 0;
    for (repair, state) in repairs {
        if let EditState::Failed(cause) = state {
            left_alone.push(cause.clone());
        } else if repair.restored > 0 {
            files += 1;
            restored += repair.restored;
            for insertion in &repair.insertions {
                screen.heading(&format!("{}:{}", repair.path, insertion.line_in(&repair.text)));
                screen.added(&insertion.text);
            }
        }
        left_alone.extend(still_ambiguous(repair, state));
    }
    if !left_alone.is_empty() {
        screen.heading("Left alone. Name the instance yourself, as `NAME/ID` or in a comment `acgate-instance: NAME`");
        screen.rows(&left_alone, 20);
    }
    let tally = format!("{} in {}", count(restored, "reference"), count(files, "file"));
    match repairs.first() {
        None => screen.heading("No reference is ambiguous, so nothing was changed."),
        Some(_) if restored == 0 => screen.heading("Nothing was changed."),
        Some((_, EditState::Planned)) => screen.heading(&format!("Would restore {tally}.")),
        Some(_) => screen.heading(&format!("Restored {tally}. Read the edits, then `git add` them.")),
    }
    screen.text
}

fn still_ambiguous(repair: &Repair, state: &EditState) -> Option<String> {
    let (first, others) = repair.lines_left.split_first()?;
    let mut line = *first as usize;
    if let EditState::Made = state {
        // The comments have pushed it down.
        line += repair.insertions.iter().filter(|insertion| insertion.line_in(&repair.text) <= *first as usize).count();
    }
    let more = if others.is_empty() { String::new() } else { format!(" and {}", count(others.len(), "more line")) };
    Some(format!("{}:{line}{more}: {}", repair.path, repair.why_left))
}
