//! From the pages and records of a method to its instances, and how far each has come.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::page::{MethodPage, PageDetails};
use super::record::{Record, Stage, StatedStatus};
use crate::spec::Criterion;
use crate::text::split_path;

/// The files of a project that one method reads.
pub struct MethodFiles<'p> {
    /// Each with its path, sorted by that.
    pub pages: Vec<(&'p str, &'p MethodPage)>,
    /// By path. None for a record that cannot be read.
    pub records: FxHashMap<&'p str, Option<&'p Record>>,
    /// Keeps the criteria that no one page states as they are, such as those that an OpenSpec change rewords.
    pub restated: &'p OnceLock<Vec<Criterion>>,
}

impl<'p> MethodFiles<'p> {
    /// The pages that are specs.
    pub fn specs(&self) -> impl Iterator<Item = (&'p str, &'p MethodPage)> {
        self.pages.iter().copied().filter(|(_, page)| page.is_spec())
    }

    /// The record called `name` in the folder of `path`, if there is one. `Tasks.md` and `TASKS.md` will do for `tasks.md`.
    pub fn record_beside(&self, path: &str, name: &str) -> Option<RecordFile<'p>> {
        let folder = &path[..path.len() - split_path(path).1.len()];
        let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
        let stems = [stem.to_owned(), stem[..1].to_uppercase() + &stem[1..], stem.to_uppercase()];
        let mut paths = stems.iter().map(|stem| format!("{folder}{stem}{extension}"));
        let (path, record) = paths.find_map(|path| self.records.get_key_value(path.as_str()))?;
        Some(RecordFile { path, record: record.filter(|record| record.problem.is_none()) })
    }
}

/// A record that is there.
#[derive(Clone, Copy)]
pub struct RecordFile<'p> {
    pub path: &'p str,
    /// None if it cannot be read, which makes coverage due.
    pub record: Option<&'p Record>,
}

/// An instance as its method sees it.
pub struct MethodInstance<'p> {
    /// Of the page that gives it its name, and whose front matter and testing notes are its own.
    pub path: &'p str,
    pub details: &'p PageDetails,
    /// The other pages that define or change its criteria.
    pub other_pages: Vec<&'p str>,
    /// None where the method keeps no record, so that coverage is always due.
    pub progress: Option<Progress<'p>>,
    /// The records that its progress was read from. The gate reports those that cannot be read.
    pub records: Vec<&'p str>,
    pub criteria: Vec<MethodCriterion<'p>>,
}

impl<'p> MethodInstance<'p> {
    /// The instance of one page, all of whose criteria have come as far as it has.
    pub fn of_page(path: &'p str, page: &'p MethodPage, progress: Option<Progress<'p>>) -> Self {
        let criteria = page.document.criteria.iter().map(|definition| MethodCriterion::new(path, definition)).collect();
        Self { path, details: &page.details, other_pages: Vec::new(), progress, records: Vec::new(), criteria }
    }
}

/// How far some work has come, and the line that says so.
#[derive(Clone, Copy)]
pub struct Progress<'p> {
    pub stage: Stage,
    pub path: &'p str,
    pub line: u32,
    pub reason: ProgressReason<'p>,
}

/// What shows how far some work has come.
#[derive(Clone, Copy)]
pub enum ProgressReason<'p> {
    /// It is in a spec that OpenSpec has accepted.
    Accepted,
    NoTaskList,
    NothingTicked,
    SomeTicked,
    AllTicked,
    /// The tasks that name a criterion are ticked.
    ItsTasksTicked,
    /// One of them is not.
    ItsTaskIsOpen,
    /// A status, as written.
    Status(&'p str),
    /// The record cannot be read.
    Unreadable,
}

impl<'p> Progress<'p> {
    /// As a status in the file at `path` gives it.
    pub fn stated(path: &'p str, status: &'p StatedStatus) -> Self {
        Self { stage: status.stage, path, line: status.line, reason: ProgressReason::Status(&status.as_written) }
    }

    /// As the page at `path` itself gives it. Front matter that cannot be read may have held its status.
    pub fn of_page(path: &'p str, page: &'p MethodPage) -> Option<Self> {
        if page.document.front_matter.problem.is_some() {
            return Some(Self::unreadable(path));
        }
        page.details.status.as_ref().map(|status| Self::stated(path, status))
    }

    /// The file at `path` cannot be read, so the work is taken to be done.
    pub fn unreadable(path: &'p str) -> Self {
        Self { stage: Stage::Testing, path, line: 1, reason: ProgressReason::Unreadable }
    }

    /// Completes "it is due, as …" or "it is not yet due, as …".
    pub fn describe(&self) -> String {
        let Self { path, line, .. } = self;
        match self.reason {
            ProgressReason::Accepted => "it is in an accepted spec".to_owned(),
            ProgressReason::NoTaskList => "it has no task list yet".to_owned(),
            ProgressReason::NothingTicked => format!("no task in {path} is ticked"),
            ProgressReason::SomeTicked => format!("only some tasks in {path} are ticked"),
            ProgressReason::AllTicked => format!("every task in {path} that is not optional is ticked"),
            ProgressReason::ItsTasksTicked => format!("the task at {path}:{line} is ticked"),
            ProgressReason::ItsTaskIsOpen => format!("the task at {path}:{line} names it, and is not ticked"),
            ProgressReason::Status(status) => format!("{path}:{line} says `{status}`"),
            ProgressReason::Unreadable => format!("{path} cannot be read"),
        }
    }
}

/// A criterion as its method sees it.
#[derive(Clone, Copy)]
pub struct MethodCriterion<'p> {
    /// Of the page that defines it.
    pub path: &'p str,
    pub definition: &'p Criterion,
    /// Its own progress, where that is not its instance's.
    pub progress: Option<Progress<'p>>,
    /// The ticked task that makes it due at `implementation`.
    pub claim: Option<Progress<'p>>,
    /// The open task that keeps it from being so.
    pub open_task: Option<Progress<'p>>,
}

impl<'p> MethodCriterion<'p> {
    pub fn new(path: &'p str, definition: &'p Criterion) -> Self {
        Self { path, definition, progress: None, claim: None, open_task: None }
    }
}
