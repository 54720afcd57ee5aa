//! Puts each labelled section together with its entries.

use super::entry::ListedCriterion;
use super::section::{self, CriteriaSection};
use super::{list, prose};
use crate::ids::Grammar;
use crate::markdown::{Line, inline};
use crate::spec::placeholder::is_left_blank;

/// An "Acceptance criteria" label, and the criteria under it.
#[derive(Debug, PartialEq, Eq)]
pub struct ListedSection {
    pub label_line: u32,
    /// In the order of their lines. Empty when the section was not filled in.
    pub entries: Vec<ListedCriterion>,
}

/// Each labelled section among `lines`, in order.
pub fn read(lines: &[Line], grammar: &Grammar) -> Vec<ListedSection> {
    let lines = list::with_tight_items(lines);
    let mut sections = Vec::new();
    for section in section::all(&lines, section::is_criteria_label) {
        sections.push(ListedSection { label_line: section.label.number, entries: entries(&section, grammar) });
    }
    sections
}

fn entries(section: &CriteriaSection<'_>, grammar: &Grammar) -> Vec<ListedCriterion> {
    let mut entries = list::entries(section.lines, Some(grammar));
    let mut sentences = prose::entries(section.lines);
    if let Some(text) = section.text_after_label() {
        sentences.push(ListedCriterion::sentence(section.label.number, text));
    }
    if entries.is_empty() {
        sentences.retain(|sentence| !is_unfilled(&sentence.text));
    } else {
        // Beside a list, a sentence is a remark. Only a whole scenario is still a criterion.
        sentences.retain(|sentence| prose::is_scenario(&sentence.text));
    }
    entries.extend(sentences);

    for entry in &mut entries {
        entry.text = inline::guarded(&entry.text);
        entry.detail = inline::plain(&entry.detail);
    }
    entries.retain(|entry| !entry.text.is_empty());
    entries.sort_by_key(|entry| entry.line);
    entries
}

/// GitHub's issue forms write "No response" under a field that was left empty.
pub fn is_unfilled(markdown: &str) -> bool {
    is_left_blank(markdown) || markdown == "_No response_"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::Dialect;
    use crate::markdown;

    fn sections(text: &str) -> Vec<ListedSection> {
        read(&markdown::lines(text, 0), &Grammar::new("AC-[0-9]+", Dialect::default()).unwrap())
    }

    fn item(line: u32, number: Option<u32>, text: &str, detail: &str) -> ListedCriterion {
        ListedCriterion { line, number, text: text.to_owned(), detail: detail.to_owned() }
    }

    #[test]
    fn an_item_has_its_own_number_and_its_nested_lines() {
        let text = "## Acceptance criteria\n\n3. It **locks**\n   - for an hour\n\n5.It warns\n- It logs\n";
        let entries = vec![
            item(3, Some(3), "It locks", "for an hour"),
            item(6, Some(5), "It warns", ""),
            item(7, None, "It logs", ""),
        ];
        assert_eq!(sections(text), [ListedSection { label_line: 1, entries }]);
    }

    #[test]
    fn each_label_has_a_section_even_when_it_is_empty() {
        let text = "Acceptance criteria: It locks\n\n# Next\n\n## Acceptance criteria\n\n_No response_\n";
        let expected = [
            ListedSection { label_line: 1, entries: vec![item(1, None, "It locks", "")] },
            ListedSection { label_line: 5, entries: Vec::new() },
        ];
        assert_eq!(sections(text), expected);
    }

    #[test]
    fn beside_a_list_only_a_scenario_is_an_entry() {
        let text = "## Acceptance criteria\n\nAs agreed.\n\nGiven a user\nThen it locks\n\n- It warns\n";
        let expected = [item(5, None, "Given a user Then it locks", ""), item(8, None, "It warns", "")];
        assert_eq!(sections(text)[0].entries, expected);
    }
}
