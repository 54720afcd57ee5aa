//! Which paths are requirements, testing notes or tests.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::conventions;
use super::globs::{Globs, has_wildcard};
use super::settings::Settings;
use crate::text::split_path;

/// What a file is to acgate. Most files have no role, and are never read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// It defines an instance's criteria. The instance `login` is named by its folder in `login/requirements.md`,
    /// and by its file in `specs/login.md`.
    Requirements { named_by_folder: bool },
    /// A `testing.md`, which may attest criteria.
    Notes,
    /// It may cite criteria.
    Test,
}

impl Role {
    pub fn is_document(self) -> bool {
        matches!(self, Self::Requirements { .. } | Self::Notes)
    }
}

/// The `requirements`, `tests` and `exclude` settings, compiled. They give each path its role.
pub struct Layout {
    requirements: Globs,
    /// For each requirements glob, whether it fixes the file's name.
    fixes_name: Vec<bool>,
    /// None where tests are known by their conventional names.
    tests: Option<Globs>,
    exclude: Globs,
    /// Equal for two layouts that give every path the same role.
    pub fingerprint: String,
}

impl Layout {
    pub fn new(settings: &Settings) -> Result<Self> {
        let requirements = settings.requirements();
        Ok(Self {
            requirements: Globs::of_files_in_any_case("requirements", &requirements)?,
            fixes_name: requirements.iter().map(|glob| fixes_name(glob)).collect(),
            tests: if settings.tests.is_set() { Some(Globs::new("tests", &settings.tests.items())?) } else { None },
            exclude: Globs::new("exclude", &settings.exclude.items())?,
            fingerprint: format!("{requirements:?} {:?} {:?}", settings.tests, settings.exclude),
        })
    }

    pub fn role(&self, path: &str) -> Option<Role> {
        self.explain(path).ok()
    }

    /// The role of `path`, or why it has none.
    pub fn explain(&self, path: &str) -> Result<Role, &'static str> {
        let (folder, name) = split_path(path);
        let role = if let Some(&glob) = self.requirements.matching(path).first() {
            Role::Requirements { named_by_folder: self.fixes_name[glob] }
        } else if Self::is_notes_name(name) {
            Role::Notes
        } else {
            self.check_is_test(path)?;
            Role::Test
        };
        // An instance's own folder is never a reason to skip it.
        let (above_folder, _) = split_path(folder);
        let surroundings = if role.is_document() { above_folder } else { folder };
        if conventions::third_party_folder(surroundings).is_some() {
            Err("is in a dependency or build folder, which is never scanned")
        } else if !role.is_document() && folder.split('/').any(|name| name == ".aidlc") {
            Err("is in .aidlc, which is never scanned")
        } else if self.exclude.is_match(path) {
            Err("is listed under `exclude`")
        } else {
            Ok(role)
        }
    }

    pub fn is_requirements(&self, path: &str) -> bool {
        matches!(self.role(path), Some(Role::Requirements { .. }))
    }

    pub fn is_notes_name(file_name: &str) -> bool {
        file_name.eq_ignore_ascii_case("testing.md")
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.is_match(path)
    }

    /// Fails with the reason that `path` is not a test.
    fn check_is_test(&self, path: &str) -> Result<(), &'static str> {
        if let Some(globs) = &self.tests {
            return if globs.is_match(path) { Ok(()) } else { Err("does not match the `tests` setting") };
        }
        if !conventions::is_named_as_test(path) && !conventions::has_inline_tests(path) {
            Err("is not named like a test; see the `tests` setting")
        } else if !conventions::is_code(path) {
            Err("is prose or data; see the `tests` setting")
        } else if conventions::in_data_folder(path) {
            Err("is in a fixtures folder; see the `tests` setting")
        } else {
            Ok(())
        }
    }
}

/// Whether `glob` gives its files a fixed name, so that only their folders tell them apart.
fn fixes_name(glob: &str) -> bool {
    let (folder, name) = split_path(glob);
    // `specs/*/{spec,requirements}.md` still has one file a folder; `specs/{login,cart}.md` does not.
    let lists_instances = name.contains('{') && !folder.contains('*');
    !has_wildcard(name) && !lists_instances
}
