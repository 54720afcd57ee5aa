//! JUnit reports, matched to the tests that they are about.

mod addresses;
mod catalogue;
mod inheritance;
pub mod junit;
mod matching;
mod units;

pub use matching::{Run, Runs, TestReport, TestReports, match_reports};
