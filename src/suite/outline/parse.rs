//! The outline of a file in a language that acgate can parse.

use super::model::Outline;
use super::syntax::ParseLimit;
use crate::suite::lang::Language;

impl Outline {
    /// A syntax error does not fail this: the tests around it are still found.
    pub fn parse(text: &str, language: Language) -> Result<Self, ParseLimit> {
        Ok(language.read(text)?.finish())
    }
}
