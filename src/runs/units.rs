//! The Rust crate or Go module that a file belongs to, which their runners put in each result.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::index::Project;
use crate::suite::Language;
use crate::text::split_path;

#[derive(Clone, Default)]
pub struct Unit {
    /// Empty when the project has no manifest above the file.
    pub name: String,
    /// How many bytes of the file's path lead to the manifest's folder.
    pub depth: usize,
}

pub struct Units<'p> {
    project: &'p Project,
    names: FxHashMap<String, Option<String>>,
}

impl<'p> Units<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project, names: FxHashMap::default() }
    }

    pub fn of(&mut self, path: &str, language: Language) -> Result<Unit> {
        let (manifest, name_in): (&str, fn(&str) -> Option<&str>) = match language {
            Language::Rust => ("Cargo.toml", package_name),
            Language::Go => ("go.mod", module_name),
            _ => return Ok(Unit::default()),
        };
        let mut folder = path;
        while !folder.is_empty() {
            folder = split_path(folder).0;
            let depth = folder.len() + usize::from(!folder.is_empty());
            let candidate = format!("{}{manifest}", &path[..depth]);
            if !self.names.contains_key(&candidate) {
                let text = self.project.text(&candidate)?.and_then(Result::ok);
                self.names.insert(candidate.clone(), text.as_deref().and_then(name_in).map(str::to_owned));
            }
            if let Some(name) = &self.names[&candidate] {
                return Ok(Unit { name: name.clone(), depth });
            }
        }
        Ok(Unit::default())
    }
}

fn package_name(manifest: &str) -> Option<&str> {
    let table = manifest.lines().map(str::trim).skip_while(|line| !line.starts_with("[package]")).skip(1);
    let value = |line| str::strip_prefix(line, "name")?.trim_start().strip_prefix('=');
    table.take_while(|line| !line.starts_with('[')).find_map(value)?.split(['"', '\'']).nth(1)
}

fn module_name(manifest: &str) -> Option<&str> {
    let rest = manifest.lines().find_map(|line| line.trim().strip_prefix("module"))?;
    Some(rest.split_whitespace().next()?.trim_matches('"'))
}
