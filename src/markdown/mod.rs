//! Markdown as the lines that a reader sees.

mod blocks;
pub mod inline;
mod line;
mod page;

pub use line::{Line, LineKind};
pub use page::lines;
