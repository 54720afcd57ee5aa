//! The check box that makes a line a task.

use std::sync::LazyLock;

use regex::Regex;

use crate::markdown::{Line, LineKind};

/// A task's own number in Spec Kit: `T012`.
const TASK_ID: &str = r"(?:T-?|Task )[0-9]+[a-z]?";

/// What a task's box says.
pub enum BoxState<'a> {
    /// Not begun, or begun and not finished: `[ ]`, `[-]` or `[~]`.
    Open,
    Ticked,
    /// What stands between the brackets.
    Unknown(&'a str),
}

/// The box of a task.
pub struct TaskBox<'a> {
    pub state: BoxState<'a>,
    /// Whether a star follows it, as in `[ ]*` and `[ ]\*`.
    pub is_optional: bool,
    /// What follows the box and its star.
    pub text: &'a str,
}

impl<'a> TaskBox<'a> {
    /// `written` is the line with all its marks, since `line` takes the star of `[ ]*` for a bullet.
    pub fn of(line: &'a Line, written: &'a str) -> Option<Self> {
        static LEADING: LazyLock<Regex> = LazyLock::new(|| {
            let marks = r"(?:[\s>#*+•–\x{feff}\x{200b}-]|[0-9]+(?:\.[0-9]+)*[.)]?)*";
            Regex::new(&format!(r"^{marks}(?:{TASK_ID}[*:. ]*)?\[(?<inside>[^\[\]]{{0,16}})\]")).expect("valid")
        });
        static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[(?<inside>[ xX~-])\]").expect("valid"));
        if let Some(captures) = LEADING.captures(written)
            && let Some(task_box) = Self::new(captures.name("inside")?.as_str(), &written[captures[0].len()..])
        {
            return Some(task_box);
        }
        if let Some(is_ticked) = line.checkbox {
            let state = if is_ticked { BoxState::Ticked } else { BoxState::Open };
            return Some(Self { state, is_optional: false, text: &line.content });
        }
        // Some put a tick in place of the box.
        if let Some(text) = line.plain.strip_prefix('✅')
            && line.kind == LineKind::Item
            && opens_with_task_id(text)
        {
            return Some(Self { state: BoxState::Ticked, is_optional: false, text });
        }
        // A task that is a heading or a table's row may have its box further on.
        if (line.is_heading() || line.kind == LineKind::Row) && opens_with_task_id(&line.plain) {
            let inside = ANYWHERE.captures(written)?.name("inside")?.as_str();
            return Self::new(inside, "").map(|task_box| Self { text: &line.content, ..task_box });
        }
        None
    }

    /// None if the brackets are a link or a tag, such as `[P]` and `[US1]`.
    fn new(inside: &'a str, after: &'a str) -> Option<Self> {
        let mark = inside.trim().trim_end_matches('\u{fe0f}');
        let is_link = after.starts_with(['(', ':']) && !after.starts_with("(P)");
        let state = match mark {
            "" | "-" | "~" => BoxState::Open,
            "x" | "X" | "✓" | "✔" | "✅" | "☑" => BoxState::Ticked,
            _ if is_link || mark.starts_with('P') && mark.len() <= 2 || mark.contains(char::is_numeric) => return None,
            _ if mark.chars().count() == 1 && !mark.starts_with(char::is_alphabetic) => BoxState::Unknown(mark),
            _ if opens_with_task_id(after) || after.trim_start().starts_with(char::is_numeric) => {
                BoxState::Unknown(mark)
            }
            _ => return None,
        };
        let after_star =
            after.strip_prefix("\\*").or_else(|| after.strip_prefix('*').filter(|rest| !rest.starts_with('*')));
        Some(Self { state, is_optional: after_star.is_some(), text: after_star.unwrap_or(after) })
    }

    /// Whether the whole task is crossed out, and so will never be ticked.
    pub fn is_struck_through(&self) -> bool {
        let text = self.text.trim_start_matches([' ', '*']);
        let Some((before, rest)) = text.split_once("~~") else { return false };
        let has_only_number =
            before.split_whitespace().all(|word| word.starts_with('[') || word.contains(char::is_numeric));
        has_only_number && (before.is_empty() || rest.trim_end().ends_with("~~"))
    }

    /// The `2.1` of Kiro's `- [ ] 2.1 Add a form`.
    pub fn outline_number(&self) -> &'a str {
        let text = self.text.trim_start_matches([' ', '*']);
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        text[..text.len() - rest.len()].trim_end_matches('.')
    }
}

pub fn opens_with_task_id(text: &str) -> bool {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r"^[^A-Za-z0-9]*(?:[xX]\][^A-Za-z0-9]*)?{TASK_ID}")).expect("valid"));
    OPENING.is_match(text)
}
