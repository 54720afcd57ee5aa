//! The ID that opens an item of a checklist or an issue, where people write it freely.

use crate::ids::Grammar;

/// An item split at its ID: `login/AC-1 — Locks` has the instance `login`, the ID `AC-1` and the text `Locks`.
pub struct ItemName<'a> {
    pub instance: Option<&'a str>,
    pub id: &'a str,
    /// The rest of the item, from its first word on.
    pub text: &'a str,
}

impl<'a> ItemName<'a> {
    /// None if `plain` does not open with an ID. Brackets, emphasis and emoji may come first.
    pub fn parse(plain: &'a str, grammar: &Grammar) -> Option<Self> {
        let start = plain.trim_start_matches(is_decoration);
        if let Some((id, rest)) = grammar.split_entry_id(start) {
            return Some(Self { instance: None, id, text: text_after_id(rest) });
        }
        let (instance, after_instance) = start.split_once(['/', ':', '#'])?;
        if instance.contains(' ') {
            return None;
        }
        let (id, rest) = grammar.split_entry_id(after_instance)?;
        Some(Self { instance: Some(instance), id, text: text_after_id(rest) })
    }
}

/// Whether `c` may stand between the parts of an item: its ID, its wording and its evidence.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || "-–—―−‒‐－﹘﹣⸺⸻→|:：,;(".contains(c)
}

fn is_decoration(c: char) -> bool {
    "*_`[(| ".contains(c) || (!c.is_ascii() && !c.is_alphanumeric())
}

/// Skips what closes the ID's decoration, and the separator. A parenthesis belongs to the text.
fn text_after_id(rest: &str) -> &str {
    rest.trim_start_matches(['*', '_', '`', ']', ')', '.']).trim_start_matches(|c| is_separator(c) && c != '(')
}
