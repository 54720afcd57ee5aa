//! Verifies a builder's checklist: that it answers for every criterion, and that each place bears its claim out.

mod cited_tests;
mod committed;
mod excerpt;
mod expected;
mod idle_lines;
mod item;
mod lost_bytes;
mod matching;
mod support;
mod terms;
#[cfg(test)]
mod tests;
mod verify;
mod whole;
mod writer;

pub use committed::{review_changed_notes, review_new_checklists};
pub use excerpt::CitedLocation;
pub use item::ReviewedItem;
pub use terms::{Issue, Page, Terms};
pub use verify::{Review, review};
pub use writer::{ChecklistEntry, checklist_entries, entries_of_issue};
