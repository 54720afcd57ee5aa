//! The parts into which comments such as `// --- Login ---` divide a file.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::suite::outline::offsets::slice;
use crate::suite::outline::{CaseKind, Comment, Outline};

/// The bytes that `comment` applies to, if it starts a section: from itself to the end of its group or file.
/// It must hold a divider, and be outside any function.
pub fn section_started_by(comment: &Comment, text: &str, outline: &Outline) -> Option<Range<u32>> {
    static DIVIDER: LazyLock<Regex> = LazyLock::new(|| Regex::new("---|===|───|═══|━━━|MARK:").expect("valid"));
    if comment.is_docstring {
        return None;
    }
    let mut end = u32::MAX;
    if let Some(parent) = comment.parent {
        if outline.lineage(parent).any(|case| outline.cases[case].kind != CaseKind::Group) {
            return None;
        }
        end = outline.cases[parent].span.end;
    }
    if DIVIDER.is_match(slice(text, &comment.span)) { Some(comment.span.start..end) } else { None }
}

/// The sections of one file, in the order in which they start.
#[derive(Default)]
pub struct DividedSections(Vec<DividedSection>);

/// The bytes that one divider comment applies to, wherever no later one does.
struct DividedSection {
    bytes: Range<u32>,
    /// Its index in `Surroundings::scopes`.
    scope: u32,
    /// The nearest earlier section that ends later, and so applies again after this one.
    outer: Option<usize>,
}

impl DividedSections {
    /// Adds a section that starts after all the others.
    pub fn push(&mut self, bytes: Range<u32>, scope: u32) {
        let outer = match self.index_at(bytes.start) {
            Some(previous) if self.0[previous].bytes.end > bytes.end => Some(previous),
            Some(previous) => self.0[previous].outer,
            None => None,
        };
        self.0.push(DividedSection { bytes, scope, outer });
    }

    /// The scope of the section that applies at `offset`.
    pub fn scope_at(&self, offset: u32) -> Option<u32> {
        self.index_at(offset).map(|index| self.0[index].scope)
    }

    fn index_at(&self, offset: u32) -> Option<usize> {
        let mut index = self.0.partition_point(|section| section.bytes.start <= offset).checked_sub(1)?;
        while self.0[index].bytes.end <= offset {
            index = self.0[index].outer?;
        }
        Some(index)
    }
}
