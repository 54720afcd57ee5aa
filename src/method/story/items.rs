//! The criteria in one section. An item with a number or label owns the lines below it. The rest are read as an
//! issue's are, and then the steps of each Given/When/Then are joined.

use rustc_hash::FxHashSet;

use super::extent::owns;
use super::item::{Item, Shape};
use super::label::Label;
use super::scenarios::{join_steps, with_lists_in_steps};
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};
use crate::method::steps::Step;
use crate::spec::listed::{self, CriteriaSection, ListedCriterion};

/// The criteria under a label, in order.
pub fn read(section: &CriteriaSection<'_>, labelled: Option<&Grammar>) -> Vec<Item> {
    let mut items = all_items(section.lines, labelled);
    if let Some(text) = section.text_after_label() {
        let entry = ListedCriterion::sentence(section.label.number, text);
        items.insert(0, Item::unlabelled(entry, Shape::Sentence));
    }
    items.retain(|item| !item.text.is_empty());
    // One placeholder among criteria keeps its place, so that those below it keep their numbers.
    if items.iter().all(|item| listed::is_unfilled(&item.text) && item.detail.is_empty()) {
        return Vec::new();
    }
    // Beside a list, a sentence is a remark. Only a whole scenario is still a criterion.
    if items.iter().any(|item| item.shape != Shape::Sentence) {
        items.retain(|item| item.shape != Shape::Sentence || item.is_whole_scenario());
    }
    // A table that repeats the numbers of a list gives their status.
    let number_of = |item: &Item| item.label.as_ref()?.number.as_ref().map(|own| (own.number, own.suffix.clone()));
    let mut listed_numbers = FxHashSet::default();
    for (position, item) in (1..).zip(items.iter().filter(|item| item.shape != Shape::Row)) {
        listed_numbers.insert(number_of(item).unwrap_or((position, "".into())));
    }
    items.retain(|item| item.shape != Shape::Row || !number_of(item).is_some_and(|own| listed_numbers.contains(&own)));
    items
}

/// In a story with no label for them, the criteria are the items that say what they are, and whole scenarios.
pub fn read_without_label(lines: &[Line], labelled: Option<&Grammar>) -> Vec<Item> {
    let mut items = all_items(lines, labelled);
    if !items.iter().any(|item| item.has_written_label() || item.is_whole_scenario()) {
        // The scenarios may be nested under a label in a language that acgate does not know.
        let is_other_bullet =
            |line: &Line| line.kind == LineKind::Item && line.indent == 0 && Step::opening(&line.plain).is_none();
        let nested: Vec<Line> = lines.iter().filter(|line| !is_other_bullet(line)).cloned().collect();
        items = all_items(&nested, labelled);
    }
    items.retain(|item| item.has_written_label() || item.is_whole_scenario());
    items.retain(|item| !listed::is_unfilled(&item.text));
    items
}

fn all_items(lines: &[Line], labelled: Option<&Grammar>) -> Vec<Item> {
    let labels: Vec<Option<(Label, String)>> = lines.iter().map(|line| Label::of(line, labelled)).collect();
    let mut items = Vec::new();
    let mut unread_from = 0;
    // The indent of the item without a number that the line may be nested in.
    let mut bullet_indent = None;
    for (index, line) in lines.iter().enumerate() {
        if index < unread_from || line.kind == LineKind::Blank {
            continue;
        }
        let is_nested = bullet_indent.is_some_and(|indent| line.indent > indent);
        if !is_nested && line.kind != LineKind::Wrapped {
            bullet_indent = (line.kind == LineKind::Item && labels[index].is_none()).then_some(line.indent);
        }
        let Some((label, text)) = &labels[index] else { continue };
        let below = lines[index + 1..].iter().zip(&labels[index + 1..]);
        let owned = below.take_while(|(next, own)| owns(line, label, next, own.as_ref().map(|(own, _)| own))).count();
        let end = index + 1 + owned;
        // `### 1. Signing in` only heads a group, when the items below it have numbers of their own.
        let has_numbered_items = || {
            let mut inner = lines[index + 1..end].iter().zip(&labels[index + 1..end]);
            inner.any(|(inner, own)| match own {
                Some((own, _)) if own.is_written() => inner.kind != LineKind::Code,
                Some(_) => inner.indent == 0,
                None => false,
            })
        };
        if !label.is_written() && (is_nested || (line.is_label() && has_numbered_items())) {
            continue;
        }
        items.extend(unlabelled_items(&lines[unread_from..index], Some(line)));
        items.push(Item::labelled(line, label.clone(), text.clone(), &lines[index + 1..end]));
        unread_from = end;
    }
    items.extend(unlabelled_items(&lines[unread_from..], None));
    join_steps(items)
}

/// The items among `lines`, none of which has a number. `next` is the numbered item that follows them.
fn unlabelled_items(lines: &[Line], next: Option<&Line>) -> Vec<Item> {
    let lines = &with_lists_in_steps(lines);
    let mut listed = listed::list_entries(lines, None);
    // A bullet under which numbered items are nested only heads them.
    let last_bullet = listed.last().and_then(|entry| lines.iter().rfind(|line| line.number == entry.line));
    if last_bullet.zip(next).is_some_and(|(bullet, next)| next.indent > bullet.indent && bullet.checkbox.is_none()) {
        listed.pop();
    }
    let mut items: Vec<Item> = listed.into_iter().map(|entry| Item::unlabelled(entry, Shape::Listed)).collect();
    items.extend(listed::prose_entries(lines).into_iter().map(|entry| Item::unlabelled(entry, Shape::Sentence)));
    items.retain(|item| !item.text.is_empty());
    items.sort_by_key(|item| item.line);
    items
}
