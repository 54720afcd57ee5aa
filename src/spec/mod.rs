//! What Markdown pages say: criteria, attestations, issues and checklists. Nothing here does I/O.
//!
//! There are three ways in. `Document::scan` reads a requirements file, `ChecklistPage::scan` a page under review,
//! and `issue::criteria` an issue. `definitions` finds the criteria that have IDs, and `listed` those that have
//! only a place under an "Acceptance criteria" label.

mod attestation;
mod checklist;
mod criterion;
pub mod definitions;
mod document;
mod front_matter;
pub mod issue;
mod item_name;
pub mod listed;
mod location;
mod marks;
mod placeholder;
mod rereading;
mod unfinished;
mod unlabelled;

pub use attestation::Attestation;
pub use checklist::{ChecklistPage, Claim, Reading, claim};
pub use criterion::{Criterion, CriterionKind};
pub use definitions::kiro::may_hold_requirements;
pub use definitions::{Hidden, NearMiss, Obstacle, is_id_label};
pub use document::{ClassifiedPage, Document};
pub use location::{Location, Spot};
pub use placeholder::is_left_blank;
pub use rereading::Rereading;
pub use unlabelled::Unlabelled;
