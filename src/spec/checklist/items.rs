//! Which lines are the items of a checklist, and which lines go with each.

use super::claim::Claim;
use super::lists;
use super::markers::{makes_claim, opens_with_marker};
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};
use crate::spec::item_name::ItemName;
use crate::spec::location::Location;

/// The items in the lines below a checklist's label, in order.
pub fn under_label(section: &[Line], grammar: &Grammar) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut is_in_list = vec![false; section.len()];
    let mut has_seen_tasks = false;
    for range in lists::all(section) {
        is_in_list[range.clone()].fill(true);
        let list = &section[range];
        // The first task list is the checklist. Any other list must show by its IDs or claims that it belongs.
        let has_task = lists::has_task(list);
        let is_checklist = has_task && (!has_seen_tasks || list.iter().any(|line| is_item_with_id(line, grammar)));
        if is_checklist || lists::has_claim(list) {
            claims.extend(of_list(list, grammar));
        }
        has_seen_tasks |= has_task;
    }

    // What was meant as an item and is none gets no check box, so that it is reported and not passed over.
    for (line, is_in_list) in section.iter().zip(is_in_list) {
        let is_hidden_task = line.unclosed_from.is_some() && line.checkbox.is_some();
        if is_hidden_task {
            claims.push(Claim::new(line.number, None, &line.content, grammar));
        }
        if !is_in_list && is_stray_item(line, grammar) {
            claims.push(Claim::new(line.number, None, &line.content, grammar));
        }
    }
    claims.sort_by_key(|claim| claim.line);
    claims
}

/// The items in a page that has no label: those of each task list that makes a claim.
pub fn without_label(lines: &[Line], grammar: &Grammar) -> Vec<Claim> {
    let mut claims = Vec::new();
    for range in lists::all(lines) {
        let list = &lines[range];
        if lists::has_task(list) && lists::has_claim(list) {
            claims.extend(of_list(list, grammar));
        }
    }
    claims
}

/// The items of one list, each with its wrapped and nested lines.
fn of_list(list: &[Line], grammar: &Grammar) -> Vec<Claim> {
    // The first line and the body of each item.
    let mut items: Vec<(&Line, String)> = Vec::new();
    // Whether the last item may take more lines.
    let mut is_open = false;
    for (index, line) in list.iter().enumerate() {
        if !line.is_prose() {
            continue;
        }
        let is_nested = is_open && items.last().is_some_and(|(first_line, _)| line.indent > first_line.indent);
        let lacks_bullet = line.kind == LineKind::Wrapped && !is_nested && opens_as_item(line, grammar);
        if is_open
            && !lacks_bullet
            && let Some((_, body)) = items.last_mut()
        {
            if line.kind == LineKind::Wrapped {
                body.extend([" ", &line.content]);
                continue;
            }
            // A nested task is an item of its own, unless it gives the evidence for the one above.
            if is_nested && (!line.is_task() || opens_with_marker(&line.content)) {
                body.extend(["\n", &line.content]);
                continue;
            }
        }
        is_open = match line.kind {
            // A plain bullet is an item too when it comes directly after one.
            LineKind::Item => looks_like_item(line, grammar) || (is_open && !is_heading_or_remark(list, index)),
            _ => lacks_bullet,
        };
        if is_open {
            items.push((line, line.content.clone()));
        }
    }
    items.iter().map(|(line, body)| Claim::new(line.number, line.checkbox, body, grammar)).collect()
}

/// Whether a bullet has a check box, an attempt at one such as `[y]`, an ID or a claim.
fn looks_like_item(bullet: &Line, grammar: &Grammar) -> bool {
    bullet.is_task()
        || bullet.content.starts_with('[')
        || is_item_with_id(bullet, grammar)
        || makes_claim(&bullet.content)
}

/// Whether the bullet at `index` has tasks nested under it, or is set apart by a blank line.
fn is_heading_or_remark(list: &[Line], index: usize) -> bool {
    let next_item = list[index + 1..].iter().find(|line| line.kind == LineKind::Item);
    let heads_tasks = next_item.is_some_and(|next| next.is_task() && next.indent > list[index].indent);
    let is_set_apart = index > 0 && list[index - 1].kind == LineKind::Blank;
    heads_tasks || is_set_apart
}

/// Whether a line outside any list, such as a table's row, was meant as an item.
fn is_stray_item(line: &Line, grammar: &Grammar) -> bool {
    let is_claim = match line.kind {
        LineKind::Paragraph | LineKind::Wrapped => makes_claim(&line.content),
        LineKind::Row => makes_claim(&line.content) || !Location::in_prose(&line.content).is_empty(),
        _ => false,
    };
    if !is_claim {
        return false;
    }
    let has_box = ["[x] ", "[X] ", "[ ] "].iter().any(|checkbox| line.content.contains(checkbox));
    has_box || opens_as_item(line, grammar)
}

/// Whether the line starts `ID: `, and not with a sentence about that ID.
fn opens_as_item(line: &Line, grammar: &Grammar) -> bool {
    let Some(name) = ItemName::parse(&line.plain, grammar) else {
        return false;
    };
    let before_text = &line.plain[..line.plain.len() - name.text.len()];
    before_text.trim_end().ends_with([':', '-', '–', '—', '|'])
}

fn is_item_with_id(line: &Line, grammar: &Grammar) -> bool {
    line.kind == LineKind::Item && ItemName::parse(&line.plain, grammar).is_some()
}
