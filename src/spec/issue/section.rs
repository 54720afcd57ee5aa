//! The parts of an issue that are labelled "Acceptance criteria".

use crate::markdown::{Line, LineKind};

const LABELS: [&str; 2] = ["acceptance criteria", "acceptance criterion"];
/// Labels that open another part of an issue, and never a group of criteria.
#[rustfmt::skip]
const OTHER_PARTS: &[&str] = &[
    "note", "task", "subtask", "todo", "to do", "checklist", "definition of", "out of scope", "non-goal", "technical",
    "implementation", "additional", "dependencies", "reference", "related", "resources", "links", "background", "context",
    "description", "estimat", "test plan", "screenshot",
];

pub struct CriteriaSection<'a> {
    pub label: &'a Line,
    pub lines: &'a [Line],
}

impl CriteriaSection<'_> {
    /// What follows the label on its own line.
    pub fn opening(&self) -> Option<&str> {
        self.label.plain.split_once(':').map(|(_, rest)| rest.trim()).filter(|_| self.label.label_level().is_none())
    }
}

pub fn all(lines: &[Line]) -> Vec<CriteriaSection<'_>> {
    let (mut sections, mut at) = (Vec::new(), 0);
    while let Some(label) = (at..lines.len()).find(|&at| is_label(&lines[at])) {
        at = label + 1 + length(&lines[label], &lines[label + 1..]);
        sections.push(CriteriaSection { label: &lines[label], lines: &lines[label + 1..at] });
    }
    sections
}

fn letters(text: &str) -> String {
    text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()
}

fn is_label(line: &Line) -> bool {
    if line.label_level().is_none() {
        let before_colon = letters(line.plain.split(':').next().unwrap_or_default());
        return LABELS.contains(&before_colon.as_str()) && line.is_prose();
    }
    let label = letters(&line.plain);
    LABELS.iter().any(|words| label.contains(words)) && !label.contains("coverage") || label == "ac" || label == "acs"
}

fn is_caption(line: &Line) -> bool {
    matches!(line.kind, LineKind::Paragraph | LineKind::Wrapped)
        && (line.label_level().is_some() || line.plain.ends_with(':'))
}

/// A heading's section runs to the next of its rank. A lesser label's ends with its list, unless that is in groups.
fn length(label: &Line, below: &[Line]) -> usize {
    let is_grouped = below
        .iter()
        .find(|line| line.kind != LineKind::Blank)
        .is_some_and(|line| is_caption(line) || matches!(line.kind, LineKind::Heading(_)));
    let (mut has_items, mut has_text) = (false, false);
    let is_inside = |line: &&Line| {
        let ends = match (label.kind, line.kind) {
            (LineKind::Heading(own), LineKind::Heading(other)) => other <= own,
            (_, LineKind::Divider) => has_text && line.content.starts_with("---") && !is_grouped,
            (LineKind::Heading(_), _) => false,
            (_, LineKind::Heading(_)) => true,
            (LineKind::Item, LineKind::Item) => line.indent <= label.indent,
            _ if line.indent > 0 => false,
            (_, LineKind::Wrapped) if line.label_level().is_none() => false,
            _ if is_caption(line) => {
                let caption = letters(&line.plain);
                let opens_group = is_grouped || caption.starts_with("scenario");
                has_text && (!opens_group || OTHER_PARTS.iter().any(|part| caption.starts_with(part)))
            }
            (_, LineKind::Paragraph) => has_items && !is_grouped,
            _ => false,
        };
        has_items |= line.kind == LineKind::Item;
        has_text |= !matches!(line.kind, LineKind::Blank | LineKind::Heading(_)) && !is_caption(line);
        !ends
    };
    below.iter().take_while(is_inside).count()
}
