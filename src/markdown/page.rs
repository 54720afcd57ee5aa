//! A Markdown page as classified lines.
//!
//! The parser only says where code, comments and tables are. Every physical line is then kept, because
//! a parser's inline rules can swallow a line break, and with it a criterion.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::blocks::Blocks;
use super::inline;
use super::line::{Line, LineKind};

/// The lines of `text`, whose first `front_matter_length` bytes are not Markdown.
pub fn lines(text: &str, front_matter_length: usize) -> Vec<Line> {
    let blocks = Blocks::find(text, front_matter_length);
    let visible = String::from_utf8_lossy(&blocks.visible);
    let mut lines: Vec<Line> = Vec::with_capacity(blocks.kinds.len());
    for (index, written) in visible.split('\n').enumerate() {
        let mut line = classify(written, index as u32 + 1, blocks.kinds[index], lines.last());
        line.unclosed_from = blocks.unclosed_from[index];
        lines.push(line);
    }
    lines
}

/// `block_kind` is the kind that the block around the line gives it, which overrules the line's own marks.
fn classify(written: &str, number: u32, block_kind: Option<LineKind>, above: Option<&Line>) -> Line {
    let written = without_colours(written);
    let marks = LeadingMarks::read(written.trim_matches(is_space));
    let kind = match block_kind.or(marks.kind) {
        Some(kind) => kind,
        None => unmarked_kind(marks.rest, above),
    };
    let content = without_closing_marks(marks.rest, kind);
    Line {
        number,
        kind,
        indent: indent_of(&written),
        checkbox: marks.checkbox,
        ordinal: marks.ordinal,
        content: content.to_owned(),
        plain: inline::guarded(content),
        unclosed_from: None,
    }
}

/// What the marks that open a line say. A line may have several, as `> 1. [x] text` does.
#[derive(Default)]
struct LeadingMarks<'a> {
    /// None if the line has only quote marks, or no marks.
    kind: Option<LineKind>,
    checkbox: Option<bool>,
    ordinal: Option<u32>,
    /// The text after the marks.
    rest: &'a str,
}

impl<'a> LeadingMarks<'a> {
    fn read(text: &'a str) -> Self {
        static MARK: LazyLock<Regex> = LazyLock::new(|| {
            // Word puts a tab after any mark of a list, and draws bullets as letters of a symbol font, such as `o`.
            let from_word = r"[\uF000-\uF0FF]|(?:[A-Za-z[^\x00-\x7f]]|\(?(?:[A-Z]|[ivx]+|[IVX]+)[.)])\t";
            let item = format!(r"[•◦▪‣·●○■]|(?:[-*+–]|\(?(?:[0-9]{{1,9}}|[a-z])[.)])(?:\s|$)|{from_word}");
            let checkbox = r"(?:[-*+])?\[(?:\s*|\s*(?<tick>[xX✓✔])\s*)\]";
            Regex::new(&format!(r"^(?:>|(?<heading>#{{1,6}})(?:\s|$)|(?<box>{checkbox})|(?<item>{item}))"))
                .expect("valid")
        });
        if is_rule(text) {
            return Self { kind: Some(LineKind::Divider), rest: text, ..Self::default() };
        }
        let mut marks = Self { rest: text, ..Self::default() };
        while let Some(mark) = MARK.captures(marks.rest) {
            if let Some(hashes) = mark.name("heading") {
                marks.kind = Some(LineKind::Heading(hashes.len() as u8));
            } else if mark.name("box").is_some() {
                marks.kind.get_or_insert(LineKind::Item);
                marks.checkbox.get_or_insert(mark.name("tick").is_some());
            } else if let Some(bullet) = mark.name("item") {
                marks.kind.get_or_insert(LineKind::Item);
                if marks.ordinal.is_none() {
                    marks.ordinal = bullet.as_str().trim_matches(|c: char| !c.is_ascii_digit()).parse().ok();
                }
            }
            marks.rest = marks.rest[mark[0].len()..].trim_start_matches(is_space);
        }
        marks
    }
}

/// Whether `text` is a horizontal rule or a heading's underline, such as `---` or `* * *`.
fn is_rule(text: &str) -> bool {
    text.len() >= 3 && ['-', '=', '*', '_'].iter().any(|&mark| text.chars().all(|c| c == mark || c == ' '))
}

/// The kind of a line that no block or mark has decided.
fn unmarked_kind(text: &str, above: Option<&Line>) -> LineKind {
    if text.is_empty() {
        LineKind::Blank
    } else if text.starts_with('|') {
        LineKind::Row
    } else if above.is_some_and(|above| above.kind == LineKind::Item || above.is_running_text()) {
        LineKind::Wrapped
    } else {
        LineKind::Paragraph
    }
}

/// Takes off the closing hashes of `## Title ##`, and the backslash of a hard line break.
fn without_closing_marks(mut text: &str, kind: LineKind) -> &str {
    if let LineKind::Heading(_) = kind {
        let before_hashes = text.trim_end_matches('#');
        if before_hashes.ends_with(' ') {
            text = before_hashes.trim_end();
        }
    }
    match text.strip_suffix('\\') {
        Some(before) if !before.ends_with('\\') => before,
        _ => text,
    }
}

/// Text that was saved from a terminal keeps its colours, which would hide an ID.
fn without_colours(written: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("valid"));
    if written.contains('\x1b') { COLOUR.replace_all(written, "") } else { Cow::Borrowed(written) }
}

fn indent_of(written: &str) -> usize {
    let margin = written.chars().take_while(|&c| is_space(c) || c == '>');
    margin.map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || inline::is_invisible(c)
}
