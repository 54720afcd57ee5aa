//! The one table of methods.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::definition::MethodDefinition;
use super::{aidlc, backlog, bmad, kiro, openspec, speckit, stories};
use crate::wording;

static METHODS: &[&MethodDefinition] = &[
    &speckit::SPEC_KIT,
    &kiro::KIRO,
    &openspec::OPEN_SPEC,
    &bmad::BMAD,
    &aidlc::AI_DLC,
    &backlog::BACKLOG,
    &stories::STORIES,
];

/// A way of keeping specs, such as Spec Kit. It is the number of a row in `METHODS`, and is stored by its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Method(u8);

impl Method {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..METHODS.len() as u8).map(Self)
    }

    /// Fails with the choices.
    pub fn named(name: &str) -> Result<Self, String> {
        Self::all().find(|method| method.definition().name == name).ok_or_else(|| {
            let names: Vec<&str> = METHODS.iter().map(|method| method.name).collect();
            wording::unknown("method", name, &names)
        })
    }

    /// Plain stories: the one method that has no markers, and reads the lists of criteria on any page.
    pub fn for_any_page() -> Self {
        Self::all().find(|method| method.definition().markers.is_empty()).expect("it is in the table")
    }

    pub fn definition(self) -> &'static MethodDefinition {
        METHODS[usize::from(self.0)]
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.definition().name)
    }
}

impl Serialize for Method {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.definition().name)
    }
}

impl<'de> Deserialize<'de> for Method {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
