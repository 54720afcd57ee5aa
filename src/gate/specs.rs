//! The instances and criteria of a project: their names, which are due, and which instance defines which ID.

use std::ops::Index;

use anyhow::{Result, bail};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::question::Question;
use crate::config::{Config, Layout, Level, Role};
use crate::finding::{CriterionIndex, Finding, InstanceIndex, Place, Rule};
use crate::index::{File, Project};
use crate::spec::Criterion;
use crate::text::split_path;
use crate::wording;

/// One feature's set of criteria, such as `login` for specs/login/requirements.md.
pub struct Instance<'p> {
    pub index: InstanceIndex,
    pub name: &'p str,
    /// What `alias_pattern` takes out of the name.
    pub key: Option<&'p str>,
    pub file: &'p File,
    /// The testing.md beside it.
    pub notes: Option<&'p File>,
    /// As the settings or the front matter give it.
    pub phase: Option<&'p str>,
    /// Whether coverage is due at that phase, whatever phase this run asks about.
    pub is_due_as_written: bool,
    pub is_due: bool,
    pub require: Level,
    /// Whether this run asks about it.
    pub is_selected: bool,
    pub criteria: Vec<CriterionIndex>,
    by_id: FxHashMap<&'p str, CriterionIndex>,
}

impl Instance<'_> {
    pub fn criterion(&self, id: &str) -> Option<CriterionIndex> {
        self.by_id.get(id).copied()
    }

    pub fn place(&self, line: u32) -> Place {
        Place::new(&self.file.path, line)
    }
}

/// A criterion as the gate holds it: its definition, whose it is, and what this run asks of it.
pub struct GatedCriterion<'p> {
    pub index: CriterionIndex,
    pub instance: InstanceIndex,
    pub instance_name: &'p str,
    pub file: &'p File,
    pub definition: &'p Criterion,
    pub is_due: bool,
    pub require: Level,
    pub is_selected: bool,
}

impl<'p> GatedCriterion<'p> {
    pub fn id(&self) -> &'p str {
        &self.definition.id
    }

    /// Such as `login/AC-1`.
    pub fn name(&self) -> String {
        format!("{}/{}", self.instance_name, self.id())
    }

    pub fn place(&self) -> Place {
        Place::new(&self.file.path, self.definition.line)
    }

    /// A finding at its definition. `predicate` completes a sentence that starts with its name.
    pub fn finding(&self, rule: Rule, predicate: &str, fix: impl Into<String>) -> Finding {
        Finding::new(rule, self.place(), format!("{} {predicate}", self.name()), fix)
            .span(self.definition.span)
            .instance(self.instance, self.instance_name)
            .id(self.id())
            .quote(&self.definition.text)
    }
}

/// Every instance and criterion of a project, in path and line order.
#[derive(Default)]
pub struct Specs<'p> {
    pub instances: IndexVec<InstanceIndex, Instance<'p>>,
    pub criteria: IndexVec<CriterionIndex, GatedCriterion<'p>>,
    /// Whether the run is about every instance.
    pub are_all_selected: bool,
    by_name: FxHashMap<&'p str, Vec<InstanceIndex>>,
    by_key: FxHashMap<&'p str, Vec<InstanceIndex>>,
    definers: FxHashMap<&'p str, Vec<InstanceIndex>>,
}

impl<'p> Index<InstanceIndex> for Specs<'p> {
    type Output = Instance<'p>;

    fn index(&self, index: InstanceIndex) -> &Instance<'p> {
        &self.instances[index]
    }
}

impl<'p> Index<CriterionIndex> for Specs<'p> {
    type Output = GatedCriterion<'p>;

    fn index(&self, index: CriterionIndex) -> &GatedCriterion<'p> {
        &self.criteria[index]
    }
}

impl<'p> Specs<'p> {
    /// Fails if `question` names a phase or an instance that the project lacks.
    pub(super) fn find(project: &'p Project, question: &Question<'_>) -> Result<Self> {
        let phases = project.config.settings.phases();
        if let Some(phase) = question.phase
            && !phases.contains(&phase)
        {
            bail!(wording::unknown("phase", phase, &phases));
        }
        let documents: Vec<&File> = project.files().iter().filter(|file| file.role.is_document()).collect();
        let mut notes_by_folder: FxHashMap<&str, &File> = FxHashMap::default();
        for file in &documents {
            if is_notes(file) {
                notes_by_folder.insert(split_path(&file.path).0, file);
            }
        }
        let mut specs = Self { are_all_selected: question.instances.is_empty(), ..Self::default() };
        for file in documents {
            let Some(name) = instance_name(file) else { continue };
            let notes = notes_by_folder.get(split_path(&file.path).0).copied().filter(|notes| notes.path != file.path);
            specs.add_instance(name, file, notes, &project.config, question);
        }
        for name in question.instances {
            if specs.named(name).is_empty() {
                bail!(specs.unknown(name));
            }
        }
        Ok(specs)
    }

    fn add_instance(
        &mut self,
        name: &'p str,
        file: &'p File,
        notes: Option<&'p File>,
        config: &'p Config,
        question: &Question<'_>,
    ) {
        let index = self.instances.next_idx();
        let key = config.key_of(name);
        let is_selected = self.are_all_selected
            || question.instances.iter().any(|wanted| wanted == name || Some(wanted.as_str()) == key);

        let phase_in_settings = config.settings_of(name).and_then(|settings| settings.phase.as_deref());
        let phase = phase_in_settings.or_else(|| file.document()?.front_matter.phase.as_deref());
        let is_due_as_written = phase.is_none_or(|phase| config.settings.is_due(phase));
        let is_due = match question.phase {
            Some(asked) if is_selected => config.settings.is_due(asked),
            _ => is_due_as_written,
        };
        let require = question.require.unwrap_or_else(|| question.standards(config).require_of(name));
        let require = require.min(question.require_at_most.unwrap_or(Level::Passed));

        let mut criteria = Vec::new();
        let mut by_id = FxHashMap::default();
        for definition in file.criteria() {
            let criterion = self.criteria.next_idx();
            self.criteria.push(GatedCriterion {
                index: criterion,
                instance: index,
                instance_name: name,
                file,
                definition,
                is_due,
                require,
                is_selected,
            });
            self.definers.entry(&definition.id).or_default().push(index);
            criteria.push(criterion);
            by_id.insert(definition.id.as_str(), criterion);
        }
        self.by_name.entry(name).or_default().push(index);
        if let Some(key) = key {
            self.by_key.entry(key).or_default().push(index);
        }
        self.instances.push(Instance {
            index,
            name,
            key,
            file,
            notes,
            phase,
            is_due_as_written,
            is_due,
            require,
            is_selected,
            criteria,
            by_id,
        });
    }

    /// The instances with this name, or else with this key. More than one only where that is shared.
    pub fn named(&self, name: &str) -> &[InstanceIndex] {
        self.by_name.get(name).or_else(|| self.by_key.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The instances that define `id`, ascending.
    pub fn definers(&self, id: &str) -> &[InstanceIndex] {
        self.definers.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn criterion(&self, instance: InstanceIndex, id: &str) -> Option<&GatedCriterion<'p>> {
        Some(&self[self[instance].criterion(id)?])
    }

    pub fn criteria_of(&self, instance: InstanceIndex) -> impl Iterator<Item = &GatedCriterion<'p>> {
        self[instance].criteria.iter().map(|&criterion| &self[criterion])
    }

    pub fn selected_instances(&self) -> impl Iterator<Item = &Instance<'p>> {
        self.instances.iter().filter(|instance| instance.is_selected)
    }

    /// The criteria of the instances that were asked about.
    pub fn selected_criteria(&self) -> impl Iterator<Item = &GatedCriterion<'p>> {
        self.criteria.iter().filter(|criterion| criterion.is_selected)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &'p str> {
        self.instances.iter().map(|instance| instance.name)
    }

    /// Says that `name` is no instance, and which there are.
    pub fn unknown(&self, name: &str) -> String {
        wording::unknown("instance", name, &self.names().collect::<Vec<_>>())
    }

    /// The fix for `name`, which is no instance.
    pub(super) fn rename_advice(&self, name: &str) -> String {
        // Comparing every slip with every name would be quadratic in a large project.
        match wording::closest(name, self.names().take(200)) {
            Some(close) => format!("did you mean `{close}`?"),
            None => format!("use an instance's name: {}", wording::list(self.names(), 8)),
        }
    }
}

fn is_notes(file: &File) -> bool {
    Layout::is_notes_name(split_path(&file.path).1)
}

/// The name of the instance that `file` defines, if it defines one.
fn instance_name(file: &File) -> Option<&str> {
    let Role::Requirements { named_by_folder } = file.role else { return None };
    if let Some(document) = file.document() {
        // `specs/*.md` matches the testing notes too.
        if is_notes(file) && document.criteria.is_empty() && document.near_misses.is_empty() {
            return None;
        }
        if let Some(name) = &document.front_matter.instance {
            return Some(name);
        }
    }
    let (folder, file_name) = split_path(&file.path);
    if !named_by_folder {
        Some(file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem))
    } else if folder.is_empty() {
        Some("default")
    } else {
        Some(split_path(folder).1)
    }
}
