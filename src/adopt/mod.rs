//! What `init` and `fix` work out for a repository that already has criteria. Nothing here writes a file.

mod by_method;
mod by_series;
mod comment;
pub mod config_text;
mod dialect;
mod discovery;
pub mod edit;
mod id_pattern;
mod layout;
mod lookalikes;
mod method_places;
pub mod namesakes;
mod owners;
mod page_kind;
mod proposal;
mod renumber;
mod repair;
mod respell;
mod series;
pub mod sightings;
mod spec_globs;
pub mod specs;
mod survey;
pub mod tuning;

pub use config_text::WrittenKeys;
pub use discovery::{Candidate, Discovery};
pub use edit::Insertion;
pub use owners::OwnerSearch;
pub use proposal::{MethodCount, Proposal};
pub use renumber::OutdatedTests;
pub use repair::Repair;
