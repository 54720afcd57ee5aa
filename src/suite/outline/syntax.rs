//! tree-sitter, within limits, and the kinds of node that the grammars have in common.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::{ControlFlow, Range};

use serde::{Deserialize, Serialize};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

pub const DEEPEST: usize = 2_000;
const LONGEST_LINE: usize = 100_000;
/// The parser's work is counted, never timed, so that every machine gives the same answer.
const STEPS_PER_BYTE: usize = 10;
const READS_PER_BYTE: usize = 32;
/// So that a small file can afford to recover from its errors.
const SPARE_STEPS: usize = 300_000;
/// Python's lexer reads from each line of a run of comments to the run's end. This allows about 1,000 such lines.
const SPARE_READS: usize = 64_000_000;
/// How often tree-sitter reports progress.
const STEPS_PER_REPORT: usize = 100;
const CHUNK: usize = 1_024;

/// Why a file was not parsed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParseLimit {
    LongLine { line: u32 },
    Nesting { line: u32 },
    Work,
}

impl fmt::Display for ParseLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LongLine { line } => write!(f, "looks minified (line {line} is over {LONGEST_LINE} bytes long)"),
            Self::Nesting { line } => write!(f, "is nested too deeply (over {DEEPEST} levels at line {line})"),
            Self::Work => {
                f.write_str("takes too much work to parse (many syntax errors, or a very long run of comments)")
            }
        }
    }
}

pub fn check_lines(text: &str) -> Result<(), ParseLimit> {
    let long = (text.len() > LONGEST_LINE).then(|| text.lines().position(|line| line.len() > LONGEST_LINE));
    long.flatten().map_or(Ok(()), |index| Err(ParseLimit::LongLine { line: index as u32 + 1 }))
}

pub fn parse(text: &str, grammar: &tree_sitter::Language) -> Result<Tree, ParseLimit> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
    let (most_steps, most_reads) =
        (text.len() * STEPS_PER_BYTE + SPARE_STEPS, text.len() * READS_PER_BYTE + SPARE_READS);
    let (steps, reads) = (Cell::new(0), Cell::new(0));
    let is_spent = || steps.get() > most_steps || reads.get() > most_reads;
    // A lexer that scans to the end again and again takes few steps, but shows in what it reads.
    let mut end = text.len();
    let mut read = |offset: usize, _| {
        if is_spent() {
            end = end.min(offset);
        }
        let chunk: &[u8] = match text.as_bytes().get(offset..end.min(offset + CHUNK)) {
            // Kotlin's lexer never returns from an annotation that the input ends in.
            Some([]) => b"\n",
            chunk => chunk.unwrap_or_default(),
        };
        reads.set(reads.get() + chunk.len());
        chunk
    };
    let mut progress = |_: &ParseState| {
        steps.set(steps.get() + STEPS_PER_REPORT);
        if is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also forgets a parse that was cut short.
        parser.set_language(grammar).expect("the grammars are built for this tree-sitter");
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
    });
    tree.filter(|_| !is_spent()).ok_or(ParseLimit::Work)
}

/// A node with its text. It offers no parent or sibling, which tree-sitter finds by searching from the root.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    inner: tree_sitter::Node<'a>,
    source: &'a str,
    kind: &'a str,
}

impl<'a> Node<'a> {
    pub fn new(inner: tree_sitter::Node<'a>, source: &'a str) -> Self {
        Self { inner, source, kind: inner.kind() }
    }

    pub fn kind(self) -> &'a str {
        self.kind
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.start() as usize..self.end() as usize).unwrap_or_default()
    }

    pub fn start(self) -> u32 {
        self.inner.start_byte().min(self.source.len()) as u32
    }

    /// The parser is shown one more line break than the source has.
    pub fn end(self) -> u32 {
        self.inner.end_byte().min(self.source.len()) as u32
    }

    pub fn span(self) -> Range<u32> {
        self.start()..self.end()
    }

    pub fn line(self) -> u32 {
        self.inner.start_position().row as u32 + 1
    }

    pub fn is_multiline(self) -> bool {
        self.inner.start_position().row != self.inner.end_position().row
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.inner.child_by_field_name(name).map(|inner| Self::new(inner, self.source))
    }

    /// Every child but the comments, with punctuation and keywords.
    pub fn tokens(self) -> impl Iterator<Item = Self> {
        let mut cursor = self.inner.walk();
        let mut has_more = cursor.goto_first_child();
        let all = std::iter::from_fn(move || {
            let node = has_more.then(|| Self::new(cursor.node(), self.source))?;
            has_more = cursor.goto_next_sibling();
            Some(node)
        });
        all.filter(|node| !node.is_comment())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tokens().filter(|node| node.inner.is_named())
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().find(|node| node.kind == kind)
    }

    /// Whether `test` holds here or below. It answers `None` to have the node's children tried.
    pub fn any(self, mut test: impl FnMut(Self) -> Option<bool>) -> bool {
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            match test(node) {
                Some(true) => return true,
                Some(false) => {}
                None => pending.extend(node.children()),
            }
        }
        false
    }

    /// The name and value of a keyword argument or a pair.
    pub fn keyword(self) -> Option<(&'a str, Self)> {
        let is_pair = matches!(self.kind, "pair" | "element_value_pair") || self.kind.ends_with("argument");
        let mut parts = is_pair.then(|| self.children())?;
        Some((parts.next()?.text().trim_matches(['"', '\'', ':']), parts.next()?))
    }

    pub fn is_comment(self) -> bool {
        matches!(self.kind, "comment" | "line_comment" | "block_comment" | "documentation_comment")
    }

    pub fn is_string(self) -> bool {
        self.inner.is_named()
            && (matches!(
                self.kind,
                "string" | "template_string" | "chained_string" | "interpolated_string_expression" | "heredoc_body"
            ) || self.kind.ends_with("string_literal"))
    }

    pub fn is_call(self) -> bool {
        matches!(
            self.kind,
            "call"
                | "call_expression"
                | "infix_expression"
                | "invocation_expression"
                | "macro_invocation"
                | "method_invocation"
                | "new_expression"
                | "object_creation_expression"
        )
    }

    pub fn is_closure(self) -> bool {
        matches!(
            self.kind,
            "arrow_function" | "function_expression" | "generator_function" | "func_literal" | "lambda_literal"
        )
    }

    /// Whether it only holds statements, or an expression, which run in order and without condition.
    pub fn is_sequence(self) -> bool {
        matches!(
            self.kind,
            "arrow_expression_clause"
                | "await"
                | "await_expression"
                | "block"
                | "block_body"
                | "body_statement"
                | "do_block"
                | "expression_list"
                | "expression_statement"
                | "function_body"
                | "lambda_literal"
                | "parenthesized_expression"
                | "source_file"
                | "statement_block"
                | "statement_list"
        )
    }

    pub fn is_true(self) -> bool {
        matches!(self.text().trim_matches(['(', ')']), "true" | "True" | "1")
    }

    pub fn is_false(self) -> bool {
        matches!(self.text().trim_matches(['(', ')']), "false" | "False")
    }

    /// Whether, as the value of an option such as `skip`, it turns the option on whatever happens.
    pub fn is_set(self) -> bool {
        self.text() == "true" || (self.is_string() && self.text().len() > 2)
    }
}
