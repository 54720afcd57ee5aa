//! The comments and nesting of a language that is not parsed, guessed from line starts and indentation.
//!
//! It serves `context` and `fix`, and is never evidence that a test is live.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::case::{CaseKind, TestCase};
use super::model::{Comment, Outline};
use super::reason::NotLive;
use super::title::Title;

const COMMENT_MARKS: [&str; 6] = ["//", "/*", "#", "--", ";", "%"];
/// Code that starts like a comment.
const HASH_CODE: [&str; 9] = ["#[", "#!", "#include", "#import", "#if", "#endif", "#define", "#expect", "#require"];

impl Outline {
    pub fn sketch(text: &str) -> Self {
        let mut sketcher = Sketcher::default();
        let depths = line_depths(text);
        let mut line_start = 0;
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let content = line.trim();
            let indent = indent_of(line);
            let start = (line_start + indent) as u32;
            let span = start..start + content.len() as u32;
            sketcher.read(&SketchLine { number: index as u32 + 1, content, span, indent, depth: depths[index] });
            line_start += line.len();
        }
        sketcher.outline
    }
}

/// One line of the file.
struct SketchLine<'text> {
    number: u32,
    /// Without the white space around it.
    content: &'text str,
    /// The bytes of `content`.
    span: Range<u32>,
    indent: usize,
    /// The indentation that decides what it is nested in. See `line_depths`.
    depth: usize,
}

impl SketchLine<'_> {
    /// Whether it is still part of a case or attribute that is indented as far as it is, as a closing bracket is.
    fn is_delimiter(&self) -> bool {
        self.content.starts_with(['}', ')', ']', '{']) || self.content == "end"
    }
}

/// Whether a line is code or part of a comment.
#[derive(Clone, Copy, PartialEq)]
enum SketchLineKind {
    Code,
    StartsComment,
    ContinuesComment,
}

/// A case whose last line is still to come.
struct SketchedCase {
    index: usize,
    indent: usize,
}

/// The comments and attributes that have been read since the last line of code. They belong to the next case.
struct Preamble {
    start: u32,
    /// The index that the first of its comments has, or would have.
    first_comment: usize,
    first_attribute_start: Option<u32>,
}

/// What the last line left open by ending with a bracket.
enum Unfinished {
    /// The head of this case, whose title may be on the next line.
    Head { case: usize },
    /// An attribute, whose arguments are indented further than this.
    Attribute { indent: usize },
}

/// Builds a sketch, one line at a time.
#[derive(Default)]
struct Sketcher {
    outline: Outline,
    /// From the outside in.
    open_cases: Vec<SketchedCase>,
    preamble: Option<Preamble>,
    unfinished: Option<Unfinished>,
    is_in_block_comment: bool,
    is_after_comment: bool,
}

impl Sketcher {
    fn read(&mut self, line: &SketchLine<'_>) {
        let line_kind = self.track_comments(line.content);
        if line.content.is_empty() {
            return;
        }
        if line_kind != SketchLineKind::ContinuesComment {
            self.close_cases_before(line);
        }
        for open in &self.open_cases {
            self.outline.cases[open.index].span.end = line.span.end;
        }

        match self.unfinished.take() {
            Some(Unfinished::Head { case }) if line.content.starts_with(['"', '\'']) => {
                self.outline.cases[case].head.end = line.span.end;
            }
            Some(Unfinished::Attribute { indent }) if line.indent > indent => {
                self.unfinished = Some(Unfinished::Attribute { indent });
                return;
            }
            Some(Unfinished::Attribute { .. }) if line.is_delimiter() => return,
            _ => {}
        }

        match (line_kind, self.outline.comments.last_mut()) {
            (SketchLineKind::Code, _) => self.read_code(line),
            (SketchLineKind::ContinuesComment, Some(comment)) => comment.span.end = line.span.end,
            (SketchLineKind::ContinuesComment, None) | (SketchLineKind::StartsComment, _) => self.add_comment(line),
        }
    }

    /// Tells what kind of line the next one is, and notes whether a comment goes on after it.
    fn track_comments(&mut self, content: &str) -> SketchLineKind {
        let opens_block = content.starts_with("/*");
        let kind = if self.is_in_block_comment {
            SketchLineKind::ContinuesComment
        } else if !is_comment(content) {
            SketchLineKind::Code
        } else if self.is_after_comment && !opens_block {
            SketchLineKind::ContinuesComment
        } else {
            SketchLineKind::StartsComment
        };
        self.is_after_comment = kind != SketchLineKind::Code;
        self.is_in_block_comment = (self.is_in_block_comment || opens_block) && !content.contains("*/");
        kind
    }

    /// Closes the cases that `line` is not indented far enough to be in.
    fn close_cases_before(&mut self, line: &SketchLine<'_>) {
        let depth = if line.is_delimiter() { line.depth + 1 } else { line.depth };
        let still_open = self.open_cases.partition_point(|open| open.indent < depth);
        self.open_cases.truncate(still_open);
    }

    fn read_code(&mut self, line: &SketchLine<'_>) {
        let is_in_test = self.innermost_case().is_some_and(|case| self.outline.cases[case].kind != CaseKind::Group);
        if !is_in_test && let Some(kind) = kind_opened_by(line.content) {
            self.add_case(kind, line);
        } else if line.content.starts_with(['@', '[', '#']) {
            self.add_attribute(line);
        } else {
            self.preamble = None;
        }
    }

    fn add_comment(&mut self, line: &SketchLine<'_>) {
        self.preamble = Some(self.take_preamble(line));
        let parent = self.innermost_case();
        self.outline.comments.push(Comment { span: line.span.clone(), parent, is_docstring: false });
    }

    fn add_attribute(&mut self, line: &SketchLine<'_>) {
        let mut preamble = self.take_preamble(line);
        preamble.first_attribute_start.get_or_insert(line.span.start);
        self.preamble = Some(preamble);
        if line.content.ends_with(['(', '[']) {
            self.unfinished = Some(Unfinished::Attribute { indent: line.indent });
        }
    }

    fn add_case(&mut self, kind: CaseKind, line: &SketchLine<'_>) {
        let preamble = self.take_preamble(line);
        let index = self.outline.cases.len();
        self.outline.cases.push(TestCase {
            kind,
            group: self.innermost_case(),
            line: line.number,
            title: Title::plain(line.content),
            label: None,
            is_parameterised: false,
            bases: Vec::new(),
            span: preamble.start..line.span.end,
            head: preamble.first_attribute_start.unwrap_or(line.span.start)..line.span.end,
            about: (preamble.first_comment..self.outline.comments.len()).collect(),
            not_live: Some(NotLive::Outside),
        });
        self.open_cases.push(SketchedCase { index, indent: line.indent });
        if line.content.ends_with('(') {
            self.unfinished = Some(Unfinished::Head { case: index });
        }
    }

    /// The preamble so far, or else an empty one that starts at `line`.
    fn take_preamble(&mut self, line: &SketchLine<'_>) -> Preamble {
        self.preamble.take().unwrap_or(Preamble {
            start: line.span.start,
            first_comment: self.outline.comments.len(),
            first_attribute_start: None,
        })
    }

    fn innermost_case(&self) -> Option<usize> {
        self.open_cases.last().map(|open| open.index)
    }
}

/// Each line's indentation, except that a line comment or `#if` at the margin is as deep as the code after it.
fn line_depths(text: &str) -> Vec<usize> {
    let mut depths = Vec::new();
    let mut indent_of_code_below = 0;
    for line in text.split_inclusive('\n').rev() {
        let content = line.trim();
        let indent = indent_of(line);
        if !content.is_empty() && !content.starts_with('#') && !is_comment(content) {
            indent_of_code_below = indent;
        }
        depths.push(if indent == 0 && !content.starts_with("/*") { indent_of_code_below } else { indent });
    }
    depths.reverse();
    depths
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_comment(content: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| content.starts_with(mark))
        && !HASH_CODE.iter().any(|code| content.starts_with(code))
}

/// Whether a line of code starts a test or a group. Any function is taken for a test.
fn kind_opened_by(content: &str) -> Option<CaseKind> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let modifiers = r"(?:(?:@\w+(?:\((?u:[^)])*\))?|public|private|final|static|override|async|local) +)*";
        let group = r"(?i:describe|context|group|suite)|class|struct|extension|defmodule|object|namespace|(?:void|Future<void>) main";
        let test = r"(?i:it|test\w*|scenario|specify)|@test|func|function|def|fn|sub|deftest";
        Regex::new(&format!(r"(?-u)^{modifiers}\(?(?:({group})|(?:{test}))\b")).expect("valid")
    });
    let group_keyword = OPENING.captures(content)?.get(1);
    Some(if group_keyword.is_some() { CaseKind::Group } else { CaseKind::Test })
}
