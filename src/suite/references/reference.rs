//! One citation of a criterion.

use std::ops::Range;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::qualifier::upper_case_end;
use crate::text::Span;

/// An ID that a test file cites, such as `login/AC-1`. Which criterion it means is not known here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reference {
    /// As the criterion spells it: `AC-1`, even in `test_ac_1_locks`.
    pub id: CompactString,
    /// The word before `/`, `:` or `#`, or the head of a longer ID, which may name an instance. Empty when there is none.
    pub attached: CompactString,
    /// Whether `attached` can only be meant as an instance, as in `login/AC-1`.
    pub is_qualified: bool,
    pub form: ReferenceForm,
    pub line: u32,
    /// Where the ID is written on its line: the `2` of `AC-1/2`, or the `ac_1` of `test_ac_1_locks`.
    /// An ID inside a range is not written, and has the span of the range's last end.
    pub span: Span,
    /// Where the span starts in the file, in bytes.
    pub offset: u32,
}

/// How an ID came to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReferenceForm {
    /// Written out in full.
    Plain,
    /// Only by `references: loose`: the `2` of `AC-1/2`, a test's name, or with the instance of its list.
    Loose,
    /// Between the ends of a range, where a number may well be unused.
    Implied,
    /// No reference unless the word before it is an instance: Kiro's number in `cart/2.3`, or the tail of `PAY-207-AC-1`.
    NeedsInstance,
    /// The words after `Scenario:`.
    ScenarioTitle,
    /// `empty-cart` in `cart/empty-cart`.
    ScenarioId,
    /// A string that may be a test's whole title.
    TestTitle,
    /// The name of a function, in words.
    TestName,
}

impl ReferenceForm {
    /// Whether it is only a candidate, which cites nothing unless a scenario has that title.
    pub fn is_of_scenario(self) -> bool {
        matches!(self, Self::ScenarioTitle | Self::ScenarioId | Self::TestTitle | Self::TestName)
    }
}

impl Reference {
    /// The bytes of its span in `text`, which is that of its file.
    pub fn bytes_in(&self, text: &str) -> Range<usize> {
        let start = self.offset as usize;
        let written = text[start..].chars().take((self.span.end - self.span.start) as usize);
        start..start + written.map(char::len_utf8).sum::<usize>()
    }

    /// The texts by which `attached` may name an instance: all of it, and the `PAY-207` of `covers-PAY-207-AC-1`.
    pub fn attached_names(&self) -> [&str; 2] {
        let is_head = self.form == ReferenceForm::NeedsInstance && !self.is_qualified;
        [&self.attached, if is_head { upper_case_end(&self.attached) } else { "" }]
    }

    /// The ID, after its instance if it is qualified.
    pub fn as_written(&self) -> String {
        if self.is_qualified { format!("{}/{}", self.attached, self.id) } else { self.id.to_string() }
    }
}
