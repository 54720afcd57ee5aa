//! The languages, each with a file that says what its frameworks' tests, groups, skips and assertions look like.

mod csharp;
mod gherkin;
mod go;
mod java;
mod javascript;
mod kotlin;
mod marks;
mod python;
mod ruby;
mod rust;

use serde::{Deserialize, Serialize};

use super::outline::draft::RawOutline;
use super::outline::syntax::{self, ParseLimit};
use super::outline::walk::read;
use javascript::JavaScript;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    JavaScript,
    TypeScript,
    Tsx,
    Python,
    Rust,
    Go,
    Java,
    Kotlin,
    CSharp,
    Ruby,
    Gherkin,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "py" => Self::Python,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "java" => Self::Java,
            "kt" | "kts" => Self::Kotlin,
            "cs" => Self::CSharp,
            "rb" => Self::Ruby,
            "feature" => Self::Gherkin,
            _ => return None,
        })
    }

    pub fn read(self, text: &str) -> Result<RawOutline<'_>, ParseLimit> {
        syntax::check_lines(text)?;
        match self {
            Self::JavaScript => read::<JavaScript>(text, &tree_sitter_javascript::LANGUAGE.into()),
            Self::TypeScript => read::<JavaScript>(text, &tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
            Self::Tsx => read::<JavaScript>(text, &tree_sitter_typescript::LANGUAGE_TSX.into()),
            Self::Python => read::<python::Python>(text, &tree_sitter_python::LANGUAGE.into()),
            Self::Rust => read::<rust::Rust>(text, &tree_sitter_rust::LANGUAGE.into()),
            Self::Go => read::<go::Go>(text, &tree_sitter_go::LANGUAGE.into()),
            Self::Java => read::<java::Java>(text, &tree_sitter_java::LANGUAGE.into()),
            Self::Kotlin => read::<kotlin::Kotlin>(text, &tree_sitter_kotlin_ng::LANGUAGE.into()),
            Self::CSharp => read::<csharp::CSharp>(text, &tree_sitter_c_sharp::LANGUAGE.into()),
            Self::Ruby => read::<ruby::Ruby>(text, &tree_sitter_ruby::LANGUAGE.into()),
            Self::Gherkin => Ok(gherkin::read(text)),
        }
    }
}
