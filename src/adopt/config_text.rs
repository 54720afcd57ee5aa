//! Adds settings to the text of a config file, and changes nothing that is there.

use serde_yaml::{Mapping, Value};

use super::edit::{self, Insertion};
use crate::config::{Config, SECTION, Settings};

/// The keys that a config file already sets, which `init` leaves as they are.
pub struct WrittenKeys(Mapping);

impl WrittenKeys {
    pub fn of(config: &Config) -> Self {
        Self(document(&config.text).and_then(|it| it.get(SECTION)?.as_mapping().cloned()).unwrap_or_default())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }
}

pub struct NewSetting {
    key: &'static str,
    value: Value,
    reason: &'static str,
}

/// The settings of `new` that `init` chooses and `old` lacks.
pub fn entries(old: &Settings, new: &Settings) -> Vec<NewSetting> {
    let values = |it: &Settings| {
        let list = |items: Vec<&str>| if let [one] = items[..] { Value::from(one) } else { Value::from(items) };
        let word = |value: Result<Value, _>| value.unwrap_or_default();
        [
            (
                "requirements",
                list(it.requirements()),
                if it.requirements().iter().any(|glob| glob.ends_with('}')) {
                    "Each file that matches is one instance. Braces name it after the file, and not after its folder."
                } else {
                    "Each file that matches is one instance."
                },
            ),
            ("exclude", list(it.exclude.items()), "Templates, and pages that only remark on criteria."),
            ("id_pattern", it.id_pattern.as_str().into(), "What the ID of a criterion looks like."),
            ("definitions", word(serde_yaml::to_value(it.definitions)), "Criteria are not all written as `ID: text`."),
            ("fenced_definitions", it.fenced_definitions.into(), "Some are inside code blocks."),
            (
                "references",
                word(serde_yaml::to_value(it.references)),
                "Tests also cite by list, by range or in their names.",
            ),
            (
                "context",
                it.context.into(),
                "Specs share IDs, so a reference goes to the spec that is named near it. This is inference.",
            ),
            (
                "alias_pattern",
                it.alias_pattern.as_deref().map_or(Value::Null, Value::from),
                "The short key by which tests name a spec.",
            ),
            ("require", it.require.name().into(), "A skipped, empty or vacuous test covers nothing."),
        ]
    };
    let changed = values(old).into_iter().zip(values(new)).filter(|(old, new)| old.1 != new.1);
    changed.map(|(_, (key, value, reason))| NewSetting { key, value, reason }).collect()
}

/// The lines of `entries` in block style.
pub fn lines(entries: &[NewSetting], indent: &str) -> Vec<String> {
    let scalar = |value: &Value| match value {
        Value::String(text) if text.chars().all(|c| c.is_ascii_lowercase()) => text.clone(),
        Value::String(text) if !text.contains(char::is_control) => format!("'{}'", text.replace('\'', "''")),
        other => json(other),
    };
    let mut lines = Vec::new();
    for NewSetting { key, value, reason } in entries {
        lines.push(format!("{indent}# {reason}"));
        match value.as_sequence() {
            Some(items) => {
                lines.push(format!("{indent}{key}:"));
                lines.extend(items.iter().map(|item| format!("{indent}  - {}", scalar(item))));
            }
            None => lines.push(format!("{indent}{key}: {}", scalar(value))),
        }
    }
    lines
}

/// What to insert into `text` so that it also sets `entries`. None if no edit that was tried has just that effect.
pub fn insertion(text: &str, entries: &[NewSetting]) -> Option<Insertion> {
    let mut wanted = document(text)?;
    let mut section = wanted.get(SECTION).and_then(Value::as_mapping).cloned().unwrap_or_default();
    section.extend(entries.iter().map(|entry| (entry.key.into(), entry.value.clone())));
    wanted.insert(SECTION.into(), section.into());
    candidates(text, entries)
        .into_iter()
        .find(|it| document(&edit::apply_to_text(text, &[it])).as_ref() == Some(&wanted))
}

fn candidates(text: &str, entries: &[NewSetting]) -> Vec<Insertion> {
    let block = |indent: &str| lines(entries, indent).join("\n") + "\n";
    let new_line = |at: usize| if at == 0 || text[..at].ends_with('\n') { "" } else { "\n" };
    let pairs: Vec<String> = entries.iter().map(|entry| format!("\"{}\": {}", entry.key, json(&entry.value))).collect();
    let pairs = pairs.join(", ");
    let mut all = vec![(text.len(), format!("{}{SECTION}:\n{}", new_line(text.len()), block("  ")))];
    for (key, _) in text.match_indices(SECTION).take(16) {
        let below = text[key..].find('\n').map_or(text.len(), |end| key + end + 1);
        let first = text[below..].lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        let indent = first.map(|line| &line[..line.len() - line.trim_start().len()]).filter(|it| !it.is_empty());
        all.push((below, format!("{}{}", new_line(below), block(indent.unwrap_or("  ")))));
        all.extend(
            text[key..]
                .find('{')
                .into_iter()
                .flat_map(|at| [", ", ""].map(|comma| (key + at + 1, format!("{pairs}{comma}")))),
        );
    }
    let whole = |at: usize| [", ", ""].map(|comma| (at + 1, format!("\"{SECTION}\": {{{pairs}}}{comma}")));
    all.extend(text.find('{').into_iter().flat_map(whole));
    all.into_iter().map(|(offset, text)| Insertion { offset, text }).collect()
}

fn document(text: &str) -> Option<Mapping> {
    serde_yaml::from_str::<Option<Mapping>>(text).ok().map(Option::unwrap_or_default)
}

fn json(value: &Value) -> String {
    serde_json::to_string(value).expect("settings are strings, lists and booleans")
}
