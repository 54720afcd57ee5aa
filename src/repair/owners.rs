//! Learns from history whose a reference was, before a second instance made it ambiguous.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::InstancePairs;
use crate::finding::InstanceIndex;
use crate::gate::Linked;
use crate::index::{File, FileIndex, Project};
use crate::suite::{Outline, Reference};
use crate::wording;

/// A reference within its file: its offset, and its ID, since the IDs inside a range share one offset.
pub type ReferenceKey<'p> = (u32, &'p str);

pub fn key(reference: &Reference) -> ReferenceKey<'_> {
    (reference.offset, &reference.id)
}

/// A test file with ambiguous references, and what has been learnt of each.
pub struct AmbiguousFile<'p> {
    pub file: &'p File,
    /// The instance that each one counted for, where a base has shown that.
    pub owners: FxHashMap<ReferenceKey<'p>, InstanceIndex>,
    /// Those of which an earlier base could still tell.
    unsettled: FxHashSet<ReferenceKey<'p>>,
}

/// The search through a project's history for the owners of its ambiguous references.
pub struct OwnerSearch<'p> {
    pub head: &'p Linked<'p>,
    pub files: BTreeMap<FileIndex, AmbiguousFile<'p>>,
}

impl<'p> OwnerSearch<'p> {
    pub fn new(head: &'p Linked<'p>) -> Self {
        let mut files: BTreeMap<FileIndex, AmbiguousFile<'p>> = BTreeMap::new();
        for citation in head.links.ambiguous() {
            let file = files.entry(citation.index.file).or_insert_with(|| AmbiguousFile {
                file: citation.file,
                owners: FxHashMap::default(),
                unsettled: FxHashSet::default(),
            });
            // A comment cannot overrule a name that is already there.
            if !citation.basis.is_stated() {
                file.unsettled.insert(key(citation.reference));
            }
        }
        Self { head, files }
    }

    /// Whether an earlier base could still tell something.
    pub fn is_unsettled(&self) -> bool {
        self.files.values().any(|file| !file.unsettled.is_empty())
    }

    /// The requirements files whose history may hold the collision.
    pub fn rival_specs(&self) -> Vec<&'p str> {
        let specs = &self.head.specs;
        let ids: FxHashSet<&str> = self.files.values().flat_map(|file| &file.unsettled).map(|(_, id)| *id).collect();
        let rivals: FxHashSet<InstanceIndex> = ids.iter().flat_map(|id| specs.definers(id)).copied().collect();
        rivals.into_iter().map(|rival| &*specs[rival].file.path).collect()
    }

    /// Learns whose the unsettled references were in `base`. One that it lacks came later, so no earlier base can tell.
    pub fn consult(&mut self, base: &Linked<'_>) -> Result<()> {
        let head = self.head;
        let instances = InstancePairs::find(&base.specs, &head.specs);
        let earlier_owners = owners_of_references(base);
        for file in self.files.values_mut() {
            if file.unsettled.is_empty() {
                continue;
            }
            let Some(old) = earlier_version(file.file, base.project, head.project) else {
                file.unsettled.clear();
                continue;
            };
            let earlier_keys = earlier_keys(file.file, head.project, old, base.project)?;
            for reference in std::mem::take(&mut file.unsettled) {
                let Some(&earlier_key) = earlier_keys.get(&reference) else { continue };
                let Some(&earlier_owner) = earlier_owners.get(&(&*old.path, earlier_key)) else {
                    file.unsettled.insert(reference);
                    continue;
                };
                let Some(owner) = instances.later(earlier_owner) else { continue };
                let (name, id) = (head.specs[owner].name, reference.1);
                if head.specs.criterion(owner, id).is_some() && head.specs.named(name).len() == 1 {
                    file.owners.insert(reference, owner);
                }
            }
        }
        Ok(())
    }
}

/// By its file's path and its key, the instance of each reference that counts.
fn owners_of_references<'p>(linked: &Linked<'p>) -> FxHashMap<(&'p str, ReferenceKey<'p>), InstanceIndex> {
    let mut owners = FxHashMap::default();
    for criterion in &linked.specs.criteria {
        for citation in linked.links.citations(criterion.index) {
            owners.insert((&*citation.file.path, key(citation.reference)), criterion.instance);
        }
    }
    owners
}

/// The file at the same path in `base`, or one with the same text that has since gone. None if that cites nothing.
fn earlier_version<'b>(file: &File, base: &'b Project, head: &Project) -> Option<&'b File> {
    let has_moved_here =
        |old: &&File| old.facts.digest() == file.facts.digest() && head.listing.get(&old.path).is_none();
    let old = base.listing.get(&file.path).or_else(|| base.files().iter().find(has_moved_here))?;
    if old.cites_anything() { Some(old) } else { None }
}

/// For each reference of `file`, the same one as it was in `old`.
fn earlier_keys<'p, 'b>(
    file: &'p File,
    head: &Project,
    old: &'b File,
    base: &Project,
) -> Result<FxHashMap<ReferenceKey<'p>, ReferenceKey<'b>>> {
    if !old.differs_from(file) {
        return Ok(file.cited().iter().map(key).zip(old.cited().iter().map(key)).collect());
    }
    let earlier_by_landmarks = by_landmarks(old, base)?;
    let mut earlier_keys = FxHashMap::default();
    for (landmarks, keys) in by_landmarks(file, head)? {
        // Where one more look-alike has appeared, nothing says which is the new one.
        if let Some(earlier) = earlier_by_landmarks.get(&landmarks)
            && earlier.len() == keys.len()
        {
            earlier_keys.extend(keys.into_iter().zip(earlier.iter().copied()));
        }
    }
    Ok(earlier_keys)
}

/// What tells a reference from the others in its file after lines have moved.
#[derive(PartialEq, Eq, Hash)]
struct Landmarks {
    id: String,
    line_text: String,
    /// Of its test, and of the groups around that.
    titles: Vec<String>,
}

fn by_landmarks<'a>(file: &'a File, project: &Project) -> Result<FxHashMap<Landmarks, Vec<ReferenceKey<'a>>>> {
    let text = project.reread(file, str::to_owned)?;
    let lines: Vec<&str> = text.lines().collect();
    let outline = project.outline(file)?.unwrap_or_else(|| Outline::sketch(&text).into());
    let mut by_landmarks: FxHashMap<Landmarks, Vec<ReferenceKey<'_>>> = FxHashMap::default();
    for reference in file.cited() {
        let titles = match outline.case_at(reference.offset) {
            Some(case) => outline.lineage(case).map(|case| outline.cases[case].title.to_string()).collect(),
            None => Vec::new(),
        };
        let line_text = wording::shorten(lines[reference.line as usize - 1].trim(), 500);
        by_landmarks
            .entry(Landmarks { id: reference.id.to_string(), line_text, titles })
            .or_default()
            .push(key(reference));
    }
    Ok(by_landmarks)
}
