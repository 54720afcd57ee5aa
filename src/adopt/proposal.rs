//! What `init` proposes for a project.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::discovery::Discovery;
use crate::config::Config;
use crate::finding::Place;
use crate::method::Method;
use crate::report::Report;
use crate::spec::CriterionKind;

/// The settings that would read a project's specs, and where the project would then stand.
pub struct Proposal {
    /// Where the config file is, or would be.
    pub config_file: PathBuf,
    pub old_config: Config,
    pub discovery: Discovery,
    /// The gate under the new settings.
    pub report: Report,
    /// What each method reads, in the order of the setting.
    pub counts: Vec<MethodCount>,
    /// The name and path of the first instance, if there is one.
    pub first_instance: Option<(String, Arc<str>)>,
    /// The references that stay ambiguous, in path and line order.
    pub ambiguous: Vec<Place>,
    /// How many criteria are covered only by bare IDs that may mean the items of pages that are not read.
    pub covered_in_doubt: usize,
}

/// How much one method reads in a project.
pub struct MethodCount {
    pub method: Method,
    pub instances: usize,
    pub criteria: BTreeMap<CriterionKind, usize>,
    /// How many of its criteria a test cites.
    pub cited: usize,
}
