//! `context: true`: which instance the surroundings of a reference name. This is inference, so any conflict gives none.

use std::cell::OnceCell;

use super::instance_names::{InstanceNames, NamedInstances};
use crate::finding::InstanceIndex;
use crate::suite::{ReferenceSite, Surroundings};

/// What the places of one test file name, each worked out once.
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

    /// What the surroundings of the `nth` reference name. It stands on `line`, and `definers` define its ID.
    pub fn instances_for(&self, nth: usize, line: u32, definers: &[InstanceIndex]) -> Option<NamedInstances> {
        let site = self.file.spots.get(nth)?.as_ref()?;
        match definers {
            [] => None,
            // No inference is needed, but a line that names another instance is plainly not about this one.
            [only] => match self.in_passage(site.line) {
                Some(named) if !named.instances.contains(only) => Some(named),
                _ => self.dispute(site, *only, line),
            },
            _ => {
                let named = self.around(site)?;
                match named.instances[..] {
                    [owner] => self.dispute(site, owner, line).or(Some(named)),
                    _ => Some(named),
                }
            }
        }
    }

    fn named_by(&self, passage: u32) -> &NamedInstances {
        self.passages[passage as usize].get_or_init(|| self.names.in_passage(&self.file.passages[passage as usize]))
    }

    fn in_passage(&self, passage: u32) -> Option<NamedInstances> {
        self.named_by(passage).clone().unless_empty()
    }

    fn in_scope(&self, scope: u32) -> Option<NamedInstances> {
        let mut all = NamedInstances::default();
        for &passage in &self.file.scopes[scope as usize].passages {
            let named = self.named_by(passage);
            all.add(&named.instances, named.line);
        }
        all.unless_empty()
    }

    /// `owner` and its rivals, if the ticket number before the reference is in their names and not in its own.
    fn dispute(&self, site: &ReferenceSite, owner: InstanceIndex, line: u32) -> Option<NamedInstances> {
        let rivals = self.names.with_number(site.ticket.as_deref()?);
        if rivals.is_empty() || rivals.binary_search(&owner).is_ok() {
            return None;
        }
        let mut named = NamedInstances { instances: vec![owner], line };
        named.add(rivals, line);
        Some(named)
    }

    /// What the nearest place that names anything names: the line, a test or group, a section, or the header.
    fn around(&self, site: &ReferenceSite) -> Option<NamedInstances> {
        if let Some(named) = self.in_passage(site.line) {
            return Some(named);
        }
        let scopes = || std::iter::successors(site.item, |&scope| self.file.scopes[scope as usize].next);
        let is_helper = |scope: &u32| self.file.scopes[*scope as usize].is_helper;
        let by_test = scopes().filter(|scope| !is_helper(scope)).find_map(|scope| self.in_scope(scope));
        let mut named = by_test.or_else(|| self.by_section(site.section))?;

        // Its own comment and its helper are nearer still. They decide nothing, but they can contradict.
        let by_comment = site.comment.and_then(|comment| self.in_passage(comment));
        let nearer = by_comment.or_else(|| scopes().take_while(is_helper).find_map(|scope| self.in_scope(scope)));
        if let Some(nearer) = nearer
            && !named.instances.iter().any(|instance| nearer.instances.contains(instance))
        {
            named.add(&nearer.instances, nearer.line);
        }
        Some(named)
    }

    /// What the reference's section names, or else the header. An earlier section counts only with the header.
    fn by_section(&self, section: Option<u32>) -> Option<NamedInstances> {
        let header = self.header.get_or_init(|| self.file.header.iter().find_map(|&passage| self.in_passage(passage)));
        let Some(naming) = section.and_then(|section| self.last_naming()[section as usize]) else {
            return header.clone();
        };
        let mut named = self.in_scope(naming)?;
        if Some(naming) != section {
            let header = header.as_ref()?;
            named.add(&header.instances, header.line);
        }
        Some(named)
    }

    fn last_naming(&self) -> &[Option<u32>] {
        self.last_naming.get_or_init(|| {
            let mut last_naming: Vec<Option<u32>> = Vec::new();
            for (index, scope) in (0..).zip(&self.file.scopes) {
                if self.in_scope(index).is_some() {
                    last_naming.push(Some(index));
                } else {
                    last_naming.push(scope.next.and_then(|before| last_naming[before as usize]));
                }
            }
            last_naming
        })
    }
}
