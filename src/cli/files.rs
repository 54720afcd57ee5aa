//! Writing into a user's repository.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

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
