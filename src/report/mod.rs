//! The finished result of a run. It owns all that it holds, so that rendering it needs no project and reads no file.

mod criterion;
mod hints;
mod run;

pub use criterion::CriterionReport;
pub use hints::{no_test_file, phase_for_new_specs};
pub use run::{Report, RunKind, Threshold};
