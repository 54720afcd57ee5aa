//! Where a page has code, comments, tables and underlined headings, which one line alone does not show.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::line::LineKind;

const COMMENT_OPENER: &str = "<!--";
const COMMENT_CLOSER: &str = "-->";

/// What the Markdown parser says of each line of a page. Lines are indexed from 0.
pub struct Blocks<'a> {
    text: &'a str,
    /// `text` with spaces in place of its closed comments.
    pub visible: Vec<u8>,
    /// The kind of each line that a block decides.
    pub kinds: Vec<Option<LineKind>>,
    /// For each line in an unclosed comment or fence, the number of the line that opens it.
    pub unclosed_from: Vec<Option<u32>>,
    /// The offset of each line. Unlike in a `LineIndex`, a final line break starts one more.
    line_starts: Vec<usize>,
    /// The offset at which the last comment ended.
    comments_end: usize,
}

impl<'a> Blocks<'a> {
    /// The blocks of `text`, whose first `front_matter_length` bytes are not Markdown.
    pub fn find(text: &'a str, front_matter_length: usize) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(offset, _)| offset + 1));
        let mut blocks = Self {
            text,
            visible: text.into(),
            kinds: vec![None; line_starts.len()],
            unclosed_from: vec![None; line_starts.len()],
            line_starts,
            comments_end: 0,
        };
        blocks.mark(&(0..front_matter_length), LineKind::FrontMatter);
        let parser = Parser::new_ext(&text[front_matter_length..], Options::ENABLE_TABLES);
        for (event, range) in parser.into_offset_iter() {
            let bytes = front_matter_length + range.start..front_matter_length + range.end;
            if bytes.end > blocks.comments_end {
                blocks.mark_event(event, &bytes);
            }
        }
        blocks
    }

    fn mark_event(&mut self, event: Event<'_>, bytes: &Range<usize>) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => self.mark_fenced_block(bytes, &info),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => self.mark(bytes, LineKind::Code),
            Event::Start(Tag::TableRow | Tag::TableHead) if self.text[bytes.clone()].contains('|') => {
                self.mark(bytes, LineKind::Row);
            }
            Event::Start(Tag::Heading { level, .. }) => {
                // Only one line and its underline: a `---` under a run of lines is meant as a rule.
                let lines = self.lines_of(bytes);
                if lines.len() == 2 {
                    self.kinds[lines.start] = Some(LineKind::Heading(level as u8));
                }
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.mark_comments(bytes),
            _ => {}
        }
    }

    fn mark(&mut self, bytes: &Range<usize>, kind: LineKind) {
        let lines = self.lines_of(bytes);
        self.kinds[lines].fill(Some(kind));
    }

    /// `info` is what follows the opening fence, such as `rust`.
    fn mark_fenced_block(&mut self, bytes: &Range<usize>, info: &str) {
        let lines = self.lines_of(bytes);
        let block = self.text[bytes.clone()].trim_start();
        let fence = &block[..block.len() - block.trim_start_matches(['`', '~']).len()];
        let is_closed = lines.len() > 1 && after_fence(self.line(lines.end - 1), fence) == Some("");
        let inside = lines.start + 1..if is_closed { lines.end - 1 } else { lines.end };

        // Another opening fence inside shows that this block was left open, and took the other's closing fence.
        let opens_block = |index: &usize| after_fence(self.line(*index), fence).is_some_and(|info| !info.is_empty());
        let unclosed_end = match inside.clone().find(opens_block) {
            Some(next_opener) => next_opener,
            None if is_closed => inside.start,
            None => inside.end,
        };
        self.unclosed_from[inside.start..unclosed_end].fill(Some(lines.start as u32 + 1));

        let language = info.split_whitespace().next().unwrap_or_default();
        let kind = if language.eq_ignore_ascii_case("ac-attest") { LineKind::Attestation } else { LineKind::Code };
        self.kinds[lines].fill(Some(LineKind::Divider));
        self.kinds[inside].fill(Some(kind));
    }

    /// Marks each comment that opens within `html`. It may end beyond that.
    fn mark_comments(&mut self, html: &Range<usize>) {
        let mut position = html.start.max(self.comments_end);
        while let Some(unread) = self.text.get(position..html.end)
            && let Some(offset) = unread.find(COMMENT_OPENER)
        {
            let start = position + offset;
            let closed = closed_comment(self.text, start);
            if closed.start > start {
                self.mark_unclosed_comment(&(start..closed.start));
            }
            position = closed.end;
            self.comments_end = closed.end;
            self.blank(closed);
        }
    }

    fn mark_unclosed_comment(&mut self, bytes: &Range<usize>) {
        let lines = self.lines_of(bytes);
        self.kinds[lines.clone()].fill(Some(LineKind::Comment));
        self.unclosed_from[lines.clone()].fill(Some(lines.start as u32 + 1));
        self.blank(bytes.start..bytes.start + COMMENT_OPENER.len());
    }

    /// Hides `bytes`, and keeps their line breaks.
    fn blank(&mut self, bytes: Range<usize>) {
        for byte in &mut self.visible[bytes] {
            if *byte != b'\n' {
                *byte = b' ';
            }
        }
    }

    /// The indexes of the lines that `bytes` touch.
    fn lines_of(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.line_starts.partition_point(|start| *start <= bytes.start) - 1;
        let end = self.line_starts.partition_point(|start| *start < bytes.end);
        first..end
    }

    fn line(&self, index: usize) -> &'a str {
        self.text[self.line_starts[index]..].split('\n').next().unwrap_or_default()
    }
}

/// What follows `fence`, if `line` starts with it.
fn after_fence<'a>(line: &'a str, fence: &str) -> Option<&'a str> {
    let rest = line.trim_start_matches([' ', '\t', '>']).strip_prefix(fence)?;
    Some(rest.trim_start_matches(['`', '~']).trim())
}

/// The first closed comment from the opener at `start` on. With none, an empty range at the end of `text`.
///
/// As with fences, a comment that holds another opener was never closed itself: the closer is the later one's.
fn closed_comment(text: &str, start: usize) -> Range<usize> {
    // The opener's dashes may be the closer's too, as in `<!-->`.
    let dashes = start + "<!".len();
    let Some(offset) = text[dashes..].find(COMMENT_CLOSER) else {
        return text.len()..text.len();
    };
    let end = dashes + offset + COMMENT_CLOSER.len();
    let last_opener = text[start..end].rfind(COMMENT_OPENER).unwrap_or_default();
    start + last_opener..end
}
