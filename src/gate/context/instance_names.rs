//! Finds the names, keys and paths of instances on a line.

use std::cmp::Reverse;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::path_names::PathNames;
use super::prominence::{self, Prominence};
use crate::finding::InstanceIndex;
use crate::gate::keys::KeyShape;
use crate::gate::specs::Specs;
use crate::ids::keys::{WrittenKey, is_list_mark, written_keys};

/// Everything that can name an instance.
pub struct InstanceNames<'a> {
    pub(super) specs: &'a Specs<'a>,
    pub(super) has_method: bool,
    pub(super) in_paths: PathNames,
    finder: AhoCorasick,
    /// For each of the finder's patterns, its kind and the instances that it names.
    meanings: Vec<(NameKind, Vec<InstanceIndex>)>,
    /// The instances whose names hold each number, ascending.
    by_number: FxHashMap<&'a str, Vec<InstanceIndex>>,
}

/// What a text is to an instance, which decides where it names that instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NameKind {
    /// The path of its requirements file.
    Path,
    /// A key, or a name that is more than letters.
    Name,
    /// A word like any other, or under a method a number like any other, except after `Feature:`.
    Word,
}

/// A name, key or path on a line.
#[derive(Clone)]
pub struct Mention<'a> {
    pub bytes: Range<usize>,
    /// Ascending. Empty for a key that is no instance's.
    pub instances: &'a [InstanceIndex],
    /// Set if it is a numbered key, or the name or path of an instance that has one.
    pub shape: Option<KeyShape>,
    pub prominence: Prominence,
}

impl<'a> InstanceNames<'a> {
    pub fn new(specs: &'a Specs<'a>, has_method: bool) -> Result<Self> {
        let mut by_text: FxHashMap<(&str, NameKind), Vec<InstanceIndex>> = FxHashMap::default();
        let mut by_number: FxHashMap<&str, Vec<InstanceIndex>> = FxHashMap::default();
        for instance in &specs.instances {
            for number in numbers_in(instance.name) {
                by_number.entry(number).or_default().push(instance.index);
            }
            let mut add = |text: &'a str, kind: NameKind| {
                let is_number = has_method && !text.contains(char::is_alphabetic);
                let instances = by_text.entry((text, if is_number { NameKind::Word } else { kind })).or_default();
                if instances.last() != Some(&instance.index) {
                    instances.push(instance.index);
                }
            };
            let kind_of =
                |name: &str| if name.chars().all(char::is_alphabetic) { NameKind::Word } else { NameKind::Name };
            add(instance.name, kind_of(instance.name));
            add(&instance.file.path, NameKind::Path);
            let is_in_force =
                |key: &&str| *key != instance.name && specs.named(key).binary_search(&instance.index).is_ok();
            if let Some(key) = instance.key.filter(is_in_force) {
                add(key, NameKind::Name);
            }
            for key in instance.method_keys.iter().map(String::as_str).filter(is_in_force) {
                if WrittenKey::whole(key).is_none() {
                    add(key, kind_of(key));
                }
            }
        }
        // As the longer name, `FR-001` keeps its number from naming the instance `001`.
        if by_text.keys().any(|(text, kind)| *kind == NameKind::Name && !text.contains(char::is_alphabetic)) {
            for criterion in &specs.criteria {
                by_text.entry((criterion.id(), NameKind::Name)).or_default();
            }
        }
        let mut texts = Vec::new();
        let mut meanings = Vec::new();
        for ((text, kind), instances) in by_text {
            texts.push(text);
            meanings.push((kind, instances));
        }
        let finder = AhoCorasick::new(texts)?;
        Ok(Self { specs, has_method, in_paths: PathNames::new(specs, has_method), finder, meanings, by_number })
    }

    /// The instances whose names hold `number`, ascending.
    pub(super) fn with_number(&self, number: &str) -> &[InstanceIndex] {
        self.by_number.get(number).map_or(&[], Vec::as_slice)
    }

    /// In order. A name inside a longer one is only part of that.
    pub(super) fn mentions(&self, line: &str) -> Vec<Mention<'_>> {
        let mut all = self.names_on(line);
        all.extend(self.keys_on(line));
        all.sort_by_key(|mention| (mention.bytes.start, Reverse(mention.bytes.end), Reverse(mention.prominence)));
        let mut mentions: Vec<Mention<'_>> = Vec::new();
        for mut mention in all {
            match mentions.last_mut() {
                Some(last) if mention.bytes.end <= last.bytes.end => {}
                // `Feature: 006` is only the start of `Feature: 006-cart`.
                Some(last) if mention.bytes.start < last.bytes.end && line[last.bytes.clone()].contains([' ', '/']) => {
                    mention.prominence = mention.prominence.max(last.prominence);
                    *last = mention;
                }
                Some(last) if line.get(last.bytes.end..mention.bytes.start).is_some_and(is_list_mark) => {
                    mention.prominence = mention.prominence.max(last.prominence);
                    mentions.push(mention);
                }
                _ => mentions.push(mention),
            }
        }
        mentions.retain(|mention| !mention.instances.is_empty() || mention.shape.is_some());
        mentions
    }

    fn names_on(&self, line: &str) -> Vec<Mention<'_>> {
        let mut mentions = Vec::new();
        for found in self.finder.find_overlapping_iter(line) {
            let (kind, instances) = &self.meanings[found.pattern()];
            let Some(prominence) = prominence_of_name(*kind, line, found.range()) else { continue };
            let shape = instances.first().and_then(|&first| self.specs.keys.shapes_of(first).first()).cloned();
            mentions.push(Mention { bytes: found.range(), instances, shape, prominence });
        }
        mentions
    }

    pub(super) fn keys_on(&self, line: &str) -> Vec<Mention<'_>> {
        let mut mentions = Vec::new();
        if self.specs.keys.is_empty() {
            return mentions;
        }
        for key in written_keys(line) {
            let Some(known) = self.specs.keys.in_text(&key) else { continue };
            let is_criterion = !self.specs.definers(&line[key.bytes.clone()]).is_empty();
            if is_criterion && known.instances.is_empty() {
                continue;
            }
            // `006-wishlist` is not `006-cart`, though it has its number.
            let next_word = line[key.bytes.end..].strip_prefix('-').map(first_word).unwrap_or_default();
            let is_namesake = known.shape == KeyShape::Number
                && known.instances.first().is_some_and(|&first| !self.specs[first].name.contains(next_word));
            let instances = if is_namesake { &[] } else { known.instances };
            let prominence = prominence::of_key(line, key.bytes.clone());
            mentions.push(Mention { bytes: key.bytes, instances, shape: Some(known.shape), prominence });
        }
        mentions
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

/// `1744` of `fix_1744_alarm` and of `issue1744b`, but not the `4` of `s4b`.
fn numbers_in(name: &str) -> Vec<&str> {
    let mut numbers = Vec::new();
    for word in name.split(|c: char| !c.is_alphanumeric()) {
        let number = word.trim_matches(char::is_alphabetic);
        if number == word || number.len() > 2 {
            numbers.push(number);
        }
    }
    numbers
}

/// None when the `bytes` of `line` name nothing there.
fn prominence_of_name(kind: NameKind, line: &str, bytes: Range<usize>) -> Option<Prominence> {
    let is_word_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let before = &line[..bytes.start];
    let after = &line[bytes.end..];
    if before.ends_with(is_word_part) || after.starts_with(is_word_part) {
        return None;
    }
    if kind == NameKind::Path {
        let is_end_of_another_path = !line[bytes].contains('/') && before.ends_with(['/', '-']);
        return if is_end_of_another_path { None } else { Some(Prominence::Explicit) };
    }
    // `Feature: cart-sharing` and `Feature: cart sharing` are not about `cart`.
    let goes_on = after.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_word_part))
        || (kind == NameKind::Word && after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase)));
    if prominence::ends_with_feature_label(before) && !goes_on {
        Some(Prominence::Explicit)
    } else if kind == NameKind::Name {
        Some(prominence::of_name(line, bytes))
    } else {
        None
    }
}
