//! The criteria in one section. An item with a number or label owns the lines below it. The rest are read as an
//! issue's are, and then the steps of each Given/When/Then are joined.

use rustc_hash::FxHashSet;

use super::label::{Label, Series};
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind, inline};
use crate::method::steps::Step;
use crate::spec::listed::{self, CriteriaSection, ListedCriterion};

/// A criterion that has no ID yet.
pub struct Item {
    pub line: u32,
    pub label: Option<Label>,
    pub text: String,
    pub detail: String,
    shape: Shape,
}

/// How an item is written.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Listed,
    Row,
    Sentence,
}

impl Item {
    fn unlabelled(entry: ListedCriterion, shape: Shape) -> Self {
        Self {
            line: entry.line,
            label: None,
            text: inline::plain(&entry.text),
            detail: inline::plain(&entry.detail),
            shape,
        }
    }

    /// `text` is what follows the label on `line`, and `below` are the lines that it owns.
    fn labelled(line: &Line, label: Label, mut text: String, below: &[Line]) -> Self {
        let wrapped = below.iter().take_while(|line| line.kind == LineKind::Wrapped).count();
        let (wrapped, nested) = below.split_at(wrapped);
        if !wrapped.is_empty() {
            // Decoration may run across the lines.
            let content = contents(std::iter::once(line).chain(wrapped));
            let whole = Line { plain: inline::plain(&content), content, ..*line };
            text = match Label::of(&whole, None) {
                Some((again, text)) if again.series == label.series => text,
                _ => format!("{text} {}", inline::plain(&contents(wrapped))).trim().to_owned(),
            };
        }
        let mut detail = inline::plain(&contents(nested));
        if text.is_empty() {
            text = std::mem::take(&mut detail);
        }
        let shape = if line.kind == LineKind::Row { Shape::Row } else { Shape::Listed };
        Self { line: line.number, label: Some(label), text, detail, shape }
    }

    fn has_written_label(&self) -> bool {
        self.label.as_ref().is_some_and(Label::is_written)
    }

    fn is_whole_scenario(&self) -> bool {
        matches!(Step::opening(&self.text), Some(Step::Given | Step::When)) && self.has_outcome()
    }

    fn has_outcome(&self) -> bool {
        Step::has_then(&self.text) || Step::has_then(&self.detail)
    }
}

/// The criteria under a label, in order.
pub fn read(section: &CriteriaSection<'_>, labelled: Option<&Grammar>) -> Vec<Item> {
    let mut items = all_items(section.lines, labelled);
    if let Some(text) = section.text_after_label() {
        let entry = ListedCriterion::sentence(section.label.number, text);
        items.insert(0, Item::unlabelled(entry, Shape::Sentence));
    }
    items.retain(|item| !listed::is_unfilled(&item.text) || !item.detail.is_empty());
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
            inner.any(|(inner, own)| own.as_ref().is_some_and(|(own, _)| own.is_written() || inner.indent == 0))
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

/// Whether `next`, somewhere below the `line` that has `label`, is still part of that criterion.
fn owns(line: &Line, label: &Label, next: &Line, next_label: Option<&Label>) -> bool {
    let is_peer = next_label.is_some_and(|next_label| next_label.is_peer_of(label));
    match (line.kind, next.kind) {
        (LineKind::Row, _) => false,
        (_, LineKind::Blank) => true,
        (LineKind::Heading(level), LineKind::Heading(next_level)) => next_level > level && !is_peer,
        (LineKind::Heading(_), _) => !(is_peer && label.is_written() && next.is_label()),
        (_, LineKind::Heading(_)) => false,
        (LineKind::Code, _) => next.kind == LineKind::Code && !is_peer,
        // The lines of `2a.` are text to Markdown, and so are those of `**AC2**`.
        (_, LineKind::Wrapped) if next_label.is_some() => !is_peer && next.indent > line.indent,
        _ if is_peer && label.is_written() => false,
        (LineKind::Item, LineKind::Wrapped) => !next.is_label(),
        _ if line.kind == LineKind::Item || label.series == Series::List => {
            // A title's bullets are its own, even when they are not indented.
            let is_title =
                line.plain.ends_with(':') || (line.content.starts_with("**") && line.content.ends_with("**"));
            let is_its_bullet =
                is_title && line.ordinal.is_some() && next.kind == LineKind::Item && next_label.is_none();
            (next.indent > line.indent && !(is_peer && next.indent == line.indent + 1)) || is_its_bullet
        }
        _ => next.kind != LineKind::Divider || !next.content.starts_with("---"),
    }
}

/// The items among `lines`, none of which has a number. `next` is the numbered item that follows them.
fn unlabelled_items(lines: &[Line], next: Option<&Line>) -> Vec<Item> {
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

/// Joins each step that is an item of its own to the scenario above it.
fn join_steps(items: Vec<Item>) -> Vec<Item> {
    let mut joined: Vec<Item> = Vec::new();
    // These two describe the last item, so that it is not read again at each step.
    let mut opening = None;
    let mut has_outcome = false;
    for item in items {
        let step = Step::opening(&item.text);
        let is_next_step = match step {
            // A whole "When …, then …" goes on only from a "Given".
            Some(Step::When) => opening == Some(Step::Given) && !has_outcome,
            Some(Step::Given) => opening == Some(Step::Given) && !has_outcome && !item.has_outcome(),
            Some(Step::Then | Step::And) => opening.is_some(),
            None => false,
        };
        match joined.last_mut() {
            Some(last) if is_next_step && item.label.is_none() => {
                has_outcome |= item.has_outcome();
                let end = if last.detail.is_empty() { &mut last.text } else { &mut last.detail };
                end.extend([" ", &item.text]);
                if !item.detail.is_empty() {
                    last.detail.extend([if last.detail.is_empty() { "" } else { " " }, &item.detail]);
                }
            }
            _ => {
                opening = step;
                has_outcome = item.has_outcome();
                joined.push(item);
            }
        }
    }
    joined
}

fn contents<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    let is_text = |line: &&Line| line.is_prose() || matches!(line.kind, LineKind::Row | LineKind::Code);
    lines.into_iter().filter(is_text).map(|line| line.content.as_str()).collect::<Vec<_>>().join(" ")
}
