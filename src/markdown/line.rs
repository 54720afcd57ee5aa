//! One classified line of a Markdown page.

/// The rank of a bold line that stands for a heading. It is below that of every real heading.
const BOLD_LABEL_LEVEL: u8 = 7;

/// The part that a line plays in its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Blank,
    /// A heading and its level: 2 for `## Login`.
    Heading(u8),
    /// The first line of a list item.
    Item,
    /// The first line of a paragraph.
    Paragraph,
    /// Goes on from the item or paragraph above.
    Wrapped,
    /// A row of a table.
    Row,
    /// A horizontal rule, a heading's underline or a code fence.
    Divider,
    /// Inside a code block.
    Code,
    /// Inside an `ac-attest` block.
    Attestation,
    /// Inside a comment that is never closed. Closed comments are blank.
    Comment,
    FrontMatter,
}

/// A physical line of a page, split into its marks and its text.
///
/// `2. [x] **AC-1:** Locks` is a ticked `Item` with the ordinal 2. Its `content` is `**AC-1:** Locks`,
/// and its `plain` is `AC-1: Locks`.
#[derive(Clone, Debug)]
pub struct Line {
    /// Counts from 1.
    pub number: u32,
    pub kind: LineKind,
    /// The width of the spaces and quote marks that open the line. A tab counts as four.
    pub indent: usize,
    /// Whether its check box is ticked, if it has one.
    pub checkbox: Option<bool>,
    /// The number of an ordered list's item.
    pub ordinal: Option<u32>,
    /// What is left after the list, heading and quote marks.
    pub content: String,
    /// `content` without inline decoration, as `inline::guarded` gives it.
    pub plain: String,
    /// The line that opens the unclosed comment or fence around this one.
    pub unclosed_from: Option<u32>,
}

impl Line {
    /// Whether a reader sees the line as text.
    pub fn is_prose(&self) -> bool {
        matches!(self.kind, LineKind::Heading(_) | LineKind::Item | LineKind::Paragraph | LineKind::Wrapped)
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, LineKind::Heading(_))
    }

    /// Whether the line is text that has no heading, list or table mark of its own.
    pub fn is_running_text(&self) -> bool {
        matches!(self.kind, LineKind::Paragraph | LineKind::Wrapped)
    }

    /// Whether the line opens a list item that has a check box.
    pub fn is_task(&self) -> bool {
        self.kind == LineKind::Item && self.checkbox.is_some()
    }

    /// Whether the line is a heading, or stands for one as `**Notes:**` and `<h2>Notes</h2>` do.
    pub fn is_label(&self) -> bool {
        self.label_level().is_some()
    }

    /// The rank of a label, where 1 is the highest.
    pub fn label_level(&self) -> Option<u8> {
        if let LineKind::Heading(level) = self.kind {
            return Some(level);
        }
        if !self.is_running_text() {
            return None;
        }
        let text = self.content.trim_end_matches([':', ' ']);
        if let [b'<', b'h', digit @ b'1'..=b'6', b'>' | b' ', ..] = text.as_bytes() {
            return Some(digit - b'0');
        }
        if self.indent < 2 && is_bold(text) { Some(BOLD_LABEL_LEVEL) } else { None }
    }
}

/// Whether `text` is one bold run from end to end, or HTML with a tag that makes text bold.
fn is_bold(text: &str) -> bool {
    if text.starts_with('<') {
        return ["<b>", "<strong>", "<summary>"].iter().any(|tag| text.contains(tag));
    }
    ["**", "__"].iter().any(|mark| {
        let inside = text.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark));
        inside.is_some_and(|inside| !inside.contains(mark))
    })
}
