//! `references: loose`: lists such as `AC-1/2`, ranges such as `AC-1..AC-4`, and names such as `test_ac_1_locks`.

use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use regex::Regex;

use super::references::{Reference, ReferenceForm};
use crate::ids::{Grammar, split_number};
use crate::text::Span;

/// A wider range is a blanket and not a citation, so only its ends count.
const WIDEST_RANGE: u64 = 200;
/// How many IDs the ranges of one file may stand for.
const MOST_IMPLIED: usize = 10_000;

/// `plain`, and what the shorthand around them and the names of tests stand for, in file order.
pub fn expand(plain: Vec<Reference>, text: &str, grammar: &Grammar) -> Vec<Reference> {
    static LIST: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^ ?(?:[,/&+、・]|,? ?and ) ?$").expect("valid"));
    static RANGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(?: ?(?:\.\.\.?=?|[…〜～~–]) ?|-)").expect("valid"));
    let (mut all, mut budget) = (Vec::<Reference>::new(), MOST_IMPLIED);
    let mut last_end = 0;
    for (at, reference) in plain.iter().enumerate() {
        let mut reference = reference.clone();
        let between = text.get(last_end..reference.offset as usize).unwrap_or_default();
        let is_range = RANGE.find(between).is_some_and(|mark| mark.end() == between.len());
        if let Some(previous) = all.last().filter(|_| is_range || LIST.is_match(between)).cloned() {
            reference.form = if previous.attached.is_empty() { ReferenceForm::Plain } else { ReferenceForm::Loose };
            (reference.attached, reference.is_qualified) = (previous.attached.clone(), previous.is_qualified);
            all.extend(is_range.then(|| inside_range(&previous, &reference, &mut budget)).into_iter().flatten());
        }
        last_end = reference.offset as usize + reference.id.len();
        all.push(reference);
        let limit = plain.get(at + 1).map_or(text.len(), |next| next.offset as usize);
        while let Some((rest, previous)) = text.get(last_end..limit).zip(all.last()) {
            let range = RANGE.find(rest).filter(|mark| mark.as_str() != "-").map(|mark| mark.end());
            let Some(start) = range.or(rest.starts_with('/').then_some(1)) else { break };
            let Some((id, length)) = same_series(&previous.id, &rest[start..], grammar) else { break };
            if is_quantity(&rest[..start], &rest[start + length..]) {
                break;
            }
            let next =
                Reference { id, form: ReferenceForm::Loose, offset: (last_end + start) as u32, ..previous.clone() };
            let inside = range.map(|_| inside_range(previous, &next, &mut budget)).unwrap_or_default();
            all.extend(inside.into_iter().chain([next]));
            last_end += start + length;
        }
    }
    all.extend(test_names(text, grammar));
    all.sort_by_key(|reference| reference.offset);
    all
}

/// Whether the number between `mark` and `after` opens a phrase, as in `AC-1 – 5 tries lock it`.
pub fn is_quantity(mark: &str, after: &str) -> bool {
    mark.contains(' ') && after.trim_start_matches([' ', '%']).starts_with(char::is_alphabetic)
}

/// The ID that the bare number at the start of `text` stands for after `previous`, and the number's length.
fn same_series(previous: &str, text: &str, grammar: &Grammar) -> Option<(CompactString, usize)> {
    let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let goes_on = matches!(text.as_bytes()[length..], [b'.' | b'-', b'0'..=b'9', ..] | [b'_', ..]);
    let id = format_compact!("{}{}", split_number(previous)?.0, &text[..length]);
    (text.starts_with(|c: char| c.is_ascii_digit()) && !goes_on && grammar.is_id(&id)).then_some((id, length))
}

fn inside_range(first: &Reference, last: &Reference, budget: &mut usize) -> Vec<Reference> {
    let mut inside = || {
        let ((series, from), (other, to)) = (split_number(&first.id)?, split_number(&last.id)?);
        let width = if from.starts_with('0') { from.len() } else { 1 };
        let numbers = from.parse::<u64>().ok()?.checked_add(1)?..to.parse().ok()?;
        let count = numbers.end.checked_sub(numbers.start).filter(|count| series == other && *count < WIDEST_RANGE)?;
        *budget = budget.checked_sub(count as usize)?;
        let implied = |number| Reference {
            id: format_compact!("{series}{number:0width$}"),
            form: ReferenceForm::Implied,
            ..last.clone()
        };
        Some(numbers.map(implied).collect())
    };
    inside().unwrap_or_default()
}

fn test_names(text: &str, grammar: &Grammar) -> Vec<Reference> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\b(?:(?:fn|def|fun|func|function|void|Task|class|mod) +(\w+)|([Tt]est\w+))").expect("valid")
    });
    let mut references = Vec::new();
    for name in NAME.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2))) {
        let words =
            if name.as_str().contains(|c: char| c.is_ascii_digit()) { words(name.as_str()) } else { Vec::new() };
        let is_stem = |word: &str| grammar.stems().iter().any(|stem| stem.eq_ignore_ascii_case(word));
        for at in (0..words.len()).filter(|&at| is_stem(words[at].1)) {
            references.extend(id_of(&words[at..], grammar).map(|id| Reference {
                id,
                attached: CompactString::default(),
                is_qualified: false,
                form: ReferenceForm::Loose,
                line: 0,
                span: Span::default(),
                offset: (name.start() + words[at].0) as u32,
            }));
        }
    }
    references
}

/// Splits `test_ac_1` and `TestAC1Locks` alike. A number keeps the small letters after it.
fn words(name: &str) -> Vec<(usize, &str)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+[a-z]*|[A-Z]+[a-z]*|[a-z]+").expect("valid"));
    WORD.find_iter(name).map(|word| (word.start(), word.as_str())).collect()
}

/// The longest ID that `words`, which start with a stem, spell: `ac 1`, `ac loc 007` or `fr 01 2`.
fn id_of(words: &[(usize, &str)], grammar: &Grammar) -> Option<CompactString> {
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let number = words.iter().take(3).position(|(_, word)| is_number(word))?;
    let series: Vec<String> = words[..number].iter().map(|(_, word)| word.to_uppercase()).collect();
    let second = words.get(number + 1).filter(|(_, word)| is_number(word));
    let pairs = second.into_iter().flat_map(|(_, word)| ["-", "."].map(|mark| [words[number].1, mark, word].concat()));
    let numbers = pairs.chain([words[number].1.to_owned()]);
    let mut spellings =
        numbers.flat_map(|number| ["-", ""].map(|mark| format_compact!("{}{mark}{number}", series.join("-"))));
    spellings.find(|id| grammar.is_id(id))
}
