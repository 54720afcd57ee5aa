//! The IDs of a story's criteria. An item's own number beats its position.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use super::items::Item;
use super::label::{Label, Series};
use crate::method::own_number::OwnNumber;
use crate::spec::Criterion;

/// `AC-2` and `AC-2a`; and `AC-2.1`, where a story numbers its criteria in groups.
pub const IDS_OF_ONE_STORY: &str = r"AC-[0-9]+(?:\.[0-9]+)*(?:bis|ter|[a-z])?";
/// Those, and `AC-1.2.3`, `AC1.2.3` and `US-004.3`.
pub const IDS_OF_SEVERAL_STORIES: &str = concat!(
    r"(?:[A-Z][A-Z0-9]*-)*[A-Z]*[A-Z-][0-9]+[a-z]?(?:[.-][0-9]+[a-z]?)*\.[0-9]+(?:bis|ter|[a-z])?",
    r"|AC-[0-9]+(?:bis|ter|[a-z])?"
);

/// The criteria of one story. `story` is its ID, where the page has others.
///
/// With `keeps_long_labels`, a label such as `AC1.2.3` is the ID as it stands.
pub fn criteria(items: Vec<Item>, story: Option<&str>, keeps_long_labels: bool) -> Vec<Criterion> {
    let prefixes: FxHashSet<&str> = items.iter().filter_map(ac_label).map(|label| label.prefix.as_str()).collect();
    let has_groups = prefixes.len() > 1;
    let mut ids: Vec<Option<CompactString>> = Vec::new();
    for item in &items {
        ids.push(item.label.as_ref().and_then(|label| whole_id(label, keeps_long_labels, has_groups)));
    }
    let numbers = numbers(&own_numbers(&items, has_groups, &ids), &ids);

    let mut criteria = Vec::new();
    for ((item, id), number) in items.into_iter().zip(ids).zip(numbers) {
        let id = id.unwrap_or_else(|| match story {
            None => format_compact!("AC-{number}"),
            Some(story) if story.starts_with(char::is_alphabetic) => format_compact!("{story}.{number}"),
            Some(story) => format_compact!("AC-{story}.{number}"),
        });
        criteria.push(Criterion { id, line: item.line, text: item.text, detail: item.detail, ..Criterion::default() });
    }
    criteria
}

fn ac_label(item: &Item) -> Option<&Label> {
    item.label.as_ref().filter(|label| label.series == Series::Ac)
}

/// The ID of an item whose label is more than a number within its story.
fn whole_id(label: &Label, keeps_long_labels: bool, has_groups: bool) -> Option<CompactString> {
    if label.series == Series::Id {
        return Some(label.as_written.clone());
    }
    let is_dotted = label.prefix.split('.').all(|part| part.parse::<u32>().is_ok());
    if label.series != Series::Ac || !is_dotted || !(keeps_long_labels || has_groups) {
        return None;
    }
    let OwnNumber { number, suffix } = label.number.as_ref()?;
    // `AC-004-1` is no ID that a test could cite, since a range is written so.
    let digits = label.as_written.split_once(&format!("{}.", label.prefix))?.1;
    let zeros = &digits[..digits.len() - digits.trim_start_matches('0').len() - usize::from(*number == 0)];
    let is_tight = keeps_long_labels && label.as_written.as_bytes()[2].is_ascii_digit();
    Some(format_compact!("AC{}{}.{zeros}{number}{suffix}", if is_tight { "" } else { "-" }, label.prefix))
}

/// The number that each item gives itself. Once a list starts again at 1, only positions can tell its items apart.
fn own_numbers<'a>(items: &'a [Item], has_groups: bool, ids: &[Option<CompactString>]) -> Vec<Option<&'a OwnNumber>> {
    let mut own_numbers = Vec::new();
    let mut has_first = false;
    let mut has_started_again = false;
    for (item, id) in items.iter().zip(ids) {
        let Some(Label { series, prefix, number: Some(own), .. }) = &item.label else {
            own_numbers.push(None);
            continue;
        };
        let is_counted = matches!(series, Series::List | Series::Scenario);
        let is_first = own.number == 1 && own.suffix.is_empty();
        has_started_again |= is_counted && is_first && has_first;
        has_first |= is_first;
        let is_of_a_group = has_groups && id.is_none() && !prefix.is_empty();
        own_numbers.push(if (is_counted && has_started_again) || is_of_a_group { None } else { Some(own) });
    }
    own_numbers
}

/// The last part of each ID. An item with no number follows the one above it, unless another has that number.
fn numbers(own_numbers: &[Option<&OwnNumber>], ids: &[Option<CompactString>]) -> Vec<CompactString> {
    let plain_numbers = own_numbers.iter().flatten().filter(|own| own.suffix.is_empty());
    let mut taken: FxHashSet<u32> = plain_numbers.map(|own| own.number).collect();
    let mut highest = taken.iter().copied().max().unwrap_or_default();
    let mut above = 0;
    let mut numbers = Vec::new();
    for (own, id) in own_numbers.iter().zip(ids) {
        if let Some(own) = own {
            above = own.number;
            numbers.push(format_compact!("{}{}", own.number, own.suffix));
        } else if id.is_some() {
            above += 1;
            numbers.push(CompactString::default());
        } else {
            above = if taken.contains(&(above + 1)) { highest + 1 } else { above + 1 };
            highest = highest.max(above);
            taken.insert(above);
            numbers.push(format_compact!("{above}"));
        }
    }
    numbers
}
