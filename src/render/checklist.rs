//! What `acgate checklist` prints, which `acgate review` must read back as it was meant.

use std::fmt::Write;

use super::escape::{markdown, terminal};
use crate::finding::Place;
use crate::review::ChecklistEntry;
use crate::wording::is_active;

/// `instance` is given where a reviewer could not tell which one the checklist is for.
pub fn render(entries: &[ChecklistEntry], instance: Option<&str>) -> String {
    let mut out = "## AC coverage\n".to_owned();
    if let Some(name) = instance
        && !name.contains(['<', '>'])
    {
        _ = writeln!(out, "<!-- acgate-instance: {} -->", terminal(name));
    }
    for entry in entries {
        let text = markdown(&entry.text.replace(is_active, ""));
        let wording = if entry.id.is_empty() { text } else { format!("{}: {text}", entry.id) };
        _ = match &entry.covered_by {
            Some(place) => writeln!(out, "- [x] {wording} — covered by {}", location(place)),
            None => writeln!(out, "- [ ] {wording}"),
        };
    }
    out
}

fn location(place: &Place) -> String {
    let is_usual = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    if place.path.chars().all(is_usual) && markdown(&place.path) == *place.path {
        return place.to_string();
    }
    let is_readable = |c: char| is_usual(c) || " @+=".contains(c);
    let mut path = String::new();
    for c in place.path.chars() {
        // Spaces survive only where nothing else needs encoding.
        if is_readable(c) && (c != ' ' || place.path.chars().all(is_readable)) {
            path.push(c);
        } else {
            path.extend(c.to_string().bytes().map(percent_encoding::percent_encode_byte));
        }
    }
    format!("`{path}:{}`", place.line)
}
