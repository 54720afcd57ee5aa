//! A requirement of an OpenSpec page, and what a change does with it.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// A requirement's heading. The criteria from its line to that of the next block are its own.
#[derive(Debug, Serialize, Deserialize)]
pub struct RequirementBlock {
    /// Its whole title, by which a change addresses it. Empty for scenarios that stand under no requirement.
    pub name: String,
    pub line: u32,
    pub operation: Operation,
}

/// What a page does with a requirement. An accepted spec only adds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    Add,
    Modify,
    Remove,
    /// Gives it this name. If that opens with an ID, `labelled` has the ID and the text after it.
    Rename {
        name: String,
        labelled: Option<(CompactString, String)>,
    },
}
