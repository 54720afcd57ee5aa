//! Looks up the places that attestations and checklists cite. Nothing outside the snapshot is ever read.

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::index::Project;
use crate::spec::{Location, Spot};
use crate::suite::{CaseKind, Language, Outline};
use crate::wording;

/// How many parts a branch's name may take in a link to a code host.
const MOST_BRANCH_PARTS: usize = 4;

pub struct CitedFile {
    pub path: String,
    pub text: String,
    starts: Vec<usize>,
    outline: OnceCell<Option<Outline>>,
}

impl CitedFile {
    fn new(path: &str, text: String) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let starts = starts.filter(|start| *start < text.len()).collect();
        Self { path: path.to_owned(), text, starts, outline: OnceCell::new() }
    }

    /// The bytes of a line that exists.
    pub fn span(&self, line: u32) -> Range<usize> {
        self.starts[line as usize - 1]..self.starts.get(line as usize).copied().unwrap_or(self.text.len())
    }

    pub fn line(&self, line: u32) -> &str {
        self.text[self.span(line)].trim_end()
    }

    pub fn line_at(&self, offset: u32) -> u32 {
        self.starts.partition_point(|start| *start <= offset as usize) as u32
    }

    pub fn outline(&self) -> Option<&Outline> {
        self.outline.get_or_init(|| Outline::parse(&self.text, Language::of(&self.path)?).ok()).as_ref()
    }

    fn lines_at(&self, lines: &RangeInclusive<u32>) -> Result<Vec<usize>, String> {
        match (*lines.start(), *lines.end()) {
            (first, last) if first > last => Err("its range runs backwards".to_owned()),
            (0, _) => Err("lines count from 1".to_owned()),
            (_, last) if last as usize > self.starts.len() => {
                Err(format!("{} has {}", self.path, wording::count(self.starts.len(), "line")))
            }
            _ if lines.clone().all(|line| self.line(line).is_empty()) => Err("the line is blank".to_owned()),
            _ => Ok(Vec::new()),
        }
    }

    /// The first line to the last of the test called `name`, and every item of that name.
    /// In a test file, a helper is no test. Elsewhere any function will do.
    fn test_named(&self, name: &str, is_test_file: bool) -> Result<(RangeInclusive<u32>, Vec<usize>), String> {
        let first_word = name.split(' ').next().filter(|word| word.contains(['_', ':']) || word.starts_with("Test"));
        let before_remark = [" (", " — ", " – ", " - ", ", ", "; ", " and "].map(|mark| Some(name.split_once(mark)?.0));
        let mut names =
            [Some(name), Some(name.trim_end_matches(')')), first_word].into_iter().chain(before_remark).flatten();
        let found = match self.outline() {
            Some(outline) => names
                .map(|name| outline.cases_named(name))
                .map(|mut items| {
                    items.retain(|&item| !is_test_file || outline.cases[item].kind != CaseKind::Helper);
                    items
                })
                .find(|items| !items.is_empty())
                .map(|items| {
                    let item = &outline.cases[items[0]];
                    (item.line..=self.line_at(item.span.end - 1).max(item.line), items)
                }),
            None => {
                names.find_map(|name| self.line_with(name.rsplit("::").next()?)).map(|line| (line..=line, Vec::new()))
            }
        };
        found.ok_or_else(|| format!("{} has no test `{name}`", self.path))
    }

    fn line_with(&self, name: &str) -> Option<u32> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole = |&(at, _): &(usize, &str)| {
            !name.is_empty()
                && !self.text[..at].ends_with(is_word)
                && !self.text[at + name.len()..].starts_with(is_word)
        };
        self.text.match_indices(name).find(is_whole).map(|(at, _)| self.line_at(at as u32))
    }
}

/// A location that exists.
pub struct CitedLines {
    pub source: Rc<CitedFile>,
    pub lines: RangeInclusive<u32>,
    /// For a location that gives a name, the outline's items of that name.
    pub named: Vec<usize>,
}

/// Reads each cited file once.
pub struct CitedFiles<'p> {
    project: &'p Project,
    /// None for a file that is not there.
    read: FxHashMap<String, Option<Result<Rc<CitedFile>, String>>>,
}

impl<'p> CitedFiles<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project, read: FxHashMap::default() }
    }

    /// What is at `location`, or what is wrong with it.
    pub fn find(&mut self, location: &Location) -> Result<Result<CitedLines, String>> {
        for path in spellings(location) {
            let Some(source) = self.file(&path)? else { continue };
            let file = self.project.listing.get(&path);
            let is_test_file = file.is_some_and(|file| file.references().is_some() && !file.has_inline_tests());
            return Ok(source.and_then(|source| {
                let (lines, named) = match &location.spot {
                    Spot::Lines(lines) => (lines.clone(), source.lines_at(lines)?),
                    Spot::Test(name) => source.test_named(name, is_test_file)?,
                };
                Ok(CitedLines { source, lines, named })
            }));
        }
        Ok(Err(match normalize(&location.path) {
            Some(_) => format!("the project has no file {}", location.path),
            None => "the path leaves the project".to_owned(),
        }))
    }

    fn file(&mut self, path: &str) -> Result<Option<Result<Rc<CitedFile>, String>>> {
        if !self.read.contains_key(path) {
            let source = |text: Result<String, _>| {
                text.map(|text| Rc::new(CitedFile::new(path, text))).map_err(|skip| format!("{path} {skip}"))
            };
            self.read.insert(path.to_owned(), self.project.text(path)?.map(source));
        }
        Ok(self.read[path].clone())
    }
}

/// The paths that `location` may mean, the likeliest first.
pub fn spellings(location: &Location) -> Vec<String> {
    let path = location.path.strip_suffix("?plain=1").unwrap_or(&location.path);
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let written: Vec<String> = match decoded.split_once("/blob/").filter(|_| path.contains("://")) {
        Some((_, rest)) => {
            rest.match_indices('/').take(MOST_BRANCH_PARTS).map(|(at, _)| rest[at + 1..].to_owned()).collect()
        }
        None => {
            let undecorated = [path.replace("\\_", "_"), path.trim_start_matches('_').to_owned()];
            location
                .longer_paths
                .iter()
                .cloned()
                .chain([path.to_owned(), decoded.to_string()])
                .chain(undecorated)
                .collect()
        }
    };
    let mut paths: Vec<String> = written.iter().filter_map(|path| normalize(path)).collect();
    // Output shows a byte that is not UTF-8 as `\xE9`, where the backslash parts no folders.
    paths.extend(decoded.contains("\\x").then(|| normalize_at(&decoded, &['/'])).flatten());
    paths.dedup();
    paths
}

/// The path as snapshots spell it, unless it is absolute or climbs out of the project.
fn normalize(written: &str) -> Option<String> {
    normalize_at(written, &['/', '\\'])
}

fn normalize_at(written: &str, separators: &[char]) -> Option<String> {
    if written.starts_with(['/', '\\', '~']) || written.get(1..2) == Some(":") {
        return None;
    }
    let mut parts = Vec::new();
    for part in written.split(separators) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
