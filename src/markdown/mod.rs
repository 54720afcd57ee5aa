//! Markdown as the lines that a reader sees.

pub mod inline;
mod lines;

pub use lines::{Line, LineKind, lines};
