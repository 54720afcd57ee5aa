//! The index's files on disk. They are disposable: any trouble with them is only a miss.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Three files for each project and set of scan settings in use.
const MOST_FILES: usize = 64;
const ABANDONED_AFTER: Duration = Duration::from_secs(600);
const UNFINISHED: &str = ".tmp";

/// Binds the content to this build and to the file's name, which stands for the settings.
fn checksum(path: &Path, content: &[u8]) -> [u8; 8] {
    let owner = [env!("ACGATE_BUILD").as_bytes(), path.file_name().unwrap_or_default().as_encoded_bytes()].concat();
    xxh3_64_with_seed(content, xxh3_64(&owner)).to_le_bytes()
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
    let (content, stored) = bytes.split_last_chunk()?;
    let value = (*stored == checksum(path, content)).then(|| postcard::from_bytes(content).ok()).flatten();
    if value.is_none() {
        tracing::debug!("{} is damaged or from another build; ignoring it", path.display());
    }
    value
}

/// Replaces the file in one step, so that no reader, and no crash, sees half of it.
pub fn write(path: &Path, value: &impl Serialize) {
    let write = || -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut content = postcard::to_stdvec(value)?;
        content.extend(checksum(path, &content));
        let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)?;
        file.write_all(&content)?;
        file.persist(path)?;
        Ok(())
    };
    if let Err(error) = write() {
        tracing::debug!("cannot write {}: {error}", path.display());
    }
}

/// Removes what killed runs left behind, and the oldest files beyond the bound.
pub fn prune(folder: &Path) {
    let age = |file: &fs::DirEntry| SystemTime::now().duration_since(file.metadata().ok()?.modified().ok()?).ok();
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|file| (age(&file), file)).collect();
    files.sort_by_key(|(age, _)| *age);
    for (rank, (age, file)) in files.iter().enumerate() {
        let is_abandoned = *age > Some(ABANDONED_AFTER) && file.file_name().to_string_lossy().starts_with(UNFINISHED);
        if rank >= MOST_FILES || is_abandoned {
            _ = fs::remove_file(file.path());
        }
    }
}
