//! Writes a new ID in the spelling of an old one. Each edit is a guess until the edited text has been read again.

use std::ops::Range;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::owners::{ReferenceKey, key};
use crate::edit::{self, Edit};
use crate::ids::{Grammar, without_leading_zeros};
use crate::suite::{Reference, ReferenceForm, References};

/// The ID that each outdated reference of a file should have.
pub type NewIds<'a> = FxHashMap<ReferenceKey<'a>, &'a str>;
/// The lines that cannot be rewritten safely, and why.
pub type LineFaults = FxHashMap<u32, &'static str>;

/// The ascending edits after which `text` has the `new_ids`, and otherwise cites just what it did.
pub fn plan(
    text: &str,
    references: &[Reference],
    new_ids: &NewIds<'_>,
    grammar: &Grammar,
) -> Result<Vec<Edit>, LineFaults> {
    let references = &only_ids(references);
    let respelling = Respelling { text, references, new_ids, grammar };
    let mut styles: FxHashMap<u32, IdStyle> = FxHashMap::default();
    let mut edits_by_line = respelling.edits(&styles);
    for style in [IdStyle::WholeIds, IdStyle::List] {
        styles.extend(respelling.misread_lines(&edits_by_line).into_iter().map(|line| (line, style)));
        edits_by_line = respelling.edits(&styles);
    }
    let mut faults = LineFaults::default();
    for line in respelling.misread_lines(&edits_by_line) {
        faults.insert(line, "the new ID cannot be written in this spelling");
    }
    for line in lines_with_unsafe_names(text, &edits_by_line) {
        faults.entry(line).or_insert("it is part of a name that the file uses elsewhere, or would then have twice");
    }
    if faults.is_empty() { Ok(edits_by_line.into_iter().map(|(_, edit)| edit).collect()) } else { Err(faults) }
}

/// How a line is rewritten. Each gets the first of these that is read back as it should be.
#[derive(Clone, Copy, PartialEq)]
enum IdStyle {
    /// Only the numbers that are written change: `US1-AS1/AS2` becomes `US2-AS1/AS2`.
    SameSpelling,
    /// A short form that cannot say the new ID is written out: `US1-AS1/US2-AS1`.
    WholeIds,
    /// A range that no longer holds the same criteria becomes a list.
    List,
}

/// The references of one file, and the IDs that some of them should have.
struct Respelling<'a> {
    text: &'a str,
    references: &'a [Reference],
    new_ids: &'a NewIds<'a>,
    grammar: &'a Grammar,
}

impl<'a> Respelling<'a> {
    fn wanted_id(&self, reference: &'a Reference) -> &'a str {
        self.new_ids.get(&key(reference)).copied().unwrap_or(&reference.id)
    }

    /// Each with its line. `styles` has the lines that cannot keep their spelling.
    fn edits(&self, styles: &FxHashMap<u32, IdStyle>) -> Vec<(u32, Edit)> {
        let mut edits: Vec<(u32, Edit)> = Vec::new();
        for run in self.references.chunk_by(|a, b| self.are_joined(a, b)) {
            let line = run[0].line;
            let style = styles.get(&line).copied().unwrap_or(IdStyle::SameSpelling);
            let mut planned = Vec::new();
            if style == IdStyle::List && run.iter().any(|reference| self.wanted_id(reference) != reference.id) {
                planned.push(self.as_list(run));
            } else {
                let written = run.iter().filter(|reference| reference.form != ReferenceForm::Implied);
                for reference in written {
                    let bytes = reference.bytes_in(self.text);
                    let text = self.spelled_like(reference, self.wanted_id(reference), style);
                    if text != self.text[bytes.clone()] {
                        planned.push(Edit { bytes, text });
                    }
                }
            }
            for edit in planned {
                if edits.last().is_none_or(|(_, last)| last.bytes.end <= edit.bytes.start) {
                    edits.push((line, edit));
                }
            }
        }
        edits
    }

    /// Whether only the mark of a range, or a slash, stands between two references.
    fn are_joined(&self, first: &Reference, second: &Reference) -> bool {
        let Some(between) = self.text.get(first.bytes_in(self.text).end..second.offset as usize) else {
            return first.offset == second.offset;
        };
        let mark = between.trim_matches(' ');
        matches!(mark, "to" | "through") || (!mark.is_empty() && mark.chars().all(|c| "/.=-–~〜～…".contains(c)))
    }

    fn as_list(&self, run: &'a [Reference]) -> Edit {
        let ids: Vec<String> =
            run.iter().map(|reference| self.spelled_like(&run[0], self.wanted_id(reference), IdStyle::List)).collect();
        let end = run[run.len() - 1].bytes_in(self.text).end;
        Edit { bytes: run[0].offset as usize..end, text: ids.join(", ") }
    }

    /// `id`, written as `model` is.
    fn spelled_like(&self, model: &Reference, id: &str, style: IdStyle) -> String {
        respelled(&self.text[model.bytes_in(self.text)], &model.id, id, style)
    }

    /// The lines that would not cite what they should after `edits`.
    fn misread_lines(&self, edits: &[(u32, Edit)]) -> FxHashSet<u32> {
        let edits: Vec<Edit> = edits.iter().map(|(_, edit)| edit.clone()).collect();
        let rescanned = only_ids(&References::scan(&edit::edited_text(self.text, &edits), self.grammar).references);
        let wanted: FxHashSet<_> = self.references.iter().map(|old| meaning(old, self.wanted_id(old))).collect();
        let read: FxHashSet<_> = rescanned.iter().map(|new| meaning(new, &new.id)).collect();
        wanted.symmetric_difference(&read).map(|(line, ..)| *line).collect()
    }
}

/// The ID that a reference should have, whose criterion went from `old_id` to `new_id`. It may say more than those
/// do, as `AC-4.2.2` does for `AC-2`.
pub fn new_id_of(reference: &Reference, old_id: &str, new_id: &str) -> String {
    respelled(&reference.id, old_id, new_id, IdStyle::WholeIds)
}

/// `new_id`, spelled as `written` spells `old_id`. The last numbers of a spelling are the last ones of its ID: `ac_2`,
/// or the `AS2` of `US1-AS1/AS2`.
fn respelled(written: &str, old_id: &str, new_id: &str, style: IdStyle) -> String {
    let (old_numbers, new_numbers) = (numbers_in(old_id), numbers_in(new_id));
    if written == old_id || old_numbers.len() != new_numbers.len() {
        return new_id.to_owned();
    }
    let mut spelled = written.to_owned();
    let mut places = numbers_in(written);
    for (old, new) in old_numbers.into_iter().zip(new_numbers).rev() {
        match (places.pop(), old_id[old] == new_id[new.clone()]) {
            (_, true) => {}
            (Some(place), false) => spelled.replace_range(place, &new_id[new]),
            (None, false) if style == IdStyle::SameSpelling => {}
            (None, false) => return new_id.to_owned(),
        }
    }
    spelled
}

/// Leaves out the words that may be a scenario's title, which change with any ID that they hold.
fn only_ids(references: &[Reference]) -> Vec<Reference> {
    references.iter().filter(|reference| !reference.form.is_of_scenario()).cloned().collect()
}

/// What a reference cites, as far as a rewritten line must keep it: its line, its instance and `id`.
fn meaning<'a>(reference: &'a Reference, id: &str) -> (u32, &'a str, CompactString) {
    (reference.line, instance_in(reference), without_leading_zeros(id))
}

/// The instance that a reference names, if it names one.
fn instance_in(reference: &Reference) -> &str {
    if reference.is_qualified { &reference.attached } else { "" }
}

/// Where `text` has numbers, each with its suffix, as in `2a` and `1bis`.
fn numbers_in(text: &str) -> Vec<Range<usize>> {
    let mut numbers = Vec::new();
    let mut start = 0;
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let end = start + run.len();
        if run[0].is_ascii_digit() {
            let letters = text[end..].bytes().take_while(u8::is_ascii_lowercase).count();
            let is_suffix = letters == 1 || matches!(&text[end..end + letters], "bis" | "ter");
            numbers.push(start..if is_suffix { end + letters } else { end });
        }
        start = end;
    }
    numbers
}

/// The lines on which `edits` change a name such as `test_ac_1`, where that is also used without being changed, or
/// where the new name is taken. In some languages, the second of two tests with one name silently replaces the first.
fn lines_with_unsafe_names(text: &str, edits: &[(u32, Edit)]) -> Vec<u32> {
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut words: Vec<(usize, &str)> = Vec::new();
    let mut start = 0;
    for piece in text.split_inclusive(|c| !is_name_char(c)) {
        words.push((start, piece.trim_end_matches(|c| !is_name_char(c))));
        start += piece.len();
    }
    let mut renames = Vec::new();
    let mut names_kept: FxHashSet<&str> = FxHashSet::default();
    let mut remaining = edits.iter().peekable();
    for (start, word) in words {
        while remaining.next_if(|(_, edit)| edit.bytes.start < start).is_some() {}
        let mut inside = Vec::new();
        let mut line = 0;
        while let Some((own_line, edit)) = remaining.next_if(|(_, edit)| edit.bytes.end <= start + word.len()) {
            inside.push(Edit { bytes: edit.bytes.start - start..edit.bytes.end - start, text: edit.text.clone() });
            line = *own_line;
        }
        match &inside[..] {
            [] => _ = names_kept.insert(word),
            // An ID by itself is no name.
            [only] if only.bytes.len() == word.len() && !word.contains('_') => {}
            _ => renames.push((line, word, edit::edited_text(word, &inside))),
        }
    }
    renames.retain(|(_, old, new)| {
        names_kept.contains(old) || names_kept.contains(new.as_str()) || !new.chars().all(is_name_char)
    });
    renames.into_iter().map(|(line, ..)| line).collect()
}
