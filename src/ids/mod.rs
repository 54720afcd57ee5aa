//! What the ID of a criterion looks like.

mod dialect;
mod grammar;
pub mod keys;
pub mod kiro;
pub mod title;

pub use dialect::{Definitions, Dialect, Spellings};
pub use grammar::{Grammar, split_number, without_leading_zeros};
