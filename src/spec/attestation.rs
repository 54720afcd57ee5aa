//! The entries of `ac-attest` blocks.

use serde::{Deserialize, Serialize};

use super::placeholder::is_placeholder;
use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};
use crate::text::Span;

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
        let label = self.evidence.split_once(':').map_or("", |(label, _)| label).to_lowercase();
        is_placeholder(&self.evidence) || ["blocked", "pending", "deferred", "later"].contains(&label.trim())
    }
}

pub fn read(lines: &[Line], grammar: &Grammar) -> Vec<Attestation> {
    let mut entries: Vec<Attestation> = Vec::new();
    // `has_evidence` spares reading a long entry again at each of its lines.
    let (mut open, mut has_evidence) = (false, false);
    for line in lines {
        if line.kind != LineKind::Attestation || line.content.is_empty() {
            open = false;
            continue;
        }
        let qualified = line.plain.split_once('/').filter(|(name, _)| !name.contains([' ', ':']));
        let (instance, rest) = qualified.map_or((None, &*line.plain), |(name, rest)| (Some(name), rest));
        let id = grammar.split_id(rest);
        match (id, entries.last_mut()) {
            (Some((id, rest)), _) if rest.starts_with(':') => {
                // From the undecorated line, where `__init__.py:3` is still a path.
                let evidence = line.content.split_once(':').map_or("", |(_, rest)| rest.trim_start_matches('*').trim());
                let (instance, id) = (instance.map(str::to_owned), Some(id.to_owned()));
                entries.push(Attestation {
                    line: line.number,
                    span: None,
                    instance,
                    id,
                    evidence: evidence.to_owned(),
                });
            }
            (None, Some(entry)) if open && (line.indent > 0 || has_evidence || !is_placeholder(&entry.evidence)) => {
                has_evidence |= line.indent == 0;
                let gap = if entry.evidence.is_empty() { "" } else { " " };
                entry.evidence.extend([gap, line.content.trim_end()]);
                continue;
            }
            _ => entries.push(Attestation {
                line: line.number,
                span: None,
                instance: None,
                id: None,
                evidence: line.content.clone(),
            }),
        }
        (open, has_evidence) = (true, false);
    }
    entries
}
