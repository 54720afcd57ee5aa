//! What the gate needs of a file's outline: where each reference stands.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::lang::Language;
use super::outline::Outline;
use super::outline::reason::NotLive;
use super::outline::syntax::ParseLimit;
use super::references::Reference;
use super::surroundings::Surroundings;
use super::title_sites::TitleSites;
use crate::ids::Grammar;

/// What parsing a test file tells about its references. It is small enough to keep between runs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Structure {
    /// One for each of the file's references, or why it was not parsed. Empty for a language that has no parser.
    pub placements: Result<Box<[Placement]>, ParseLimit>,
    /// Only under a method, `context` or `alias_pattern`.
    pub surroundings: Option<Box<Surroundings>>,
    pub title_sites: TitleSites,
}

/// Where one reference stands among the tests of its file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Placement {
    /// The line of the live test or group that the reference belongs to, or why there is none.
    pub standing: Result<u32, NotLive>,
    /// In Rust, whether it is in a `#[cfg(test)]` or `#[test]` item.
    pub is_test_code: bool,
}

impl Structure {
    /// `parse` gives the outline, which the caller may have already.
    pub fn scan(
        parse: impl FnOnce(Language) -> Result<Arc<Outline>, ParseLimit>,
        text: &str,
        language: Option<Language>,
        references: &[Reference],
        grammar: &Grammar,
    ) -> Self {
        let (outline, placements) = match language.map(parse) {
            Some(Ok(outline)) => {
                let placements = references.iter().map(|reference| Placement::of(reference, &outline)).collect();
                (outline, placements)
            }
            Some(Err(limit)) => {
                return Self { placements: Err(limit), surroundings: None, title_sites: TitleSites::default() };
            }
            // A sketch cannot show that a test is live, so it places nothing.
            None => (Arc::new(Outline::sketch(text)), Box::default()),
        };
        let mut surroundings = None;
        if grammar.dialect.reads_surroundings() {
            surroundings = Some(Box::new(Surroundings::scan(text, &outline, language, references, grammar.dialect)));
        }
        let mut title_sites = TitleSites::default();
        if grammar.dialect.spellings.scenario_titles {
            title_sites = TitleSites::scan(text, &outline, references);
        }
        Self { placements: Ok(placements), surroundings, title_sites }
    }

    /// The placement of the file's `nth` reference.
    pub fn placement(&self, nth: usize) -> Option<&Placement> {
        self.placements.as_ref().ok()?.get(nth)
    }
}

impl Placement {
    fn of(reference: &Reference, outline: &Outline) -> Self {
        Self {
            standing: outline.standing(reference.offset).map(|case| outline.cases[case].line),
            is_test_code: outline.is_test_code(reference.offset),
        }
    }
}
