//! A reference, once the gate has worked out whose it is.

use anyhow::Result;

use crate::finding::{Finding, Place, Rule};
use crate::index::{File, Project, ReferenceIndex};
use crate::suite::{Placement, Reference};

/// A reference in its file, and how it was tied to an instance.
#[derive(Clone, Copy)]
pub struct Citation<'p> {
    pub index: ReferenceIndex,
    pub file: &'p File,
    pub reference: &'p Reference,
    pub basis: Basis,
}

impl Citation<'_> {
    pub fn place(&self) -> Place {
        Place::new(&self.file.path, self.reference.line)
    }

    /// Whether it is `reference`, which stands in `path`.
    pub fn is(&self, path: &str, reference: &Reference) -> bool {
        *self.file.path == *path && self.reference.offset == reference.offset
    }

    /// A finding at this reference.
    pub fn finding(&self, rule: Rule, message: String, fix: String) -> Finding {
        Finding::new(rule, self.place(), message, fix).span(Some(self.reference.span)).id(&self.reference.id)
    }

    /// Where it stands among the tests of its file, which this parses if need be. None if the file cannot be parsed.
    pub fn placement<'a>(&self, project: &'a Project) -> Result<Option<&'a Placement>> {
        if self.file.language().is_none() {
            return Ok(None);
        }
        Ok(project.structure(self.index.file)?.placement(self.index.nth as usize))
    }
}

/// What tied a reference to its instance, in the order that these are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// A name stands before the ID, as in `login/AC-1`.
    Attached,
    /// The `acgate-instance:` comment on this line.
    Directive { line: u32 },
    /// Its surroundings name the instance, on this line.
    Context { line: u32 },
    /// Its file matches an instance's `tests` setting.
    Scope,
    /// The path of its file names the instance.
    Path,
    /// Nothing names an instance, so it can only be that of the ID's one definer.
    OnlyDefiner,
}

impl Basis {
    /// Whether the test itself says which instance it means, so that no other comment can overrule it.
    pub fn is_stated(self) -> bool {
        matches!(self, Self::Attached | Self::Directive { .. })
    }

    /// Whether its surroundings chose the instance.
    pub fn is_inferred(self) -> bool {
        matches!(self, Self::Context { .. } | Self::Path)
    }
}
