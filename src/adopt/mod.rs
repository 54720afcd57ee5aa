//! What `init` works out for a repository that already has criteria. Nothing here writes a file.

mod by_method;
mod by_series;
pub mod config_text;
mod dialect;
mod discovery;
pub mod evidence;
mod id_pattern;
mod layout;
mod lookalikes;
mod method_places;
pub mod namesakes;
mod page_kind;
mod proposal;
mod series;
pub mod sightings;
mod spec_globs;
pub mod specs;
mod survey;
pub mod tuning;

pub use config_text::WrittenKeys;
pub use discovery::{Candidate, Discovery};
pub use proposal::{MethodCount, Proposal};
