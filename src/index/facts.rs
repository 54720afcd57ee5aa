//! What one scan of a file found.

use serde::{Deserialize, Serialize};

use crate::config::{Config, Role};
use crate::spec::Document;
use crate::suite::References;
use crate::text::{Digest, NoText};

/// What one scan of a file found.
#[derive(Debug, Serialize, Deserialize)]
pub enum Facts {
    Document(Box<Document>),
    Test(References),
    Skipped(NoText),
}

impl Facts {
    pub(super) fn scan(text: Result<&str, NoText>, role: Role, config: &Config) -> Self {
        match text {
            Ok(text) if role.is_document() => Self::Document(Box::new(Document::scan(text, &config.grammar))),
            Ok(text) => Self::Test(References::scan(text, &config.grammar)),
            Err(cause) => Self::Skipped(cause),
        }
    }

    /// The identity of the file's text, if it has one.
    pub fn digest(&self) -> Option<Digest> {
        match self {
            Self::Document(document) => Some(document.digest),
            Self::Test(references) => Some(references.digest),
            Self::Skipped(_) => None,
        }
    }
}
