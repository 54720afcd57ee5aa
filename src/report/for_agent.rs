//! A report as a coding agent is given it: with the way through the gate, and no way round.

use super::run::Report;
use crate::finding::{Finding, Rule};

/// In a finding's fix, these words open what only a person may choose to do.
const WAY_ROUND: &str = "; failing that, ";
const CLOSING: &str = "write each missing test, so that it checks its criterion, or tell the user why it cannot be \
                       written; leave the criteria and the settings as the user had them";

impl Report {
    pub fn address_to_an_agent(&mut self) {
        for finding in &mut self.findings {
            finding.fix = way_through(finding).to_owned();
        }
        if !self.passes() {
            self.hints.push(CLOSING.to_owned());
        }
    }
}

fn way_through(finding: &Finding) -> &str {
    match finding.rule {
        Rule::GateWeakened => "undo this, and write any test that is then missing; if the user asked for it, tell them",
        Rule::BadAttestation => "write a test that checks the criterion, and remove this entry",
        Rule::BadFrontMatter => "restore the front matter, or tell the user what is wrong with it",
        _ => finding.fix.split(WAY_ROUND).next().unwrap_or_default(),
    }
}
