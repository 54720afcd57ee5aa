//! What a review reads: checklists, the locations that they cite, and the criteria of an issue.

use super::input::{self, FuzzedText};
use crate::ids::Grammar;
use crate::spec::claim::comparable;
use crate::spec::{ChecklistPage, Claim, Location, Spot, issue};

/// A byte for the grammar, then a page that is read as each of these.
pub fn checklists(mut bytes: &[u8]) {
    let grammar = input::grammar(&mut bytes);
    let Some(page) = FuzzedText::decode(bytes) else { return };
    check_checklists(&page, grammar);
    check_issue(&page, grammar);
    for location in Location::in_prose(&page.text).iter().chain(&Location::in_evidence(&page.text)) {
        check_location(location);
    }
}

fn check_checklists(page: &FuzzedText, grammar: &Grammar) {
    let scanned = ChecklistPage::scan(&page.text, grammar);
    if let Some(line) = scanned.fenced {
        page.assert_has_line(line);
    }
    for checklist in &scanned.checklists {
        page.assert_has_line(checklist.line);
        assert!(checklist.claims.is_sorted_by_key(|claim| claim.line), "the claims are out of order");
        for claim in &checklist.claims {
            page.assert_has_line(claim.line);
            check_readings(claim, grammar);
        }
    }
}

fn check_issue(page: &FuzzedText, grammar: &Grammar) {
    let criteria = issue::criteria(&page.text, grammar);
    assert!(criteria.is_sorted_by_key(|criterion| criterion.line), "the criteria are out of order");
    for criterion in &criteria {
        page.assert_has_line(criterion.line);
    }
}

fn check_readings(claim: &Claim, grammar: &Grammar) {
    assert!(claim.instance.is_none() || claim.id.is_some(), "{claim:?}");
    assert!(claim.readings(grammar).next().is_some(), "{claim:?} has no reading");
    for reading in claim.readings(grammar) {
        assert!(!comparable(&reading.wording).contains(char::is_whitespace), "{claim:?}");
        assert!(reading.reason().is_none_or(|reason| reason.contains(char::is_alphanumeric)), "{claim:?}");
        for location in &reading.locations() {
            check_location(location);
        }
    }
}

fn check_location(location: &Location) {
    assert!(!location.path.is_empty() && location.spot != Spot::Test(String::new()), "{location:?}");
}
