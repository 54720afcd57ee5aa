//! The criteria of an issue's body, which often have no IDs.

use super::markdown::{self, Kind, Line};
use super::{Criterion, Document, Grammar, criteria, inline};

/// Its criteria with IDs, or else the list under its "Acceptance criteria" heading, whose IDs are then empty.
pub fn criteria(text: &str, grammar: &Grammar) -> Vec<Criterion> {
    let document = Document::scan(text, grammar);
    let mut numbered = document.criteria;
    numbered.extend(document.repeats);
    let listed = listed(&markdown::lines(text, 0), grammar);
    let lines: rustc_hash::FxHashSet<u32> = numbered.iter().map(|criterion| criterion.line).collect();
    // In a list that numbers only some of its items, the rest are still criteria.
    if numbered.is_empty() || listed.iter().any(|item| lines.contains(&item.line)) {
        numbered.extend(listed.into_iter().filter(|item| !lines.contains(&item.line)));
    }
    numbered.sort_by_key(|criterion| criterion.line);
    numbered
}

fn listed(lines: &[Line], grammar: &Grammar) -> Vec<Criterion> {
    let (mut criteria, mut at) = (Vec::new(), 0);
    while let Some(label) = (at..lines.len()).find(|&at| is_label(&lines[at])) {
        at = label + 1 + section_length(&lines[label], &lines[label + 1..]);
        criteria.extend(items(&lines[label + 1..at], grammar));
    }
    criteria
}

fn is_label(line: &Line) -> bool {
    let label = line.plain.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let is_exact = ["acceptance criteria", "acceptance criterion"].contains(&label.as_str());
    match line.label_level() {
        Some(_) => {
            label.contains("acceptance criteri") && !label.contains("coverage") || label == "ac" || label == "acs"
        }
        None => is_exact && matches!(line.kind, Kind::Paragraph | Kind::Wrapped | Kind::Item),
    }
}

/// A heading's section runs to the next of its rank. A lesser label's also ends where its list does.
fn section_length(label: &Line, below: &[Line]) -> usize {
    let mut has_items = false;
    let is_inside = |(at, line): &(usize, &Line)| {
        let next = || below[at + 1..].iter().find(|next| next.kind != Kind::Blank);
        let ends = match (label.kind, line.kind) {
            (Kind::Heading(own), Kind::Heading(other)) => other <= own,
            (Kind::Heading(_), Kind::Divider) => has_items && line.content.starts_with("---"),
            (Kind::Heading(_), _) => false,
            (_, Kind::Heading(_)) => true,
            (Kind::Item, Kind::Item) => line.indent <= label.indent,
            (_, Kind::Paragraph | Kind::Wrapped) if line.label_level().is_some() || line.kind == Kind::Paragraph => {
                let opens_group = line.label_level().is_some() && next().is_some_and(|next| next.checkbox.is_some());
                has_items && line.indent == 0 && !(opens_group && is_scenario(line))
            }
            _ => false,
        };
        has_items |= line.kind == Kind::Item;
        !ends
    };
    below.iter().enumerate().take_while(is_inside).count()
}

fn is_scenario(line: &Line) -> bool {
    line.plain.to_lowercase().starts_with("scenario")
}

/// Top-level items, and every task however deep. Other nested items are detail, and a mere heading is left out.
fn items(section: &[Line], grammar: &Grammar) -> Vec<Criterion> {
    let mut found: Vec<(&Line, String, String)> = Vec::new();
    let mut is_in_text = false;
    for line in section {
        match found.last_mut() {
            Some((_, text, _)) if line.kind == Kind::Wrapped && is_in_text && line.label_level().is_none() => {
                text.extend([" ", &line.content]);
                continue;
            }
            Some((item, _, detail)) if line.is_prose() && line.indent > item.indent && line.checkbox.is_none() => {
                detail.extend([" ", &line.content]);
            }
            _ if line.kind == Kind::Item => {
                found.pop_if(|(item, text, _)| {
                    let is_heading = item.checkbox.is_none() || inline::plain(text).ends_with(':');
                    line.indent > item.indent && is_heading && grammar.split_id(&item.plain).is_none()
                });
                found.push((line, line.content.clone(), String::new()));
                is_in_text = true;
                continue;
            }
            _ => {}
        }
        is_in_text = false;
    }
    let criterion = |(line, text, detail): (&Line, String, String)| {
        let text = inline::plain(&text);
        let (id, text) =
            super::claim::split_name(&text, grammar).map_or(("", text.as_str()), |(_, id, text)| (id, text));
        let struck = criteria::strip_strike(text);
        let (retired, text) = (struck.is_some(), struck.unwrap_or(text).to_owned());
        Criterion { id: id.into(), line: line.number, retired, text, detail: inline::plain(&detail) }
    };
    found.into_iter().map(criterion).filter(|criterion| !criterion.text.is_empty()).collect()
}
