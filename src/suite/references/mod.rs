//! The IDs that a test file cites, and the instance names written beside them.
//!
//! Each way to spell a citation has a reader in a file of its own, which gives `WrittenId`s. `scan` runs the readers
//! and turns what they found into `Reference`s.

mod ac_numbers;
mod kiro;
mod markers;
mod method_names;
mod number_lists;
mod plain;
mod qualifier;
mod reference;
mod scan;
mod shorthand;
mod stock_lines;
mod story_scenarios;
mod test_names;
#[cfg(test)]
mod tests;
mod titles;
mod written;

pub use markers::Directive;
pub use reference::{Reference, ReferenceForm};
pub use scan::References;
