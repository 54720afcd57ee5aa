//! The large repository as a Spec Kit project. Each feature has a spec and a list of 60 tasks. The ticked tasks claim
//! its 20 requirements, which the tests cite. Those of its five stories are open.

use crate::monorepo::{self, CRITERIA, Syntax};
use crate::repository::{CONFIG, File};

const STORIES: usize = 5;
const SCENARIOS_IN_STORY: usize = 3;
const TASKS: usize = 60;

pub const SYNTAX: Syntax = Syntax {
    criterion: |feature, n| format!("- **FR-{n:03}**: Feature {feature} MUST keep promise {n}.\n"),
    citation: |feature, n| format!(" {feature:03}/FR-{n:03}"),
};

pub fn files(features: usize) -> impl Iterator<Item = File> {
    let settings = (CONFIG.to_owned(), "traceability:\n  method: speckit\n".to_owned());
    let documents = (0..features).flat_map(|feature| [spec(feature), task_list(feature)]);
    documents.chain([settings]).chain(monorepo::packages(features, &SYNTAX))
}

fn spec(feature: usize) -> File {
    let mut text = format!("# Feature Specification: Feature {feature}\n\n");
    for story in 1..=STORIES {
        text += &format!("### User Story {story} - Journey {story} (Priority: P1)\n\n**Acceptance Scenarios**:\n\n");
        for n in 1..=SCENARIOS_IN_STORY {
            text += &format!("{n}. **Given** feature {feature}, **When** step {story}.{n} runs, **Then** it holds\n");
        }
        text += "\n";
    }
    text += "### Functional Requirements\n\n";
    for n in 1..=CRITERIA {
        text += &(SYNTAX.criterion)(feature, n);
    }
    (format!("specs/{feature:03}-feature/spec.md"), text)
}

fn task_list(feature: usize) -> File {
    let mut text = format!("# Tasks: Feature {feature}\n\n");
    for n in 1..=TASKS {
        if n <= CRITERIA {
            text += &ticked_task(n);
        } else {
            text += &format!("- [ ] T{n:03} [P] [US{}] Build step {n} in src/step{n}.py\n", n % STORIES + 1);
        }
    }
    (tasks_path(feature), text)
}

pub fn tasks_path(feature: usize) -> String {
    format!("specs/{feature:03}-feature/tasks.md")
}

pub fn ticked_task(n: usize) -> String {
    format!("- [x] T{n:03} Keep a promise in src/part{n}.py (FR-{:03})\n", n % CRITERIA + 1)
}
