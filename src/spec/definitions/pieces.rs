//! The pieces of a line that a reader sees apart, as after a soft line break or in an HTML list, and the IDs that open them.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::lookalike;
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind, inline};

/// Words that may come before a criterion's ID, and do not make a sentence of it.
const LABEL_WORDS: &[&str] = &["acceptance", "criterion", "criteria", "scenario", "story", "requirement"];
/// Where the Chinese, Japanese and Korean scripts start. They have no spaces, and one character may be a word.
pub const FIRST_CJK: char = '\u{2e80}';

/// A stretch of a line, in Markdown.
pub struct LinePiece<'a> {
    pub start: PieceStart,
    pub content: &'a str,
}

impl LinePiece<'_> {
    /// Without decoration. `line` is the one that it is of.
    pub fn plain<'a>(&self, line: &'a Line) -> Cow<'a, str> {
        if self.content == line.content { Cow::Borrowed(&line.plain) } else { Cow::Owned(inline::plain(self.content)) }
    }
}

/// What sets a piece off from the one before it.
#[derive(Clone, Copy, PartialEq)]
pub enum PieceStart {
    /// Nothing: it is the first.
    Line,
    /// A line break that Markdown does not know, or the tag of an HTML block.
    Break,
    /// `<li>`.
    ListItem,
    /// A tab, a bullet, a lost byte that may have been one, or the border of a table's cell.
    Column,
}

/// There is always at least one.
pub fn split(line: &Line) -> Vec<LinePiece<'_>> {
    static BORDER: LazyLock<Regex> = LazyLock::new(|| {
        let block = "br|hr|p|div|ul|ol|dl|dt|dd|table|tr|td|th|h[1-6]|summary|details|section|blockquote";
        let tag = format!(r"(?i-u:<(?:(?<item>li)|/li|/?(?:{block})))(?:[ /][^<>]*)?>");
        Regex::new(&format!(r"(?<column>[\t•|]| \uFFFD )|[\x01-\x1d\x85\u2028\u2029]|{tag}")).expect("valid")
    });
    let content = line.content.as_str();
    let mut pieces = Vec::new();
    let mut start = PieceStart::Line;
    let mut offset = 0;
    // Most lines have no border, and most runs then never compile the pattern.
    if content.contains(|c: char| c.is_control() || "<•|\u{2028}\u{2029}\u{fffd}".contains(c)) {
        for border in BORDER.captures_iter(content) {
            let bytes = border.get_match().range();
            if &border[0] == "|" && line.kind != LineKind::Row {
                continue;
            }
            pieces.push(LinePiece { start, content: &content[offset..bytes.start] });
            offset = bytes.end;
            start = match (border.name("column"), border.name("item")) {
                (Some(_), _) => PieceStart::Column,
                (_, Some(_)) => PieceStart::ListItem,
                _ => PieceStart::Break,
            };
        }
    }
    pieces.push(LinePiece { start, content: &content[offset..] });
    pieces
}

/// A piece that reads `ID: text`, but for what stands before the ID or inside it.
pub struct BuriedDefinition {
    pub id: String,
    /// From the colon on.
    pub rest: String,
    /// Whether the ID is written with a character that it does not have, such as a joiner or a dash.
    pub is_misspelt: bool,
}

impl BuriedDefinition {
    pub fn find(plain: &str, grammar: &Grammar) -> Option<Self> {
        let (head, _) = plain.split_once([':', '：'])?;
        let as_written = Self::as_written(plain, grammar);
        if as_written.is_some() || !head.contains(is_foreign) || grammar.ids(head).next().is_some() {
            return as_written;
        }
        let respelt = |stand_in| head.replace(is_foreign, stand_in) + &plain[head.len()..];
        let found = ["", "-"].into_iter().find_map(|stand_in| Self::as_written(&respelt(stand_in), grammar))?;
        Some(Self { is_misspelt: true, ..found })
    }

    /// The same for a word that only looks like an ID, such as `ac-01`, with nothing but marks before it.
    pub fn find_lookalike(plain: &str, grammar: &Grammar) -> Option<Self> {
        let (id, rest) = lookalike::split(plain.trim_start_matches(|c: char| !c.is_alphanumeric()), grammar)?;
        rest.starts_with(':').then(|| Self { id: id.to_owned(), rest: rest.to_owned(), is_misspelt: false })
    }

    fn as_written(plain: &str, grammar: &Grammar) -> Option<Self> {
        let id = grammar.ids(plain).next()?;
        let mut rest = plain[id.end..].trim_start_matches([' ', '*', '_', '~']);
        // As in `AC-2 (P1): text`.
        if rest.starts_with(['(', '[']) {
            rest = rest.split_once([')', ']'])?.1;
        }
        if !rest.starts_with([':', '：']) || has_words(&plain[..id.start]) {
            return None;
        }
        Some(Self { id: plain[id].to_owned(), rest: rest.to_owned(), is_misspelt: false })
    }
}

/// Whether `c` is neither a letter nor on the keyboard.
fn is_foreign(c: char) -> bool {
    !c.is_ascii_graphic() && c != ' ' && !c.is_alphanumeric()
}

/// Whether the text before an ID makes prose of it. Marks, numbers, the letters of a list, tags and labels do not.
pub fn has_words(before_id: &str) -> bool {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>|\{[^{}]*\}|:[a-z_]+:").expect("valid"));
    let is_word = |letters: &str| {
        let is_long = letters.chars().count() > 1 || letters.starts_with(|c| c >= FIRST_CJK);
        let is_roman_number = letters.chars().all(|c| "ivxIVX".contains(c));
        is_long && !is_roman_number && !LABEL_WORDS.iter().any(|label| label.eq_ignore_ascii_case(letters))
    };
    // As in `aa)` and `一、`.
    let is_list_mark = before_id.trim_end().strip_suffix([')', '、']).is_some_and(|mark| mark.chars().count() <= 2);
    !before_id.is_empty()
        && !is_list_mark
        && TAG.replace_all(before_id, " ").split(|c: char| !c.is_alphabetic()).any(is_word)
}
