//! The tests that a class inherits, which runners report under that class.

use rustc_hash::{FxHashMap, FxHashSet};

use super::test_files::{CaseId, TestFiles};
use crate::suite::{CaseKind, Language};

/// How many of a class's ancestors are searched.
const MOST_ANCESTORS: usize = 32;

/// Which of a project's test classes inherit from which.
pub struct ClassHierarchy<'f> {
    files: &'f TestFiles<'f>,
    /// The classes that some class names as its base, each list in the order of the files.
    bases_by_name: FxHashMap<ClassName, Vec<CaseId>>,
    /// What is declared directly in each class.
    members: FxHashMap<CaseId, Vec<CaseId>>,
}

/// A class's simple name, which means something only within its language.
#[derive(PartialEq, Eq, Hash)]
struct ClassName {
    language: Language,
    name: String,
}

impl<'f> ClassHierarchy<'f> {
    pub fn new(files: &'f TestFiles<'f>) -> Self {
        let mut hierarchy = Self { files, bases_by_name: FxHashMap::default(), members: FxHashMap::default() };
        let base_names: FxHashSet<&String> = files.cases().flat_map(|(_, case)| &case.bases).collect();
        if base_names.is_empty() {
            return hierarchy;
        }
        for (id, case) in files.cases() {
            if let Some(group) = case.group {
                hierarchy.members.entry(CaseId { file: id.file, case: group }).or_default().push(id);
            }
            if case.kind == CaseKind::Group {
                let class = ClassName { language: files.language(id), name: case.title.to_string() };
                if base_names.contains(&class.name) {
                    hierarchy.bases_by_name.entry(class).or_default().push(id);
                }
            }
        }
        hierarchy
    }

    /// The tests of its ancestors that neither `subclass` nor a nearer ancestor overrides.
    pub fn inherited_by(&self, subclass: CaseId) -> Vec<CaseId> {
        let mut inherited = Vec::new();
        if self.files.case(subclass).bases.is_empty() {
            return inherited;
        }
        let mut taken_names = FxHashSet::default();
        for class in self.with_ancestors(subclass) {
            let Some(members) = self.members.get(&class) else { continue };
            for &id in members {
                let member = self.files.case(id);
                let is_overridden = !taken_names.insert(&member.title);
                if class != subclass && member.kind == CaseKind::Test && !is_overridden {
                    inherited.push(id);
                }
            }
        }
        inherited
    }

    /// `subclass`, then its first base with that one's ancestors, and so on. No class comes twice.
    fn with_ancestors(&self, subclass: CaseId) -> Vec<CaseId> {
        let mut classes = Vec::new();
        let mut pending = vec![subclass];
        while let Some(class) = pending.pop() {
            if classes.len() > MOST_ANCESTORS {
                break;
            }
            if !classes.contains(&class) {
                classes.push(class);
                let bases = self.files.case(class).bases.iter().rev();
                pending.extend(bases.filter_map(|name| self.base_named(name, class)));
            }
        }
        classes
    }

    /// The one class that `subclass` can mean by `name`: in its own file, or else anywhere.
    fn base_named(&self, name: &str, subclass: CaseId) -> Option<CaseId> {
        let class = ClassName { language: self.files.language(subclass), name: name.to_owned() };
        let anywhere = self.bases_by_name.get(&class)?.as_slice();
        let start = anywhere.partition_point(|base| base.file < subclass.file);
        let end = anywhere.partition_point(|base| base.file <= subclass.file);
        let candidates = if start < end { &anywhere[start..end] } else { anywhere };
        match candidates {
            [only] => Some(*only),
            _ => None,
        }
    }
}
