//! Whether a Rust file is part of a crate. One that no `mod` leads to is never compiled, so its tests never run.

use std::sync::Arc;

use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::suite::ModuleLine;
use crate::text::split_path;

type Declarers = FxHashMap<CompactString, Vec<Arc<str>>>;

/// Which Rust files bring in which others.
#[derive(Default)]
pub struct ModuleTree {
    /// The files that may bring one in, by what they call it: `folder/name`, a bare name, or a file's name.
    declarers: Declarers,
    /// Those that would bring in `folder/name` if they were named by a path, and so looked beside themselves.
    neighbours: Declarers,
    /// The files whose macros declare modules.
    generators: Vec<Arc<str>>,
}

impl ModuleTree {
    pub fn add(&mut self, path: &Arc<str>, lines: &[ModuleLine]) {
        let (folder, file_name) = split_path(path);
        let note = |declarers: &mut Declarers, key| declarers.entry(key).or_default().push(Arc::clone(path));
        for line in lines {
            match line {
                // A crate's root and a `mod.rs` look beside themselves, and other files in the folder of their name.
                ModuleLine::Declares(name) => {
                    let looks_beside = file_name == "mod.rs" || package_of_module(path).is_none();
                    let beside = if looks_beside { &mut self.declarers } else { &mut self.neighbours };
                    note(beside, format_compact!("{folder}/{name}"));
                    note(&mut self.declarers, format_compact!("{}/{name}", path.trim_end_matches(".rs")));
                }
                ModuleLine::DeclaresNested(name) | ModuleLine::NamesFile(name) => {
                    note(&mut self.declarers, name.clone())
                }
                ModuleLine::Generates => self.generators.push(Arc::clone(path)),
            }
        }
    }

    /// Whether a chain of declarations leads from a file that needs none to the one at `path`.
    pub fn reaches(&self, path: &str) -> bool {
        let mut seen: FxHashSet<&str> = FxHashSet::default();
        let mut pending = vec![path];
        while let Some(path) = pending.pop() {
            let Some(package) = package_of_module(path) else { return true };
            if self.generators.iter().any(|generator| generator.starts_with(package)) {
                return true;
            }
            let module = path.strip_suffix("/mod.rs").unwrap_or(path.trim_end_matches(".rs"));
            let keys = [module, split_path(module).1, split_path(path).1];
            let declarers = keys.into_iter().filter_map(|key| self.declarers.get(key)).flatten();
            let neighbours = self.neighbours.get(module).into_iter().flatten();
            let named_neighbours = neighbours.filter(|file| self.declarers.contains_key(split_path(file).1));
            for declarer in declarers.chain(named_neighbours) {
                if seen.insert(declarer) {
                    pending.push(declarer);
                }
            }
        }
        false
    }
}

/// For a Rust file that Cargo does not find by itself, what stands before its `src` or `tests`.
pub fn package_of_module(path: &str) -> Option<&str> {
    let parts: Vec<&str> = path.strip_suffix(".rs")?.split('/').collect();
    let top = parts.iter().rposition(|part| *part == "src").or(parts.iter().position(|part| *part == "tests"))?;
    match parts[top..] {
        [_] | ["src", "lib" | "main"] | ["src", "bin", _] | ["tests", _] | [.., "main"] => None,
        _ => Some(&path[..parts[..top].iter().map(|part| part.len() + 1).sum()]),
    }
}
