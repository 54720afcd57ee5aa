//! The files of one snapshot that matter, each with its facts.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::config::{self, Role};
use crate::scan::outline::Language;
use crate::scan::{Document, Facts, References};
use crate::snapshot::Oid;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub path: Arc<str>,
    pub role: Role,
    pub facts: Arc<Facts>,
    pub(super) blob: Option<Id>,
}

impl File {
    pub fn document(&self) -> Option<&Document> {
        if let Facts::Document(document) = &*self.facts { Some(document) } else { None }
    }

    pub fn references(&self) -> Option<&References> {
        if let Facts::Test(references) = &*self.facts { Some(references) } else { None }
    }

    /// Whether the content is known to differ. Of a file on disk that has no text, nothing is known.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (self.blob.zip(other.blob), &*self.facts, &*other.facts) {
            _ if Arc::ptr_eq(&self.facts, &other.facts) && self.blob == other.blob => false,
            (Some((own, others)), Facts::Skipped(_), Facts::Skipped(_)) => own != others,
            _ => self.facts.digest() != other.facts.digest(),
        }
    }

    pub fn cites_anything(&self) -> bool {
        self.references().is_some_and(|found| !found.references.is_empty())
    }

    pub fn language(&self) -> Option<Language> {
        Language::of(&self.path)
    }

    /// Whether only the tests inside it count, as in a Rust source file.
    pub fn has_inline_tests(&self) -> bool {
        config::has_inline_tests(&self.path)
    }

    pub(super) fn key(&self) -> Option<Key> {
        self.blob.map(|blob| Key { blob, is_document: self.role.is_document() })
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    /// Sorted by path.
    pub files: Vec<File>,
    pub(super) tree: Option<Id>,
    /// The fingerprint of the layout that chose the files.
    pub(super) layout: String,
}

impl Listing {
    pub fn get(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok().map(|at| &self.files[at])
    }
}

/// What a file's facts depend on, besides the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key {
    pub blob: Id,
    pub is_document: bool,
}

/// A git object id that can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id(pub Oid);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Oid::from_bytes(Deserialize::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}
