//! Reads a tasks.md: its tasks, the lines that belong to each, and whether it can be read at all.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::boxes::{BoxState, TaskBox, opens_with_task_id};
use super::names;
use crate::ids::Grammar;
use crate::markdown::{self, Line, LineKind};
use crate::method::outer_fence::without_outer_fence;
use crate::method::record::{Record, Task};

/// Words that make a heading one of a checklist about the tasks, such as Spec Kit's "Validation Checklist".
const CHECKLIST_WORDS: &[&str] = &["checklist", "definition of done", "success criteria"];
/// The depth of a line that is no heading, before its indent is added. A heading's depth is its level.
const BELOW_HEADINGS: usize = 7;

/// A task while its lines are gathered.
struct ListedTask<'a> {
    task: Task,
    depth: usize,
    has_task_id: bool,
    is_in_checklist: bool,
    /// Without decoration.
    lines: Vec<&'a str>,
}

pub fn read(text: &str, grammar: &Grammar) -> Record {
    let text = &*without_outer_fence(text);
    let lines = markdown::lines(text, 0);
    let mut list = TaskListReader::default();
    let mut is_in_fence = false;
    for (line, written) in lines.iter().zip(text.split('\n')) {
        if line.kind != LineKind::Code {
            is_in_fence = line.kind == LineKind::Divider && (written.contains("```") || written.contains("~~~"));
        }
        match line.kind {
            LineKind::Blank | LineKind::Divider | LineKind::Attestation => {}
            LineKind::Comment => list.notice_hidden(line, written),
            // Tasks that are indented too far are still tasks. Those in a fence are examples.
            LineKind::Code if is_in_fence => list.notice_hidden(line, written),
            _ => list.add_line(line, written),
        }
    }
    if list.tasks.is_empty() && list.problem.is_none() {
        list.problem = progress_without_boxes(&lines);
    }
    let has_task_ids = list.tasks.iter().any(|listed| listed.has_task_id);
    let mut tasks = Vec::new();
    for listed in list.tasks {
        if listed.has_task_id || !has_task_ids || !listed.is_in_checklist {
            tasks.push(Task { names: names::read(&listed.lines, grammar), ..listed.task });
        }
    }
    Record { tasks, problem: list.problem, ..Record::default() }
}

/// What has been read of a task list so far.
#[derive(Default)]
struct TaskListReader<'a> {
    tasks: Vec<ListedTask<'a>>,
    /// The indexes of the tasks that the next line may belong to, outermost first.
    open: Vec<usize>,
    /// The outline numbers of the optional tasks: `2` makes `2.1` optional, even where that is not indented.
    optional_numbers: FxHashSet<&'a str>,
    is_in_checklist: bool,
    problem: Option<(u32, String)>,
}

impl<'a> TaskListReader<'a> {
    fn add_line(&mut self, line: &'a Line, written: &'a str) {
        if written.starts_with("<<<<<<< ") {
            self.problem.get_or_insert((line.number, "it has a merge conflict".to_owned()));
        }
        let task_box = TaskBox::of(line, written);
        let depth = match line.kind {
            LineKind::Heading(level) => {
                let title = line.plain.to_lowercase();
                self.is_in_checklist = CHECKLIST_WORDS.iter().any(|word| title.contains(word));
                usize::from(level)
            }
            _ => BELOW_HEADINGS + line.indent,
        };
        // `_Requirements: 2.1_` is about the task above, even where it is not indented.
        let hangs_on =
            line.kind == LineKind::Wrapped || (!line.is_heading() && names::requirement_list(&line.plain).is_some());
        let kept_count = if hangs_on && task_box.is_none() { 1 } else { 0 };
        if line.kind != LineKind::Wrapped || task_box.is_some() {
            while self.open.len() > kept_count && self.open.last().is_some_and(|&last| self.tasks[last].depth >= depth)
            {
                self.open.pop();
            }
        }
        if let Some(task_box) = task_box {
            self.add_task(line, &task_box, depth);
        }
        if let Some(&owner) = self.open.last() {
            self.tasks[owner].lines.push(&line.plain);
        }
    }

    fn add_task(&mut self, line: &Line, task_box: &TaskBox<'a>, depth: usize) {
        if let BoxState::Unknown(mark) = task_box.state {
            let cause = format!("`[{mark}]` is not one of the states `[ ]`, `[-]`, `[~]` and `[x]`");
            self.problem.get_or_insert((line.number, cause));
        }
        let number = task_box.outline_number();
        let is_optional = task_box.is_optional
            || task_box.is_struck_through()
            || self.open.last().is_some_and(|&parent| self.tasks[parent].task.is_optional)
            || number.rsplit_once('.').is_some_and(|(parent, _)| self.optional_numbers.contains(parent));
        if is_optional {
            self.optional_numbers.insert(number);
        } else {
            self.optional_numbers.remove(number);
        }
        let is_ticked = matches!(task_box.state, BoxState::Ticked);
        self.open.push(self.tasks.len());
        self.tasks.push(ListedTask {
            task: Task { line: line.number, is_ticked, is_optional, names: Vec::new() },
            depth,
            has_task_id: opens_with_task_id(task_box.text) || opens_with_task_id(&line.plain),
            is_in_checklist: self.is_in_checklist,
            lines: Vec::new(),
        });
    }

    /// A task in a comment or a fence is no task, unless that was left open by mistake.
    fn notice_hidden(&mut self, line: &Line, written: &str) {
        if let Some(opened_at) = line.unclosed_from
            && self.problem.is_none()
            && TaskBox::of(line, written).is_some()
        {
            let what = if line.kind == LineKind::Comment { "comment" } else { "code fence" };
            self.problem =
                Some((opened_at, format!("this {what} is never closed, and hides the task at line {}", line.number)));
        }
    }
}

/// In a list with no task that can be read, the first line that says in some other way that work is done.
fn progress_without_boxes(lines: &[Line]) -> Option<(u32, String)> {
    static DONE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"✅|✔|\[[xX]\]|(?i-u:(?:status:|[|(\[]) ?(?:done|completed?)\b)").expect("valid"));
    // Spec Kit's lists open by ticking off the documents that they were made from.
    let mut about_work = lines.iter().filter(|line| !line.plain.starts_with("Prerequisites"));
    let line = about_work.find(|line| line.checkbox == Some(true) || DONE.is_match(&line.plain))?;
    Some((line.number, "it marks work as done, and has no task of the form `- [x] …`".to_owned()))
}
