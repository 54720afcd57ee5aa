//! The texts around each reference that may name its instance.
//! Which instances exist is not known here, so the result can be kept for as long as the file stays the same.

mod model;
mod scan;
mod sections;
mod tickets;

pub use model::{PassageLine, ReferenceSite, Surroundings};
