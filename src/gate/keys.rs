//! The numbered keys of a project's instances, and the shapes that they have.
//!
//! A key such as `Story 1.9` may be no instance's. Its shape still shows that it is some other spec's.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::finding::InstanceIndex;
use crate::ids::keys::{KeyJoint, WrittenKey};

/// What two keys of one numbering have in common.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum KeyShape {
    /// The word before the number, in lower case: `tea` for `TEA-12`.
    Ticket(CompactString),
    /// Such as `4.2`.
    Story,
    /// Such as `006`.
    Number,
}

impl KeyShape {
    fn of(key: &WrittenKey<'_>) -> Self {
        if key.word.is_empty() { Self::of_number(key) } else { Self::Ticket(key.word.to_ascii_lowercase().into()) }
    }

    fn of_number(key: &WrittenKey<'_>) -> Self {
        if key.is_story_number() { Self::Story } else { Self::Number }
    }
}

/// All the keys of one shape.
struct Numbering {
    /// Each list is ascending.
    by_number: FxHashMap<CompactString, Vec<InstanceIndex>>,
    /// Where keys are written `006` or `S164`, `Story 1` and `s3` have too few digits to be one.
    least_width: usize,
    joint: KeyJoint,
}

/// A key that has the shape of some instance's.
pub struct KnownShape<'a> {
    pub shape: KeyShape,
    /// Empty when it is the key of none.
    pub instances: &'a [InstanceIndex],
}

#[derive(Default)]
pub struct Keys {
    numberings: FxHashMap<KeyShape, Numbering>,
    shapes: FxHashMap<InstanceIndex, Vec<KeyShape>>,
}

impl Keys {
    /// Does nothing unless `key` is numbered. Instances come in ascending order.
    pub fn add(&mut self, key: &str, instance: InstanceIndex) {
        let Some(key) = WrittenKey::whole(key) else { return };
        let shape = KeyShape::of(&key);
        let has_fixed_width = match shape {
            KeyShape::Ticket(_) => key.joint == KeyJoint::Nothing,
            KeyShape::Story => false,
            KeyShape::Number => key.number.starts_with('0') || key.width() > 2,
        };
        let least_width = if has_fixed_width { key.width().min(3) } else { 1 };
        let new = || Numbering { by_number: FxHashMap::default(), least_width, joint: key.joint };
        let numbering = self.numberings.entry(shape.clone()).or_insert_with(new);
        numbering.least_width = numbering.least_width.min(least_width);
        let instances = numbering.by_number.entry(key.plain_number()).or_default();
        if instances.last() != Some(&instance) {
            instances.push(instance);
            self.shapes.entry(instance).or_default().push(shape);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.numberings.is_empty()
    }

    pub fn shapes_of(&self, instance: InstanceIndex) -> &[KeyShape] {
        self.shapes.get(&instance).map_or(&[], Vec::as_slice)
    }

    /// The key that all of `word` is, in a place where even a number alone is one: before the slash of `006/FR-003`.
    pub fn whole(&self, word: &str) -> Option<KnownShape<'_>> {
        if self.is_empty() {
            return None;
        }
        let key = WrittenKey::whole(word)?;
        if key.word.is_empty() { self.look_up(KeyShape::of_number(&key), &key) } else { self.in_text(&key) }
    }

    /// What `key` is, where it stands among other words.
    pub fn in_text(&self, key: &WrittenKey<'_>) -> Option<KnownShape<'_>> {
        let ticket = KeyShape::of(key);
        // `task1` and `task_1` are variables, unless the keys are written so.
        let is_joined_alike = |numbering: &Numbering| key.stands_out() || key.joint == numbering.joint;
        if !key.word.is_empty() && self.numberings.get(&ticket).is_some_and(is_joined_alike) {
            return self.look_up(ticket, key);
        }
        // `spec 2.0` is a version.
        let is_labelled = key.follows_story_label() || (key.follows_spec_label() && !key.is_story_number());
        if is_labelled && key.stands_out() { self.look_up(KeyShape::of_number(key), key) } else { None }
    }

    fn look_up(&self, shape: KeyShape, key: &WrittenKey<'_>) -> Option<KnownShape<'_>> {
        let numbering = self.numberings.get(&shape).filter(|numbering| key.width() >= numbering.least_width)?;
        let instances = numbering.by_number.get(&key.plain_number()).map_or(&[][..], Vec::as_slice);
        Some(KnownShape { shape, instances })
    }
}
