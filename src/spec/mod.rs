//! What Markdown pages say: criteria, attestations, issues and checklists. Nothing here does I/O.

mod attestation;
mod checklist;
pub mod claim;
mod criteria;
mod document;
mod front_matter;
pub mod issue;
mod kiro;
mod location;
mod loose;
mod near_miss;
mod placeholder;
mod unlabelled;

pub use attestation::Attestation;
pub use checklist::ChecklistPage;
pub use claim::{Claim, Reading};
pub use criteria::Criterion;
pub use document::Document;
pub use kiro::may_hold_requirements;
pub use location::{Location, Spot};
pub use unlabelled::Unlabelled;
