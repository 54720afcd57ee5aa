//! Why a place in a test file is not on a live test.

use serde::{Deserialize, Serialize};

/// `line` is that of the test, group or other thing that the variant names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NotLive {
    Skipped { line: u32 },
    SkippedGroup { line: u32 },
    SkippedCase { line: u32 },
    SkippedByGroup { line: u32, by: u32 },
    SkippedByFile { line: u32, by: u32 },
    Redefined { line: u32, by: u32 },
    Empty { line: u32 },
    NoCases { line: u32 },
    Vacuous { line: u32 },
    CommentedOut { line: u32 },
    NoLiveTest { line: u32 },
    Helper { line: u32 },
    Data { line: u32 },
    SyntaxError { line: u32 },
    Header,
    Outside,
}

impl NotLive {
    pub fn describe(&self, path: &str) -> String {
        match self {
            Self::Skipped { line } => format!("the test at {path}:{line} is skipped"),
            Self::SkippedGroup { line } => format!("the group at {path}:{line} is skipped"),
            Self::SkippedCase { line } => format!("the case at {path}:{line} is skipped"),
            Self::SkippedByGroup { line, by } => {
                format!("the test at {path}:{line} is skipped by its group at line {by}")
            }
            Self::SkippedByFile { line, by } => {
                format!("the test at {path}:{line} is skipped by its file at line {by}")
            }
            Self::Redefined { line, by } => {
                format!("the test at {path}:{line} never runs, since line {by} defines its name again")
            }
            Self::Empty { line } => format!("the test at {path}:{line} is empty"),
            Self::NoCases { line } => format!("the test at {path}:{line} has no cases to run"),
            Self::Vacuous { line } => format!("the test at {path}:{line} is vacuous: it asserts only on literals"),
            Self::CommentedOut { line } => format!("the test at {path}:{line} is commented out"),
            Self::NoLiveTest { line } => format!("the group at {path}:{line} holds no live test"),
            Self::Helper { line } => format!("it is in the helper at {path}:{line}, which is not a test"),
            Self::Data { line } => format!("it is in the multi-line string at {path}:{line}, which is data"),
            Self::SyntaxError { line } => format!("a syntax error at {path}:{line} hides any test around it"),
            Self::Header => format!("it is in the header of {path}, not on a test"),
            Self::Outside => format!("it is outside any test in {path}"),
        }
    }

    pub fn fix(&self) -> &'static str {
        match self {
            Self::Skipped { .. } | Self::SkippedCase { .. } => "remove the skip",
            Self::SkippedGroup { .. } | Self::SkippedByGroup { .. } => "remove the group's skip",
            Self::SkippedByFile { .. } => "remove the file's skip",
            Self::Redefined { .. } => "rename one of the two",
            Self::Empty { .. } => "write the test's body",
            Self::NoCases { .. } => "give the test a case",
            Self::Vacuous { .. } => "assert on what the code does",
            Self::CommentedOut { .. } => "uncomment the test",
            Self::NoLiveTest { .. } => "add a live test to the group",
            Self::SyntaxError { .. } => "correct the syntax",
            Self::Helper { .. } | Self::Data { .. } | Self::Header | Self::Outside => {
                "cite it in a test's title, or in a comment directly above the test"
            }
        }
    }

    /// Whether the place is in a test or group, though not a live one.
    pub fn is_of_test(&self) -> bool {
        !matches!(
            self,
            Self::Helper { .. } | Self::Data { .. } | Self::SyntaxError { .. } | Self::Header | Self::Outside
        )
    }
}
