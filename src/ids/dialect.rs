//! The settings that say in which forms criteria are defined and cited.

use serde::{Deserialize, Serialize};

/// The `definitions` setting: which lines of a page define a criterion. The strict form always does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Definitions {
    /// An ID, a colon and a text: `AC-1: The account locks`.
    #[default]
    Strict,
    /// An ID and any separator, also in a table's row: `AC-1 - The account locks`.
    Loose,
    /// The numbered items under a heading such as `Requirement 2`, which are `2.1`, `2.2` and so on.
    Kiro,
}

/// The settings that widen what a scan reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    pub definitions: Definitions,
    /// Whether a line in a code block may define a criterion.
    pub fenced_definitions: bool,
    /// Whether lists, ranges and test names cite IDs too, as `references: loose` says.
    pub loose_references: bool,
    /// Whether the text around a bare ID may say which instance it belongs to.
    pub context: bool,
}
