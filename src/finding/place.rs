//! Where a finding is.

use std::fmt;
use std::sync::Arc;

/// A line of a file, relative to the project root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub path: Arc<str>,
    pub line: u32,
}

impl Place {
    pub fn new(path: &Arc<str>, line: u32) -> Self {
        Self { path: Arc::clone(path), line }
    }

    /// False in text that came from elsewhere, whose name is in angle brackets.
    pub fn is_in_file(&self) -> bool {
        !(self.path.starts_with('<') && self.path.ends_with('>'))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}
