//! Finds the criteria that a page loses to the way it was saved, by reading it again as it may have been meant.
//!
//! This works for any reader, also one whose criteria have only positions. What it finds is reported, and never read.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::criterion::Criterion;
use super::definitions::pieces::{self, BuriedDefinition, PieceStart};
use super::definitions::{Hidden, NearMiss, Obstacle};
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};
use crate::text::LOST_BYTE;

/// A page, what a reader found in it, and that reader.
pub struct Rereading<'a> {
    pub text: &'a str,
    pub lines: &'a [&'a Line],
    /// With any repeats.
    pub criteria: &'a [Criterion],
    pub read: &'a dyn Fn(&str) -> Vec<Criterion>,
}

impl Rereading<'_> {
    /// The first criterion that bytes of another encoding hide. It stands for the `near_misses` that have such bytes.
    pub fn behind_lost_bytes(&self, near_misses: &mut Vec<NearMiss>) -> Option<Hidden> {
        // The NULs are the other halves of the characters of UTF-16.
        if !self.text.contains(LOST_BYTE) && !self.text.contains('\0') {
            return None;
        }
        let in_utf_16 = near_misses.iter().find(|miss| miss.source.contains('\0'));
        let (id, line) = self.read_without_lost_bytes().or(in_utf_16.map(|miss| (miss.id.clone(), miss.line)))?;
        near_misses.retain(|miss| !miss.source.contains([LOST_BYTE, '\0']));
        Some(Hidden { id, line, opened_at: line, obstacle: Obstacle::LostBytes })
    }

    /// The ID and line of a criterion that appears when a space, a bullet or hyphen, or nothing takes their place.
    fn read_without_lost_bytes(&self) -> Option<(String, u32)> {
        static STAND_INS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
            [
                (r"\uFFFD+", " "),
                // Before a letter they are no bullet, and between two digits they join no number.
                (r"\uFFFD+([^A-Za-z])", "-$1"),
                (r"([^0-9])\uFFFD+|\uFFFD+([^0-9])", "$1$2"),
                // The second byte of a character may be a letter of ASCII.
                (r"\uFFFD[@-~]", " "),
            ]
            .map(|(pattern, stand_in)| (Regex::new(pattern).expect("valid"), stand_in))
        });
        let ids: FxHashSet<&str> = self.criteria.iter().map(|criterion| criterion.id.as_str()).collect();
        let lines: FxHashSet<u32> = self.criteria.iter().map(|criterion| criterion.line).collect();
        let text = self.text.replace('\0', "");
        for (lost_bytes, stand_in) in &*STAND_INS {
            let criteria = (self.read)(&lost_bytes.replace_all(&text, *stand_in));
            if criteria.iter().any(|criterion| !ids.contains(criterion.id.as_str()))
                && let Some(unseen) = criteria.iter().find(|criterion| !lines.contains(&criterion.line))
            {
                return Some((unseen.id.to_string(), unseen.line));
            }
        }
        None
    }

    /// Adds a near miss for each line with a piece that would be a criterion on a line of its own.
    pub fn add_buried(&self, near_misses: &mut Vec<NearMiss>, grammar: &Grammar) {
        let counts = count_by_line(self.criteria.iter().map(|criterion| criterion.line));
        let reported: FxHashSet<u32> = near_misses.iter().map(|miss| miss.line).collect();
        let mut added: FxHashMap<u32, Vec<String>> = FxHashMap::default();
        for line in self.lines.iter().filter(|line| line.is_prose() && !reported.contains(&line.number)) {
            let own_lines = pieces_as_lines(line, counts.contains_key(&line.number), grammar);
            if !own_lines.is_empty() {
                added.insert(line.number, own_lines);
            }
        }
        if added.is_empty() {
            return;
        }
        // Each line of the longer page, and the number of the line that it comes from.
        let mut longer: Vec<&str> = Vec::new();
        let mut origins: Vec<u32> = Vec::new();
        for (number, written) in (1..).zip(self.text.split('\n')) {
            longer.push(written);
            longer.extend(added.get(&number).into_iter().flatten().map(String::as_str));
            origins.resize(longer.len(), number);
        }
        let criteria = (self.read)(&longer.join("\n"));
        if criteria.len() <= self.criteria.len() {
            return;
        }
        let new_counts = count_by_line(criteria.iter().map(|criterion| origins[criterion.line as usize - 1]));
        for line in self.lines {
            if added.contains_key(&line.number) && new_counts.get(&line.number) > counts.get(&line.number) {
                near_misses.push(NearMiss {
                    cause: "a criterion in it does not open a line of its own".to_owned(),
                    fix: "give each criterion a line, as an item of a Markdown list".to_owned(),
                    ..NearMiss::unnumbered(line)
                });
            }
        }
        near_misses.sort_by_key(|miss| miss.line);
    }
}

/// The pieces of `line` that may have been meant as lines, written as such.
fn pieces_as_lines(line: &Line, is_criterion: bool, grammar: &Grammar) -> Vec<String> {
    let margin = " ".repeat(line.indent.min(8));
    let mut own_lines = Vec::new();
    for piece in pieces::split(line) {
        let content = piece.content.trim();
        if content.is_empty() || (piece.start == PieceStart::Line && is_criterion) {
            continue;
        }
        if let Some(BuriedDefinition { id, rest, .. }) = BuriedDefinition::find(&piece.plain(line), grammar) {
            // Where the ID opens the line already, the reader had its reasons.
            if piece.start != PieceStart::Line || !line.plain.starts_with(&id) {
                own_lines.push(format!("{margin}- {id}{rest}"));
            }
        } else if piece.start == PieceStart::ListItem && line.kind != LineKind::Item {
            own_lines.push(format!("{margin}1. {content}"));
        } else if piece.start == PieceStart::Break {
            own_lines.push(format!("{margin}{content}"));
        }
    }
    own_lines
}

fn count_by_line(lines: impl Iterator<Item = u32>) -> FxHashMap<u32, usize> {
    let mut counts = FxHashMap::default();
    for line in lines {
        *counts.entry(line).or_default() += 1;
    }
    counts
}
