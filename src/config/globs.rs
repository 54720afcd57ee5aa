//! The globs of a setting, in which `*` stays within one folder and `**` crosses folders.

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

pub struct Globs {
    set: GlobSet,
    /// For each glob in `set`, the index of the pattern that it came from.
    patterns: Vec<usize>,
}

pub struct Builder {
    set: GlobSetBuilder,
    patterns: Vec<usize>,
    any_case: bool,
}

impl Globs {
    pub fn builder() -> Builder {
        Builder { set: GlobSetBuilder::new(), patterns: Vec::new(), any_case: false }
    }

    /// Globs in which a plain name also stands for everything below a folder of that name.
    pub fn new(key: &str, patterns: &[&str]) -> Result<Self> {
        let mut builder = Self::builder();
        builder.add(key, patterns)?;
        builder.build()
    }

    /// Globs that name files, in any letter case.
    pub fn of_files_in_any_case(key: &str, patterns: &[&str]) -> Result<Self> {
        let mut builder = Builder { any_case: true, ..Self::builder() };
        for (index, pattern) in patterns.iter().enumerate() {
            builder.push(key, &normalize(key, pattern)?, index)?;
        }
        builder.build()
    }

    pub fn is_match(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// The indexes of the patterns that match, ascending.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        if !self.is_match(path) {
            return Vec::new();
        }
        self.set.matches(path).into_iter().map(|glob| self.patterns[glob]).collect()
    }
}

impl Builder {
    pub fn add(&mut self, key: &str, patterns: &[&str]) -> Result<()> {
        for pattern in patterns {
            let index = self.patterns.last().map_or(0, |last| last + 1);
            let glob = normalize(key, pattern)?;
            self.push(key, &glob, index)?;
            let last_part = glob.rsplit('/').next().unwrap_or_default();
            if pattern.ends_with('/') || !last_part.contains(['*', '?', '[']) {
                self.push(key, &format!("{glob}/**"), index)?;
            }
        }
        Ok(())
    }

    fn push(&mut self, key: &str, glob: &str, index: usize) -> Result<()> {
        let mut builder = GlobBuilder::new(glob);
        builder.literal_separator(true).backslash_escape(true).case_insensitive(self.any_case);
        self.set.add(builder.build().with_context(|| format!("traceability.{key}"))?);
        self.patterns.push(index);
        Ok(())
    }

    pub fn build(self) -> Result<Globs> {
        Ok(Globs { set: self.set.build()?, patterns: self.patterns })
    }
}

/// Refuses the forms that would quietly match nothing.
fn normalize(key: &str, pattern: &str) -> Result<String> {
    let glob = pattern.trim().trim_start_matches("./").trim_matches('/');
    if glob.is_empty() || glob.split('/').any(|part| part == "..") {
        bail!("traceability.{key}: `{pattern}` names nothing inside the project; globs start at the project root");
    }
    if glob.starts_with('!') {
        bail!("traceability.{key}: `{pattern}`: a glob cannot be negated; list what to leave out under `exclude`");
    }
    if glob.split('\\').skip(1).any(|escaped| !escaped.starts_with(['[', ']', '{', '}', '?'])) {
        bail!("traceability.{key}: `{pattern}`: separate folders with `/` on every system");
    }
    Ok(glob.to_owned())
}
