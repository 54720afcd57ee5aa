//! What Markdown pages say: criteria, attestations, issues and checklists. Nothing here does I/O.
//!
//! There are three ways in. `Document::scan` reads a requirements file, `ChecklistPage::scan` a page under review,
//! and `issue::criteria` an issue. `definitions` finds the criteria that have IDs, and `listed` those that have
//! only a place under an "Acceptance criteria" label.

mod attestation;
mod checklist;
mod criterion;
mod definitions;
mod document;
mod front_matter;
pub mod issue;
mod item_name;
mod listed;
mod location;
mod placeholder;
mod retirement;
mod unlabelled;

pub use attestation::Attestation;
pub use checklist::{ChecklistPage, Claim, Reading, claim};
pub use criterion::Criterion;
pub use definitions::kiro::may_hold_requirements;
pub use document::Document;
pub use location::{Location, Spot};
pub use unlabelled::Unlabelled;
