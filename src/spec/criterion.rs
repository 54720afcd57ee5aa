//! An acceptance criterion, whichever reader found it.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::marks::Marks;
use crate::ids::title;
use crate::markdown::inline;
use crate::text::Span;

/// One thing that must hold, as a page states it: `AC-1: The account locks after five failures`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Criterion {
    /// Empty for an issue's criterion that has none.
    pub id: CompactString,
    pub line: u32,
    /// Where the ID stands on that line. None if the criterion has only a position, as in a numbered list.
    pub span: Option<Span>,
    /// Whether it is struck through or marked `(retired)`, and so needs no test.
    pub retired: bool,
    /// What follows the ID, without decoration.
    pub text: String,
    /// The lines nested under it, which are part of its wording.
    pub detail: String,
    pub kind: CriterionKind,
    /// Whether it is marked `(planned)`, and so is not yet due.
    pub planned: bool,
    /// The story or requirement that it belongs to, as a task would name that: `US1` for `US1-AS2`.
    pub story: Option<CompactString>,
    /// For a scenario that is known by its title, the slug of its requirement's title.
    pub requirement: Option<CompactString>,
}

/// What a criterion is in its method. The setting `kinds` says which of the first two ever become due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CriterionKind {
    /// A labelled requirement of Spec Kit or OpenSpec.
    Requirement,
    /// A scenario of Spec Kit or OpenSpec.
    Scenario,
    #[default]
    Criterion,
}

impl CriterionKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Requirement => "requirement",
            Self::Scenario => "scenario",
            Self::Criterion => "criterion",
        }
    }
}

impl Criterion {
    /// Its ID, without the requirement that tells a scenario from its namesakes.
    pub fn short_id(&self) -> &str {
        if self.requirement.is_some() { title::split_joint(&self.id).1 } else { &self.id }
    }

    /// Takes `(retired)`, `(planned)` or strikethrough off its text, and notes what that says.
    pub fn take_marks(&mut self) {
        let mut marks = Marks::default();
        self.text = marks.take(&self.text).trim().to_owned();
        self.add_marks(marks);
    }

    /// Makes its wording plain. No mark may be read from it after this.
    pub(super) fn drop_guards(&mut self) {
        self.text = inline::without_guards(&self.text);
        self.detail = inline::without_guards(&self.detail);
    }

    pub(super) fn add_marks(&mut self, marks: Marks) {
        self.retired |= marks.retired;
        self.planned |= marks.planned;
    }

    /// The text and its nested lines.
    pub fn wording(&self) -> String {
        format!("{} {}", self.text, self.detail).trim_end().to_owned()
    }
}
