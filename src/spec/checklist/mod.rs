//! Coverage checklists: task lists that say where each criterion is covered, or what blocks it.
//!
//! `sections` and `lists` find them on a page, `items` gathers each item's lines, and `claim` reads one item.

pub mod claim;
mod items;
mod lists;
mod markers;
mod page;
mod reading;
mod sections;

pub use claim::Claim;
pub use page::{ChecklistPage, digests};
pub use reading::Reading;
pub use sections::lines_outside;
