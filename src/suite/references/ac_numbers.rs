//! `AC2`, `AC #2`, `(AC: 1, 2)` and `AC-4.2.2`: how stories and tasks have their numbered criteria cited.

use std::ops::Range;
use std::sync::LazyLock;

use compact_str::format_compact;
use regex::Regex;

use super::number_lists::{ITEM_NUMBER, rest_of_list};
use super::reference::ReferenceForm;
use super::written::WrittenId;
use crate::ids::{Grammar, without_leading_zeros};

static FIRST_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?-u)\bACs?(?:-|:? ?#?)(?<number>(?:[0-9]{{1,3}}[a-z]?\.)*{ITEM_NUMBER})\b")).expect("valid")
});

pub fn read<'text>(text: &'text str, grammar: &Grammar) -> Vec<WrittenId<'text>> {
    let mut ids = Vec::new();
    for parts in FIRST_NUMBER.captures_iter(text) {
        let (Some(whole), Some(number)) = (parts.get(0), parts.name("number")) else { continue };
        // `AC-1-2` is no range, and `AC 230` is a voltage.
        let is_written_out = grammar.is_id(whole.as_str());
        let has_second_dash = is_written_out && matches!(text.as_bytes()[whole.end()..], [b'-', b'0'..=b'9', ..]);
        let is_too_high = !is_written_out && number.as_str().parse::<u32>().is_ok_and(|value| value > 99);
        if has_second_dash || is_too_high {
            continue;
        }
        let Some(rest) = rest_of_list(text, whole.end(), &["#"]) else { continue };
        if is_written_out {
            ids.push(WrittenId::new(whole.as_str().into(), whole.range(), ReferenceForm::Plain));
        } else if let Some(id) = numbered(number.as_str(), whole.range(), grammar) {
            ids.push(id);
        } else {
            continue;
        }
        // After `AC-4.2.1`, a number alone could be any part of the next ID.
        if !number.as_str().contains('.') {
            for next in rest {
                let id = numbered(next.number, next.bytes, grammar);
                ids.extend(id.map(|id| WrittenId { citation_start: whole.start(), ..id }));
            }
        }
    }
    ids
}

/// The ID that has `number`, whose parts are joined by `.` or `_`.
pub fn numbered<'text>(number: &str, bytes: Range<usize>, grammar: &Grammar) -> Option<WrittenId<'text>> {
    let id = without_leading_zeros(&format_compact!("AC-{}", number.replace('_', ".")));
    grammar.is_id(&id).then(|| WrittenId::new(id, bytes, ReferenceForm::Loose))
}
