//! Places cited in prose, such as `tests/login.rs:42`, `tests/login.rs#L42` and `tests/login.rs::locks`.
//!
//! Checklists and attestations both give their evidence in this form.

mod path;
mod pattern;
mod search;
mod spot;

pub use search::Location;
pub use spot::Spot;
