//! Makes one criterion of a scenario whose Given, When and Then are items of their own.

use super::item::Item;
use crate::method::steps::Step;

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
