//! The review of one page.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::expected::ExpectedCriteria;
use super::item::{ItemChecker, ReviewedItem};
use super::terms::{Page, Terms};
use super::{matching, whole};
use crate::finding::{self, Finding};
use crate::spec::{ChecklistPage, Claim};

/// The most items that one review reads.
const MOST_ITEMS: usize = 10_000;

/// What a review made of one page's checklists.
pub struct Review {
    pub path: Arc<str>,
    pub items: Vec<ReviewedItem>,
    /// What it was compared with. None when completeness was not checked.
    pub against: Option<String>,
    pub findings: Vec<Finding>,
}

/// Reviews the checklists that were `scanned` from `page`.
pub fn review(page: &Page, scanned: &ChecklistPage, terms: Terms<'_>) -> Result<Review> {
    let claims: Vec<&Claim> = scanned.checklists.iter().flat_map(|checklist| &checklist.claims).collect();
    if claims.len() > MOST_ITEMS {
        bail!("{} has {} items, and the limit is {MOST_ITEMS}; split it", page.path, claims.len());
    }
    let config = &terms.project().config;
    let expected = ExpectedCriteria::choose(page, scanned, &claims, terms);
    let matches = matching::match_items(&claims, &expected.criteria, &config.grammar);

    let mut checker = ItemChecker::new(page, &expected, terms);
    let mut items = Vec::new();
    let mut findings = Vec::new();
    for (claim, matched) in claims.iter().zip(&matches) {
        let (item, faults) = checker.check(claim, matched)?;
        items.push(item);
        findings.extend(faults);
    }
    match items.first() {
        None => findings.push(whole::missing(page, scanned, &expected)),
        Some(first) => {
            findings.extend(whole::unanswered(&expected, &matches));
            for finding in whole::rubber_stamps(page, &items) {
                findings.push(match expected.instances[..] {
                    [only] => finding.instance(only.index, only.name),
                    _ => finding,
                });
            }
            if expected.name.is_none() {
                findings.extend(whole::incomparable(page, scanned, first.line, terms));
            }
        }
    }
    findings.extend(expected.reading_faults(terms.linked));
    let findings = finding::at_severities(findings, |rule| config.settings.severity(rule));
    Ok(Review { path: Arc::clone(&page.path), items, against: expected.name, findings })
}
