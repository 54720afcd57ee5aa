//! The spec methods, whose files acgate reads as they are. Nothing here does I/O.
//!
//! Each method has one file, which says where its specs are, what a criterion is, how tests cite one and when it is due.
//! To add a method, write its `MethodDefinition` and give it a row in `table.rs`.

mod definition;
mod instances;
mod outer_fence;
mod own_number;
mod page;
mod record;
mod requirement_block;
mod scan;
mod steps;
mod story;
mod table;
mod tasks;

mod aidlc;
mod backlog;
mod bmad;
mod kiro;
mod openspec;
mod speckit;
mod stories;

pub use instances::{MethodCriterion, MethodFiles, MethodInstance, Progress};
pub use page::{MethodPage, PageDetails};
pub use record::{Record, Stage};
pub use scan::scan_page;
pub use table::Method;
pub use tasks::stage_of_tasks;
