//! The parts of a page that are labelled "Acceptance criteria", and where each ends.

use crate::markdown::inline::label_words;
use crate::markdown::{Line, LineKind};

const LABELS: [&str; 2] = ["acceptance criteria", "acceptance criterion"];
/// A label only when it stands alone: "Acceptance tests" is another thing.
const SHORT_LABEL: &str = "acceptance";
/// Captions that open another part of a page, and never a group of criteria.
#[rustfmt::skip]
const OTHER_PARTS: &[&str] = &[
    "note", "task", "subtask", "todo", "to do", "checklist", "definition of", "out of scope", "non-goal", "technical",
    "implementation", "additional", "dependencies", "reference", "related", "resources", "links", "background", "context",
    "description", "estimat", "test plan", "screenshot",
];

/// An "Acceptance criteria" label, and the lines below it that belong to it.
pub struct CriteriaSection<'a> {
    pub label: &'a Line,
    pub lines: &'a [Line],
}

impl CriteriaSection<'_> {
    /// The `It locks` of `Acceptance criteria: It locks`. In a heading or a bold line, such text is a title.
    pub fn text_after_label(&self) -> Option<&str> {
        if self.label.is_label() {
            return None;
        }
        let (_, text) = self.label.plain.split_once(':')?;
        Some(text.trim())
    }
}

/// Every section among `lines`. A label inside a section opens no other.
pub fn all(lines: &[Line], is_label: fn(&Line) -> bool) -> Vec<CriteriaSection<'_>> {
    let mut sections = Vec::new();
    let mut unread = lines;
    while let Some(index) = unread.iter().position(is_label) {
        let label = &unread[index];
        let below = &unread[index + 1..];
        let (inside, after) = below.split_at(section_length(label, below));
        sections.push(CriteriaSection { label, lines: inside });
        unread = after;
    }
    sections
}

/// A heading or a bold line need only hold the words. Any other line must have just them before its first colon.
pub fn is_criteria_label(line: &Line) -> bool {
    if !line.is_label() {
        let before_colon = line.plain.split(':').next().unwrap_or_default();
        let words = label_words(before_colon);
        return line.is_prose() && (words == SHORT_LABEL || LABELS.contains(&words.as_str()));
    }
    let words = label_words(&line.plain);
    // "Acceptance criteria coverage" labels a checklist.
    if words.contains("coverage") {
        return false;
    }
    matches!(words.as_str(), "ac" | "acs" | SHORT_LABEL) || LABELS.iter().any(|label| words.contains(label))
}

/// Whether `line` introduces what follows without being a heading, as `**Login**` and `Login:` do.
fn is_caption(line: &Line) -> bool {
    line.is_running_text() && (line.is_label() || line.plain.ends_with(':'))
}

/// How many of the lines `below` a label are in its section.
fn section_length(label: &Line, below: &[Line]) -> usize {
    let first = below.iter().find(|line| line.kind != LineKind::Blank);
    let is_grouped = first.is_some_and(|line| is_caption(line) || line.is_heading());
    let mut section = SectionSoFar { label, is_grouped, has_items: false, has_text: false };
    for (index, line) in below.iter().enumerate() {
        if section.ends_before(line) {
            return index;
        }
        section.has_items |= line.kind == LineKind::Item;
        section.has_text |= line.kind != LineKind::Blank && !line.is_heading() && !is_caption(line);
    }
    below.len()
}

/// What is known of a section while its end is being looked for.
struct SectionSoFar<'a> {
    label: &'a Line,
    /// Whether it opens with a caption or a heading, and so has its criteria in groups.
    is_grouped: bool,
    has_items: bool,
    /// Whether it has anything but captions and headings.
    has_text: bool,
}

impl SectionSoFar<'_> {
    /// A heading's section runs to the next of its rank. A lesser label's ends with its list, unless that is in groups.
    fn ends_before(&self, line: &Line) -> bool {
        match (self.label.kind, line.kind) {
            (_, LineKind::Divider) => self.has_text && !self.is_grouped && line.content.starts_with("---"),
            (LineKind::Heading(label_level), LineKind::Heading(level)) => level <= label_level,
            (LineKind::Heading(_), _) => false,
            (_, LineKind::Heading(_)) => true,
            (LineKind::Item, LineKind::Item) => line.indent <= self.label.indent,
            _ if line.indent > 0 => false,
            (_, LineKind::Wrapped) if !line.is_label() => false,
            _ if is_caption(line) => self.has_text && !self.has_group_named(&line.plain),
            (_, LineKind::Paragraph) => self.has_items && !self.is_grouped,
            _ => false,
        }
    }

    /// Whether `caption` opens a group of criteria, and not another part of the page.
    fn has_group_named(&self, caption: &str) -> bool {
        let words = label_words(caption);
        let may_be_group = self.is_grouped || words.starts_with("scenario");
        may_be_group && !OTHER_PARTS.iter().any(|part| words.starts_with(part))
    }
}
