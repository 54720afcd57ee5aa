//! What one scan of a file found.

use serde::{Deserialize, Serialize};

use super::packed::Packed;
use crate::config::{Config, Role};
use crate::method::{self, Method, MethodPage, Record};
use crate::spec::Document;
use crate::suite::References;
use crate::text::{self, Digest, NoText, split_path};

/// How the text starts that Git LFS leaves in place of a file, today and under its first name.
const LFS_POINTERS: [&str; 2] = ["version https://git-lfs.", "version https://hawser."];

/// What one scan of a file found.
#[derive(Debug, Serialize, Deserialize)]
pub enum Facts {
    /// A requirements file where no method is set, or testing notes.
    Document(Box<Document>),
    /// A page in a method's place, and the method that read it.
    MethodPage(Method, Box<MethodPage>),
    Record(Digest, Box<Record>),
    Test(Digest, Packed<References>),
    Skipped(NoText),
}

impl Facts {
    pub fn scan(path: &str, text: Result<&str, NoText>, role: Role, config: &Config) -> Self {
        let text = match text {
            Ok(text) => text,
            Err(cause) => return Self::Skipped(cause),
        };
        let grammar = &config.grammar;
        if role == Role::Test {
            return Self::of_test(References::scan(text, grammar));
        }
        // Read as Markdown it would say nothing, and so nothing would be due.
        if role != Role::Notes && LFS_POINTERS.iter().any(|start| text.starts_with(start)) {
            return Self::Skipped(NoText::LfsPointer);
        }
        let file_name = split_path(path).1;
        if let Some(method) = config.layout.method_of_record(file_name) {
            return Self::Record(text::digest(text), Box::new((method.definition().read_record)(text, grammar)));
        }
        if role != Role::Notes && !config.settings.method.is_empty() {
            let methods = config.layout.methods_of_page(path);
            let by_folder = role == Role::Requirements { named_by_folder: true };
            if let Some((method, page)) =
                method::scan_page(path, text, by_folder, &methods, grammar, config.labelled.as_ref())
            {
                return Self::MethodPage(method, Box::new(page));
            }
        }
        Self::Document(Box::new(Document::scan(text, grammar)))
    }

    pub fn of_test(references: References) -> Self {
        Self::Test(references.digest, Packed::new(references))
    }

    pub fn document(&self) -> Option<&Document> {
        match self {
            Self::Document(document) => Some(document),
            Self::MethodPage(_, page) => Some(&page.document),
            _ => None,
        }
    }

    /// The identity of the file's text, if it has one.
    pub fn digest(&self) -> Option<Digest> {
        match self {
            Self::Document(document) => Some(document.digest),
            Self::MethodPage(_, page) => Some(page.document.digest),
            Self::Record(digest, _) | Self::Test(digest, _) => Some(*digest),
            Self::Skipped(_) => None,
        }
    }
}
