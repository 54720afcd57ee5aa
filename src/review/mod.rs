//! Verifies a builder's checklist: that it answers for every criterion, and that each place bears its claim out.

mod cited;
pub mod committed;
mod item;
mod matching;
mod support;
mod whole;
pub mod writer;

use std::sync::Arc;

use anyhow::Result;

use crate::finding::{Finding, Place, Rule};
use crate::gate::{self, Outcome};
use crate::index::Project;
use crate::spec::{ChecklistPage, Claim, Criterion};
use item::Checker;
use matching::ExpectedCriteria;

pub use cited::CitedLocation;
pub use item::ReviewedItem;

/// The most items that one review reads.
const MOST_ITEMS: usize = 10_000;

/// A checklist or an issue's body, from a file or from elsewhere.
pub struct Page {
    pub path: Arc<str>,
    pub text: String,
}

impl Page {
    fn finding(
        &self,
        rule: Rule,
        line: u32,
        source: &str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Finding {
        Finding::new(rule, Place::new(&self.path, line), message, fix).subject(source).source(source)
    }
}

pub struct Issue {
    pub page: Page,
    pub criteria: Vec<Criterion>,
}

/// What a checklist is held against.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// Those that the user named.
    pub instances: &'a [String],
    pub issue: Option<&'a Issue>,
    pub bases: &'a [&'a Project],
    /// Whether it is an error that no criteria can be found to compare with.
    pub demands_completeness: bool,
}

pub struct Review {
    pub path: Arc<str>,
    pub items: Vec<ReviewedItem>,
    /// What it was compared with. None when completeness was not checked.
    pub against: Option<String>,
    pub findings: Vec<Finding>,
}

pub fn review(page: &Page, hand_in: &ChecklistPage, outcome: &Outcome<'_>, terms: Terms<'_>) -> Result<Review> {
    let claims: Vec<&Claim> = hand_in.checklists.iter().flat_map(|checklist| &checklist.claims).collect();
    if claims.len() > MOST_ITEMS {
        anyhow::bail!("{} has {} items, and the limit is {MOST_ITEMS}; split it", page.path, claims.len());
    }
    let standard = ExpectedCriteria::choose(page, hand_in, &claims, outcome, terms);
    let matches = standard.match_all(&claims, &outcome.project.config.grammar);
    let mut checker = Checker::new(page, outcome, terms.bases);
    let items = claims.iter().zip(&matches).map(|(claim, it)| checker.item(claim, it, &standard));
    let items = items.collect::<Result<Vec<ReviewedItem>>>()?;
    let mut findings = checker.findings;
    match items.first() {
        None => findings.push(whole::missing(page, hand_in, &standard)),
        Some(first) => {
            findings.extend(standard.unanswered(&matches).map(whole::unanswered));
            findings.extend(whole::rubber_stamps(page, &items));
            if standard.name.is_none() {
                let incomparable = || terms.demands_completeness.then(|| whole::incomparable(page, first));
                findings.extend(whole::unknown_instance(page, hand_in, outcome, first).or_else(incomparable));
            }
        }
    }
    findings.extend(standard.unreadable(outcome));
    gate::apply_severities(&mut findings, &outcome.project.config.settings);
    Ok(Review { path: Arc::clone(&page.path), items, against: standard.name, findings })
}
