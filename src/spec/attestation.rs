//! The entries of `ac-attest` blocks.

use serde::{Deserialize, Serialize};

use super::placeholder::is_placeholder;
use super::unfinished::says_unfinished;
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};
use crate::text::Span;

/// Labels that say why evidence is missing, as in `AC-4: blocked: no device yet`.
const EXCUSES: [&str; 4] = ["blocked", "pending", "deferred", "later"];

/// A written statement that a criterion was checked: `AC-4: tried by hand on an iPad`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Attestation {
    pub line: u32,
    /// Where the ID stands on that line.
    pub span: Option<Span>,
    /// The name in `login/AC-4: evidence`, for notes that several instances share.
    pub instance: Option<String>,
    /// None for a line that is not `ID: evidence`.
    pub id: Option<String>,
    pub evidence: String,
}

impl Attestation {
    /// Whether it has a placeholder for evidence, or says why there is none.
    pub fn is_empty_promise(&self) -> bool {
        if is_placeholder(&self.evidence) {
            return true;
        }
        self.evidence.split_once(':').is_some_and(|(label, _)| EXCUSES.contains(&label.to_lowercase().trim()))
    }

    /// Whether its own words say that the work is not done.
    pub fn admits_unfinished_work(&self) -> bool {
        says_unfinished(&self.evidence)
    }

    /// The entry that `line` opens.
    fn opened_by(line: &Line, grammar: &Grammar) -> Self {
        let mut entry = Self { line: line.number, span: None, instance: None, id: None, evidence: String::new() };
        let (instance, after_instance) = split_instance(&line.plain);
        match grammar.split_entry_id(after_instance) {
            Some((id, rest)) if rest.starts_with(':') => {
                entry.instance = instance.map(str::to_owned);
                entry.id = Some(id.to_owned());
                // From the line as written, since `plain` takes the underscores of `__init__.py:3` for emphasis.
                if let Some((_, evidence)) = line.content.split_once(':') {
                    entry.evidence.push_str(evidence.trim_start_matches('*').trim());
                }
            }
            _ => entry.evidence.push_str(&line.content),
        }
        entry
    }

    /// Adds the lines at the start of `below` that go on with the evidence, and returns how many they are.
    fn take_wrapped_lines(&mut self, below: &[Line], grammar: &Grammar) -> usize {
        // Remembered so that a long entry is not read again at each of its lines.
        let mut has_evidence = false;
        for (index, line) in below.iter().enumerate() {
            if !is_entry_text(line) || opens_with_id(line, grammar) {
                return index;
            }
            // A line that is not indented goes on with real evidence only, or it would make `TODO` into some.
            if line.indent == 0 && !has_evidence {
                if is_placeholder(&self.evidence) {
                    return index;
                }
                has_evidence = true;
            }
            if !self.evidence.is_empty() {
                self.evidence.push(' ');
            }
            self.evidence.push_str(line.content.trim_end());
        }
        below.len()
    }
}

/// The entries of every `ac-attest` block among `lines`, without their spans.
pub fn read(lines: &[Line], grammar: &Grammar) -> Vec<Attestation> {
    let mut entries = Vec::new();
    let mut unread = lines;
    while let Some((line, below)) = unread.split_first() {
        unread = below;
        if is_entry_text(line) {
            let mut entry = Attestation::opened_by(line, grammar);
            let wrapped_count = entry.take_wrapped_lines(below, grammar);
            unread = &below[wrapped_count..];
            entries.push(entry);
        }
    }
    entries
}

fn is_entry_text(line: &Line) -> bool {
    line.kind == LineKind::Attestation && !line.content.is_empty()
}

fn opens_with_id(line: &Line, grammar: &Grammar) -> bool {
    let (_, after_instance) = split_instance(&line.plain);
    // An indented `see: the log` goes on with the evidence above it.
    let split =
        if line.indent == 0 { grammar.split_entry_id(after_instance) } else { grammar.split_id(after_instance) };
    split.is_some()
}

/// Splits the `login` off `login/AC-4: evidence`.
fn split_instance(plain: &str) -> (Option<&str>, &str) {
    match plain.split_once('/') {
        Some((name, rest)) if !name.contains([' ', ':']) => (Some(name), rest),
        _ => (None, plain),
    }
}
