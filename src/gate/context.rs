//! `context: true`: which instance the surroundings of a reference name. This is inference, so any conflict gives none.

use std::cell::OnceCell;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::instances::Instances;
use crate::suite::{Passage, PassageLine, Surroundings};

/// Everything that can name an instance.
pub struct InstanceNames {
    finder: AhoCorasick,
    meanings: Vec<(NameKind, Vec<usize>)>,
    /// The instances whose names hold each number, ascending.
    by_number: FxHashMap<String, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NameKind {
    Path,
    /// A key, or a name that is more than letters.
    Name,
    /// A name of letters only, which is a word like any other except after `Feature:`.
    Word,
}

/// Ascending instances, and the first line that names one.
#[derive(Clone, Default)]
pub struct NamedInstances {
    pub instances: Vec<usize>,
    pub line: u32,
}

impl NamedInstances {
    fn add(&mut self, instances: &[usize], line: u32) {
        if self.instances.is_empty() {
            self.line = line;
        }
        self.instances.extend(instances);
        self.instances.sort_unstable();
        self.instances.dedup();
    }

    fn some(self) -> Option<Self> {
        (!self.instances.is_empty()).then_some(self)
    }
}

impl InstanceNames {
    pub fn new(instances: &Instances<'_>) -> Result<Self> {
        let mut all: FxHashMap<(&str, NameKind), Vec<usize>> = FxHashMap::default();
        let mut by_number: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, instance) in instances.iter().enumerate() {
            numbers_in(instance.name).for_each(|number| by_number.entry(number.to_owned()).or_default().push(at));
            let kind = if instance.name.chars().all(char::is_alphabetic) { NameKind::Word } else { NameKind::Name };
            let key = instance.key.filter(|key| *key != instance.name && instances.named(key).contains(&at));
            for name in [(&*instance.file.path, NameKind::Path), (instance.name, kind)]
                .into_iter()
                .chain(key.map(|it| (it, NameKind::Name)))
            {
                all.entry(name).or_default().push(at);
            }
        }
        // As the longer name, `FR-001` keeps its number from naming the instance `001`.
        if all.keys().any(|(name, _)| !name.contains(char::is_alphabetic)) {
            let criteria = instances.iter().flat_map(|instance| instance.criteria());
            criteria.for_each(|criterion| _ = all.entry((&criterion.id, NameKind::Name)).or_default());
        }
        let (texts, meanings): (Vec<&str>, Vec<_>) =
            all.into_iter().map(|((text, kind), it)| (text, (kind, it))).unzip();
        Ok(Self { finder: AhoCorasick::new(texts)?, meanings, by_number })
    }

    fn in_lines(&self, lines: &[PassageLine], is_explicit_only: bool) -> NamedInstances {
        let mut named = NamedInstances::default();
        for PassageLine { number, text } in lines {
            let mentions = self.finder.find_overlapping_iter(text).filter_map(|found| {
                let (kind, instances) = &self.meanings[found.pattern()];
                Some((found.range(), is_explicit(*kind, text, found.range())?, instances))
            });
            let mut mentions: Vec<_> = mentions.collect();
            mentions.sort_by_key(|(span, is_explicit, _)| (span.start, std::cmp::Reverse(span.end), !is_explicit));
            let mut reach = 0;
            for (span, is_explicit, instances) in mentions {
                // A name inside a longer one is only part of that.
                if span.end > reach && (is_explicit || !is_explicit_only) {
                    named.add(instances, *number);
                }
                reach = reach.max(span.end);
            }
        }
        named
    }

    fn in_passage(&self, passage: &Passage) -> NamedInstances {
        self.in_lines(&passage.explicit, true).some().unwrap_or_else(|| self.in_lines(&passage.open, false))
    }
}

/// `1744` of `fix_1744_alarm` and of `issue1744b`, but not the `4` of `s4b`.
fn numbers_in(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter_map(|word| {
        let number = word.trim_matches(char::is_alphabetic);
        (number == word || number.len() > 2).then_some(number)
    })
}

/// Whether the name at `span` is a path or follows `Feature:`. None when it names nothing there.
fn is_explicit(kind: NameKind, text: &str, span: std::ops::Range<usize>) -> Option<bool> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (before, name, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    if before.ends_with(is_word) || after.starts_with(is_word) {
        return None;
    }
    let is_decoration = |c: char| " \t*_`\"'".contains(c);
    let label = before.trim_end_matches(is_decoration).strip_suffix(':').map(|it| it.trim_end_matches(is_decoration));
    let goes_on = after.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_word))
        || after.strip_prefix(' ').is_some_and(|rest| kind == NameKind::Word && rest.starts_with(char::is_lowercase));
    match kind {
        NameKind::Path => (name.contains('/') || !before.ends_with(['/', '-'])).then_some(true),
        _ if label.is_some_and(|label| label.ends_with("Feature")) && !goes_on => Some(true),
        NameKind::Name => Some(false),
        NameKind::Word => None,
    }
}

/// What the places of one file name, each worked out once.
pub struct Context<'a> {
    names: &'a InstanceNames,
    file: &'a Surroundings,
    passages: Vec<OnceCell<NamedInstances>>,
    header: OnceCell<Option<NamedInstances>>,
    /// For each section, the last one up to it that names anything.
    last_naming: OnceCell<Vec<Option<u32>>>,
}

impl<'a> Context<'a> {
    pub fn new(names: &'a InstanceNames, file: &'a Surroundings) -> Self {
        let passages = file.passages.iter().map(|_| OnceCell::new()).collect();
        Self { names, file, passages, header: OnceCell::new(), last_naming: OnceCell::new() }
    }

    fn passage(&self, at: u32) -> &NamedInstances {
        self.passages[at as usize].get_or_init(|| self.names.in_passage(&self.file.passages[at as usize]))
    }

    fn scope(&self, at: u32) -> Option<NamedInstances> {
        let mut named = NamedInstances::default();
        let passages = self.file.scopes[at as usize].passages.iter().map(|&passage| self.passage(passage));
        passages.for_each(|it| named.add(&it.instances, it.line));
        named.some()
    }

    pub fn on_line_of(&self, nth: usize) -> Option<NamedInstances> {
        self.passage(self.file.spots.get(nth)?.as_ref()?.line).clone().some()
    }

    /// `owner` and its rivals, if the ticket number before the reference is in their names and not in its own.
    pub fn dispute(&self, nth: usize, owner: usize, line: u32) -> Option<NamedInstances> {
        let rivals = self.names.by_number.get(self.file.spots.get(nth)?.as_ref()?.ticket.as_deref()?)?;
        rivals.binary_search(&owner).is_err().then(|| {
            let mut named = NamedInstances { instances: vec![owner], line };
            named.add(rivals, line);
            named
        })
    }

    /// What the nearest place that names anything names.
    pub fn around(&self, nth: usize) -> Option<NamedInstances> {
        let spot = self.file.spots.get(nth)?.as_ref()?;
        if let Some(named) = self.on_line_of(nth) {
            return Some(named);
        }
        let items = || std::iter::successors(spot.item, |&at| self.file.scopes[at as usize].next);
        let is_helper = |at: &u32| self.file.scopes[*at as usize].is_helper;
        let by_item = items().filter(|at| !is_helper(at)).find_map(|at| self.scope(at));
        let mut named = by_item.or_else(|| self.by_section(spot.section))?;
        // These are nearer still. They decide nothing, but they can contradict.
        let own_comment = spot.comment.and_then(|comment| self.passage(comment).clone().some());
        let nearer = own_comment.or_else(|| items().take_while(is_helper).find_map(|at| self.scope(at)));
        if let Some(other) = nearer.filter(|other| !named.instances.iter().any(|it| other.instances.contains(it))) {
            named.add(&other.instances, other.line);
        }
        Some(named)
    }

    fn by_section(&self, section: Option<u32>) -> Option<NamedInstances> {
        let first_naming = || self.file.header.iter().find_map(|&at| self.passage(at).clone().some());
        let header = self.header.get_or_init(first_naming).clone();
        let last_naming = self.last_naming.get_or_init(|| {
            let mut last: Vec<Option<u32>> = Vec::new();
            for (at, scope) in (0..).zip(&self.file.scopes) {
                last.push(self.scope(at).map(|_| at).or_else(|| last[scope.next? as usize]));
            }
            last
        });
        match section.and_then(|section| last_naming[section as usize]) {
            None => header,
            Some(naming) if Some(naming) == section => self.scope(naming),
            Some(earlier) => {
                let (mut named, header) = (self.scope(earlier)?, header?);
                named.add(&header.instances, header.line);
                Some(named)
            }
        }
    }
}
