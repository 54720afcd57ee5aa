//! Criteria that an issue gives as a list.

use std::sync::LazyLock;

use regex::Regex;

use super::ListedCriterion;
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind, inline};

/// Makes an item of a line such as `-Text` or `1.Text`, which lacks the space that Markdown wants.
pub fn repair(line: &mut Line) {
    static TIGHT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:[-+]|[0-9]+[.)])(\pL.*)|^\*(\pL[^*]*)$").expect("valid"));
    let is_text = matches!(line.kind, LineKind::Paragraph | LineKind::Wrapped);
    if let Some(found) = TIGHT.captures(&line.content).filter(|_| is_text) {
        let (_, [text]) = found.extract();
        (line.kind, line.plain, line.content) = (LineKind::Item, inline::plain(text), text.to_owned());
    }
}

/// Top-level items, and every task however deep. Other nested items are detail, and a mere heading is left out.
pub fn entries(section: &[Line], grammar: &Grammar) -> Vec<ListedCriterion> {
    let mut found: Vec<(&Line, String, String)> = Vec::new();
    let mut is_in_text = false;
    for line in section {
        match found.last_mut() {
            Some((_, text, _)) if line.kind == LineKind::Wrapped && is_in_text && line.label_level().is_none() => {
                text.extend([" ", &line.content]);
                continue;
            }
            Some((item, _, detail)) if line.is_prose() && line.indent > item.indent && line.checkbox.is_none() => {
                detail.extend([" ", &line.content]);
            }
            _ if line.kind == LineKind::Item => {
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
    found.into_iter().map(|(line, text, detail)| ListedCriterion { line: line.number, text, detail }).collect()
}
