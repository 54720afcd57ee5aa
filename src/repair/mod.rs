//! What `fix` works out from history: whose an ambiguous reference was, and which ID a renumbered criterion has now.

mod owners;
mod plan;
mod renumber;
mod respell;

pub use owners::OwnerSearch;
pub use plan::Repair;
pub use renumber::OutdatedTests;
