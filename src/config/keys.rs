//! The keys of a config file, in order and with their lines.

use rustc_hash::FxHashMap;
use serde_saphyr::granit_parser::{Event, Parser};

/// One key of a mapping, at any depth.
pub struct Key {
    pub name: String,
    pub line: u32,
    /// The position of the key that it stands under. None at the top level.
    pub parent: Option<usize>,
}

/// Every key of a YAML text, up to its first syntax error.
#[derive(Default)]
pub struct YamlKeys {
    pub in_order: Vec<Key>,
    /// Each key's position in `in_order`, by its parent and its name.
    positions: FxHashMap<(Option<usize>, String), usize>,
}

/// A mapping or a list whose end has not been read yet.
struct OpenCollection {
    is_mapping: bool,
    /// The key that it stands under.
    parent: Option<usize>,
    /// In a mapping, keys and values take turns.
    nodes_read: usize,
}

impl YamlKeys {
    pub fn of(text: &str) -> Self {
        let mut keys = Self::default();
        let mut open: Vec<OpenCollection> = Vec::new();
        for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
            let is_mapping = matches!(event, Event::MappingStart { .. });
            let is_collection = is_mapping || matches!(event, Event::SequenceStart { .. });
            if matches!(event, Event::MappingEnd { .. } | Event::SequenceEnd { .. }) {
                open.pop();
            } else if let Some(around) = open.last_mut()
                && (is_collection || matches!(event, Event::Scalar { .. } | Event::Alias { .. }))
            {
                let is_key = around.is_mapping && around.nodes_read.is_multiple_of(2);
                around.nodes_read += 1;
                if is_key && let Event::Scalar { value, .. } = &event {
                    keys.add(Key { name: value.to_string(), line: span.start.line() as u32, parent: around.parent });
                }
            }
            if is_collection {
                open.push(OpenCollection { is_mapping, parent: keys.in_order.len().checked_sub(1), nodes_read: 0 });
            }
        }
        keys
    }

    fn add(&mut self, key: Key) {
        self.positions.entry((key.parent, key.name.clone())).or_insert(self.in_order.len());
        self.in_order.push(key);
    }

    /// The line of the last of these nested keys, or of as many of them as there are.
    pub fn line_of<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> u32 {
        let mut found = None;
        for name in names {
            let Some(&position) = self.positions.get(&(found, name.to_owned())) else { break };
            found = Some(position);
        }
        found.map_or(1, |position| self.in_order[position].line)
    }
}
