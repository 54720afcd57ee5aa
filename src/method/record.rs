//! A method's own record of how far the work has come: a task list, or a file of statuses.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// How far some work has come, as far as coverage cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    /// Given up, so never due.
    Abandoned,
    /// Not begun.
    Design,
    Implementation,
    /// Said to be built. A state that acgate does not know is this too.
    Testing,
}

impl Stage {
    /// The phase that it stands for.
    pub fn phase(self) -> &'static str {
        match self {
            Self::Abandoned => "abandoned",
            Self::Design => "design",
            Self::Implementation => "implementation",
            Self::Testing => "testing",
        }
    }
}

/// A status, such as `Ready for Review`, where a spec or a record states it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StatedStatus {
    pub stage: Stage,
    pub line: u32,
    pub as_written: String,
}

/// One check box of a task list.
#[derive(Debug, Serialize, Deserialize)]
pub struct Task {
    pub line: u32,
    pub is_ticked: bool,
    pub is_optional: bool,
    /// The IDs of the criteria and stories that it says it builds.
    pub names: Vec<CompactString>,
}

/// What one record file says.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub tasks: Vec<Task>,
    /// Each with the name of what it is about, sorted by that name.
    pub statuses: Vec<(String, StatedStatus)>,
    /// A line, and why the file cannot be read from there on.
    pub problem: Option<(u32, String)>,
}
