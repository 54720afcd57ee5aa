//! Criteria that have IDs: the lines that define them, and the lines that were probably meant to.
//!
//! `strict`, `loose` and `kiro` are the three values of the `definitions` setting.

mod hidden;
pub mod kiro;
mod lookalike;
mod loose;
mod near_miss;
mod other_numbering;
pub mod pieces;
mod reader;
mod strict;

pub use hidden::{Hidden, Obstacle};
pub use loose::{defined_id as loosely_defined_id, fill_wording, is_id_label};
pub use near_miss::NearMiss;
pub use other_numbering::OtherNumbering;
pub use reader::{read, read_marked};
pub use strict::defined_id as strictly_defined_id;
