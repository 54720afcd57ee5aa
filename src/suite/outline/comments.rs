//! What a language says about its comments: where they are, and what a test looks like inside one.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::names::NameList;

/// How a comment is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// To the end of its line, after `//` or `#`.
    Line,
    /// Between `/*` and `*/`, or Ruby's `=begin` and `=end`.
    Block,
    /// Describes what it is in, not what follows: a Python docstring, or Rust's `//!`.
    Docstring,
}

impl Style {
    /// `is_inner` is whether the grammar takes `comment` to describe what it is in.
    pub fn of(comment: &str, is_inner: bool) -> Self {
        if is_inner {
            Self::Docstring
        } else if comment.starts_with("/*") || comment.starts_with("=begin") {
            Self::Block
        } else {
            Self::Line
        }
    }
}

/// One comment as the grammar sees it, to which each line that starts with `//` is a comment of its own.
pub struct RawComment {
    pub span: Range<u32>,
    pub line: u32,
    pub style: Style,
}

impl RawComment {
    pub fn is_docstring(&self) -> bool {
        self.style == Style::Docstring
    }
}

/// A function that tells whether a line, without its comment marks and indentation, starts a test.
pub type IsOpener = dyn Fn(&str) -> bool;

/// An ASCII pattern for the first line of a test, such as `def test_\w*\(`. It finds tests that are commented out.
pub struct Opener {
    pattern: &'static str,
    /// Compiled when a comment first needs it.
    regex: OnceLock<Regex>,
}

impl Opener {
    pub const fn new(pattern: &'static str) -> Self {
        Self { pattern, regex: OnceLock::new() }
    }

    pub fn is_match(&self, line: &str) -> bool {
        // Most prose is told from code without compiling the pattern.
        let may_be_code =
            line.contains(['(', '@', '[', '{']) || line.contains(" do") || NameList("def* class*").has(line);
        may_be_code && self.regex().is_match(line.as_bytes())
    }

    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            let anchored = format!("^(?:{})", self.pattern);
            RegexBuilder::new(&anchored).unicode(false).build().expect("the pattern is valid")
        })
    }
}
