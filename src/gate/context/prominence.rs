//! Whether a name says what a test is about, or only comes up in a sentence.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The words that may stand before a name that opens a title or comment.
const OPENING_WORDS: [&str; 9] = ["mark", "scenario", "spec", "def", "class", "fn", "func", "void", "test"];

/// How plainly a line names an instance.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// Inside a sentence: "takes its input from web-crawler".
    #[default]
    Passing,
    /// It opens the title or comment, or stands just before the ID. A key may also be a tag: `sorts (Story 4.2)`.
    Leading,
    /// It is a path, or follows `Feature:`.
    Explicit,
}

pub fn of_name(line: &str, bytes: Range<usize>) -> Prominence {
    // Chinese and Japanese build a phrase on a name with no space between.
    let starts_phrase = line[bytes.end..].starts_with(char::is_alphabetic);
    if is_opening(&line[..bytes.start]) && !starts_phrase { Prominence::Leading } else { Prominence::Passing }
}

pub fn of_key(line: &str, bytes: Range<usize>) -> Prominence {
    let before = &line[..bytes.start];
    let key = &line[bytes.clone()];
    let has_own_label = key.starts_with("Feature") && key.contains(':') || key.starts_with("specs/");
    let is_set_off = before.trim_end().ends_with(['(', '[', '—', '–', '|']) || before.ends_with(" - ");
    if has_own_label || ends_with_feature_label(before) {
        Prominence::Explicit
    } else if is_opening(before) || (is_set_off && !sentence_goes_on(&line[bytes.end..])) {
        Prominence::Leading
    } else {
        Prominence::Passing
    }
}

pub fn ends_with_feature_label(before: &str) -> bool {
    let is_decoration = |c: char| " \t*_`\"'".contains(c);
    let label = before.trim_end_matches(is_decoration).strip_suffix(':');
    label.is_some_and(|label| label.trim_end_matches(is_decoration).ends_with("Feature"))
}

/// Whether the words `after` a name carry on the sentence that it is in.
pub fn sentence_goes_on(after: &str) -> bool {
    after.starts_with(['.', ',', '\'', '’']) || after.trim_start().starts_with(char::is_lowercase)
}

/// Whether a name is just before an ID, given all that is `between` them. A key has more leeway, unless a rival on the
/// line could be meant as well, as in `AC1 of Story 4.1, AC2 of Story 4.2`.
pub fn is_just_before(between: &str, has_leeway: bool) -> bool {
    static KIRO_WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u:req(?:uirement)?s?)[.*_: ]*$").expect("valid"));
    let marks = KIRO_WORD.find(between).map_or(between, |word| &between[..word.start()]);
    marks.chars().all(|c| " \t:*_`#—–-".contains(c) || (has_leeway && "(,/".contains(c)))
}

/// Whether a name opens a title or comment, given what is `before` it on the line.
fn is_opening(before: &str) -> bool {
    let in_comment = ["//", "/*", "# "].into_iter().filter_map(|mark| before.rsplit_once(mark)).map(|(_, text)| text);
    let mut texts = [before].into_iter().chain(in_comment).chain(inside_title(before));
    texts.any(|text| {
        let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.all(|word| OPENING_WORDS.iter().any(|opening| opening.eq_ignore_ascii_case(word)))
    })
}

/// What follows the first quote, where that is a title's and no quotation in a sentence.
fn inside_title(before: &str) -> Option<&str> {
    let (code, title) = before.split_once(QUOTES)?;
    let is_one_word = !code.trim().contains(' ');
    if is_one_word || code.trim_end().ends_with(['(', '=']) { Some(title) } else { None }
}
