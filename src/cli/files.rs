//! Writing into a user's repository.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::adopt::{Insertion, edit};
use crate::text;

/// Makes `insertions` in the file at `path`, whose text was `text`. An absent file has the empty text.
pub fn insert(path: &Path, text: &str, insertions: &[&Insertion]) -> Result<()> {
    let bytes = if path.exists() {
        fs::read(path).with_context(|| format!("cannot read {}", path.display()))?
    } else {
        Vec::new()
    };
    if text::decode(&bytes).ok().as_deref() != Some(text) {
        bail!("{} changed while acgate was reading it; run acgate again", path.display());
    }
    let edited = edit::apply_to_bytes(&bytes, text, insertions);
    if text::decode(&edited).ok().as_deref() != Some(&edit::apply_to_text(text, insertions)) {
        bail!("cannot edit {} without harm to its other bytes; save it as UTF-8", path.display());
    }
    if fs::metadata(path).is_ok_and(|found| found.permissions().readonly()) {
        bail!("{} is read-only", path.display());
    }
    replace(path, &edited, 0o666)
}

/// Puts `content` at `path` in one step, so that an interruption leaves the old file or the new one.
/// An existing file keeps its permissions; a new one gets the Unix mode `new_mode`.
pub fn replace(path: &Path, content: &[u8], new_mode: u32) -> Result<()> {
    let write = || -> Result<()> {
        // Renaming over a link, a device or a pipe would destroy it.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            bail!("it is not a regular file");
        }
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(new_mode));
        #[cfg(not(unix))]
        let _ = (new_mode, &mut builder);
        let mut file = builder.tempfile_in(folder)?;
        // A hook that has lost its execute bit must get it back.
        if let Some(old) = fs::metadata(path).ok().filter(|_| new_mode & 0o100 == 0) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
