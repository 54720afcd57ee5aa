//! The reader of criteria that need no IDs: whatever a page lists under an "Acceptance criteria" label.
//!
//! `section` finds the labels, and `list` and `prose` the entries below each. `read` puts them together for an issue,
//! and `method::story` for the methods that number their items.

mod entry;
mod list;
mod prose;
mod reader;
mod section;

pub use entry::ListedCriterion;
pub use list::{entries as list_entries, with_tight_items};
pub use prose::entries as prose_entries;
pub use reader::{is_unfilled, read};
pub use section::{CriteriaSection, all as sections};
