//! The texts around references, and how they are linked.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// The lines, titles and comments around the references of one file.
///
/// Many references share a comment or a group, so each text is kept once, and the rest holds indexes into
/// `passages` and `scopes`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub passages: Vec<Passage>,
    pub scopes: Vec<Scope>,
    /// The passages of the comments that may be the file's header, in order.
    pub header: Vec<u32>,
    /// One for each reference. None where its line is too long.
    pub spots: Vec<Option<ReferenceSite>>,
    /// Each line of the file that may hold a numbered key, once. Empty where instances have no keys.
    pub keyed_lines: Vec<PassageLine>,
}

/// One text that may name an instance: a reference's line, a comment, or the head of a test.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// Lines on which a name or a key is enough.
    pub open: Vec<PassageLine>,
    /// Lines that may hold a path or `Feature:`, which then outrank the others.
    pub explicit: Vec<PassageLine>,
    /// Under a method, a comment's lines after the first, which are read if nothing else in it names an instance.
    pub rest: Vec<PassageLine>,
}

/// One line of a passage, trimmed, with its number in the file.
#[derive(Debug, Serialize, Deserialize)]
pub struct PassageLine {
    pub number: u32,
    pub text: String,
}

/// A line that has only moved names the same instances.
impl PartialEq for PassageLine {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// A test, a group, a helper or a section, with the passages that describe it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub passages: Vec<u32>,
    /// The scope to try after this one: the group around a test, or the section before a section.
    /// It is always earlier in `Surroundings::scopes`.
    pub next: Option<u32>,
    pub is_helper: bool,
}

/// The passages and scopes that one reference stands in.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ReferenceSite {
    /// The passage of its line.
    pub line: u32,
    /// Where in that line's text its citation starts, in bytes. All of a list have the same.
    pub citation_start: u32,
    /// The passage of the comment that holds it.
    pub comment: Option<u32>,
    /// Whether that comment is among the passages of `item`.
    pub is_about_item: bool,
    /// The scope of the innermost test, group or helper that holds it.
    pub item: Option<u32>,
    /// The scope of the section that it is in.
    pub section: Option<u32>,
    /// The number directly before the reference or its list, as in `#1744 AC-7`.
    pub ticket: Option<CompactString>,
}
