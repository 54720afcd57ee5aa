//! The narrow interface through which the gate sees a snapshot.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::structures::Key;
use super::{File, Index, Listing};
use crate::config::Config;
use crate::scan::{self, Digest, Skip, Structure};
use crate::snapshot::{Origin, Snapshot, Text};

/// One snapshot, read with one config.
pub struct Project<'a> {
    pub config: Arc<Config>,
    pub listing: Arc<Listing>,
    pub(super) snapshot: Arc<Snapshot<'a>>,
    pub(super) index: &'a Index,
}

impl<'a> Project<'a> {
    /// The same project with only these of its files, whose structures go to `index`.
    pub fn narrowed_to(&self, mut files: Vec<&File>, index: &'a Index) -> Self {
        files.sort_by_key(|file| &file.path);
        let listing = Arc::new(Listing { files: files.into_iter().cloned().collect(), ..Listing::default() });
        Self { config: Arc::clone(&self.config), listing, snapshot: Arc::clone(&self.snapshot), index }
    }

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

    fn read<T>(&self, origin: &Origin, consume: impl FnOnce(Result<&str, Skip>) -> T) -> Result<T> {
        self.index.read(&self.snapshot, origin, &self.config, consume)
    }

    /// Hands `consume` the very text that the facts of `file` came from.
    pub fn reread<T>(&self, file: &File, consume: impl FnOnce(&str) -> T) -> Result<T> {
        let origin = file.blob.map_or_else(|| self.snapshot.find(&file.path), |blob| Ok(Some(Origin::Blob(blob.0))))?;
        let is_same = |text: &&str| file.blob.is_some() || Some(scan::digest(text)) == file.facts.digest();
        let read = |origin| self.read(&origin, |text| text.ok().filter(is_same).map(consume));
        match origin.map(read).transpose()?.flatten() {
            Some(result) => Ok(result),
            None => bail!("{} changed while it was being read; run acgate again", file.path),
        }
    }

    /// What `consume` makes of the text of each of `files`, on all cores.
    pub fn reread_all<T: Send>(
        &self,
        files: &[&File],
        consume: impl Fn(&File, &str) -> T + Sync + Send,
    ) -> Result<Vec<T>> {
        super::in_parallel(files, |file| self.reread(file, |text| consume(file, text)))
    }

    /// The structure of each of `files` that is known without parsing.
    pub fn known_structures(&self, files: &[&File]) -> Vec<Option<Arc<Structure>>> {
        self.index.with_structures(&self.config, |all| files.iter().map(|file| all.known(&key_of(file))).collect())
    }

    /// The structure of each of `files`, parsed on all cores where it is not known.
    pub fn structures(&self, files: &[&File]) -> Result<Vec<Arc<Structure>>> {
        let slots: Vec<_> = self
            .index
            .with_structures(&self.config, |all| files.iter().map(|file| (*file, all.slot(key_of(file)))).collect());
        let unknown: Vec<_> = slots.iter().filter(|(_, slot)| slot.get().is_none()).collect();
        super::in_parallel(&unknown, |(file, slot)| {
            self.reread(file, |text| _ = slot.get_or_init(|| Arc::new(self.structure_of(file, text))))
        })?;
        Ok(slots.iter().map(|(_, slot)| Arc::clone(slot.wait())).collect())
    }

    fn structure_of(&self, file: &File, text: &str) -> Structure {
        Structure::scan(
            text,
            file.language(),
            file.references().map_or(&[], |found| &found.references),
            &self.config.grammar,
        )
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
        let found = super::in_parallel(&files, |(path, origin)| self.read(origin, |text| look(path, text.ok()?)))?;
        Ok(files.into_iter().zip(found).filter_map(|((path, _), found)| Some((path, found?))).collect())
    }
}

fn key_of(file: &File) -> Key {
    (file.facts.digest().unwrap_or_default(), file.language())
}
