//! Edits to a user's file that keep every other byte, and comments that change nothing else. Nothing here writes a file.

mod change;
pub mod comment;
mod draft;
mod standing;
mod trial;

pub use change::{Edit, Insertion, apply_to_text, edited_bytes, edited_text};
pub use draft::{DIRECTIVE, Draft};
pub use standing::{Standing, Standings};
pub use trial::try_out;
