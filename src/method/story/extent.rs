//! Where a criterion that has a number or a label ends.

use super::label::{Label, LabelSeries};
use crate::markdown::{Line, LineKind};
use crate::method::steps::Step;

/// Whether `next`, somewhere below the `line` that has `label`, is still part of that criterion.
pub fn owns(line: &Line, label: &Label, next: &Line, next_label: Option<&Label>) -> bool {
    let is_peer = next_label.is_some_and(|next_label| next_label.is_peer_of(label));
    // The steps under a numbered title may have numbers too.
    let is_next_title = is_peer && (label.is_written() || next.is_label());
    match (line.kind, next.kind) {
        (LineKind::Row, _) => false,
        (_, LineKind::Blank) => true,
        (LineKind::Heading(level), LineKind::Heading(next_level)) => next_level > level && !is_peer,
        (LineKind::Heading(_), _) => !(is_next_title && next.is_label()),
        (_, LineKind::Heading(_)) => false,
        (LineKind::Code, _) => next.kind == LineKind::Code && !is_peer,
        // To Markdown, `2a.` and `**AC2**` only go on with the line above.
        (_, LineKind::Wrapped) if next_label.is_some() => !is_peer && next.indent > line.indent,
        _ if is_next_title && next.kind != LineKind::Code => false,
        (LineKind::Item, LineKind::Wrapped) => !next.is_label() || is_step(next),
        _ if line.kind == LineKind::Item || !(label.is_written() || line.is_label()) => {
            // `9.` may be indented to line up with `10.`.
            let is_nested = next.indent > line.indent + usize::from(is_peer);
            is_nested || (next.kind == LineKind::Wrapped) || (heads_bullets(line) && is_bullet(next, next_label))
        }
        (_, LineKind::Divider) => !next.content.starts_with("---"),
        // A caption such as `**Edge cases**` ends a scenario.
        _ => label.series != LabelSeries::Scenario || !next.is_label() || is_step(next),
    }
}

/// Whether `line` is a numbered title, whose bullets are its own even when they are not indented.
fn heads_bullets(line: &Line) -> bool {
    let is_bold = line.content.starts_with("**") && line.content.ends_with("**");
    line.ordinal.is_some() && (is_bold || line.plain.ends_with(':'))
}

fn is_bullet(line: &Line, label: Option<&Label>) -> bool {
    line.kind == LineKind::Item && label.is_none()
}

fn is_step(line: &Line) -> bool {
    Step::opening(&line.plain).is_some()
}
