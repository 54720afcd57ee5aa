//! One item of a checklist: its ID, its wording, and the evidence or reason after that.
//!
//! A criterion's own wording may hold dashes and the words "covered by", so where an item's wording ends
//! cannot be told from the item alone. Each possible reading is offered, and the criterion picks one.

use super::markers::{BLOCKED, COVERED, DASH};
use super::reading::Reading;
use crate::ids::Grammar;
use crate::markdown::inline;
use crate::spec::item_name::{ItemName, is_separator};
use crate::spec::placeholder::is_placeholder;
use crate::wording::is_active;

/// How many of an item's first dashes or markers are tried as the end of its wording. The last one always is.
const MOST_READINGS: usize = 64;

/// An item of a checklist, such as `- [x] AC-1: Locks — covered by tests/login.py:3`.
#[derive(Debug)]
pub struct Claim {
    pub line: u32,
    /// None when it has no check box that can be read.
    pub is_checked: Option<bool>,
    /// The `login` of `login/AC-1`.
    pub instance: Option<String>,
    pub id: Option<String>,
    /// What follows the check box, as written, with a line break before each nested line.
    pub body: String,
}

/// A place at which an item's body may be cut in two. Any dash lies between the two offsets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BodyCut {
    wording_end: usize,
    tail_start: usize,
}

impl BodyCut {
    /// A cut that leaves nothing out.
    fn at(offset: usize) -> Self {
        Self { wording_end: offset, tail_start: offset }
    }
}

impl Claim {
    pub fn new(line: u32, is_checked: Option<bool>, body: &str, grammar: &Grammar) -> Self {
        // Chat programs and word processors put in hyphens and spaces that do not break.
        let body = body.replace('\u{2011}', "-").replace(['\u{a0}', '\u{202f}'], " ");
        // This is all that is left of a dash in a file that was saved in a Windows code page.
        let body = body.replace(" \u{fffd} ", " — ");
        let first_line = inline::plain(body.lines().next().unwrap_or_default());
        let mut claim = Self { line, is_checked, instance: None, id: None, body };
        if let Some(name) = ItemName::parse(&first_line, grammar) {
            claim.instance = name.instance.map(str::to_owned);
            claim.id = Some(name.id.to_owned());
        }
        claim
    }

    /// Every way to read it. The first is the one to take when no criterion fits another.
    pub fn readings<'a>(&'a self, grammar: &'a Grammar) -> impl Iterator<Item = Reading<'a>> {
        self.cuts().into_iter().map(|cut| self.reading_at(cut, grammar))
    }

    /// Where the wording may end, the likeliest place first.
    fn cuts(&self) -> Vec<BodyCut> {
        let body = self.body.as_str();
        // An item with no check box is read as if it were checked.
        let gives_evidence = self.is_checked != Some(false);
        let marker = if gives_evidence { &COVERED } else { &BLOCKED };
        let markers: Vec<BodyCut> = marker.find_iter(body).map(|words| BodyCut::at(words.start())).collect();
        let dashes: Vec<BodyCut> =
            DASH.find_iter(body).map(|dash| BodyCut { wording_end: dash.start(), tail_start: dash.end() }).collect();
        let first_nested_line = body.find('\n').map(|offset| BodyCut { wording_end: offset, tail_start: offset + 1 });
        let no_tail = BodyCut::at(body.len());

        let set_off_marker = markers.iter().find(|cut| ends_with_punctuation(&body[..cut.wording_end]));
        // A reason may have dashes of its own, and a path has none.
        let likeliest_dash = if gives_evidence { dashes.last() } else { dashes.first() };
        let mut likeliest = *set_off_marker.or(markers.first()).or(likeliest_dash).unwrap_or(&no_tail);
        if let Some(cut) = first_nested_line {
            likeliest = likeliest.min(cut);
        }

        let mut cuts = vec![likeliest, no_tail];
        cuts.extend(first_nested_line);
        // Words between a dash and "covered by" are still wording, and must agree with the criterion.
        if !gives_evidence || markers.is_empty() {
            cuts.extend(last_and_first_few(&dashes));
        }
        cuts.extend(last_and_first_few(&markers));
        cuts
    }

    fn reading_at(&self, cut: BodyCut, grammar: &Grammar) -> Reading<'_> {
        let plain = inline::plain(&self.body[..cut.wording_end]);
        let after_id = match ItemName::parse(&plain, grammar) {
            Some(name) => name.text,
            None => &plain,
        };
        let mut wording = after_id.trim_end_matches(is_separator);
        if self.id.is_some() && stands_for_wording(wording) {
            wording = "";
        }
        Reading { wording: wording.to_owned(), tail: &self.body[cut.tail_start..] }
    }
}

fn last_and_first_few(cuts: &[BodyCut]) -> impl Iterator<Item = BodyCut> {
    let first_few = cuts.iter().take(MOST_READINGS);
    cuts.last().into_iter().chain(first_few).copied()
}

fn ends_with_punctuation(text: &str) -> bool {
    text.trim_end_matches(' ').ends_with(|c: char| !c.is_alphanumeric())
}

/// Whether `text` is what a template has in place of a wording, such as `<text>` or `TODO`.
///
/// This is stricter than for a reason, since "Todo lists sort by date" is a wording that may have drifted.
fn stands_for_wording(text: &str) -> bool {
    let is_one_word = !text.contains(' ');
    let is_bracketed = text.starts_with(['<', '{', '[']) && text.ends_with(['>', '}', ']']);
    if (is_one_word || is_bracketed) && is_placeholder(text) {
        return true;
    }
    let words = text.trim_matches(['(', ')']).to_lowercase();
    ["text", "criterion", "criterion text"].contains(&words.as_str())
}

/// A wording without what may differ between two copies of it: case, spacing, decoration and a final stop.
pub fn comparable(wording: &str) -> String {
    let mut letters = String::new();
    for c in wording.chars() {
        let is_decoration = c.is_whitespace() || is_active(c) || "*_`~\\".contains(c);
        if !is_decoration {
            letters.extend(c.to_lowercase().map(plainest_form));
        }
    }
    letters.trim_matches(|c| is_separator(c) || ".。])\"".contains(c)).to_owned()
}

/// One character for each set that editors put in place of one another.
fn plainest_form(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' | '\u{2011}' | '\u{fffd}' => '-',
        'ς' => 'σ',
        other => other,
    }
}
