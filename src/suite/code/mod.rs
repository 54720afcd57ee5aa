//! What a test's code says: its assertions, and a digest of it.
//!
//! This takes a parse of its own, and is no part of an `Outline`, so only a rule that asks for it pays for it.

mod form;
#[cfg(test)]
pub mod tests;

use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::lang::Language;
use super::outline::node::Node;
use super::outline::vocabulary::Vocabulary;
use super::outline::{Outline, TestCase};

/// The code of one test file. Ask it about one test with [`FileCode::of`].
#[derive(Default)]
pub struct FileCode {
    /// This list and the next two are in source order.
    assertions: Vec<Assertion>,
    tokens: Vec<CodeToken>,
    /// Where each syntax error starts.
    errors: Vec<u32>,
}

/// What one test is made of. That of a group takes in everything inside the group.
pub struct TestCode<'file> {
    pub assertions: &'file [Assertion],
    /// Of its body and its table of cases. Its title, comments, docstring, spacing and quotes make no difference.
    pub digest: u64,
}

/// One assertion in a test.
#[derive(Clone, Debug)]
pub struct Assertion {
    /// In bytes of the file's text.
    pub span: Range<u32>,
    pub line: u32,
    /// Its comparison and expected values, with `_` for whatever is only named: `_ == 5` for `assert door.tries == 5`.
    /// Reformatting, renaming and a new message leave it as it was.
    pub form: String,
}

/// A word, sign or string of the code.
struct CodeToken {
    start: u32,
    hash: u64,
    is_string: bool,
}

impl FileCode {
    /// `outline` is that of `text`. None if the text cannot be parsed.
    pub fn read(text: &str, language: Language, outline: &Outline) -> Option<Self> {
        let mut code = Self::default();
        if !language.has_tree() {
            code.read_steps(text, outline);
            return Some(code);
        }
        language.with_code(text, |root, vocabulary| {
            code.read_tokens(root, outline);
            code.read_assertions(root, vocabulary);
        })?;
        Some(code)
    }

    /// None if the case holds a syntax error, so that nothing sure can be said of it.
    pub fn of(&self, case: &TestCase) -> Option<TestCode<'_>> {
        if !within(&self.errors, &case.span, |&start| start).is_empty() {
            return None;
        }
        let body = case.head.end..case.span.end;
        let mut digest = Xxh3::new();
        for token in self.table_of(case).chain(within(&self.tokens, &body, |token| token.start)) {
            digest.update(&token.hash.to_le_bytes());
        }
        Some(TestCode { assertions: self.assertions_of(case), digest: digest.digest() })
    }

    /// Those that could be read, even beside a syntax error.
    pub fn assertions_of(&self, case: &TestCase) -> &[Assertion] {
        within(&self.assertions, &(case.head.end..case.span.end), |assertion| assertion.span.start)
    }

    /// The head of a parameterised test, without its title: the name, or else the last string.
    fn table_of(&self, case: &TestCase) -> impl Iterator<Item = &CodeToken> {
        let head = if case.is_parameterised { within(&self.tokens, &case.head, |token| token.start) } else { &[] };
        let name = xxh3_64(case.title.to_string().as_bytes());
        let title = head.iter().rfind(|token| token.hash == name).or(head.iter().rfind(|token| token.is_string));
        head.iter().filter(move |token| title.is_none_or(|title| title.start != token.start))
    }

    fn read_tokens(&mut self, root: Node<'_>, outline: &Outline) {
        root.visit(|node| {
            if node.is_error() {
                self.errors.push(node.start());
            }
            if !node.is_string() && !node.is_leaf() {
                return true;
            }
            // Formatters add and remove these.
            let is_optional = matches!(node.text().trim(), "" | "," | ";" | "(" | ")" | "\\");
            if !is_optional && outline.comment_at(node.start()).is_none() {
                let text = node.text().trim_matches(['"', '\'', '`']).replace('\r', "");
                let hash = xxh3_64(text.as_bytes());
                self.tokens.push(CodeToken { start: node.start(), hash, is_string: node.is_string() });
            }
            false
        });
    }

    fn read_assertions(&mut self, root: Node<'_>, vocabulary: &Vocabulary) {
        for assertion in vocabulary.assertions_in(root) {
            let form = form::normal_form(&assertion, vocabulary);
            self.assertions.push(Assertion { span: assertion.node.span(), line: assertion.node.line(), form });
        }
    }

    /// Gherkin has no tree. Its assertions are the steps from `Then` on, which are only known in English.
    fn read_steps(&mut self, text: &str, outline: &Outline) {
        let mut end = 0;
        let mut is_outcome = false;
        for (index, line) in text.split_inclusive('\n').enumerate() {
            end += line.len() as u32;
            let start = end - line.trim_start().len() as u32;
            let Some(keyword) = line.split_whitespace().next() else { continue };
            if outline.comment_at(start).is_some() {
                continue;
            }
            for word in line.split_whitespace() {
                self.tokens.push(CodeToken { start, hash: xxh3_64(word.as_bytes()), is_string: false });
            }
            is_outcome = keyword == "Then" || (is_outcome && matches!(keyword, "And" | "But" | "*" | "|"));
            if is_outcome {
                let span = start..start + line.trim().len() as u32;
                self.assertions.push(Assertion { span, line: index as u32 + 1, form: form::values_in_step(line) });
            }
        }
    }
}

/// Those of the ordered `items` that start in `span`.
fn within<'a, T>(items: &'a [T], span: &Range<u32>, start_of: impl Fn(&T) -> u32) -> &'a [T] {
    let from_first = &items[items.partition_point(|item| start_of(item) < span.start)..];
    &from_first[..from_first.partition_point(|item| start_of(item) < span.end)]
}
