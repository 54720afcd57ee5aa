//! The names of tests, with holes where only a run could tell.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::syntax::Node;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Title(pub Vec<Piece>);

/// Neighbours are never of the same variant.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    Any,
}

impl Title {
    pub fn plain(text: &str) -> Self {
        let mut title = Self::default();
        title.push(text);
        title
    }

    pub fn any() -> Self {
        Self(vec![Piece::Any])
    }

    /// The value of a string expression.
    pub fn of(expression: Node<'_>) -> Self {
        let mut title = Self::default();
        let mut pending = vec![expression];
        while let Some(node) = pending.pop() {
            let is_sum = || node.field("operator").is_some_and(|operator| operator.text() == "+");
            match node.kind() {
                "escape_sequence" => title.push(&unescape(node.text())),
                kind if kind.ends_with("_content") || kind.ends_with("_fragment") => title.push(node.text()),
                "interpolation_start" | "raw_string_start" | "raw_string_end" => {}
                "simple_symbol" => title.push(node.text().trim_start_matches(':')),
                _ if node.is_string() || is_sum() => pending.extend(node.children().collect::<Vec<_>>().iter().rev()),
                _ => title.push_any(),
            }
        }
        title
    }

    /// Makes a hole of each placeholder. `length` measures the one that its argument starts with.
    pub fn with_holes(self, length: impl Fn(&str) -> Option<usize>) -> Self {
        let mut title = Self::default();
        for piece in &self.0 {
            let Piece::Text(text) = piece else {
                title.push_any();
                continue;
            };
            let mut rest = text.as_str();
            while let Some(first) = rest.chars().next() {
                let hole = length(rest);
                let (taken, after) = rest.split_at(hole.unwrap_or(first.len_utf8()));
                match hole {
                    Some(_) => title.push_any(),
                    None => title.push(taken),
                }
                rest = after;
            }
        }
        title
    }

    /// Whether it has both text and holes, and `name` fills the holes. Groups before a ` > ` are passed over.
    pub fn is_template_of(&self, name: &str) -> bool {
        let fills = |name: &str| {
            let rest = self.0.iter().enumerate().try_fold(name, |rest, (at, piece)| match piece {
                Piece::Any => Some(rest),
                Piece::Text(text) if at == 0 => rest.strip_prefix(text.as_str()),
                Piece::Text(text) if at + 1 == self.0.len() => rest.strip_suffix(text.as_str()),
                Piece::Text(text) => Some(rest.split_once(text.as_str())?.1),
            });
            rest.is_some()
        };
        let has_words = self.to_string().contains(char::is_alphabetic);
        self.0.contains(&Piece::Any) && has_words && (fills(name) || name.rsplit(" > ").next().is_some_and(fills))
    }

    pub fn push(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Piece::Text(text.to_owned())),
        }
    }

    fn push_any(&mut self) {
        if self.0.last() != Some(&Piece::Any) {
            self.0.push(Piece::Any);
        }
    }
}

/// Shows each hole as `*`.
impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Any => f.write_str("*"),
        })
    }
}

/// The length of the placeholder in `open` and `close`, such as `<name>`, that `text` starts with.
pub fn bracketed(text: &str, open: char, close: char) -> Option<usize> {
    let inner = text.strip_prefix(open)?;
    let end = inner.find([open, close]).filter(|&end| inner[end..].starts_with(close))?;
    Some(open.len_utf8() + end + close.len_utf8())
}

fn unescape(sequence: &str) -> String {
    let escaped = sequence.strip_prefix('\\').unwrap_or(sequence);
    let code = escaped.strip_prefix(['u', 'U', 'x']).map(|digits| digits.trim_matches(['{', '}']));
    match (escaped, code.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?))) {
        (_, Some(character)) => character.to_string(),
        ("n", _) => "\n".to_owned(),
        ("r", _) => "\r".to_owned(),
        ("t", _) => "\t".to_owned(),
        ("\n", _) => String::new(),
        _ => escaped.to_owned(),
    }
}
