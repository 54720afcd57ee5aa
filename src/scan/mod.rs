//! One file's bytes to facts. Nothing here does I/O or knows of other files.

mod attestation;
mod checklist;
pub mod claim;
mod criteria;
mod document;
mod front_matter;
mod grammar;
mod inline;
pub mod issue;
pub mod junit;
mod kiro;
mod location;
mod loose;
mod markdown;
mod near_miss;
pub mod outline;
mod placeholder;
mod references;
mod shorthand;
mod structure;
pub mod surroundings;
mod text;
mod unlabelled;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use attestation::Attestation;
pub use checklist::{Checklist, HandIn};
pub use criteria::Criterion;
pub use document::Document;
pub use grammar::{Definitions, Dialect, Grammar, split_number};
pub use kiro::may_hold_requirements;
pub use location::{Location, Spot};
use placeholder::{is_left_blank, is_placeholder};
pub use references::{Directive, Form, Reference, References};
pub use structure::{Placement, Structure};
pub use text::{Digest, decode, digest};
pub use unlabelled::Unlabelled;

/// What one scan of a file found.
#[derive(Debug, Serialize, Deserialize)]
pub enum Facts {
    Document(Box<Document>),
    Test(References),
    Skipped(Skip),
}

/// Why a file's text could not be had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Skip {
    Binary,
    TooLarge { size: u64, limit: u64 },
    SymbolicLink,
    Unreadable(String),
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => f.write_str("is binary (a NUL in its first 8,000 bytes)"),
            Self::TooLarge { size, limit } => write!(f, "is too large ({size} bytes; the limit is {limit})"),
            Self::SymbolicLink => f.write_str("is a symbolic link"),
            Self::Unreadable(cause) => write!(f, "cannot be read ({cause})"),
        }
    }
}

impl Facts {
    /// The identity of the file's text, if it has one.
    pub fn digest(&self) -> Option<Digest> {
        match self {
            Self::Document(document) => Some(document.digest),
            Self::Test(references) => Some(references.digest),
            Self::Skipped(_) => None,
        }
    }
}
