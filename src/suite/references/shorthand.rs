//! `references: loose`: lists such as `AC-1/2` and `login/AC-1, AC-2`, and ranges such as `AC-1..AC-4`.

use std::ops::Range;
use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use regex::Regex;

use super::reference::ReferenceForm;
use super::written::WrittenId;
use crate::ids::{Grammar, split_number};

/// A wider range is a blanket and not a citation, so only its ends count.
const WIDEST_RANGE: u64 = 200;
/// How many IDs the ranges of one file may stand for.
const MOST_IMPLIED: u64 = 10_000;

/// All of the text between two IDs of a list.
static LIST_MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^ ?(?:[,/&+、・]|,? ?and ) ?$").expect("valid"));
/// The mark of a range, at the start of a text.
static RANGE_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?: ?(?:\.\.\.?=?|[…〜～~–]) ?|-)").expect("valid"));

/// The IDs that are `written_out`, in file order, with those that the shorthand around them stands for.
pub fn expand<'text>(written_out: Vec<WrittenId<'text>>, text: &'text str, grammar: &Grammar) -> Vec<WrittenId<'text>> {
    let mut expansion = Expansion { text, grammar, ids: Vec::new(), implied_left: MOST_IMPLIED };
    let mut remaining = written_out.into_iter().peekable();
    while let Some(id) = remaining.next() {
        expansion.add_written_out(id);
        let next_start = remaining.peek().map_or(text.len(), |next| next.bytes.start);
        while let Some((joint, number)) = expansion.next_bare_number(next_start) {
            expansion.add_joined(joint, number);
        }
    }
    expansion.ids
}

/// Whether the number between `mark` and `after` opens a phrase, as in `AC-1 – 5 tries lock it`.
pub fn is_quantity(mark: &str, after: &str) -> bool {
    mark.contains(' ') && after.trim_start_matches([' ', '%']).starts_with(char::is_alphabetic)
}

/// What the mark between two IDs makes of them.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    List,
    Range,
}

impl Joint {
    /// The joint that all of `between` is, where both IDs are written out.
    fn between_ids(between: &str, grammar: &Grammar) -> Option<Self> {
        let is_range_in_words = grammar.dialect.has_method && between == " through ";
        if is_range_in_words || RANGE_MARK.find(between).is_some_and(|mark| mark.end() == between.len()) {
            Some(Self::Range)
        } else if LIST_MARK.is_match(between) {
            Some(Self::List)
        } else {
            None
        }
    }

    /// The joint that `text` starts with and its mark, where a bare number is to follow. Fewer marks count here,
    /// since the numbers in `AC-1, 2` and `AC-1-2` may be anything.
    fn before_number(text: &str) -> Option<(Self, &str)> {
        if text.starts_with('/') {
            return Some((Self::List, "/"));
        }
        let mark = RANGE_MARK.find(text)?.as_str();
        if mark == "-" { None } else { Some((Self::Range, mark)) }
    }
}

/// The IDs of a file so far, as its shorthand is spelled out from start to end.
struct Expansion<'text, 'grammar> {
    text: &'text str,
    grammar: &'grammar Grammar,
    ids: Vec<WrittenId<'text>>,
    /// How many more IDs the file's ranges may stand for.
    implied_left: u64,
}

impl<'text> Expansion<'text, '_> {
    /// An ID that continues a list or a range takes its qualifier: `login/AC-1, AC-2` are both of `login`.
    fn add_written_out(&mut self, mut id: WrittenId<'text>) {
        if let Some(previous) = self.ids.last()
            && let Some(between) = self.text.get(previous.bytes.end..id.bytes.start)
            && let Some(joint) = Joint::between_ids(between, self.grammar)
        {
            id.qualifier = previous.qualifier;
            if !id.qualifier.word.is_empty() {
                id.form = ReferenceForm::Loose;
            }
            self.add_joined(joint, id);
        } else {
            self.ids.push(id);
        }
    }

    /// Adds an ID that `joint` joins to the last one, after any that lie between the two.
    fn add_joined(&mut self, joint: Joint, id: WrittenId<'text>) {
        if joint == Joint::Range
            && let Some(first) = self.ids.last()
            && let Some(inside) = RangeInside::between(&first.id, &id.id)
            && inside.count() <= self.implied_left
        {
            self.implied_left -= inside.count();
            for implied in inside.ids() {
                self.ids.push(WrittenId { id: implied, form: ReferenceForm::Implied, ..id.clone() });
            }
        }
        self.ids.push(id);
    }

    /// The number that continues the last ID, as in `AC-1/2` or `AC-1..4`, if it ends by `limit`.
    fn next_bare_number(&self, limit: usize) -> Option<(Joint, WrittenId<'text>)> {
        let previous = self.ids.last()?;
        let rest = self.text.get(previous.bytes.end..limit)?;
        let (joint, mark) = Joint::before_number(rest)?;
        let (number, after) = split_bare_number(&rest[mark.len()..])?;
        let (series, _) = split_number(&previous.id)?;
        let id = format_compact!("{series}{number}");
        if !self.grammar.is_id(&id) || is_quantity(mark, after) {
            return None;
        }
        let start = previous.bytes.end + mark.len();
        let bytes = start..start + number.len();
        Some((joint, WrittenId { id, bytes, form: ReferenceForm::Loose, ..previous.clone() }))
    }
}

/// Splits a number such as `2` or `2a` off the start. `2.5`, `2-5` and `2_000` start with none.
fn split_bare_number(text: &str) -> Option<(&str, &str)> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (number, after) = text.split_at(text.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let goes_on = matches!(after.as_bytes(), [b'.' | b'-', b'0'..=b'9', ..] | [b'_', ..]);
    if goes_on { None } else { Some((number, after)) }
}

/// The IDs between the ends of a range: for `AC-01..AC-04`, the numbers 2 and 3 of `AC-`, with two digits each.
struct RangeInside<'id> {
    series: &'id str,
    numbers: Range<u64>,
    digits: usize,
}

impl<'id> RangeInside<'id> {
    /// None unless the ends are of one series, ascend, and are near enough.
    fn between(first: &str, last: &'id str) -> Option<Self> {
        let (first_series, first_number) = split_number(first)?;
        let (series, last_number) = split_number(last)?;
        let start = first_number.parse::<u64>().ok()?.checked_add(1)?;
        let end = last_number.parse::<u64>().ok()?;
        if series != first_series || end < start || end - start >= WIDEST_RANGE {
            return None;
        }
        let digits = if first_number.starts_with('0') { first_number.len() } else { 1 };
        Some(Self { series, numbers: start..end, digits })
    }

    fn count(&self) -> u64 {
        self.numbers.end - self.numbers.start
    }

    fn ids(self) -> impl Iterator<Item = CompactString> {
        let Self { series, numbers, digits } = self;
        numbers.map(move |number| format_compact!("{series}{number:0digits$}"))
    }
}
