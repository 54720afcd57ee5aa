//! What `init` and `fix` work out for a repository that already has criteria. Nothing here writes a file.

mod comment;
pub mod config_text;
mod dialect;
pub mod edit;
mod id_pattern;
mod layout;
mod lookalikes;
mod owners;
mod page_kind;
mod proposal;
mod renumber;
mod repair;
mod respell;
mod series;
mod spec_globs;
pub mod specs;
mod survey;
pub mod tuning;

pub use config_text::WrittenKeys;
pub use edit::Insertion;
pub use owners::OwnerSearch;
pub use proposal::Proposal;
pub use renumber::OutdatedTests;
pub use repair::Repair;
pub use specs::Discovery;
