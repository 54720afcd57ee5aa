//! What `init` proposes for a project.

use std::path::PathBuf;
use std::sync::Arc;

use super::specs::Discovery;
use crate::config::Config;
use crate::finding::Place;
use crate::report::Report;

/// The settings that would read a project's specs, and where the project would then stand.
pub struct Proposal {
    /// Where the config file is, or would be.
    pub config_file: PathBuf,
    pub old_config: Config,
    pub discovery: Discovery,
    /// The gate under the new settings.
    pub report: Report,
    /// The name and path of the first instance, if there is one.
    pub first_instance: Option<(String, Arc<str>)>,
    /// The references that stay ambiguous, in path and line order.
    pub ambiguous: Vec<Place>,
    /// How many criteria are covered only by bare IDs that may mean the items of pages that are not read.
    pub covered_in_doubt: usize,
}
