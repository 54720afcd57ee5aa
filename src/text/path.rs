//! Paths as git spells them: relative, with `/` between the parts.

/// A path's folder and its file name.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
