//! A Markdown page as classified lines.
//!
//! The parser only says where code, comments and tables are. Every physical line is then kept, because
//! a parser's inline rules can swallow a line break, and with it a criterion.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use regex::Regex;

use super::inline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Blank,
    Heading(u8),
    Item,
    Paragraph,
    /// Goes on from the item or paragraph above.
    Wrapped,
    Row,
    /// A horizontal rule, a heading's underline or a code fence.
    Divider,
    Code,
    /// Inside an `ac-attest` block.
    Attestation,
    /// Inside a comment that is never closed. Closed comments are blank.
    Comment,
    FrontMatter,
}

#[derive(Debug)]
pub struct Line {
    pub number: u32,
    pub kind: LineKind,
    pub indent: usize,
    pub checkbox: Option<bool>,
    /// The number of an ordered list's item.
    pub ordinal: Option<u32>,
    /// What is left after the list, heading and quote marks.
    pub content: String,
    /// `content` without inline decoration.
    pub plain: String,
    /// The line that opens the unclosed comment or fence around this one.
    pub unclosed_from: Option<u32>,
}

impl Line {
    /// Whether a reader sees the line as text.
    pub fn is_prose(&self) -> bool {
        matches!(self.kind, LineKind::Heading(_) | LineKind::Item | LineKind::Paragraph | LineKind::Wrapped)
    }

    /// The rank of a heading, or of a bold line that stands for one.
    pub fn label_level(&self) -> Option<u8> {
        let text = self.content.trim_end_matches([':', ' ']);
        let is_bold = ["**", "__"].iter().any(|mark| {
            let inner = text.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark));
            inner.is_some_and(|inner| !inner.contains(mark))
        });
        let is_html = ["<b>", "<strong>", "<summary>"].iter().any(|tag| text.contains(tag)) && text.starts_with('<');
        match (self.kind, text.as_bytes()) {
            (LineKind::Heading(level), _) => Some(level),
            (LineKind::Paragraph | LineKind::Wrapped, [b'<', b'h', level @ b'1'..=b'6', b'>' | b' ', ..]) => {
                Some(level - b'0')
            }
            (LineKind::Paragraph | LineKind::Wrapped, _) if (is_bold || is_html) && self.indent < 2 => Some(7),
            _ => None,
        }
    }
}

/// The lines of `text`, whose first `front_matter` bytes are not Markdown.
pub fn lines(text: &str, front_matter: usize) -> Vec<Line> {
    let mut page = Blocks::new(text);
    page.mark(0..front_matter, LineKind::FrontMatter);
    page.find_blocks(front_matter);
    let visible = String::from_utf8_lossy(&page.visible);
    let mut lines: Vec<Line> = Vec::with_capacity(page.starts.len());
    for (index, raw) in visible.split('\n').enumerate() {
        let mut line = classify(raw, index as u32 + 1, page.kinds[index], lines.last());
        line.unclosed_from = page.unclosed_from[index];
        lines.push(line);
    }
    lines
}

struct Blocks<'a> {
    text: &'a str,
    /// `text` with closed comments blanked.
    visible: Vec<u8>,
    starts: Vec<usize>,
    kinds: Vec<Option<LineKind>>,
    unclosed_from: Vec<Option<u32>>,
    /// Where the last comment ended.
    comments_end: usize,
}

impl<'a> Blocks<'a> {
    fn new(text: &'a str) -> Self {
        let starts: Vec<usize> = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let (kinds, unclosed_from) = (vec![None; starts.len()], vec![None; starts.len()]);
        Self { text, visible: text.into(), starts, kinds, unclosed_from, comments_end: 0 }
    }

    fn lines_of(&self, bytes: &Range<usize>) -> Range<usize> {
        self.starts.partition_point(|start| *start <= bytes.start) - 1
            ..self.starts.partition_point(|start| *start < bytes.end)
    }

    fn line(&self, index: usize) -> &'a str {
        self.text[self.starts[index]..].split('\n').next().unwrap_or_default()
    }

    fn mark(&mut self, bytes: Range<usize>, kind: LineKind) {
        let lines = self.lines_of(&bytes);
        self.kinds[lines].fill(Some(kind));
    }

    fn find_blocks(&mut self, from: usize) {
        let text = self.text;
        for (event, range) in Parser::new_ext(&text[from..], Options::ENABLE_TABLES).into_offset_iter() {
            let range = from + range.start..from + range.end;
            if range.end <= self.comments_end {
                continue;
            }
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => self.fence(&range, &info),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => self.mark(range, LineKind::Code),
                Event::Start(Tag::TableRow | Tag::TableHead) if text[range.clone()].contains('|') => {
                    self.mark(range, LineKind::Row);
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    // Only a one-line underlined heading: a `---` under a run of lines is meant as a rule.
                    let lines = self.lines_of(&range);
                    if lines.len() == 2 {
                        self.kinds[lines.start] = Some(LineKind::Heading(level as u8));
                    }
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.comments(&range),
                _ => {}
            }
        }
    }

    fn fence(&mut self, bytes: &Range<usize>, info: &str) {
        let lines = self.lines_of(bytes);
        let opener = self.text[bytes.clone()].trim_start();
        let fence = &opener[..opener.len() - opener.trim_start_matches(['`', '~']).len()];
        let after_fence = |index: usize| {
            let rest = self.line(index).trim_start_matches([' ', '\t', '>']).strip_prefix(fence)?;
            Some(rest.trim_start_matches(['`', '~']).trim())
        };
        let is_closed = lines.len() > 1 && after_fence(lines.end - 1) == Some("");
        let inside = lines.start + 1..lines.end - usize::from(is_closed);
        // A second opening fence inside shows that the first was closed by the second's end.
        let reopened = inside.clone().find(|&index| after_fence(index).is_some_and(|info| !info.is_empty()));
        if let Some(end) = reopened.or((!is_closed).then_some(inside.end)) {
            self.unclosed_from[inside.start..end].fill(Some(lines.start as u32 + 1));
        }
        let attests = info.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("ac-attest"));
        self.kinds[lines].fill(Some(LineKind::Divider));
        self.kinds[inside].fill(Some(if attests { LineKind::Attestation } else { LineKind::Code }));
    }

    fn comments(&mut self, html: &Range<usize>) {
        let mut at = html.start.max(self.comments_end);
        while let Some(start) = self.text.get(at..html.end).and_then(|rest| rest.find("<!--")).map(|found| at + found) {
            let close = self.text[start + 2..].find("-->").map(|found| start + 2 + found + 3);
            at = close.unwrap_or(self.text.len());
            // As with fences, a comment that holds another opener was never closed itself.
            let closed_from =
                close.and_then(|end| self.text[start..end].rfind("<!--")).map_or(at, |found| start + found);
            if closed_from > start {
                let lines = self.lines_of(&(start..closed_from));
                self.kinds[lines.clone()].fill(Some(LineKind::Comment));
                self.unclosed_from[lines.clone()].fill(Some(lines.start as u32 + 1));
                self.visible[start..start + 4].fill(b' ');
            }
            self.visible[closed_from..at].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            self.comments_end = at;
        }
    }
}

fn classify(raw: &str, number: u32, block: Option<LineKind>, previous: Option<&Line>) -> Line {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let item = r"[•◦▪‣·●○■]|(?:[-*+–]|\(?(?:[0-9]{1,9}|[a-z])[.)])(?:\s|$)";
        let checkbox = r"(?:[-*+])?\[(?:\s*|\s*(?<tick>[xX✓✔])\s*)\]";
        Regex::new(&format!(r"^(?:>|(?<heading>#{{1,6}})(?:\s|$)|(?<box>{checkbox})|(?<item>{item}))")).expect("valid")
    });
    // Text that was saved from a terminal keeps its colours, which would hide an ID.
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("valid"));
    let raw = if raw.contains('\x1b') { &*COLOUR.replace_all(raw, "") } else { raw };
    let is_space = |c: char| c.is_whitespace() || inline::is_invisible(c);
    let mut rest = raw.trim_matches(is_space);
    let margin = raw.chars().take_while(|&c| is_space(c) || c == '>');
    let indent = margin.map(|c| if c == '\t' { 4 } else { 1 }).sum();
    let is_rule =
        rest.len() >= 3 && ['-', '=', '*', '_'].iter().any(|&mark| rest.chars().all(|c| c == mark || c == ' '));
    let (mut marked, mut checkbox, mut ordinal) = (None, None, None);
    while let Some(mark) = (!is_rule).then(|| MARK.captures(rest)).flatten() {
        if let Some(hashes) = mark.name("heading") {
            marked = Some(LineKind::Heading(hashes.len() as u8));
        } else if mark.name("box").is_some() || mark.name("item").is_some() {
            marked = marked.or(Some(LineKind::Item));
            ordinal = ordinal.or(mark[0].trim_matches(|c: char| !c.is_ascii_digit()).parse().ok());
            checkbox = checkbox.or(mark.name("box").map(|_| mark.name("tick").is_some()));
        }
        rest = rest[mark[0].len()..].trim_start_matches(is_space);
    }
    let kind = match (block, marked) {
        (Some(kind), _) | (None, Some(kind)) => kind,
        _ if rest.is_empty() => LineKind::Blank,
        _ if is_rule => LineKind::Divider,
        _ if rest.starts_with('|') => LineKind::Row,
        _ if previous
            .is_some_and(|line| matches!(line.kind, LineKind::Item | LineKind::Paragraph | LineKind::Wrapped)) =>
        {
            LineKind::Wrapped
        }
        _ => LineKind::Paragraph,
    };
    if matches!(kind, LineKind::Heading(_)) && rest.trim_end_matches('#').ends_with(' ') {
        rest = rest.trim_end_matches('#').trim_end();
    }
    let content = rest.strip_suffix('\\').filter(|rest| !rest.ends_with('\\')).unwrap_or(rest);
    Line {
        number,
        kind,
        indent,
        checkbox,
        ordinal,
        content: content.to_owned(),
        plain: inline::plain(content),
        unclosed_from: None,
    }
}
