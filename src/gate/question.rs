//! What a run asks of a project, beyond what the project's own settings say.

use crate::config::{Config, Level};

/// The default asks about every instance, at its own phase and as its own settings require.
#[derive(Clone, Default)]
pub struct Question<'a> {
    /// The names of the instances to check; all when empty.
    pub instances: &'a [String],
    /// The phase to take them to be at.
    pub phase: Option<&'a str>,
    /// The evidence to require, whatever the settings say.
    pub require: Option<Level>,
    /// The most that may be required. A hook and a base have no results, so they stop at `tested`.
    pub require_at_most: Option<Level>,
    /// The settings whose `require` and `rules` apply, when not the project's own. A base is judged by its head's.
    pub judged_by: Option<&'a Config>,
    pub without_criteria: WithoutCriteria,
}

/// What to make of a project in which the settings read no criterion at all.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum WithoutCriteria {
    /// Pass. `gate` does, since a workflow calls it on an instance that may have none yet. So do the hooks.
    #[default]
    Pass,
    /// Fail if a requirements file numbers things in some other way, as `check` and `ci` do.
    LookForOtherNumbering,
}

impl<'a> Question<'a> {
    /// The settings whose `require` and `rules` apply, in a project whose own are `own`.
    pub(super) fn standards(&self, own: &'a Config) -> &'a Config {
        self.judged_by.unwrap_or(own)
    }
}
