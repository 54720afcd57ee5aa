//! The instances of a project: their names and phases, and which defines which ID.

use std::ops::{Deref, Range};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::Request;
use crate::config::{Config, Layout, Level, Role};
use crate::finding::Place;
use crate::index::{File, Project};
use crate::spec::Criterion;
use crate::text::split_path;
use crate::wording;

pub struct Instance<'p> {
    pub name: &'p str,
    /// What `alias_pattern` takes out of the name.
    pub key: Option<&'p str>,
    pub file: &'p File,
    pub notes: Option<&'p File>,
    /// As the settings or the front matter give it.
    pub phase: Option<&'p str>,
    /// Whether coverage is due at that phase, whatever phase this run asks about.
    pub is_due_as_written: bool,
    pub is_due: bool,
    pub require: Level,
    pub is_selected: bool,
    /// Where its criteria start in `Outcome::criteria`.
    first: usize,
    by_id: FxHashMap<&'p str, usize>,
}

impl<'p> Instance<'p> {
    pub fn criteria(&self) -> &'p [Criterion] {
        criteria_in(self.file)
    }

    pub fn positions(&self) -> Range<usize> {
        self.first..self.first + self.criteria().len()
    }

    /// The index in `Outcome::criteria` of this instance's criterion `id`.
    pub fn position_of(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn place(&self, line: u32) -> Place {
        Place::new(&self.file.path, line)
    }
}

pub struct Instances<'p> {
    list: Vec<Instance<'p>>,
    by_name: FxHashMap<&'p str, Vec<usize>>,
    by_key: FxHashMap<&'p str, Vec<usize>>,
    definers: FxHashMap<&'p str, Vec<usize>>,
    /// Whether the run is about every instance.
    pub are_all_selected: bool,
}

impl<'p> Deref for Instances<'p> {
    type Target = [Instance<'p>];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl<'p> Instances<'p> {
    pub(super) fn find(project: &'p Project, request: &Request<'_>, judged_by: &Config) -> Result<Self> {
        let settings = &project.config.settings;
        let documents: Vec<&File> = project.files().iter().filter(|file| file.role.is_document()).collect();
        let is_notes = |file: &File| Layout::is_notes_name(split_path(&file.path).1);
        let notes: FxHashMap<&str, &File> =
            documents.iter().filter(|file| is_notes(file)).map(|file| (split_path(&file.path).0, *file)).collect();
        let are_all_selected = request.instances.is_empty();
        let mut found = Self {
            list: Vec::new(),
            by_name: FxHashMap::default(),
            by_key: FxHashMap::default(),
            definers: FxHashMap::default(),
            are_all_selected,
        };
        let most = if request.stops_at_tested { Level::Tested } else { Level::Passed };
        let mut first = 0;
        for file in documents {
            let Role::Requirements { named_by_folder } = file.role else { continue };
            // `specs/*.md` matches the testing notes too.
            if is_notes(file) && file.document().is_some_and(|it| it.criteria.is_empty() && it.near_misses.is_empty()) {
                continue;
            }
            let front = file.document().map(|document| &document.front_matter);
            let name = front
                .and_then(|it| it.instance.as_deref())
                .unwrap_or_else(|| default_name(&file.path, named_by_folder));
            let (own, key) = (project.config.settings_of(name), project.config.key_of(name));
            let phase = own.and_then(|it| it.phase.as_deref()).or(front.and_then(|it| it.phase.as_deref()));
            let is_due_as_written = phase.is_none_or(|phase| settings.is_due(phase));
            let is_selected = are_all_selected
                || request.instances.iter().any(|wanted| wanted == name || Some(wanted.as_str()) == key);
            let by_id = criteria_in(file).iter().map(|criterion| criterion.id.as_str()).zip(first..).collect();
            found.add(Instance {
                name,
                key,
                file,
                notes: notes.get(split_path(&file.path).0).copied().filter(|notes| notes.path != file.path),
                phase,
                is_due_as_written,
                is_due: request.phase.filter(|_| is_selected).map_or(is_due_as_written, |phase| settings.is_due(phase)),
                require: request.require.unwrap_or_else(|| judged_by.require_of(name)).min(most),
                is_selected,
                first,
                by_id,
            });
            first += criteria_in(file).len();
        }
        if let Some(unknown) = request.instances.iter().find(|name| found.named(name).is_empty()) {
            bail!(found.unknown(unknown));
        }
        Ok(found)
    }

    fn add(&mut self, instance: Instance<'p>) {
        let index = self.list.len();
        self.by_name.entry(instance.name).or_default().push(index);
        instance.key.into_iter().for_each(|key| self.by_key.entry(key).or_default().push(index));
        instance.criteria().iter().for_each(|criterion| self.definers.entry(&criterion.id).or_default().push(index));
        self.list.push(instance);
    }

    /// By name or else by key. More than one only where that is shared.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).or_else(|| self.by_key.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The instances that define `id`, ascending.
    pub fn definers(&self, id: &str) -> &[usize] {
        self.definers.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &'p str> {
        self.list.iter().map(|instance| instance.name)
    }

    pub fn unknown(&self, name: &str) -> String {
        wording::unknown("instance", name, &self.names().collect::<Vec<_>>())
    }
}

fn criteria_in(file: &File) -> &[Criterion] {
    file.document().map_or(&[], |document| &document.criteria)
}

fn default_name(path: &str, named_by_folder: bool) -> &str {
    match split_path(path) {
        ("", _) if named_by_folder => "default",
        (folder, _) if named_by_folder => split_path(folder).1,
        (_, name) => name.rsplit_once('.').map_or(name, |(stem, _)| stem),
    }
}
