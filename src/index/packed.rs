//! Cached values that are decoded only if a run looks at them.

use std::fmt;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

/// A value that comes out of the cache as bytes. A hook that looks at one test file of 10,000 decodes just that one.
pub struct Packed<T> {
    /// Empty for a value that this run made.
    bytes: Box<[u8]>,
    value: OnceLock<Option<Box<T>>>,
}

impl<T> Packed<T> {
    pub fn new(value: T) -> Self {
        Self { bytes: Box::default(), value: OnceLock::from(Some(Box::new(value))) }
    }
}

impl<T: DeserializeOwned> Packed<T> {
    /// None only if the cache file was forged, checksum and all.
    pub fn get(&self) -> Option<&T> {
        self.value.get_or_init(|| postcard::from_bytes(&self.bytes).ok()).as_deref()
    }
}

impl<T: DeserializeOwned + fmt::Debug> fmt::Debug for Packed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl<T: Serialize> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value.get() {
            Some(Some(value)) if self.bytes.is_empty() => {
                serializer.serialize_bytes(&postcard::to_stdvec(value).map_err(ser::Error::custom)?)
            }
            _ => serializer.serialize_bytes(&self.bytes),
        }
    }
}

impl<'de, T> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { bytes: <&[u8]>::deserialize(deserializer)?.into(), value: OnceLock::new() })
    }
}
