//! Paths as git spells them: relative, with `/` between the parts.

/// A path's folder and its file name. The folder is empty for a file at the root.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
