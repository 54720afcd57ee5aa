//! The reader of criteria that need no IDs: whatever a page lists under an "Acceptance criteria" label.
//!
//! `read` is the way in. `section` finds the labels, and `list` and `prose` the entries below each.

mod entry;
mod list;
mod prose;
mod reader;
mod section;

pub use entry::ListedCriterion;
pub use reader::read;
