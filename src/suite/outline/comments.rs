//! Which comments are one, which are commented-out tests, and which lead up to a place.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Comment;
use super::names::NameList;
use super::reason::NotLive;

/// Comments for tools, after which the file's opening comment is still to come.
const PRAGMAS: [&str; 6] = ["#!", "# -*-", "# frozen_string_literal", "# language:", "// @ts-", "/* eslint"];

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Line,
    Block,
    /// Describes what it is in, not what follows.
    Docstring,
}

impl Style {
    pub fn of(comment: &str, is_inner: bool) -> Self {
        match comment.starts_with("/*") || comment.starts_with("=begin") {
            _ if is_inner => Self::Docstring,
            true => Self::Block,
            false => Self::Line,
        }
    }
}

/// One comment as the grammar sees it.
pub struct Remark {
    pub span: Range<u32>,
    pub line: u32,
    pub style: Style,
}

/// Whether a line, without its comment marks and indentation, starts a test.
pub type IsOpener = dyn Fn(&str) -> bool;

/// An ASCII pattern for such a line, compiled when a comment first needs it.
pub struct Opener(&'static str, OnceLock<Regex>);

impl Opener {
    pub const fn new(pattern: &'static str) -> Self {
        Self(pattern, OnceLock::new())
    }

    pub fn is_match(&self, line: &str) -> bool {
        let compile = || RegexBuilder::new(&format!("^(?:{})", self.0)).unicode(false).build();
        // Most prose is told from code without the pattern.
        (line.contains(['(', '@', '[', '{']) || line.contains(" do") || NameList("def* class*").has(line))
            && self.1.get_or_init(|| compile().expect("the pattern is valid")).is_match(line.as_bytes())
    }
}

pub struct Comments<'text> {
    text: &'text str,
    pub list: Vec<Comment>,
    /// Parallel to `list`.
    is_commented_out: Vec<bool>,
    pub commented_out: Vec<(Range<u32>, NotLive)>,
    /// How many comments make up the file's header.
    header_length: usize,
}

impl<'text> Comments<'text> {
    pub fn gather(text: &'text str, mut remarks: Vec<Remark>, is_opener: &IsOpener) -> Self {
        let mut this =
            Self { text, list: Vec::new(), is_commented_out: Vec::new(), commented_out: Vec::new(), header_length: 0 };
        remarks.sort_by_key(|remark| remark.span.start);
        let is_run = |above: &Remark, below: &Remark| {
            (above.style == Style::Docstring) == (below.style == Style::Docstring)
                && starts_line(text, above.span.start)
                && gap(text, above.span.end..below.span.start).is_some()
        };
        for mut run in remarks.chunk_by(is_run) {
            while let Some((length, line)) = first_test(text, run, is_opener) {
                this.commented_out.push((run[0].span.start..run[length - 1].span.end, NotLive::CommentedOut { line }));
                this.merge(&run[..length], true);
                run = &run[length..];
            }
            this.merge(run, false);
        }
        let mut end = 0;
        for comment in &this.list {
            if gap(text, end..comment.span.start).is_none() {
                break;
            }
            this.header_length += 1;
            end = comment.span.end;
            let words = slice(text, comment.span.clone());
            if !words.lines().all(|line| PRAGMAS.iter().any(|pragma| line.starts_with(pragma))) {
                break;
            }
        }
        this
    }

    pub fn header(&self) -> Option<Range<u32>> {
        self.list[..self.header_length].last().map(|last| 0..last.span.end)
    }

    /// The comments, none before `floor`, that lead up to `offset` with only blank lines between.
    pub fn leading(&self, offset: u32, floor: u32) -> Range<usize> {
        let end = self.list.partition_point(|comment| comment.span.end <= offset);
        let (mut start, mut next, mut is_direct) = (end, offset, true);
        while let Some(index) = start.checked_sub(1) {
            let comment = &self.list[index];
            let Some(breaks) = gap(self.text, comment.span.end..next) else { break };
            is_direct &= breaks < 2;
            if comment.span.start < floor
                || comment.is_docstring
                || self.is_commented_out[index]
                || (breaks > 0 && !starts_line(self.text, comment.span.start))
                || (index < self.header_length && !is_direct)
            {
                break;
            }
            (start, next) = (index, comment.span.start);
        }
        start..end
    }

    /// The comment that ends the line on which code ends at `offset`.
    pub fn trailing(&self, offset: u32) -> Option<usize> {
        let index = self.list.partition_point(|comment| comment.span.start < offset);
        let span = &self.list.get(index)?.span;
        let after = slice(self.text, span.end..self.text.len() as u32).trim_start_matches([' ', '\t']);
        (slice(self.text, offset..span.start).bytes().all(|byte| b" \t;,".contains(&byte))
            && !starts_line(self.text, span.start)
            && (after.is_empty() || after.starts_with('\n')))
        .then_some(index)
    }

    fn merge(&mut self, run: &[Remark], is_commented_out: bool) {
        let is_one = |above: &Remark, below: &Remark| {
            above.style == below.style && above.style != Style::Block && above.line + 1 == below.line
        };
        for lines in run.chunk_by(is_one) {
            let (first, last) = (&lines[0], &lines[lines.len() - 1]);
            let (span, is_docstring) = (first.span.start..last.span.end, first.style == Style::Docstring);
            self.list.push(Comment { span, parent: None, is_docstring });
            self.is_commented_out.push(is_commented_out);
        }
    }
}

fn slice(text: &str, range: Range<u32>) -> &str {
    text.get(range.start as usize..range.end as usize).unwrap_or_default()
}

/// The number of line breaks in `range`, if it is all white space.
fn gap(text: &str, range: Range<u32>) -> Option<usize> {
    slice(text, range)
        .bytes()
        .rev()
        .try_fold(0, |breaks, byte| byte.is_ascii_whitespace().then_some(breaks + usize::from(byte == b'\n')))
}

fn starts_line(text: &str, offset: u32) -> bool {
    slice(text, 0..offset).bytes().rev().find(|byte| !b" \t".contains(byte)).is_none_or(|byte| byte == b'\n')
}

/// How many of the remarks run up to the end of the first commented-out test among them, and its line.
///
/// The test goes on while a bracket is open, or while its lines are indented further than its first.
fn first_test(text: &str, run: &[Remark], is_opener: &IsOpener) -> Option<(usize, u32)> {
    let remarks = run.iter().enumerate().take_while(|(_, remark)| remark.style != Style::Docstring);
    let mut lines = remarks.flat_map(|(index, remark)| {
        let numbered = slice(text, remark.span.clone()).lines().zip(remark.line..);
        numbered.map(move |(line, number)| (index, number, uncomment(line, remark.style)))
    });
    // A test in a fenced block is an example in prose.
    let mut is_fenced = false;
    let (mut last, line, (indent, opener)) = lines.find(|(.., (_, code))| {
        is_fenced ^= code.starts_with("```");
        !is_fenced && is_opener(code)
    })?;
    let is_attribute = |code: &str| code.starts_with(['@', '[', '#']) && !code.ends_with(['{', '}', ';']);
    let (mut depth, mut is_declared) = (bracket_balance(opener), !is_attribute(opener));
    for (index, _, (own_indent, code)) in lines.filter(|(.., (_, code))| !code.is_empty()) {
        let continues = code.starts_with(['{', '}', ')', ']', '|']) || STEPS_AND_ENDS.has(first_word(code));
        if is_declared && depth <= 0 && own_indent <= indent && !continues {
            break;
        }
        is_declared |= depth <= 0 && !is_attribute(code);
        depth += bracket_balance(code);
        last = index;
    }
    // A lone attribute was taken off the function below, which is not commented out.
    is_declared.then_some((last + 1, line))
}

const STEPS_AND_ENDS: NameList = NameList("end Given When Then And But Examples:");

fn first_word(code: &str) -> &str {
    code.split(' ').next().unwrap_or_default()
}

/// The indentation and the text of a comment's line, without its marks.
fn uncomment(line: &str, style: Style) -> (usize, &str) {
    let trimmed = line.trim_start();
    let inner = match style {
        Style::Block if !trimmed.starts_with(['/', '*']) => line,
        Style::Block => trimmed.trim_start_matches(['/', '*']).trim_end_matches("*/"),
        _ if trimmed.starts_with('#') => trimmed.trim_start_matches('#'),
        _ => trimmed.trim_start_matches('/'),
    };
    (inner.len() - inner.trim_start().len(), inner.trim())
}

/// Brackets opened less brackets closed, outside quotes.
fn bracket_balance(code: &str) -> i32 {
    let (mut balance, mut quote) = (0, None);
    let mut bytes = code.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            (b'\\', _) => _ = bytes.next(),
            (_, Some(open)) if byte == open => quote = None,
            (b'"' | b'\'' | b'`', None) => quote = Some(byte),
            (b'(' | b'[' | b'{', None) => balance += 1,
            (b')' | b']' | b'}', None) => balance -= 1,
            _ => {}
        }
    }
    balance
}
