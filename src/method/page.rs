//! What goes into the reading of one spec, and what comes out.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::record::StatedStatus;
use super::requirement_block::RequirementBlock;
use crate::ids::Grammar;
use crate::markdown::Line;
use crate::spec::{Criterion, Document, NearMiss};
use crate::text::split_path;

/// A page in a method's place.
pub struct PageInput<'a> {
    /// From the project root.
    pub path: &'a str,
    pub text: &'a str,
    /// Whether the glob that matched it fixes the file's name, so that only its folder tells it from others.
    pub is_named_by_folder: bool,
    /// Without the lines of coverage checklists.
    pub lines: &'a [&'a Line],
    /// What the IDs of labelled requirements look like. None if neither the settings nor a method have any.
    pub labelled: Option<&'a Grammar>,
}

impl<'a> PageInput<'a> {
    /// `006-cart` for specs/006-cart/spec.md.
    pub fn folder_name(&self) -> &'a str {
        match split_path(self.path).0 {
            "" => "default",
            folder => split_path(folder).1,
        }
    }

    pub fn file_name(&self) -> &'a str {
        split_path(self.path).1
    }

    /// `4.2.cart` for docs/stories/4.2.cart.md.
    pub fn file_stem(&self) -> &'a str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }

    /// The lines that look like labelled requirements, and are none of `criteria`.
    pub fn labelled_near_misses(&self, criteria: &[Criterion]) -> Vec<NearMiss> {
        let Some(labelled) = self.labelled else { return Vec::new() };
        let defined: FxHashSet<&str> = criteria.iter().map(|criterion| criterion.id.as_str()).collect();
        let defining_lines: FxHashSet<u32> = criteria.iter().map(|criterion| criterion.line).collect();
        // What an unclosed comment or fence hides has a finding of its own.
        let others =
            self.lines.iter().filter(|line| line.unclosed_from.is_none() && !defining_lines.contains(&line.number));
        others.filter_map(|line| NearMiss::find(line, &defined, labelled)).collect()
    }
}

/// What a method made of a page.
#[derive(Default)]
pub struct PageReading {
    /// In line order, with any repeats.
    pub criteria: Vec<Criterion>,
    pub near_misses: Vec<NearMiss>,
    pub details: PageDetails,
}

/// What a method knows of a page besides its criteria.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PageDetails {
    /// The name of its instance.
    pub name: String,
    /// The name that it takes where another instance has `name`, as an archived copy of a feature does.
    pub longer_name: Option<String>,
    /// Short names by which tests may know the instance, such as `006`, or `4.2` and `4-2`.
    pub keys: Vec<String>,
    /// The line of the method's heading for criteria. With no criteria below it, that is a finding.
    pub criteria_heading: Option<u32>,
    /// How far the page itself says that the work has come.
    pub status: Option<StatedStatus>,
    /// IDs that a test may cite, though they are no criteria. Sorted, and without repeats.
    pub citable_ids: Vec<String>,
    /// Under OpenSpec, its requirements in line order.
    pub requirements: Vec<RequirementBlock>,
}

/// A page that a method has read, as the index keeps it.
#[derive(Debug, Serialize, Deserialize)]
pub struct MethodPage {
    pub document: Document,
    pub details: PageDetails,
}

impl MethodPage {
    /// Whether it has criteria, or shows that it was meant to. Any other page in a method's place is no instance.
    pub fn is_spec(&self) -> bool {
        let Document { criteria, near_misses, hidden, .. } = &self.document;
        !criteria.is_empty() || !near_misses.is_empty() || hidden.is_some() || self.details.criteria_heading.is_some()
    }
}
