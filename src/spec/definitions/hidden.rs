//! Criteria that nobody sees, because a comment or a code fence above them was left open, or bytes were lost.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::kiro;
use super::strict::StrictDefinition;
use crate::ids::{Definitions, Grammar};
use crate::markdown::{Line, LineKind};

/// A criterion that an `Obstacle` hides.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hidden {
    /// Its ID, or in Kiro's form a name such as `Requirement 2`.
    pub id: String,
    pub line: u32,
    /// The line on which the obstacle starts.
    pub opened_at: u32,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Obstacle {
    UnclosedComment,
    UnclosedFence,
    /// Bytes that are not in the file's encoding.
    LostBytes,
}

impl Obstacle {
    /// The unclosed block that `line` is in.
    pub fn around(line: &Line) -> Self {
        if line.kind == LineKind::Comment { Self::UnclosedComment } else { Self::UnclosedFence }
    }
}

impl Hidden {
    /// The first in an unclosed block among `lines` whose ID is not `defined` elsewhere.
    pub fn find(lines: &[&Line], defined: &FxHashSet<&str>, grammar: &Grammar) -> Option<Self> {
        for line in lines {
            if let Some(opened_at) = line.unclosed_from
                && let Some(id) = id_if_visible(line, grammar)
                && !defined.contains(id)
            {
                let obstacle = Obstacle::around(line);
                return Some(Self { id: id.to_owned(), line: line.number, opened_at, obstacle });
            }
        }
        None
    }
}

/// What `line` would define if it could be seen.
fn id_if_visible<'a>(line: &'a Line, grammar: &Grammar) -> Option<&'a str> {
    if grammar.dialect.definitions == Definitions::Loose {
        let (id, _) = grammar.split_pattern(line.plain.trim_start_matches(['|', ' ']))?;
        return Some(id);
    }
    match StrictDefinition::parse(&line.plain, grammar) {
        Some(definition) => Some(definition.id),
        None if grammar.is_kiro() => kiro::name_of_hidden(line),
        None => None,
    }
}
