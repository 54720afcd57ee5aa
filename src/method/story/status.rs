//! The status that a story or task gives itself, such as `Ready for Review`.

use crate::markdown::{Line, LineKind, inline};
use crate::method::page::PageInput;
use crate::method::record::{Stage, StatedStatus};

/// A remark with one of these takes back the status before it, as in `Approved, and done`.
const FINISHED: &[&str] = &["done", "complete", "completed", "implemented", "merged", "shipped", "released"];

/// The statuses under which a method's work is not yet due, in lower case and with nothing but their letters.
pub struct StatusWords(pub &'static [(Stage, &'static [&'static str])]);

impl StatusWords {
    /// A status that is not among the words is `Testing`. A remark may follow it, as in `Draft (needs design)`.
    pub fn read(&self, written: &str, line: u32) -> StatedStatus {
        let text = written.to_lowercase().replace(" - ", ",");
        let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (status, remark) = text.split_once(['(', ',', ';', ':', '—', '–', '·', '|']).unwrap_or((text, ""));
        let letters: String = status.chars().filter(|c| c.is_alphanumeric()).collect();
        let is_finished = remark.split(|c: char| !c.is_alphabetic()).any(|word| FINISHED.contains(&word));
        let stage = match self.0.iter().find(|(_, words)| words.contains(&letters.as_str())) {
            Some(&(stage, _)) if stage == Stage::Abandoned || !is_finished => stage,
            _ => Stage::Testing,
        };
        StatedStatus { stage, line, as_written: written.to_owned() }
    }
}

/// The latest of the statuses in the front matter, below a `Status` heading, and in a `Status:` line above the criteria.
pub fn stated_status(page: &PageInput<'_>, criteria_heading: Option<u32>, words: &StatusWords) -> Option<StatedStatus> {
    let mut statuses = Vec::new();
    statuses.extend(front_matter_value(page.text, "status").map(|(line, value)| words.read(value, line)));
    for (index, line) in page.lines.iter().enumerate() {
        let is_above_criteria = criteria_heading.is_none_or(|heading| line.number < heading);
        if !is_above_criteria && !matches!(line.kind, LineKind::Heading(1 | 2)) {
            continue;
        }
        let value = field(line, "status").filter(|value| !value.is_empty());
        if let Some(value) = value {
            statuses.push(words.read(value, line.number));
            break;
        }
        if line.is_prose() && inline::label_words(&line.plain) == "status" {
            // The template's statuses may be boxes, of which one is ticked.
            let below = page.lines[index + 1..].iter().take_while(|line| !line.is_heading());
            let mut stated = below.filter(|line| line.is_prose() && line.checkbox != Some(false));
            let first = stated.next();
            for line in first.into_iter().chain(stated.filter(|line| line.checkbox.is_some())) {
                statuses.push(words.read(field(line, "status").unwrap_or(&line.plain), line.number));
            }
            break;
        }
    }
    statuses.into_iter().max_by_key(|status| status.stage)
}

/// The `Done` of `**Status:** Done` and of `| Status | Done |`, where `name` is `status`.
pub fn field<'a>(line: &'a Line, name: &str) -> Option<&'a str> {
    let (key, value) = match line.kind {
        LineKind::Row => {
            line.plain.trim_matches(['|', ' ']).split_once('|').filter(|(_, value)| !value.contains('|'))?
        }
        _ if line.is_prose() => line.plain.split_once([':', '：'])?,
        _ => return None,
    };
    let key = inline::label_words(key);
    let is_named = key == name || key.strip_suffix(name).is_some_and(|before| matches!(before, "current " | "story "));
    is_named.then(|| value.trim())
}

/// The value of a key of the front matter, and its line. It is read by the line, because these tools write and accept
/// front matter that is not quite YAML, such as `assignee: @name`.
pub fn front_matter_value<'a>(text: &'a str, key: &str) -> Option<(u32, &'a str)> {
    let mut lines = (1..).zip(text.lines()).skip_while(|(_, line)| line.trim().is_empty());
    if lines.next()?.1.trim() != "---" {
        return None;
    }
    for (number, line) in lines.take_while(|(_, line)| !matches!(line.trim_end(), "---" | "...")) {
        if let Some((written_key, value)) = line.split_once(':')
            && written_key.trim_end().eq_ignore_ascii_case(key)
        {
            let value = value.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            return (!value.is_empty()).then_some((number, value));
        }
    }
    None
}
