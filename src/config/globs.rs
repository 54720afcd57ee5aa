//! The globs of a setting, in which `*` stays within one folder and `**` crosses folders.

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// The patterns of a setting such as `exclude`, compiled. One pattern may be two globs: `docs` and `docs/**`.
pub struct Globs {
    set: GlobSet,
    /// For each glob in `set`, the index of the pattern that it came from.
    pattern_of_glob: Vec<usize>,
}

impl Globs {
    /// Globs in which a plain name also stands for everything below a folder of that name.
    /// `key` names the setting in errors.
    pub fn new(key: &str, patterns: &[&str]) -> Result<Self> {
        let mut builder = GlobsBuilder::new();
        for pattern in patterns {
            builder.add(key, pattern)?;
        }
        builder.build(key)
    }

    /// Globs that name only files, in any letter case.
    pub fn of_files_in_any_case(key: &str, patterns: &[&str]) -> Result<Self> {
        let mut builder = GlobsBuilder { ignores_case: true, ..GlobsBuilder::new() };
        for (index, pattern) in patterns.iter().enumerate() {
            builder.add_glob(key, normalize(key, pattern)?, index)?;
        }
        builder.build(key)
    }

    pub fn is_match(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// The indexes of the patterns that match, ascending.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        // Most paths match nothing, and this is the quicker way to learn so.
        if !self.is_match(path) {
            return Vec::new();
        }
        self.set.matches(path).into_iter().map(|glob| self.pattern_of_glob[glob]).collect()
    }
}

/// A `Globs` in the making, whose patterns may come from several settings. They are numbered as they are added.
pub struct GlobsBuilder {
    set: GlobSetBuilder,
    pattern_of_glob: Vec<usize>,
    ignores_case: bool,
}

impl GlobsBuilder {
    pub fn new() -> Self {
        Self { set: GlobSetBuilder::new(), pattern_of_glob: Vec::new(), ignores_case: false }
    }

    /// Adds a pattern of the setting `key`. One that may name a folder also matches everything below it.
    pub fn add(&mut self, key: &str, pattern: &str) -> Result<()> {
        let index = self.pattern_of_glob.last().map_or(0, |previous| previous + 1);
        let glob = normalize(key, pattern)?;
        self.add_glob(key, glob, index)?;

        let last_part = glob.rsplit('/').next().unwrap_or_default();
        let may_name_folder = pattern.ends_with('/') || !has_wildcard(last_part);
        if may_name_folder {
            self.add_glob(key, &format!("{glob}/**"), index)?;
        }
        Ok(())
    }

    fn add_glob(&mut self, key: &str, glob: &str, pattern_index: usize) -> Result<()> {
        let glob = GlobBuilder::new(glob)
            .literal_separator(true)
            .backslash_escape(true)
            .case_insensitive(self.ignores_case)
            .build()
            .with_context(|| format!("traceability.{key}"))?;
        self.set.add(glob);
        self.pattern_of_glob.push(pattern_index);
        Ok(())
    }

    /// Each glob has been parsed by now, so only their size can fail.
    pub fn build(self, key: &str) -> Result<Globs> {
        let Ok(set) = self.set.build() else {
            bail!(
                "traceability.{key}: its globs are too complex to compile; use fewer, with fewer wildcards and braces"
            );
        };
        Ok(Globs { set, pattern_of_glob: self.pattern_of_glob })
    }
}

pub fn has_wildcard(glob: &str) -> bool {
    glob.contains(['*', '?', '['])
}

/// The pattern without a leading `./` or outer slashes. Refuses the forms that would quietly match nothing.
fn normalize<'a>(key: &str, pattern: &'a str) -> Result<&'a str> {
    let glob = pattern.trim().trim_start_matches("./").trim_matches('/');
    if glob.is_empty() || glob.split('/').any(|part| part == "..") {
        bail!("traceability.{key}: `{pattern}` names nothing inside the project; globs start at the project root");
    }
    if glob.starts_with('!') {
        bail!("traceability.{key}: `{pattern}`: a glob cannot be negated; list what to leave out under `exclude`");
    }
    let mut after_backslashes = glob.split('\\').skip(1);
    if after_backslashes.any(|escaped| !escaped.starts_with(['[', ']', '{', '}', '?'])) {
        bail!("traceability.{key}: `{pattern}`: separate folders with `/` on every system");
    }
    Ok(glob)
}
