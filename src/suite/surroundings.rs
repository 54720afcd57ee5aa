//! `context: true`: the texts around each reference that may name its instance. Which instances exist is not known here.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::outline::{CaseKind, Outline};
use super::references::Reference;

/// On a longer line, which is generated, being on the same line means nothing.
const LONGEST_LINE: usize = 2000;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub passages: Vec<Passage>,
    /// Tests, groups and helpers, each linked to the one around it; and sections, each to the one before.
    pub scopes: Vec<Scope>,
    /// The comments that may be the header, in order.
    pub header: Vec<u32>,
    /// One for each reference. None where its line is too long.
    pub spots: Vec<Option<ReferenceSite>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// Lines on which a name or a key is enough.
    pub open: Vec<PassageLine>,
    /// Lines that may hold a path or `Feature:`, which then outrank the others.
    pub explicit: Vec<PassageLine>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PassageLine {
    pub number: u32,
    pub text: String,
}

/// A line that has only moved names the same instances.
impl PartialEq for PassageLine {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub passages: Vec<u32>,
    pub next: Option<u32>,
    pub is_helper: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ReferenceSite {
    pub line: u32,
    /// The comment that holds the reference.
    pub comment: Option<u32>,
    pub item: Option<u32>,
    pub section: Option<u32>,
    /// The number directly before the reference or its list, as in `#1744 AC-7`.
    pub ticket: Option<CompactString>,
}

impl Surroundings {
    pub fn scan(text: &str, outline: &Outline, is_rust: bool, references: &[Reference]) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut reader = Reader { text, outline, starts, found: Self::default(), known: FxHashMap::default() };
        let sections = reader.sections();
        reader.found.header = header(text, outline, is_rust).map(|comment| reader.comment(comment)).collect();
        let spots = references.iter().zip(tickets(text, references));
        reader.found.spots = spots.map(|(reference, ticket)| reader.spot(reference, ticket, &sections)).collect();
        reader.found
    }
}

/// For each reference, the ticket number before it. A bare number is none, or `returns 404 (AC-1)` would have one.
fn tickets<'a>(text: &'a str, references: &'a [Reference]) -> impl Iterator<Item = Option<&'a str>> {
    static TICKET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:#|(?i-u:issue|bug|ticket|story|spec)[ _-]?)([0-9]+)[a-z]?[ \t(),:/*`_—–-]*$").expect("valid")
    });
    references.iter().scan((0, None), move |(end, ticket), reference| {
        let start = reference.offset as usize;
        let before = text.get(text.floor_char_boundary(start.saturating_sub(40)).max(*end)..start).unwrap_or_default();
        let is_in_list = before.replace("and", "").chars().all(|c| " ,/&+.…–-〜～~、".contains(c));
        if !is_in_list {
            *ticket = TICKET.captures(before).and_then(|found| found.get(1)).map(|number| number.as_str());
        }
        // The `2` of `AC-1/2` is shorter than its ID.
        let is_written = |c: &u8| c.is_ascii_alphanumeric() || b"-_.".contains(c);
        *end = start + text.as_bytes()[start..].iter().copied().take(reference.id.len()).take_while(is_written).count();
        Some(*ticket)
    })
}

/// The comments above the first test, group or function; in Rust, only those that open the file.
fn header<'a>(text: &'a str, outline: &'a Outline, is_rust: bool) -> impl Iterator<Item = usize> + 'a {
    let end = outline.cases.first().map_or(u32::MAX, |item| item.head.start);
    let opens_file = move |&at: &usize| {
        let before = at.checked_sub(1).map_or(0, |previous| outline.comments[previous].span.end);
        let gap = text.get(before as usize..outline.comments[at].span.start as usize).unwrap_or_default();
        !is_rust || gap.lines().all(|line| line.trim().is_empty() || line.starts_with("#!"))
    };
    (0..outline.comments.len()).take_while(move |at| outline.comments[*at].span.start < end && opens_file(at))
}

#[derive(PartialEq, Eq, Hash)]
enum PassageOrigin {
    Line(u32),
    Comment(usize),
    Item(usize),
}

/// A ruled comment: where it starts to apply, where it stops, and its scope.
struct RuledSection {
    start: u32,
    end: u32,
    scope: u32,
    /// The nearest earlier one that outlasts it.
    outer: Option<usize>,
}

struct Reader<'a> {
    text: &'a str,
    outline: &'a Outline,
    starts: Vec<usize>,
    found: Surroundings,
    known: FxHashMap<PassageOrigin, u32>,
}

impl Reader<'_> {
    fn lines(&self, span: &std::ops::Range<u32>) -> impl Iterator<Item = (u32, &str)> {
        let first = self.starts.partition_point(|start| *start <= span.start as usize) as u32;
        let lines = self.text.get(span.start as usize..span.end as usize).unwrap_or_default().lines();
        (first..)
            .zip(lines)
            .filter(|(_, text)| !text.contains("acgate-instance:") && text.contains(char::is_alphanumeric))
    }

    fn add(&mut self, passage: Passage) -> u32 {
        self.found.passages.push(passage);
        self.found.passages.len() as u32 - 1
    }

    fn add_scope(&mut self, scope: Scope) -> u32 {
        self.found.scopes.push(scope);
        self.found.scopes.len() as u32 - 1
    }

    fn comment(&mut self, at: usize) -> u32 {
        if let Some(&known) = self.known.get(&PassageOrigin::Comment(at)) {
            return known;
        }
        let span = &self.outline.comments[at].span;
        let may_be_explicit = |(_, text): &(u32, &str)| {
            let words = text.trim_matches(|c: char| !c.is_alphanumeric());
            words.contains(['/', '\\']) || words.contains(".md") || text.contains("Feature")
        };
        let (open, explicit) = (self.lines(span).take(1).map(line), self.lines(span).filter(may_be_explicit).map(line));
        let passage = Passage { open: open.collect(), explicit: explicit.collect() };
        let index = self.add(passage);
        *self.known.entry(PassageOrigin::Comment(at)).or_insert(index)
    }

    fn item(&mut self, at: usize) -> u32 {
        let lineage = std::iter::successors(Some(at), |&item| self.outline.cases[item].group);
        let unknown: Vec<usize> =
            lineage.take_while(|&item| !self.known.contains_key(&PassageOrigin::Item(item))).collect();
        for index in unknown.into_iter().rev() {
            let item = &self.outline.cases[index];
            let head = Passage { open: self.lines(&item.head).map(line).collect(), explicit: Vec::new() };
            let mut passages = vec![self.add(head)];
            passages.extend(item.about.iter().map(|&comment| self.comment(comment)));
            let next = item.group.map(|parent| self.known[&PassageOrigin::Item(parent)]);
            let scope = self.add_scope(Scope { passages, next, is_helper: item.kind == CaseKind::Helper });
            self.known.insert(PassageOrigin::Item(index), scope);
        }
        self.known[&PassageOrigin::Item(at)]
    }

    fn sections(&mut self) -> Vec<RuledSection> {
        static RULE: LazyLock<Regex> = LazyLock::new(|| Regex::new("---|===|───|═══|━━━|MARK:").expect("valid"));
        let (outline, mut sections) = (self.outline, Vec::new());
        for (at, comment) in outline.comments.iter().enumerate().filter(|(_, comment)| !comment.is_docstring) {
            let mut around = std::iter::successors(comment.parent, |&item| outline.cases[item].group);
            let text = self.text.get(comment.span.start as usize..comment.span.end as usize).unwrap_or_default();
            if around.all(|item| outline.cases[item].kind == CaseKind::Group) && RULE.is_match(text) {
                let (start, end) =
                    (comment.span.start, comment.parent.map_or(u32::MAX, |group| outline.cases[group].span.end));
                let before = section_at(&sections, start);
                let (passages, next) = (vec![self.comment(at)], before.map(|it| sections[it].scope));
                let outer = before.and_then(|it| if sections[it].end > end { Some(it) } else { sections[it].outer });
                sections.push(RuledSection {
                    start,
                    end,
                    scope: self.add_scope(Scope { passages, next, is_helper: false }),
                    outer,
                });
            }
        }
        sections
    }

    fn spot(
        &mut self,
        reference: &Reference,
        ticket: Option<&str>,
        sections: &[RuledSection],
    ) -> Option<ReferenceSite> {
        let number = reference.line;
        let end = self.starts.get(number as usize).copied().unwrap_or(self.text.len());
        let text =
            self.text.get(*self.starts.get(number as usize - 1)?..end).filter(|text| text.len() <= LONGEST_LINE)?;
        if !self.known.contains_key(&PassageOrigin::Line(number)) {
            let index = self.add(Passage { open: vec![line((number, text))], explicit: Vec::new() });
            self.known.insert(PassageOrigin::Line(number), index);
        }
        Some(ReferenceSite {
            line: self.known[&PassageOrigin::Line(number)],
            comment: self.outline.comment_at(reference.offset).map(|comment| self.comment(comment)),
            item: self.outline.case_at(reference.offset).map(|item| self.item(item)),
            section: section_at(sections, reference.offset).map(|at| sections[at].scope),
            ticket: ticket.map(Into::into),
        })
    }
}

fn section_at(sections: &[RuledSection], offset: u32) -> Option<usize> {
    let last = sections.partition_point(|section| section.start <= offset).checked_sub(1);
    std::iter::successors(last, |&at| sections[at].outer).find(|&at| offset < sections[at].end)
}

fn line((number, text): (u32, &str)) -> PassageLine {
    PassageLine { number, text: text[..text.floor_char_boundary(LONGEST_LINE)].trim().to_owned() }
}
