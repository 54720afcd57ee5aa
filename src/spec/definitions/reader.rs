//! Finds the lines that define criteria, and gathers the text that goes with each.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::near_miss::NearMiss;
use super::strict::{self, StrictDefinition};
use super::{kiro, loose};
use crate::ids::{Definitions, Grammar};
use crate::markdown::{Line, LineKind, inline};
use crate::spec::criterion::Criterion;

/// Every definition among `lines`, in order, with any repeats and without spans.
pub fn read(lines: &[&Line], grammar: &Grammar) -> Vec<Criterion> {
    read_marked(lines, &id_of_each_line(lines, grammar), grammar)
}

/// The same, where `ids` says for each of `lines` which ID it defines.
pub fn read_marked(lines: &[&Line], ids: &[Option<CompactString>], grammar: &Grammar) -> Vec<Criterion> {
    let defined: FxHashSet<&str> = ids.iter().flatten().map(CompactString::as_str).collect();
    let mut criteria = Vec::new();
    for (index, id) in ids.iter().enumerate() {
        let Some(id) = id else { continue };
        // A criterion's lines end at the next definition, if not before.
        let below_count = ids[index + 1..].iter().take_while(|id| id.is_none()).count();
        let below = &lines[index + 1..][..below_count];
        let wrapped_count = below.iter().take_while(|line| continues_text(line, &defined, grammar)).count();
        let (wrapped, below) = below.split_at(wrapped_count);
        if let Some(criterion) = read_criterion(id, lines[index], wrapped, below, grammar) {
            criteria.push(criterion);
        }
    }
    criteria
}

/// For each of `lines`, the ID that it defines.
fn id_of_each_line(lines: &[&Line], grammar: &Grammar) -> Vec<Option<CompactString>> {
    let mut ids: Vec<Option<CompactString>> =
        lines.iter().map(|line| strict::defined_id(line, grammar).map(CompactString::from)).collect();
    match grammar.dialect.definitions {
        Definitions::Strict => {}
        Definitions::Loose => loose::mark_definitions(lines, &mut ids, grammar),
        Definitions::Kiro => kiro::mark_definitions(lines, &mut ids),
    }
    ids
}

/// Whether `line` goes on with the criterion above, and is not a failed attempt at another.
fn continues_text(line: &Line, defined: &FxHashSet<&str>, grammar: &Grammar) -> bool {
    line.kind == LineKind::Wrapped && NearMiss::find(line, defined, grammar).is_none()
}

/// The criterion that `line` opens and `wrapped` go on with. None for an `AC-1:` with no text, unless the
/// definitions are loose.
fn read_criterion(id: &str, line: &Line, wrapped: &[&Line], below: &[&Line], grammar: &Grammar) -> Option<Criterion> {
    let mut markdown = line.content.clone();
    for next in wrapped {
        markdown.extend([" ", &next.content]);
    }
    let plain = inline::guarded(&markdown);
    let detail = if loose::is_label_only(line, id) { text_below_label(below) } else { detail(line, below) };
    let mut criterion = Criterion { id: id.into(), line: line.number, detail, ..Criterion::default() };
    // Markup that runs across the lines may swallow the ID, which the first line alone still shows.
    let strict = StrictDefinition::parse(&plain, grammar).or_else(|| StrictDefinition::parse(&line.plain, grammar));
    match strict {
        Some(definition) if definition.id == id && line.kind != LineKind::Row => {
            let needs_text = !definition.marks.retired && grammar.dialect.definitions != Definitions::Loose;
            if needs_text && definition.text.is_empty() {
                return None;
            }
            criterion.add_marks(definition.marks);
            criterion.text = definition.text;
        }
        _ => loose::fill_wording(&mut criterion, &plain, line.kind),
    }
    Some(criterion)
}

/// The text of `below`, down to the next heading.
fn text_below_label(below: &[&Line]) -> String {
    let lines = below.iter().take_while(|line| !line.is_heading()).filter(|line| line.is_prose());
    let contents: Vec<&str> = lines.map(|line| line.content.as_str()).collect();
    inline::guarded(&contents.join(" "))
}

/// The text of the lines in `below` that are nested under `parent`.
fn detail(parent: &Line, below: &[&Line]) -> String {
    // A list directly below a paragraph belongs to it, even when it is not indented.
    let opens_list = parent.kind != LineKind::Item && below.first().is_some_and(|line| line.kind == LineKind::Item);
    let mut contents: Vec<&str> = Vec::new();
    for line in below {
        let is_nested = match (parent.kind, line.kind) {
            (LineKind::Heading(parent_level), LineKind::Heading(level)) => level > parent_level,
            (LineKind::Heading(_), _) | (_, LineKind::Blank | LineKind::Wrapped) => true,
            (_, LineKind::Heading(_)) | (LineKind::Row, _) => false,
            (_, LineKind::Item) if opens_list => true,
            _ => line.indent > parent.indent,
        };
        if !is_nested {
            break;
        }
        if line.is_prose() || matches!(line.kind, LineKind::Row | LineKind::Code) {
            contents.push(&line.content);
        }
    }
    inline::guarded(&contents.join(" "))
}
