//! The rules that read what a change did to the code of tests: `borrowed-test` and `weakened-test`.

use anyhow::Result;

use super::changed_tests::ChangedTests;
use super::pairing::{Pairing, Pairs};
use super::{borrowed_tests, linking, weakened_tests};
use crate::config::Level;
use crate::finding::{Finding, Rule};
use crate::gate::Linked;

/// It reads nothing unless one of the two rules `is_on`.
pub fn find(pairing: &Pairing<'_>, is_on: impl Fn(Rule) -> bool) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if !is_on(Rule::BorrowedTest) && !is_on(Rule::WeakenedTest) {
        return Ok(findings);
    }
    let Pairing { base, head, pairs } = pairing;
    let tests = ChangedTests::find(&base.linked, &head.linked, pairs)?;

    let mut borrowed = borrowed_tests::find(&base.linked, &head.linked, pairs, &tests)?;
    borrowed.retain(|&(criterion, _)| head.attestation(&head.specs()[criterion]).is_none());
    let is_old_debt = |criterion| linking::is_old_debt(pairing, &head.specs()[criterion]);
    let is_linking =
        borrowed.iter().any(|&(criterion, _)| is_old_debt(criterion)) && linking::edits_only_comments(pairing)?;
    for (criterion, finding) in borrowed {
        if !is_old_debt(criterion) {
            findings.push(finding);
        } else if !is_linking {
            findings.push(finding.note("it was uncovered, and this change edits more than the comments of tests"));
        }
    }

    for (criterion, finding) in weakened_tests::find(&base.linked, &head.linked, pairs, &tests) {
        // The loss of a criterion's last live test has rules of its own.
        if head.grade(&head.specs()[criterion]).level >= Level::Tested {
            findings.push(finding);
        }
    }
    Ok(findings)
}

/// False only if neither rule finds anything, whatever else cites the criteria or the change holds.
pub fn may_find_any(base: &Linked<'_>, head: &Linked<'_>) -> Result<bool> {
    let pairs = Pairs::find(base, head);
    let tests = ChangedTests::find(base, head, &pairs)?;
    Ok(!borrowed_tests::find(base, head, &pairs, &tests)?.is_empty()
        || !weakened_tests::find(base, head, &pairs, &tests).is_empty())
}
