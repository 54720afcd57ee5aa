//! Text and places in it: decoding, lines, columns and paths.

mod decode;
mod lines;
mod path;
mod span;
pub mod stems;
mod words;

pub use decode::{Digest, LOST_BYTE, NoText, decode, digest};
pub use lines::{LineCounter, LineIndex};
pub use path::split_path;
pub use span::Span;
pub use words::WordIndex;
