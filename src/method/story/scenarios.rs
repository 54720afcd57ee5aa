//! Makes one criterion of a scenario whose Given, When and Then are items of their own.

use super::item::Item;
use crate::markdown::{Line, LineKind};
use crate::method::steps::Step;

/// `lines`, with what a line such as `**Then** it shows:` introduces made part of that line.
pub fn with_lists_in_steps(lines: &[Line]) -> Vec<Line> {
    let mut folded: Vec<Line> = Vec::new();
    let mut is_open = false;
    for line in lines {
        let is_introduced = match line.kind {
            LineKind::Blank | LineKind::Divider | LineKind::Code | LineKind::Row => true,
            LineKind::Item => line.checkbox.is_none() && Step::opening(&line.plain) != Some(Step::Given),
            _ => line.indent > 1,
        };
        match folded.last_mut() {
            Some(step) if is_open && is_introduced => {
                if !matches!(line.kind, LineKind::Blank | LineKind::Divider) {
                    step.content.extend([" ", &line.content]);
                    step.plain.extend([" ", line.plain.trim_end_matches(':')]);
                }
            }
            _ => {
                // A longer bold line is a caption, such as `**When offline:**`.
                let is_caption = line.is_label() && line.plain.contains(' ');
                let is_step = line.is_running_text() && !is_caption && Step::opening(&line.plain).is_some();
                let is_in_scenario = line.content.starts_with('*') || line.kind == LineKind::Wrapped;
                is_open = is_step && is_in_scenario && line.plain.ends_with(':');
                folded.push(line.clone());
            }
        }
    }
    folded
}

/// `items`, with each step joined to the scenario above it.
pub fn join_steps(items: Vec<Item>) -> Vec<Item> {
    // "When it is dry it stops" is a sentence. It is a step only if the steps from there on come to a Then.
    let mut comes_to_then = vec![false; items.len() + 1];
    for (index, item) in items.iter().enumerate().rev() {
        comes_to_then[index] = match item.step() {
            _ if item.label.is_some() => false,
            Some(Step::Given) => !item.has_outcome() && comes_to_then[index + 1],
            Some(_) => item.has_outcome() || comes_to_then[index + 1],
            None => false,
        };
    }
    let mut joined: Vec<Item> = Vec::new();
    // These two describe the last item, so that it is not read again at each step.
    let mut opening = None;
    let mut has_outcome = false;
    for (item, comes_to_then) in items.into_iter().zip(comes_to_then) {
        let is_next_step = match item.step() {
            Some(Step::Given | Step::When) => opening == Some(Step::Given) && !has_outcome && comes_to_then,
            Some(Step::Then | Step::And) => opening.is_some() && (has_outcome || comes_to_then),
            None => false,
        };
        match joined.last_mut() {
            Some(last) if is_next_step && item.label.is_none() => {
                has_outcome |= item.has_outcome();
                last.append(&item);
            }
            _ => {
                opening = item.step();
                has_outcome = item.has_outcome();
                joined.push(item);
            }
        }
    }
    joined
}
