//! How a command that ran came out.

use crate::report::Report;

/// Whether the gate passed. A command that could not run has an error instead.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Passed,
    Failed,
}

impl Verdict {
    pub fn of(report: &Report) -> Self {
        if report.passes() { Self::Passed } else { Self::Failed }
    }
}
