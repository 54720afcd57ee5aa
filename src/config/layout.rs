//! Which paths are requirements, testing notes or tests.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::conventions;
use super::globs::{Globs, has_wildcard};
use super::settings::Settings;
use crate::method::Method;
use crate::text::split_path;

/// What a file is to acgate. Most files have no role, and are never read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// It defines an instance's criteria. The instance `login` is named by its folder in `login/requirements.md`,
    /// and by its file in `specs/login.md`.
    Requirements { named_by_folder: bool },
    /// A `testing.md`, which may attest criteria.
    Notes,
    /// A task list or a file of statuses, in which a method records how far the work has come.
    Record,
    /// It may cite criteria.
    Test,
}

impl Role {
    /// Whether it says what must be tested, and is no test.
    pub fn is_document(self) -> bool {
        self != Self::Test
    }
}

/// The `requirements`, `tests` and `exclude` settings, compiled. They give each path its role.
pub struct Layout {
    requirements: Globs,
    /// For each requirements glob, whether it fixes the file's name.
    fixes_name: Vec<bool>,
    methods: Vec<Method>,
    /// For each requirements glob, the method whose place it is. Empty when `requirements` is set.
    method_of_glob: Vec<Method>,
    /// None where tests are known by their conventional names.
    tests: Option<Globs>,
    exclude: Globs,
    /// Equal for two layouts that give every path the same role.
    pub fingerprint: String,
}

impl Layout {
    pub fn new(settings: &Settings) -> Result<Self> {
        let requirements = settings.requirements();
        let mut method_of_glob = Vec::new();
        if !settings.requirements.is_set() {
            for &method in &settings.method {
                method_of_glob.extend(method.definition().places.iter().map(|_| method));
            }
        }
        Ok(Self {
            methods: settings.method.clone(),
            method_of_glob,
            requirements: Globs::of_files_in_any_case("requirements", &requirements)?,
            fixes_name: requirements.iter().map(|glob| fixes_name(glob)).collect(),
            tests: if settings.tests.is_set() { Some(Globs::new("tests", &settings.tests.items())?) } else { None },
            exclude: Globs::new("exclude", &settings.exclude.items())?,
            fingerprint: format!("{requirements:?} {:?} {:?} {:?}", settings.tests, settings.exclude, settings.method),
        })
    }

    pub fn role(&self, path: &str) -> Option<Role> {
        self.explain(path).ok()
    }

    /// The role of `path`, or why it has none.
    pub fn explain(&self, path: &str) -> Result<Role, &'static str> {
        let (folder, name) = split_path(path);
        let role = if self.method_of_record(name).is_some() {
            Role::Record
        } else if let Some(&glob) = self.requirements.matching(path).first() {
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
        } else if role != Role::Record && self.exclude.is_match(path) {
            // Leaving a record out would make nothing due, so `exclude` does not reach it.
            Err("is listed under `exclude`")
        } else {
            Ok(role)
        }
    }

    /// The methods that may read the requirements file at `path`, in the order of the setting.
    pub fn methods_of_page(&self, path: &str) -> Vec<Method> {
        if self.method_of_glob.is_empty() {
            return self.methods.clone();
        }
        let mut methods: Vec<Method> =
            self.requirements.matching(path).into_iter().map(|glob| self.method_of_glob[glob]).collect();
        methods.dedup();
        methods
    }

    /// The first method that keeps a record in files of this name, in any letter case.
    pub fn method_of_record(&self, file_name: &str) -> Option<Method> {
        self.methods
            .iter()
            .copied()
            .find(|method| method.definition().record_names.iter().any(|name| name.eq_ignore_ascii_case(file_name)))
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
