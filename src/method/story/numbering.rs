//! The IDs of a story's criteria. An item's own number beats its position.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use super::item::Item;
use super::label::{Label, LabelSeries};
use crate::method::own_number::OwnNumber;
use crate::spec::Criterion;

/// `AC-2` and `AC-2a`; `AC-2.1`, where a story numbers its criteria in groups; and `AC-4.2.2`, which a test may write.
pub const IDS_OF_ONE_STORY: &str = r"AC-(?:[0-9]+[a-z]?\.)*[0-9]+(?:bis|ter|[a-z])?";
/// Those, and `AC-1.2.3`, `AC1.2.3` and `US-004.3`.
pub const IDS_OF_SEVERAL_STORIES: &str = concat!(
    r"(?:[A-Z][A-Z0-9]*-)*[A-Z]+-?[0-9]+[a-z]?(?:[.-][0-9]+[a-z]?)*\.[0-9]+(?:bis|ter|[a-z])?",
    r"|AC-[0-9]+(?:bis|ter|[a-z])?"
);

/// The criteria of one story. `story` is its ID, where the page has others.
///
/// With `keeps_long_labels`, a label such as `AC1.2.3` is the ID. Otherwise it is item 3 of the story 1.2.
pub fn criteria(items: Vec<Item>, story: Option<&str>, keeps_long_labels: bool) -> Vec<Criterion> {
    let ids: Vec<Option<CompactString>> =
        items.iter().map(|item| whole_id(item.label.as_ref()?, keeps_long_labels)).collect();
    let numbers = numbers(&own_numbers(&items, &ids), &ids);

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

/// The ID of an item whose label is more than a number within its story.
fn whole_id(label: &Label, keeps_long_labels: bool) -> Option<CompactString> {
    if label.series == LabelSeries::Id {
        return Some(label.as_written.clone());
    }
    let is_dotted = label.prefix.split('.').all(|part| part.parse::<u32>().is_ok());
    if label.series != LabelSeries::Ac || !is_dotted || (label.prefix.contains('.') && !keeps_long_labels) {
        return None;
    }
    let OwnNumber { number, suffix } = label.number.as_ref()?;
    // `AC-4-1` is no ID that a test could cite, since a range is written so.
    let (before, _) = label.as_written.split_once(&format!("{}.", label.prefix))?;
    let stem = if keeps_long_labels && before == "AC" { "AC" } else { "AC-" };
    Some(format_compact!("{stem}{}.{number}{suffix}", label.prefix))
}

/// The number that each item gives itself. Once the numbers start again, only positions can tell the items apart.
/// A second `AC1` is a slip, and is reported as one.
fn own_numbers<'a>(items: &'a [Item], ids: &[Option<CompactString>]) -> Vec<Option<&'a OwnNumber>> {
    let mut own_numbers = Vec::new();
    // The `F` of `AC-F1`, once an item with the number 1 has been seen.
    let mut prefix_of_first = None;
    let mut has_started_again = false;
    for (item, id) in items.iter().zip(ids) {
        let (Some(Label { series, prefix, number: Some(own), .. }), None) = (&item.label, id) else {
            own_numbers.push(None);
            continue;
        };
        let is_of_another_group = prefix_of_first.is_some_and(|first| first != prefix);
        let may_start_again = matches!(series, LabelSeries::List | LabelSeries::Scenario) || is_of_another_group;
        if own.number == 1 && own.suffix.is_empty() {
            has_started_again |= may_start_again && prefix_of_first.is_some();
            prefix_of_first.get_or_insert(prefix);
        }
        own_numbers.push(if may_start_again && has_started_again { None } else { Some(own) });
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
