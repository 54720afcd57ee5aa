//! Finds the names, keys and paths of instances in the text around a reference.

use std::cmp::Reverse;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::specs::Specs;
use crate::finding::InstanceIndex;
use crate::suite::{Passage, PassageLine};

/// Everything that can name an instance.
pub struct InstanceNames {
    finder: AhoCorasick,
    /// For each of the finder's patterns, its kind and the instances that it names.
    meanings: Vec<(NameKind, Vec<InstanceIndex>)>,
    /// The instances whose names hold each number, ascending.
    by_number: FxHashMap<String, Vec<InstanceIndex>>,
}

/// What a text is to an instance, which decides where it names that instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NameKind {
    /// The path of its requirements file.
    Path,
    /// A key, or a name that is more than letters.
    Name,
    /// A name of letters only, which is a word like any other except after `Feature:`.
    Word,
}

/// How plainly a text names an instance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// It stands anywhere in a line.
    Mention,
    /// It is a path, or follows `Feature:`.
    Explicit,
}

/// The instances that some text names, ascending, and the first line that names one.
#[derive(Clone, Default)]
pub struct NamedInstances {
    pub instances: Vec<InstanceIndex>,
    pub line: u32,
}

impl NamedInstances {
    pub fn add(&mut self, instances: &[InstanceIndex], line: u32) {
        if self.instances.is_empty() {
            self.line = line;
        }
        self.instances.extend(instances);
        self.instances.sort_unstable();
        self.instances.dedup();
    }

    pub fn unless_empty(self) -> Option<Self> {
        if self.instances.is_empty() { None } else { Some(self) }
    }
}

impl InstanceNames {
    pub fn new(specs: &Specs<'_>) -> Result<Self> {
        let mut by_text: FxHashMap<(&str, NameKind), Vec<InstanceIndex>> = FxHashMap::default();
        let mut by_number: FxHashMap<String, Vec<InstanceIndex>> = FxHashMap::default();
        for instance in &specs.instances {
            for number in numbers_in(instance.name) {
                by_number.entry(number.to_owned()).or_default().push(instance.index);
            }
            let kind = if instance.name.chars().all(char::is_alphabetic) { NameKind::Word } else { NameKind::Name };
            by_text.entry((instance.name, kind)).or_default().push(instance.index);
            by_text.entry((&instance.file.path, NameKind::Path)).or_default().push(instance.index);
            if let Some(key) = instance.key
                && key != instance.name
                && specs.named(key).contains(&instance.index)
            {
                by_text.entry((key, NameKind::Name)).or_default().push(instance.index);
            }
        }
        // As the longer name, `FR-001` keeps its number from naming the instance `001`.
        if by_text.keys().any(|(text, _)| !text.contains(char::is_alphabetic)) {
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
        Ok(Self { finder: AhoCorasick::new(texts)?, meanings, by_number })
    }

    /// The instances whose names hold `number`, ascending.
    pub fn with_number(&self, number: &str) -> &[InstanceIndex] {
        self.by_number.get(number).map_or(&[], Vec::as_slice)
    }

    /// What the passage names explicitly or, failing that, in any way on its open lines.
    pub fn in_passage(&self, passage: &Passage) -> NamedInstances {
        let explicit = self.in_lines(&passage.explicit, Strength::Explicit);
        explicit.unless_empty().unwrap_or_else(|| self.in_lines(&passage.open, Strength::Mention))
    }

    fn in_lines(&self, lines: &[PassageLine], at_least: Strength) -> NamedInstances {
        let mut named = NamedInstances::default();
        for PassageLine { number, text } in lines {
            let mut mentions = Vec::new();
            for found in self.finder.find_overlapping_iter(text) {
                let (kind, instances) = &self.meanings[found.pattern()];
                if let Some(strength) = strength(*kind, text, found.range()) {
                    mentions.push((found.range(), strength, instances));
                }
            }
            mentions.sort_by_key(|(bytes, strength, _)| (bytes.start, Reverse(bytes.end), Reverse(*strength)));
            let mut read_to = 0;
            for (bytes, strength, instances) in mentions {
                // A name inside a longer one is only part of that.
                if bytes.end > read_to && strength >= at_least {
                    named.add(instances, *number);
                }
                read_to = read_to.max(bytes.end);
            }
        }
        named
    }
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

/// How plainly the `bytes` of `line` name an instance. None when they name nothing there.
fn strength(kind: NameKind, line: &str, bytes: Range<usize>) -> Option<Strength> {
    let is_word_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let before = &line[..bytes.start];
    let after = &line[bytes.end..];
    if before.ends_with(is_word_part) || after.starts_with(is_word_part) {
        return None;
    }
    if kind == NameKind::Path {
        let is_end_of_another_path = !line[bytes].contains('/') && before.ends_with(['/', '-']);
        return if is_end_of_another_path { None } else { Some(Strength::Explicit) };
    }
    let is_decoration = |c: char| " \t*_`\"'".contains(c);
    let label = before.trim_end_matches(is_decoration).strip_suffix(':');
    let follows_feature = label.is_some_and(|label| label.trim_end_matches(is_decoration).ends_with("Feature"));
    // `Feature: cart-sharing` and `Feature: cart sharing` are not about `cart`.
    let goes_on = after.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_word_part))
        || (kind == NameKind::Word && after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase)));
    if follows_feature && !goes_on {
        Some(Strength::Explicit)
    } else if kind == NameKind::Name {
        Some(Strength::Mention)
    } else {
        None
    }
}
