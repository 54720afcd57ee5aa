//! What a language found, and how that becomes an outline.

use std::cmp::Reverse;
use std::ops::Range;

use super::body::BodyVerdict;
use super::comments::{Comments, IsOpener, Remark, Style};
use super::reason::NotLive;
use super::title::Title;
use super::{CaseKind, Outline, TestCase, liveness};

/// An item as its own syntax shows it, before its surroundings have a say.
pub struct Declaration {
    pub kind: CaseKind,
    pub name: Title,
    pub label: Option<Title>,
    pub line: u32,
    pub head: Range<u32>,
    pub end: u32,
    pub is_parameterised: bool,
    pub verdict: BodyVerdict,
    /// A class or module that is only a group if it turns out to have tests.
    pub is_tentative: bool,
    /// A class whose tests run only if another inherits them.
    pub needs_heir: bool,
    /// The classes that it inherits from.
    pub bases: Vec<String>,
    /// A group that calls code which may declare tests. That is believed only if it has none of its own.
    pub may_borrow: bool,
    /// Where a later item of the same name would replace this one: the start of their common block.
    pub block: Option<u32>,
}

impl Declaration {
    pub fn new(kind: CaseKind, name: Title, line: u32, head: Range<u32>, end: u32) -> Self {
        Self {
            kind,
            name,
            label: None,
            line,
            head,
            end,
            is_parameterised: false,
            verdict: BodyVerdict::Live,
            is_tentative: false,
            needs_heir: false,
            bases: Vec::new(),
            may_borrow: false,
            block: None,
        }
    }

    pub fn skip_if(&mut self, is_skipped: bool) {
        if is_skipped {
            self.verdict = BodyVerdict::Skipped;
        }
    }
}

/// Each list may be in any order.
pub struct RawOutline<'text> {
    text: &'text str,
    pub is_opener: Box<IsOpener>,
    remarks: Vec<Remark>,
    pub found: Vec<Declaration>,
    pub namespaces: Vec<(Range<u32>, String)>,
    /// The line that skips the whole file.
    pub skipped_at: Option<u32>,
    pub excluded: Vec<(Range<u32>, NotLive)>,
    pub explained: Vec<(Range<u32>, NotLive)>,
    pub tokens: Vec<Range<u32>>,
    pub test_code: Vec<Range<u32>>,
}

impl<'text> RawOutline<'text> {
    pub fn new(text: &'text str, is_opener: impl Fn(&str) -> bool + 'static) -> Self {
        Self {
            text,
            is_opener: Box::new(is_opener),
            remarks: Vec::new(),
            found: Vec::new(),
            namespaces: Vec::new(),
            skipped_at: None,
            excluded: Vec::new(),
            explained: Vec::new(),
            tokens: Vec::new(),
            test_code: Vec::new(),
        }
    }

    pub fn add_comment(&mut self, span: Range<u32>, line: u32, style: Style) {
        let text = self.text.get(span.start as usize..span.end as usize).unwrap_or_default().trim_end();
        let span = span.start..span.start + text.len() as u32;
        if text.starts_with("/*") || style == Style::Block {
            self.tokens.push(span.clone());
        }
        if !text.is_empty() {
            self.remarks.push(Remark { span, line, style });
        }
    }

    pub fn finish(mut self) -> Outline {
        let comments = Comments::gather(self.text, self.remarks, &self.is_opener);
        self.found.sort_by_key(|found| (found.head.start, Reverse(found.end)));
        let mut items = nest(&self.found, &comments);
        liveness::settle(&mut items, &self.found, self.skipped_at);
        let with_comments = |code: Range<u32>| {
            let start = comments.list[comments.leading(code.start, 0)].first().map(|comment| comment.span.start);
            let end = comments.trailing(code.end).map(|index| comments.list[index].span.end);
            (start.unwrap_or(code.start)..end.unwrap_or(code.end), ())
        };
        let mut outline = Outline {
            cases: items,
            namespaces: self.namespaces.into_iter().collect(),
            test_code: self.test_code.into_iter().map(with_comments).collect(),
            tokens: self.tokens.into_iter().map(|token| (token.start + 1..token.end, ())).collect(),
            explained: comments
                .header()
                .map(|span| (span, NotLive::Header))
                .into_iter()
                .chain(self.explained)
                .collect(),
            excluded: self.excluded.into_iter().chain(comments.commented_out.iter().cloned()).collect(),
            comments: Vec::new(),
        };
        let mut list = comments.list;
        for (index, comment) in list.iter_mut().enumerate() {
            let Some(holder) = outline.case_at(comment.span.start) else { continue };
            let (item, start) = (&mut outline.cases[holder], comment.span.start);
            let is_in_body = (item.head.end..self.found[holder].end).contains(&start);
            comment.parent = if is_in_body { Some(holder) } else { item.group };
            let is_on_first_line = || !self.text.as_bytes()[item.head.end as usize..start as usize].contains(&b'\n');
            if !is_in_body || comment.is_docstring || is_on_first_line() {
                item.about.push(index);
            }
        }
        Outline { comments: list, ..outline }
    }
}

/// Gives each item its parent, and a span that takes in its comments.
fn nest(found: &[Declaration], comments: &Comments<'_>) -> Vec<TestCase> {
    let mut items: Vec<TestCase> = Vec::with_capacity(found.len());
    let mut open: Vec<usize> = Vec::new();
    for (index, this) in found.iter().enumerate() {
        // Comments before this are another item's.
        let mut floor = 0;
        while let Some(closed) = open.pop_if(|&mut outer| found[outer].end <= this.head.start) {
            items[closed].span.end = items[closed].span.end.min(this.head.start);
            floor = items[closed].span.end;
        }
        let parent = open.last().copied();
        let floor = floor.max(parent.map_or(0, |parent| found[parent].head.start));
        let start = comments.list[comments.leading(this.head.start, floor)].first().map(|first| first.span.start);
        let end = comments.trailing(this.end).map_or(this.end, |index| comments.list[index].span.end);
        items.push(TestCase {
            kind: this.kind,
            group: parent,
            line: this.line,
            title: this.name.clone(),
            label: this.label.clone(),
            is_parameterised: this.is_parameterised,
            bases: this.bases.clone(),
            span: start.unwrap_or(this.head.start)..parent.map_or(end, |parent| end.min(items[parent].span.end)),
            head: this.head.clone(),
            about: Vec::new(),
            not_live: None,
        });
        open.push(index);
    }
    items
}
