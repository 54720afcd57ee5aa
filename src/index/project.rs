//! The narrow interface through which the gate sees a snapshot.

use std::sync::Arc;

use anyhow::Result;

use super::{File, Listing};
use crate::config::Config;
use crate::scan::{self, Digest};
use crate::snapshot::{Snapshot, Text};

/// One snapshot, read with one config.
pub struct Project<'a> {
    pub config: Arc<Config>,
    pub listing: Arc<Listing>,
    pub(super) snapshot: Arc<Snapshot<'a>>,
}

impl Project<'_> {
    pub fn files(&self) -> &[File] {
        &self.listing.files
    }

    /// Whether the files come from git, and not from the working tree.
    pub fn is_recorded(&self) -> bool {
        self.snapshot.tree().is_some()
    }

    /// The text of any file in the snapshot.
    pub fn text(&self, path: &str) -> Result<Text> {
        self.snapshot.text(path, self.config.settings.max_file_size)
    }

    /// The identity of any file's text, or None if it has none.
    pub fn digest(&self, path: &str) -> Result<Option<Digest>> {
        match self.listing.get(path) {
            Some(file) => Ok(file.facts.digest()),
            None => Ok(self.text(path)?.and_then(Result::ok).map(|text| scan::digest(&text))),
        }
    }

    /// What `look` finds in the text of each file that is `wanted`, listed or not, by path.
    pub fn search<T: Send>(
        &self,
        wanted: impl Fn(&str) -> bool,
        look: impl Fn(&str, &str) -> Option<T> + Sync + Send,
    ) -> Result<Vec<(Arc<str>, T)>> {
        let mut files = Vec::new();
        self.snapshot
            .each_file(|path, origin| files.extend(wanted(path).then(|| (Arc::<str>::from(path), origin.clone()))))?;
        files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let found = super::in_parallel(&files, |(path, origin)| {
            self.snapshot.with_text(origin, self.config.settings.max_file_size, |text| look(path, text.ok()?))
        })?;
        Ok(files.into_iter().zip(found).filter_map(|((path, _), found)| Some((path, found?))).collect())
    }
}
