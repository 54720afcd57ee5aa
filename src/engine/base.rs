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
    /// Under its own settings. If the change adopts acgate or a method, under the head's, so that no old debt is new.
    pub project: Project,
    /// In that case, the same files under its own settings, or the defaults.
    before_adoption: Option<Project>,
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
            return Ok(Self { commit, project: read(Arc::clone(head_config))?, before_adoption: None });
        }
        let own = match config_in(&snapshot, &head_config.path) {
            Ok(own) if !is_adoption(&own, head_config) => {
                return Ok(Self { commit, project: read(Arc::new(own))?, before_adoption: None });
            }
            Ok(own) => own,
            // Otherwise the commit that repairs a config could never be made.
            Err(error) => {
                tracing::debug!("reading the base with the current settings: {error:#}");
                Config::parse(&head_config.path, "")?
            }
        };
        let before_adoption = Some(read(Arc::new(own))?);
        Ok(Self { commit, project: read(Arc::clone(head_config))?, before_adoption })
    }

    /// The base under the settings that really applied to it.
    pub fn in_force(&self) -> &Project {
        self.before_adoption.as_ref().unwrap_or(&self.project)
    }

    pub fn evaluate(&self, question: &Question<'_>) -> Result<BaseOutcome<'_>> {
        let before_adoption = match &self.before_adoption {
            Some(project) => Some(gate::evaluate(project, question, None)?.coverage),
            None => None,
        };
        Ok(BaseOutcome { outcome: gate::evaluate(&self.project, question, None)?, before_adoption })
    }
}

/// Whether `head` has a project's first settings, or its first method.
fn is_adoption(base: &Config, head: &Config) -> bool {
    (head.is_written && !base.is_written) || (!head.settings.method.is_empty() && base.settings.method.is_empty())
}
