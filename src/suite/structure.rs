//! What the gate needs of a file's outline: where each reference stands. It is small enough to keep between runs.

use serde::{Deserialize, Serialize};

use super::lang::Language;
use super::outline::Outline;
use super::outline::reason::NotLive;
use super::outline::syntax::ParseLimit;
use super::references::Reference;
use super::surroundings::Surroundings;
use crate::ids::Grammar;

#[derive(Debug, Serialize, Deserialize)]
pub struct Structure {
    /// One for each of the file's references, unless it could not be parsed.
    pub placements: Result<Box<[Placement]>, ParseLimit>,
    /// Only with `context: true`.
    pub surroundings: Option<Box<Surroundings>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Placement {
    /// The line of the live test or group that the reference belongs to, or why there is none.
    pub standing: Result<u32, NotLive>,
    /// In Rust, whether it is in a `#[cfg(test)]` or `#[test]` item.
    pub is_test_code: bool,
}

impl Structure {
    pub fn scan(text: &str, language: Option<Language>, references: &[Reference], grammar: &Grammar) -> Self {
        let surroundings = |outline: &Outline| {
            let is_rust = language == Some(Language::Rust);
            grammar.dialect.context.then(|| Box::new(Surroundings::scan(text, outline, is_rust, references)))
        };
        match language.map(|language| Outline::parse(text, language)) {
            None => Self { placements: Ok(Box::default()), surroundings: surroundings(&Outline::sketch(text)) },
            Some(Err(limit)) => Self { placements: Err(limit), surroundings: None },
            Some(Ok(outline)) => {
                let place = |reference: &Reference| Placement {
                    standing: outline.standing(reference.offset).map(|item| outline.cases[item].line),
                    is_test_code: outline.is_test_code(reference.offset),
                };
                Self { placements: Ok(references.iter().map(place).collect()), surroundings: surroundings(&outline) }
            }
        }
    }

    pub fn placement(&self, nth: usize) -> Option<&Placement> {
        self.placements.as_ref().ok()?.get(nth)
    }

    /// Whether the gate must treat the references of both alike, given that they are the same references.
    pub fn grades_like(&self, other: &Self) -> bool {
        let grade = |it: &Placement| (it.standing.is_ok(), it.is_test_code);
        match (&self.placements, &other.placements) {
            (Ok(own), Ok(others)) => {
                self.surroundings == other.surroundings && own.iter().map(grade).eq(others.iter().map(grade))
            }
            _ => false,
        }
    }
}
