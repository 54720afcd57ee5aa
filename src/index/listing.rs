//! The files of one snapshot that matter, each with its facts.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::facts::Facts;
use crate::config::{self, Role};
use crate::snapshot::Oid;
use crate::spec::{Criterion, Document};
use crate::suite::{Language, ModuleLine, Reference, References};

index_vec::define_index_type! {
    /// A file's position in its project's listing.
    pub struct FileIndex = u32;
}

/// One reference of a project: the `nth` in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReferenceIndex {
    pub file: FileIndex,
    pub nth: u32,
}

/// A requirements file, testing notes, a record or a test file, with what a scan found in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub path: Arc<str>,
    pub role: Role,
    pub facts: Arc<Facts>,
    /// None for a file on disk.
    pub(super) blob: Option<ObjectId>,
}

impl File {
    pub fn document(&self) -> Option<&Document> {
        self.facts.document()
    }

    pub fn references(&self) -> Option<&References> {
        if let Facts::Test(_, references) = &*self.facts { references.get() } else { None }
    }

    /// Whether the content is known to differ. Of a file on disk that has no text, nothing is known.
    pub fn differs_from(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.facts, &other.facts) && self.blob == other.blob {
            return false;
        }
        match (self.facts.digest(), other.facts.digest()) {
            (None, None) => self.blob.is_some() && other.blob.is_some() && self.blob != other.blob,
            (own, others) => own != others,
        }
    }

    /// The criteria in it, which are none unless it is a document.
    pub fn criteria(&self) -> &[Criterion] {
        match self.document() {
            Some(document) => &document.criteria,
            None => &[],
        }
    }

    /// The references in it, which are none unless it is a test file.
    pub fn cited(&self) -> &[Reference] {
        match self.references() {
            Some(found) => &found.references,
            None => &[],
        }
    }

    pub fn cites_anything(&self) -> bool {
        !self.cited().is_empty()
    }

    /// The hashes of its lines that may be boilerplate.
    pub fn stock_lines(&self) -> impl Iterator<Item = u64> {
        self.references().into_iter().flat_map(|found| &found.stock_lines).map(|line| line.hash)
    }

    /// The lines by which a Rust file brings in others.
    pub fn module_lines(&self) -> &[ModuleLine] {
        if !self.path.ends_with(".rs") {
            return &[];
        }
        // One that cannot be read may declare anything.
        self.references().map_or(&[ModuleLine::Generates], |found| &found.modules)
    }

    pub fn language(&self) -> Option<Language> {
        Language::of(&self.path)
    }

    /// Whether only the tests inside it count, as in a Rust source file.
    pub fn has_inline_tests(&self) -> bool {
        config::has_inline_tests(&self.path)
    }

    pub(super) fn key(&self) -> Option<FactsKey> {
        Some(FactsKey::new(self.blob?, &self.path, self.role))
    }
}

/// Every file of a snapshot that has a role.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    /// Sorted by path.
    pub files: Vec<File>,
    /// The git tree that it lists. None for the working tree.
    pub(super) tree: Option<ObjectId>,
    /// The fingerprint of the layout that chose the files.
    pub(super) layout: String,
}

impl Listing {
    pub fn get(&self, path: &str) -> Option<&File> {
        Some(&self.files[self.index_of(path)?.index()])
    }

    pub fn index_of(&self, path: &str) -> Option<FileIndex> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok().map(FileIndex::new)
    }
}

/// What a file's facts depend on, besides the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct FactsKey {
    blob: ObjectId,
    /// A method names an instance by its path, so a document's facts hold only where it was scanned. Zero for a test.
    path_hash: u64,
}

impl FactsKey {
    pub fn new(blob: ObjectId, path: &str, role: Role) -> Self {
        let path_hash = match role {
            Role::Test => 0,
            Role::Notes => xxhash_rust::xxh3::xxh3_64_with_seed(path.as_bytes(), 1),
            Role::Requirements { .. } | Role::Record => xxhash_rust::xxh3::xxh3_64(path.as_bytes()),
        };
        Self { blob, path_hash }
    }
}

/// A git object id that can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ObjectId(pub Oid);

impl Serialize for ObjectId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

impl<'de> Deserialize<'de> for ObjectId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Oid::from_bytes(Deserialize::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}
