//! Which files make up each instance of a project.

use rustc_hash::FxHashMap;

use crate::config::{Layout, Role};
use crate::index::{Facts, File, Project};
use crate::method::{Method, MethodCriterion, MethodFiles, MethodInstance, MethodPage, PageDetails, Progress};
use crate::text::split_path;

/// An instance as its files give it, before the settings and the run have a say.
pub struct InstanceSource<'p> {
    /// The page that names it.
    pub file: &'p File,
    pub other_pages: Vec<&'p File>,
    pub name: &'p str,
    /// None unless a method read it.
    pub details: Option<&'p PageDetails>,
    pub progress: Option<Progress<'p>>,
    pub records: Vec<&'p File>,
    pub criteria: Vec<MethodCriterion<'p>>,
}

/// In the order of their paths.
pub fn instance_sources(project: &Project) -> Vec<InstanceSource<'_>> {
    let mut sources = Vec::new();
    let mut pages_by_method: FxHashMap<Method, Vec<(&str, &MethodPage)>> = FxHashMap::default();
    let mut records = FxHashMap::default();
    for file in project.files() {
        match (file.role, &*file.facts) {
            (Role::Test | Role::Notes, _) => {}
            (Role::Record, Facts::Record(_, record)) => _ = records.insert(&*file.path, Some(&**record)),
            (Role::Record, _) => _ = records.insert(&*file.path, None),
            (Role::Requirements { .. }, Facts::MethodPage(method, page)) => {
                pages_by_method.entry(*method).or_default().push((&file.path, page))
            }
            (Role::Requirements { named_by_folder }, _) => sources.extend(of_plain_file(file, named_by_folder)),
        }
    }
    let mut files = MethodFiles { pages: Vec::new(), records, restated: &project.restated };
    for (method, pages) in pages_by_method {
        files.pages = pages;
        for instance in (method.definition().instances)(&files) {
            sources.push(of_method_instance(instance, project));
        }
    }
    sources.sort_by_key(|source| &source.file.path);
    tell_namesakes_apart(&mut sources);
    sources
}

/// Of instances that share a name, those that have a longer one take it.
fn tell_namesakes_apart(sources: &mut [InstanceSource<'_>]) {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for source in sources.iter() {
        *counts.entry(source.name).or_default() += 1;
    }
    for source in sources {
        if counts[source.name] > 1
            && name_in_front_matter(source.file).is_none()
            && let Some(longer_name) = source.details.and_then(|details| details.longer_name.as_deref())
        {
            source.name = longer_name;
        }
    }
}

fn of_method_instance<'p>(instance: MethodInstance<'p>, project: &'p Project) -> InstanceSource<'p> {
    let file = project.listing.get(instance.path).expect("a method reads only listed files");
    InstanceSource {
        file,
        other_pages: instance.other_pages.iter().filter_map(|path| project.listing.get(path)).collect(),
        name: name_in_front_matter(file).unwrap_or(&instance.details.name),
        details: Some(instance.details),
        progress: instance.progress,
        records: instance.records.iter().filter_map(|path| project.listing.get(path)).collect(),
        criteria: instance.criteria,
    }
}

/// A requirements file that no method read, which may be because it has no text.
fn of_plain_file(file: &File, named_by_folder: bool) -> Option<InstanceSource<'_>> {
    let (folder, file_name) = split_path(&file.path);
    // `specs/*.md` matches the testing notes too.
    let defines_nothing =
        file.document().is_some_and(|document| document.criteria.is_empty() && document.near_misses.is_empty());
    if Layout::is_notes_name(file_name) && defines_nothing {
        return None;
    }
    let name = if let Some(name) = name_in_front_matter(file) {
        name
    } else if !named_by_folder {
        file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
    } else if folder.is_empty() {
        "default"
    } else {
        split_path(folder).1
    };
    let criteria = file.criteria().iter().map(|definition| MethodCriterion::new(&file.path, definition)).collect();
    Some(InstanceSource {
        file,
        other_pages: Vec::new(),
        name,
        details: None,
        progress: None,
        records: Vec::new(),
        criteria,
    })
}

fn name_in_front_matter(file: &File) -> Option<&str> {
    file.document()?.front_matter.instance.as_deref()
}
