//! Which paths are requirements, testing notes or tests.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::conventions;
use super::globs::Globs;
use super::settings::Settings;
use crate::text::split_path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Requirements { named_by_folder: bool },
    Notes,
    Test,
}

impl Role {
    pub fn is_document(self) -> bool {
        matches!(self, Self::Requirements { .. } | Self::Notes)
    }
}

pub struct Layout {
    requirements: Globs,
    /// For each requirements glob, whether it fixes the file's name.
    fixes_name: Vec<bool>,
    tests: Option<Globs>,
    exclude: Globs,
    /// Equal for two layouts that give every path the same role.
    pub fingerprint: String,
}

impl Layout {
    pub fn new(settings: &Settings) -> Result<Self> {
        let requirements = settings.requirements();
        let tests = settings.tests.0.as_ref().map(|_| Globs::new("tests", &settings.tests.items()));
        Ok(Self {
            requirements: Globs::of_files_in_any_case("requirements", &requirements)?,
            fixes_name: requirements.iter().map(|glob| fixes_name(glob)).collect(),
            tests: tests.transpose()?,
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
            self.test_role(path)?
        };
        // An instance's own folder is never a reason to skip it.
        let surroundings = if role.is_document() { split_path(folder).0 } else { folder };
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

    fn test_role(&self, path: &str) -> Result<Role, &'static str> {
        match &self.tests {
            Some(globs) if globs.is_match(path) => Ok(Role::Test),
            Some(_) => Err("does not match the `tests` setting"),
            None if !conventions::is_named_as_test(path) && !conventions::has_inline_tests(path) => {
                Err("is not named like a test; see the `tests` setting")
            }
            None if !conventions::is_code(path) => Err("is prose or data; see the `tests` setting"),
            None if conventions::in_data_folder(path) => Err("is in a fixtures folder; see the `tests` setting"),
            None => Ok(Role::Test),
        }
    }
}

fn fixes_name(glob: &str) -> bool {
    let (folder, name) = split_path(glob);
    // `specs/*/{spec,requirements}.md` still has one file a folder; `specs/{login,cart}.md` does not.
    !name.contains(['*', '?', '[']) && (!name.contains('{') || folder.contains('*'))
}
