//! `why PATH` and `why PATH:LINE`: from a path as it was typed to a file of the project.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};

use super::inputs::{Inputs, Selection};
use super::workspace::Workspace;
use crate::explain::{self, Reliance, Topic};
use crate::gate::Question;
use crate::index::Project;
use crate::{snapshot, wording};

/// What rests on the file or test that `topic` names. None if it is an instance or an ID, and no path.
pub fn why_of_path(
    workspace: &Workspace,
    selection: Selection<'_>,
    question: &Question<'_>,
    topic: &str,
) -> Result<Option<Reliance>> {
    let (typed, line) = split_line(topic);
    let typed = typed.replace('\\', "/");
    // From the current folder, or else from the project root, as acgate's own output has it.
    let places = [workspace.setup.folder.join(&typed), workspace.root.join(&typed)];
    if !has_extension(&typed) && !places.iter().any(|place| place.exists()) {
        return Ok(None);
    }
    let inputs = Inputs::read(workspace, selection)?;
    let coverage = inputs.evaluate(&inputs.within_reach(question.clone()))?.coverage;
    if !coverage.specs().named(topic).is_empty() {
        return Ok(None);
    }
    for path in places.iter().flat_map(|place| paths_in_project(&workspace.root, place)) {
        if inputs.head.listing.get(&path).is_some() || inputs.head.origin(&path)?.is_some() {
            let reliance = explain::reliance(&coverage, &path, line)?;
            workspace.save_index();
            return Ok(Some(reliance));
        }
    }
    if Topic::parse(topic, coverage.specs(), &inputs.head.config.grammar).is_ok() {
        return Ok(None);
    }
    bail!(no_such_file(&inputs.head, &typed, &places))
}

/// Takes `:14` off the end, or `:14:3` as compilers and editors print it.
fn split_line(topic: &str) -> (&str, Option<u32>) {
    let (mut path, mut line) = (topic.trim_end_matches(':'), None);
    for _ in 0..2 {
        if let Some((before, number)) = path.rsplit_once(':')
            && let Ok(number) = number.parse()
        {
            (path, line) = (before, Some(number));
        }
    }
    (path, line)
}

/// False of `cart/1.2`, whose ending is a number.
fn has_extension(path: &str) -> bool {
    Path::new(path).extension().is_some_and(|ending| ending.to_string_lossy().starts_with(char::is_alphabetic))
}

/// What the project may call `place`: its path as written, and that with links followed.
fn paths_in_project(root: &Path, place: &Path) -> Vec<String> {
    let mut written = PathBuf::new();
    for component in place.components() {
        if component == Component::ParentDir {
            written.pop();
        } else {
            written.push(component);
        }
    }
    let inside = [written].into_iter().chain(dunce::canonicalize(place)).filter(|path| path.starts_with(root));
    let prefixes = inside.map(|path| snapshot::display_path(&snapshot::prefix_between(root, &path)));
    prefixes.filter_map(|prefix| prefix.strip_suffix('/').map(str::to_owned)).collect()
}

fn no_such_file(project: &Project, typed: &str, places: &[PathBuf]) -> String {
    if places.iter().any(|place| place.is_dir()) {
        return format!("`{typed}` is a folder, and no instance; name a test file in it");
    }
    if places.iter().any(|place| place.exists()) {
        return format!("`{typed}` is not among the files read: it is outside the project, or git ignores or lacks it");
    }
    let tests = || project.files().iter().filter(|file| !file.role.is_document()).map(|file| &*file.path);
    let namesake = tests().find(|path| Path::new(path).file_name() == Path::new(typed).file_name());
    match namesake.or_else(|| wording::closest(typed, tests())) {
        Some(path) => format!("`{typed}` is no file, instance or ID; did you mean `{path}`?"),
        None => format!("`{typed}` is no file, instance or ID; a path starts at this folder or the project root"),
    }
}
