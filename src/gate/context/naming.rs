//! What one place around a reference names.

use std::sync::Arc;

use compact_str::CompactString;

use super::instance_names::Mention;
use super::prominence::Prominence;
use crate::finding::InstanceIndex;
use crate::gate::keys::KeyShape;

/// The instances that some text names, and the numbered keys in it. It is cheap to copy.
#[derive(Clone, Default)]
pub struct Naming {
    /// Ascending.
    pub instances: Arc<[InstanceIndex]>,
    /// The first line that names one. 0 for the file's path.
    pub line: u32,
    /// That of the plainest mention of an instance.
    pub prominence: Prominence,
    /// One of each kind is enough.
    keys: Arc<[SeenKey]>,
}

/// A numbered key in some text.
#[derive(Clone)]
pub struct SeenKey {
    shape: KeyShape,
    pub is_an_instances: bool,
    is_passing: bool,
    pub text: CompactString,
    pub line: u32,
}

impl Naming {
    /// `mentions` are on `text`, which is the line `line`.
    pub(super) fn of_line(mentions: &[Mention<'_>], text: &str, line: u32) -> Self {
        let namings: Vec<Self> = mentions.iter().map(|mention| Self::of_mention(mention, text, line)).collect();
        Self::union(&namings)
    }

    fn of_mention(mention: &Mention<'_>, text: &str, line: u32) -> Self {
        let key = mention.shape.clone().map(|shape| SeenKey {
            shape,
            is_an_instances: !mention.instances.is_empty(),
            is_passing: mention.prominence == Prominence::Passing,
            text: text[mention.bytes.clone()].into(),
            line,
        });
        let keys = key.into_iter().collect();
        Self { instances: mention.instances.into(), line, prominence: mention.prominence, keys }
    }

    pub(super) fn of_instances(instances: &[InstanceIndex], line: u32) -> Self {
        Self { instances: instances.into(), line, ..Self::default() }
    }

    pub(super) fn union<'n>(namings: impl IntoIterator<Item = &'n Self>) -> Self {
        let mut all = Self::default();
        let mut instances = Vec::new();
        let mut keys = Vec::new();
        for naming in namings {
            if naming.names_any() {
                if instances.is_empty() {
                    all.line = naming.line;
                }
                all.prominence = all.prominence.max(naming.prominence);
            }
            instances.extend_from_slice(&naming.instances);
            keys.extend_from_slice(&naming.keys);
        }
        instances.sort_unstable();
        instances.dedup();
        let kind = |key: &SeenKey| (key.shape.clone(), key.is_an_instances, key.is_passing);
        keys.sort_by_key(kind);
        keys.dedup_by_key(|key| kind(key));
        if instances.is_empty() && keys.is_empty() {
            return all;
        }
        Self { instances: instances.into(), keys: keys.into(), ..all }
    }

    /// Only the keys in it that are no instance's.
    pub(super) fn unknown_keys(&self) -> Self {
        Self { keys: self.keys.iter().filter(|key| !key.is_an_instances).cloned().collect(), ..Self::default() }
    }

    pub(super) fn names_any(&self) -> bool {
        !self.instances.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.names_any() && self.keys.is_empty()
    }

    pub(super) fn names(&self, instance: InstanceIndex) -> bool {
        self.instances.binary_search(&instance).is_ok()
    }

    /// Whether it names an instance, and not only in passing.
    pub(super) fn is_firm(&self) -> bool {
        self.names_any() && self.prominence > Prominence::Passing
    }

    /// A key in it that has one of these shapes, and speaks against `owner`. Where the owner is named too, only a key of
    /// no instance does, and not one in passing beside a firm name.
    pub(super) fn key_against(&self, owner: InstanceIndex, shapes: &[KeyShape]) -> Option<&SeenKey> {
        let mut alike = self.keys.iter().filter(|key| shapes.contains(&key.shape));
        if !self.names(owner) {
            return alike.next();
        }
        alike.find(|key| !key.is_an_instances && (!key.is_passing || !self.is_firm()))
    }

    pub(super) fn unknown_key(&self) -> Option<&SeenKey> {
        self.keys.iter().find(|key| !key.is_an_instances)
    }
}

impl SeenKey {
    pub(super) fn unknown(shape: KeyShape, text: &str, line: u32) -> Self {
        Self { shape, is_an_instances: false, is_passing: false, text: text.into(), line }
    }
}
