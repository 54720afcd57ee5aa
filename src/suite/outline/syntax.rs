//! Parsing with tree-sitter, within limits that keep any file from taking long.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::kinds::NodeKinds;

/// In levels of the syntax tree.
pub const DEEPEST: usize = 2_000;
const LONGEST_LINE: usize = 100_000;
const STEPS_PER_BYTE: usize = 10;
const READS_PER_BYTE: usize = 32;
/// So that a small file can afford to recover from its errors.
const SPARE_STEPS: usize = 300_000;
/// Python's lexer reads from each line of a run of comments to the run's end. This allows about 1,000 such lines.
const SPARE_READS: usize = 64_000_000;
/// How often tree-sitter reports progress.
const STEPS_PER_REPORT: usize = 100;
/// How many bytes the lexer is handed at a time.
const CHUNK: usize = 1_024;

/// Why a file was not parsed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParseLimit {
    LongLine {
        line: u32,
    },
    Nesting {
        line: u32,
    },
    Work,
    /// acgate was built without the Cargo feature for the file's language.
    NoGrammar,
}

impl fmt::Display for ParseLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LongLine { line } => write!(f, "looks minified (line {line} is over {LONGEST_LINE} bytes long)"),
            Self::Nesting { line } => write!(f, "is nested too deeply (over {DEEPEST} levels at line {line})"),
            Self::Work => {
                f.write_str("takes too much work to parse (many syntax errors, or a very long run of comments)")
            }
            Self::NoGrammar => f.write_str("is in a language whose grammar this build of acgate leaves out"),
        }
    }
}

/// Refuses a text with a line so long that it must be minified.
pub fn check_lines(text: &str) -> Result<(), ParseLimit> {
    if text.len() <= LONGEST_LINE {
        return Ok(());
    }
    match text.lines().position(|line| line.len() > LONGEST_LINE) {
        Some(index) => Err(ParseLimit::LongLine { line: index as u32 + 1 }),
        None => Ok(()),
    }
}

/// A tree-sitter grammar, which a build may leave out. [`tree_grammar!`] makes one.
pub struct TreeGrammar {
    /// The Cargo feature that builds it.
    pub feature: &'static str,
    /// None in a build without that feature.
    pub load: Option<fn() -> tree_sitter::Language>,
    pub kinds: &'static NodeKinds,
}

/// Makes a [`TreeGrammar`]. `$language` is only compiled with `$feature`, so its crate can be an optional dependency.
macro_rules! tree_grammar {
    ($feature:literal, $language:path, $kinds:expr) => {
        $crate::suite::outline::syntax::TreeGrammar {
            feature: $feature,
            #[cfg(feature = $feature)]
            load: Some(|| $language.into()),
            #[cfg(not(feature = $feature))]
            load: None,
            kinds: $kinds,
        }
    };
}
pub(crate) use tree_grammar;

impl TreeGrammar {
    pub fn parse(&self, text: &str) -> Result<Tree, ParseLimit> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));

        let Some(load) = self.load else { return Err(ParseLimit::NoGrammar) };
        let budget = ParseBudget::for_text(text);
        let mut end = text.len();
        let mut read = |offset: usize, _| {
            // A lexer cannot be interrupted, so it is told that the text ends here.
            if budget.is_spent() {
                end = end.min(offset);
            }
            let chunk = chunk_at(&text.as_bytes()[..end], offset);
            budget.reads.update(|reads| reads + chunk.len());
            chunk
        };
        let mut progress = |_: &ParseState| {
            budget.steps.update(|steps| steps + STEPS_PER_REPORT);
            if budget.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let tree = PARSER.with_borrow_mut(|parser| {
            // This also forgets a parse that was cut short.
            parser.set_language(&load()).expect("the grammars are built for this tree-sitter");
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
        });
        match tree {
            Some(tree) if !budget.is_spent() => Ok(tree),
            _ => Err(ParseLimit::Work),
        }
    }
}

/// What the lexer is handed when it asks for the text at `offset`.
fn chunk_at(text: &[u8], offset: usize) -> &[u8] {
    if offset == text.len() {
        // Kotlin's lexer never returns from an annotation that the input ends in.
        return b"\n";
    }
    text.get(offset..text.len().min(offset + CHUNK)).unwrap_or_default()
}

/// The work that one parse has done, and may do. It is counted, never timed, so that every machine agrees.
struct ParseBudget {
    steps: Cell<usize>,
    most_steps: usize,
    /// In bytes. A lexer that scans to the end again and again takes few steps, but shows in what it reads.
    reads: Cell<usize>,
    most_reads: usize,
}

impl ParseBudget {
    fn for_text(text: &str) -> Self {
        Self {
            steps: Cell::new(0),
            most_steps: text.len() * STEPS_PER_BYTE + SPARE_STEPS,
            reads: Cell::new(0),
            most_reads: text.len() * READS_PER_BYTE + SPARE_READS,
        }
    }

    fn is_spent(&self) -> bool {
        self.steps.get() > self.most_steps || self.reads.get() > self.most_reads
    }
}
