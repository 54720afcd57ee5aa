//! The coverage checklists of a page.

use super::claim::Claim;
use super::markers::makes_claim;
use super::{items, sections};
use crate::ids::Grammar;
use crate::markdown::{self, Line, LineKind};
use crate::spec::front_matter::FrontMatter;
use crate::text::{self, Digest};

/// The items under one "AC coverage" label, or those of a page that has none.
pub struct Checklist {
    /// The line of the label, or else of the first item.
    pub line: u32,
    pub claims: Vec<Claim>,
}

impl Checklist {
    /// Equal for two checklists that say the same, wherever they stand.
    pub fn digest(&self) -> Digest {
        let items: Vec<String> =
            self.claims.iter().map(|claim| format!("{:?} {}", claim.is_checked, claim.body)).collect();
        text::digest(&items.join("\0"))
    }
}

/// What a page under review, such as a pull request's description, has by way of checklists.
pub struct ChecklistPage {
    pub checklists: Vec<Checklist>,
    /// Whether the page has an "AC coverage" label.
    pub is_labelled: bool,
    /// The line of the first claim in a code block, where it is no item.
    pub fenced: Option<u32>,
    /// The name in an `acgate-instance:` comment, as `acgate checklist` writes one.
    pub instance: Option<String>,
}

impl ChecklistPage {
    pub fn scan(text: &str, grammar: &Grammar) -> Self {
        let (_, front_matter_length) = FrontMatter::read(text, grammar);
        let lines = markdown::lines(text, front_matter_length);
        let mut checklists = labelled_checklists(&lines, grammar);
        let is_labelled = !checklists.is_empty();
        if !is_labelled {
            let claims = items::without_label(&lines, grammar);
            if let Some(first) = claims.first() {
                checklists.push(Checklist { line: first.line, claims });
            }
        }
        Self {
            checklists,
            is_labelled,
            fenced: lines.iter().find(|line| is_fenced_claim(line)).map(|line| line.number),
            instance: text.lines().find_map(instance_in_comment).map(str::to_owned),
        }
    }
}

/// The digest of each labelled checklist among `lines` that has items.
pub fn digests(lines: &[Line], grammar: &Grammar) -> Vec<Digest> {
    let checklists = labelled_checklists(lines, grammar);
    checklists.iter().filter(|checklist| !checklist.claims.is_empty()).map(Checklist::digest).collect()
}

fn labelled_checklists(lines: &[Line], grammar: &Grammar) -> Vec<Checklist> {
    let mut checklists = Vec::new();
    for section in sections::labelled(lines) {
        let label = &lines[section.start - 1];
        checklists.push(Checklist { line: label.number, claims: items::under_label(&lines[section], grammar) });
    }
    checklists
}

fn is_fenced_claim(line: &Line) -> bool {
    line.kind == LineKind::Code && line.checkbox.is_some() && makes_claim(&line.content)
}

/// The `login` of `<!-- acgate-instance: login -->`.
fn instance_in_comment(line: &str) -> Option<&str> {
    let name = line.trim().strip_prefix("<!-- acgate-instance:")?.strip_suffix("-->")?;
    Some(name.trim())
}
