//! One file's text to its tests, groups and comments, and whether a place in it is on a live test.
//!
//! `syntax` parses, `walk` shows the tree to the language's file in `lang`, and `draft` nests what was found and
//! hands out the comments. Nothing recurses, so no input can overflow the stack.

pub mod body;
pub mod chain;
pub mod comments;
pub mod draft;
mod literal;
mod liveness;
mod lookup;
pub mod names;
pub mod reason;
mod sketch;
pub mod syntax;
#[cfg(test)]
mod tests;
pub mod title;
pub mod walk;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::lang::Language;
use reason::NotLive;
use syntax::ParseLimit;
use title::Title;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// In source order, parents first.
    pub cases: Vec<TestCase>,
    /// In source order.
    pub comments: Vec<Comment>,
    /// The Java or Kotlin package, or the C# namespace, of each place.
    namespaces: Regions<String>,
    /// Places that count for nothing even inside a live test.
    excluded: Regions<NotLive>,
    /// Places outside the tests for which there is a better reason than that.
    explained: Regions<NotLive>,
    tokens: Regions<()>,
    test_code: Regions<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CaseKind {
    Test,
    Group,
    /// A helper, hook or fixture outside any test.
    Helper,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TestCase {
    pub kind: CaseKind,
    pub group: Option<usize>,
    /// The line of the name, or of the call that takes the title.
    pub line: u32,
    pub title: Title,
    /// What results may call it in place of its name.
    pub label: Option<Title>,
    /// Whether its results carry suffixes.
    pub is_parameterised: bool,
    /// The simple names of the classes that it inherits from.
    pub bases: Vec<String>,
    /// From the first leading comment or attribute to the end of the body, or of a comment on that line.
    pub span: Range<u32>,
    /// Attributes, tags and title, without leading comments or the body.
    pub head: Range<u32>,
    /// Its leading comments, its docstring and the comments on its own lines, as ascending indexes.
    pub about: Vec<usize>,
    /// `None` for a live test, and for a group that holds or inherits one.
    pub not_live: Option<NotLive>,
}

/// Adjacent line comments are one comment, except that a commented-out test ends one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Comment {
    pub span: Range<u32>,
    /// The innermost item whose body holds it.
    pub parent: Option<usize>,
    pub is_docstring: bool,
}

impl Outline {
    pub fn parse(text: &str, language: Language) -> Result<Self, ParseLimit> {
        Ok(language.read(text)?.finish())
    }

    /// The live test or group that a reference at `offset` belongs to, or why there is none.
    pub fn standing(&self, offset: u32) -> Result<usize, NotLive> {
        if let Some(reason) = self.excluded.at(offset) {
            return Err(reason.clone());
        }
        match self.case_at(offset).map(|index| (index, &self.cases[index])) {
            Some((index, item)) if item.kind != CaseKind::Group || self.is_on(item, offset) => {
                item.not_live.clone().map_or(Ok(index), Err)
            }
            _ => Err(self.explained.at(offset).cloned().unwrap_or(NotLive::Outside)),
        }
    }

    /// The innermost item whose span holds `offset`.
    pub fn case_at(&self, offset: u32) -> Option<usize> {
        let last = self.cases.partition_point(|item| item.span.start <= offset).checked_sub(1);
        std::iter::successors(last, |&index| self.cases[index].group)
            .find(|&index| self.cases[index].span.contains(&offset))
    }

    pub fn namespace_at(&self, offset: u32) -> &str {
        self.namespaces.at(offset).map_or("", String::as_str)
    }

    /// The comment that holds `offset`.
    pub fn comment_at(&self, offset: u32) -> Option<usize> {
        let index = self.comments.partition_point(|comment| comment.span.end <= offset);
        self.comments.get(index).is_some_and(|comment| comment.span.start <= offset).then_some(index)
    }

    /// Whether `offset` is in Rust that is only compiled for tests, or in the comments that lead up to it.
    pub fn is_test_code(&self, offset: u32) -> bool {
        self.test_code.at(offset).is_some()
    }

    /// Whether a line inserted at `offset` would become part of a string, JSX or a block comment.
    pub fn is_inside_token(&self, offset: u32) -> bool {
        self.tokens.at(offset).is_some()
    }

    fn is_on(&self, group: &TestCase, offset: u32) -> bool {
        group.head.contains(&offset)
            || self.comment_at(offset).is_some_and(|comment| group.about.binary_search(&comment).is_ok())
    }
}

/// Disjoint, ascending ranges with a value each.
#[derive(Debug, Serialize, Deserialize)]
struct Regions<T>(Vec<(Range<u32>, T)>);

impl<T> Regions<T> {
    fn at(&self, offset: u32) -> Option<&T> {
        let (range, value) = self.0.get(self.0.partition_point(|(range, _)| range.end <= offset))?;
        range.contains(&offset).then_some(value)
    }
}

impl<T> Default for Regions<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Where ranges overlap, the one that starts first keeps the overlap.
impl<T> FromIterator<(Range<u32>, T)> for Regions<T> {
    fn from_iter<I: IntoIterator<Item = (Range<u32>, T)>>(regions: I) -> Self {
        let mut regions: Vec<_> = regions.into_iter().collect();
        regions.sort_by_key(|(range, _)| range.start);
        let mut end = 0;
        regions.retain_mut(|(range, _)| {
            range.start = range.start.max(end);
            end = end.max(range.end);
            range.start < range.end
        });
        Self(regions)
    }
}
