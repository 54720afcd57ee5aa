//! `US1/AC2`, `Story 1 scenario 2` and `US1-AS1/AS2`: how Spec Kit's scenarios are cited.

use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use regex::Regex;

use super::number_lists::{ITEM_NUMBER, rest_of_list};
use super::reference::ReferenceForm;
use super::written::WrittenId;
use crate::ids::{Grammar, without_leading_zeros};

static FIRST_SCENARIO: LazyLock<Regex> = LazyLock::new(|| {
    let story = r"(?<label>US[- ]?|(?i-u:(?:user )?story) ?)(?<story>[0-9]{1,3}(?:\.[0-9]{1,3})?[a-z]?)";
    let scenario = r"(?<word>A[SC]-?|(?i-u:(?:acceptance )?scenarios?)) ?#?";
    let joint = r"(?:[-./:,]| ?[-/:,—–] | \(?)?";
    Regex::new(&format!(r"(?-u:\b){story}{joint}{scenario}(?<number>{ITEM_NUMBER})(?-u:\b)")).expect("valid")
});

pub fn read<'text>(text: &'text str, grammar: &Grammar) -> Vec<WrittenId<'text>> {
    let mut ids = Vec::new();
    for parts in FIRST_SCENARIO.captures_iter(text) {
        let Some(whole) = parts.get(0) else { continue };
        let story = &parts["story"];
        // `Story 4.2 AC2` and `US-004 AC2` belong to the methods that keep each story on a page of its own.
        let may_be_own_page = &parts["label"] != "US" && parts["word"].starts_with("AC");
        if may_be_own_page && grammar.dialect.spellings.ac_numbers {
            continue;
        }
        let Some(rest) = rest_of_list(text, whole.end(), &["#", "A", "Scenario", "scenario"]) else { continue };
        let id = scenario_id(story, &parts["number"]);
        let form = if id == whole.as_str() { ReferenceForm::Plain } else { ReferenceForm::Loose };
        ids.push(WrittenId::new(id, whole.range(), form));
        for next in rest {
            let id = WrittenId::new(scenario_id(story, next.number), next.bytes, ReferenceForm::Loose);
            ids.push(WrittenId { citation_start: whole.start(), ..id });
        }
    }
    ids
}

pub fn scenario_id(story: &str, scenario: &str) -> CompactString {
    without_leading_zeros(&format_compact!("US{story}-AS{scenario}"))
}
