//! One criterion of a story, and its wording.

use super::label::Label;
use crate::markdown::{Line, LineKind, inline};
use crate::method::steps::Step;
use crate::spec::listed::ListedCriterion;

/// A criterion that has no ID yet.
pub struct Item {
    pub line: u32,
    pub label: Option<Label>,
    pub text: String,
    pub detail: String,
    pub shape: Shape,
}

/// How an item is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Listed,
    Row,
    Sentence,
}

impl Item {
    pub fn unlabelled(entry: ListedCriterion, shape: Shape) -> Self {
        Self {
            line: entry.line,
            label: None,
            text: inline::guarded(&entry.text),
            detail: inline::guarded(&entry.detail),
            shape,
        }
    }

    /// `text` is what follows the label on `line`, and `below` are the lines that it owns.
    pub fn labelled(line: &Line, label: Label, mut text: String, below: &[Line]) -> Self {
        let wrapped = below.iter().take_while(|line| line.kind == LineKind::Wrapped).count();
        let (wrapped, nested) = below.split_at(wrapped);
        if !wrapped.is_empty() {
            // Decoration may run across the lines.
            let content = contents(std::iter::once(line).chain(wrapped));
            let whole = Line { plain: inline::guarded(&content), content, ..*line };
            text = match Label::of(&whole, None) {
                Some((again, text)) if again.series == label.series => text,
                _ => format!("{text} {}", inline::guarded(&contents(wrapped))).trim().to_owned(),
            };
        }
        let mut detail = inline::guarded(&contents(nested));
        if text.is_empty() {
            text = std::mem::take(&mut detail);
        }
        let shape = if line.kind == LineKind::Row { Shape::Row } else { Shape::Listed };
        Self { line: line.number, label: Some(label), text, detail, shape }
    }

    pub fn has_written_label(&self) -> bool {
        self.label.as_ref().is_some_and(Label::is_written)
    }

    /// The step that it opens with. The `E` of "E-mail" is none.
    pub fn step(&self) -> Option<Step> {
        let first_word = self.text.split_whitespace().find(|word| word.contains(char::is_alphanumeric))?;
        Step::opening(first_word).filter(|_| !first_word.trim_matches('-').contains('-'))
    }

    /// Adds a later step to its wording.
    pub fn append(&mut self, step: &Self) {
        let end = if self.detail.is_empty() { &mut self.text } else { &mut self.detail };
        end.extend([" ", &step.text]);
        if !step.detail.is_empty() {
            self.detail.extend([if self.detail.is_empty() { "" } else { " " }, &step.detail]);
        }
    }

    pub fn is_whole_scenario(&self) -> bool {
        matches!(self.step(), Some(Step::Given | Step::When)) && self.has_outcome()
    }

    pub fn has_outcome(&self) -> bool {
        Step::has_then(&self.text) || Step::has_then(&self.detail)
    }
}

fn contents<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    let is_text = |line: &&Line| line.is_prose() || matches!(line.kind, LineKind::Row | LineKind::Code);
    lines.into_iter().filter(is_text).map(|line| line.content.as_str()).collect::<Vec<_>>().join(" ")
}
