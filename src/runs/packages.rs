//! The Rust crate or Go module that a file belongs to, which their runners put in each result.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::index::Project;
use crate::suite::{Language, Package, PackageManifest};
use crate::text::split_path;

/// Finds the package of each test file, reading no manifest twice.
pub struct PackageFinder<'p> {
    project: &'p Project,
    /// By the path of a manifest. None if there is no such file, or it names no package.
    names: FxHashMap<String, Option<String>>,
}

impl<'p> PackageFinder<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project, names: FxHashMap::default() }
    }

    /// The package that the nearest manifest above `path` names.
    pub fn package_of(&mut self, path: &str, language: Language) -> Result<Package> {
        let Some(manifest) = &language.runners().manifest else { return Ok(Package::default()) };
        let mut folder = path;
        while !folder.is_empty() {
            (folder, _) = split_path(folder);
            let folder_length = if folder.is_empty() { 0 } else { folder.len() + "/".len() };
            if let Some(name) = self.name_in(&path[..folder_length], manifest)? {
                return Ok(Package { name, folder_length });
            }
        }
        Ok(Package::default())
    }

    /// `folder` is empty, or ends in `/`.
    fn name_in(&mut self, folder: &str, manifest: &PackageManifest) -> Result<Option<String>> {
        let path = format!("{folder}{}", manifest.file_name);
        if let Some(name) = self.names.get(&path) {
            return Ok(name.clone());
        }
        let name = match self.project.text(&path)? {
            Some(Ok(text)) => (manifest.package_name)(&text).map(str::to_owned),
            Some(Err(_)) | None => None,
        };
        self.names.insert(path, name.clone());
        Ok(name)
    }
}
