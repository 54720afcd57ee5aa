//! What the readers of citations find.

use std::ops::Range;

use compact_str::CompactString;

use super::qualifier::Qualifier;
use super::reference::{Reference, ReferenceForm};
use crate::text::{LineCounter, Span};

/// An ID and the bytes that stand for it: a reference that has no line and column yet.
#[derive(Clone)]
pub struct WrittenId<'text> {
    pub id: CompactString,
    pub bytes: Range<usize>,
    /// Where the whole citation starts, and so where a qualifier would end. In `Requirements 2.1, 2.3`, that is
    /// the `R` for both IDs.
    pub citation_start: usize,
    pub qualifier: Qualifier<'text>,
    pub form: ReferenceForm,
}

impl WrittenId<'_> {
    /// An ID that is a citation by itself, with no qualifier so far.
    pub fn new(id: CompactString, bytes: Range<usize>, form: ReferenceForm) -> Self {
        Self { id, citation_start: bytes.start, bytes, qualifier: Qualifier::default(), form }
    }

    /// `lines` counts the lines of `text`, and must not have passed this ID.
    pub fn into_reference(self, text: &str, lines: &mut LineCounter<'_>) -> Reference {
        let (line, column) = lines.position_at(self.bytes.start);
        // A pattern from the settings may match a line break, but a span stays on its line.
        let width = text[self.bytes.clone()].chars().take_while(|c| *c != '\n').count() as u32;
        Reference {
            id: self.id,
            attached: self.qualifier.word.into(),
            is_qualified: self.qualifier.is_certain,
            form: if self.qualifier.is_required { ReferenceForm::NeedsInstance } else { self.form },
            line,
            span: Span { start: column, end: column + width },
            offset: self.bytes.start as u32,
        }
    }
}
