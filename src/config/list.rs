//! Settings that hold a list of strings.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A list setting, written as `tests: [a, b]` or as the one string `tests: a`. None where it is not set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List(pub Option<Vec<String>>);

impl List {
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// The items, or `default` where the setting is not set.
    pub fn or<'a>(&'a self, default: &[&'a str]) -> Vec<&'a str> {
        match &self.0 {
            Some(items) => items.iter().map(String::as_str).collect(),
            None => default.to_vec(),
        }
    }

    pub fn items(&self) -> Vec<&str> {
        self.or(&[])
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor)
    }
}

/// The reader of a `List`, which takes null, a string or a sequence of strings.
struct ListVisitor;

impl<'de> Visitor<'de> for ListVisitor {
    type Value = List;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_unit<E: de::Error>(self) -> Result<List, E> {
        Ok(List(None))
    }

    fn visit_str<E: de::Error>(self, item: &str) -> Result<List, E> {
        Ok(List(Some(vec![item.to_owned()])))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<List, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element()? {
            items.push(item);
        }
        Ok(List(Some(items)))
    }
}
