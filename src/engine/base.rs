//! Reads a commit that a change builds on, under the right settings.

use std::sync::Arc;

use anyhow::Result;

use super::workspace::{Version, Workspace, config_in};
use crate::compare::BaseOutcome;
use crate::config::{self, Config};
use crate::gate::{self, Question};
use crate::index::Project;
use crate::snapshot::Oid;

/// A commit, read for a comparison with one head.
pub struct Base {
    pub commit: Oid,
    /// Under its own settings. If it had none, under the head's, so that adopting acgate makes no old debt new.
    pub project: Project,
    /// If it had none, the same files under the defaults.
    under_defaults: Option<Project>,
}

impl Base {
    pub fn read(workspace: &Workspace, commit: Oid, head_config: &Arc<Config>) -> Result<Self> {
        let snapshot = workspace.snapshot(Version::Commit(commit))?;
        let read = |config: Arc<Config>| workspace.project_with(&snapshot, config);
        let has_the_heads_settings = match snapshot.settings_text(&head_config.path, config::SIZE_LIMIT)? {
            None => workspace.setup.config_file.is_some() || !head_config.is_written,
            Some(text) => text.is_ok_and(|text| text == head_config.text),
        };
        if has_the_heads_settings {
            return Ok(Self { commit, project: read(Arc::clone(head_config))?, under_defaults: None });
        }
        let defaults = match config_in(&snapshot, &head_config.path) {
            Ok(own) if own.is_written || !head_config.is_written => {
                return Ok(Self { commit, project: read(Arc::new(own))?, under_defaults: None });
            }
            Ok(defaults) => defaults,
            // Otherwise the commit that repairs a config could never be made.
            Err(error) => {
                tracing::debug!("reading the base with the current settings: {error:#}");
                Config::parse(&head_config.path, "")?
            }
        };
        let under_defaults = Some(read(Arc::new(defaults))?);
        Ok(Self { commit, project: read(Arc::clone(head_config))?, under_defaults })
    }

    /// The base under the settings that really applied to it.
    pub fn in_force(&self) -> &Project {
        self.under_defaults.as_ref().unwrap_or(&self.project)
    }

    pub fn evaluate(&self, question: &Question<'_>) -> Result<BaseOutcome<'_>> {
        let under_defaults = match &self.under_defaults {
            Some(project) => Some(gate::evaluate(project, question, None)?.coverage),
            None => None,
        };
        Ok(BaseOutcome { outcome: gate::evaluate(&self.project, question, None)?, under_defaults })
    }
}
