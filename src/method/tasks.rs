//! Task lists. How many tasks are ticked gives the phase, and a ticked task claims the criteria that it names.

mod boxes;
mod list;
mod names;

use rustc_hash::FxHashMap;

use super::instances::{MethodCriterion, MethodFiles, MethodInstance, Progress, ProgressReason, RecordFile};
use super::record::{Record, Stage, Task};
pub use list::read;

pub const FILE_NAME: &str = "tasks.md";

/// The instances of a method in which each spec is one, and has its task list beside it.
pub fn instances_with_task_lists<'p>(files: &MethodFiles<'p>) -> Vec<MethodInstance<'p>> {
    let mut instances = Vec::new();
    for (path, page) in files.specs() {
        let list = files.record_beside(path, FILE_NAME);
        let mut instance = MethodInstance::of_page(path, page, Some(progress(path, list)));
        if let Some(list) = list {
            instance.records.push(list.path);
            add_claims(&mut instance.criteria, list);
        }
        instances.push(instance);
    }
    instances
}

/// How far the work on the spec at `spec_path` has come, by its task list.
pub fn progress<'p>(spec_path: &'p str, list: Option<RecordFile<'p>>) -> Progress<'p> {
    let Some(RecordFile { path, record }) = list else {
        return Progress { stage: Stage::Design, path: spec_path, line: 1, reason: ProgressReason::NoTaskList };
    };
    let (stage, reason) = match record {
        None => (Stage::Testing, ProgressReason::Unreadable),
        Some(record) if !record.tasks.iter().any(|task| task.is_ticked) => {
            (Stage::Design, ProgressReason::NothingTicked)
        }
        Some(record) if record.tasks.iter().all(|task| task.is_ticked || task.is_optional) => {
            (Stage::Testing, ProgressReason::AllTicked)
        }
        Some(_) => (Stage::Implementation, ProgressReason::SomeTicked),
    };
    Progress { stage, path, line: 1, reason }
}

/// How far the task list at `path` has been ticked.
pub fn stage_of_tasks(path: &str, record: &Record) -> Stage {
    progress(path, Some(RecordFile { path, record: Some(record) })).stage
}

/// A criterion is claimed once some task names it or its story, and all such tasks are ticked. Optional ones do not count.
pub fn add_claims<'p>(criteria: &mut [MethodCriterion<'p>], list: RecordFile<'p>) {
    let Some(record) = list.record else { return };
    // For each name, its first open task, or else its last.
    let mut deciding: FxHashMap<&str, &Task> = FxHashMap::default();
    for task in record.tasks.iter().filter(|task| !task.is_optional) {
        for name in &task.names {
            let earlier = deciding.entry(name).or_insert(task);
            if earlier.is_ticked {
                *earlier = task;
            }
        }
    }
    for criterion in criteria {
        let names = std::iter::once(&criterion.definition.id).chain(&criterion.definition.story);
        let tasks = names.filter_map(|name| deciding.get(name.as_str()));
        let Some(task) = tasks.max_by_key(|task| (!task.is_ticked, task.line)) else { continue };
        let at_task = |stage, reason| Some(Progress { stage, path: list.path, line: task.line, reason });
        if task.is_ticked {
            criterion.claim = at_task(Stage::Testing, ProgressReason::ItsTasksTicked);
        } else {
            criterion.open_task = at_task(Stage::Implementation, ProgressReason::ItsTaskIsOpen);
        }
    }
}
