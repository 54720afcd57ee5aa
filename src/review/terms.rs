//! What goes into a review: a page, and what it is held against.

use std::sync::Arc;

use crate::config::Level;
use crate::finding::{Finding, Place, Rule};
use crate::gate::{Attestations, Linked};
use crate::index::Project;
use crate::runs::Runs;
use crate::spec::Criterion;
use crate::wording;

/// A checklist or an issue's body, from a file or from elsewhere.
pub struct Page {
    /// In angle brackets when it is no file, as in `<stdin>`.
    pub path: Arc<str>,
    pub text: String,
}

impl Page {
    /// A finding at `line`, whose text is `source`.
    pub(super) fn finding(
        &self,
        rule: Rule,
        line: u32,
        source: &str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Finding {
        /// More than any format shows. One line may have thousands of findings, and each keeps a copy.
        const LONGEST_QUOTE: usize = 500;
        let source = wording::shorten(source, LONGEST_QUOTE);
        Finding::new(rule, Place::new(&self.path, line), message, fix).subject(&source).source(source)
    }
}

/// An issue whose criteria stand in for an instance's.
pub struct Issue {
    pub page: Page,
    pub criteria: Vec<Criterion>,
}

/// What a checklist is held against.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// The project in which its locations are looked up.
    pub linked: &'a Linked<'a>,
    pub attestations: &'a Attestations,
    /// The instances that the user named.
    pub instances: &'a [String],
    pub issue: Option<&'a Issue>,
    /// What the change builds on. Empty when that is not known.
    pub bases: &'a [&'a Project],
    /// What the results say of the project's tests. None when none were read.
    pub runs: Option<&'a Runs>,
    /// The evidence required of an item that belongs to no instance.
    pub require: Level,
    /// Whether it is an error that no criteria can be found to compare with.
    pub demands_completeness: bool,
}

impl<'a> Terms<'a> {
    /// The terms when the user has named nothing to compare with.
    pub fn new(linked: &'a Linked<'a>, attestations: &'a Attestations, bases: &'a [&'a Project]) -> Self {
        Self {
            linked,
            attestations,
            instances: &[],
            issue: None,
            bases,
            runs: None,
            require: Level::Tested,
            demands_completeness: false,
        }
    }

    pub(super) fn project(&self) -> &'a Project {
        self.linked.project
    }
}
