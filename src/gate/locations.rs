//! Looks up the places that attestations cite.

use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::index::Project;
use crate::scan::Location;

/// A file's text, by line.
pub struct Source {
    pub path: String,
    pub lines: Vec<String>,
}

/// Reads each cited file once.
pub struct Sources<'p> {
    project: &'p Project<'p>,
    read: FxHashMap<String, Result<Rc<Source>, String>>,
}

impl<'p> Sources<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        Self { project, read: FxHashMap::default() }
    }

    /// The file that holds `location`, or what is wrong with it.
    pub fn check(&mut self, location: &Location) -> Result<Result<Rc<Source>, String>> {
        Ok(self.file(&location.path)?.and_then(|source| {
            let (first, last) = (*location.lines.start() as usize, *location.lines.end() as usize);
            match first.checked_sub(1).filter(|_| first <= last).and_then(|start| source.lines.get(start..last)) {
                None if first > last => Err("its range runs backwards".to_owned()),
                None => Err(format!("{} has {}", source.path, crate::wording::count(source.lines.len(), "line"))),
                Some(lines) if lines.iter().all(|line| line.trim().is_empty()) => Err("the line is blank".to_owned()),
                Some(_) => Ok(source),
            }
        }))
    }

    fn file(&mut self, written: &str) -> Result<Result<Rc<Source>, String>> {
        let Some(path) = normalize(written) else { return Ok(Err("the path leaves the project".to_owned())) };
        if !self.read.contains_key(&path) {
            let source = match self.project.text(&path)? {
                Some(Ok(text)) => {
                    Ok(Rc::new(Source { path: path.clone(), lines: text.lines().map(str::to_owned).collect() }))
                }
                Some(Err(skip)) => Err(format!("{path} {skip}")),
                None => Err(format!("the project has no file {path}")),
            };
            self.read.insert(path.clone(), source);
        }
        Ok(self.read[&path].clone())
    }
}

/// The path as snapshots spell it, unless it is absolute or climbs out of the project.
pub fn normalize(written: &str) -> Option<String> {
    if written.starts_with(['/', '\\', '~']) || written.get(1..2) == Some(":") {
        return None;
    }
    let mut parts = Vec::new();
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
