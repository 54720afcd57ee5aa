//! What the ID of a criterion looks like.

mod grammar;
pub mod kiro;

pub use grammar::{Definitions, Dialect, Grammar, split_number};
