//! `definitions: strict`: an ID, a colon and a text. The other settings read this form too.

use crate::ids::Grammar;
use crate::markdown::{Line, LineKind, inline};
use crate::spec::marks::Marks;

/// Marks of emphasis that the Markdown parser left as text, as it does in `**AC-1:**text`.
const EMPHASIS: [char; 3] = ['*', '_', '`'];

/// A line split as `ID: text`.
pub struct StrictDefinition<'a> {
    pub id: &'a str,
    pub marks: Marks,
    /// Without those marks.
    pub text: String,
}

impl<'a> StrictDefinition<'a> {
    pub fn parse(plain: &'a str, grammar: &Grammar) -> Option<Self> {
        if let Some(definition) = Self::with_marks(plain, grammar) {
            return Some(definition);
        }
        // A mark in a code span may stand before the colon too, and then says nothing.
        let unguarded = inline::has_guards(plain).then(|| inline::without_guards(plain))?;
        let StrictDefinition { id, text, .. } = StrictDefinition::with_marks(&unguarded, grammar)?;
        Some(Self { id: plain.matches(id).next()?, marks: Marks::default(), text })
    }

    fn with_marks(plain: &'a str, grammar: &Grammar) -> Option<Self> {
        let (opens_strike, start) = match plain.trim_start_matches(EMPHASIS).strip_prefix("~~") {
            Some(after_strike) => (true, after_strike),
            None => (false, plain),
        };
        let (id, rest) = grammar.split_pattern(start.trim_start_matches(EMPHASIS))?;

        // `~~AC-1~~: text` or `~~AC-1: text~~`
        let is_id_struck = opens_strike && rest.contains("~~");
        let rest = if is_id_struck { rest.replacen("~~", "", 1) } else { rest.to_owned() };
        let rest = rest.trim_start_matches(EMPHASIS);

        // `AC-1 (retired): text`
        let mut marks = Marks { retired: is_id_struck, planned: false };
        let after_mark = marks.take_word(rest.trim_start());
        let mut text = after_mark.unwrap_or(rest).trim_start_matches(EMPHASIS).strip_prefix(':')?;
        if plain.starts_with(EMPHASIS) {
            text = text.trim_start_matches(EMPHASIS);
        }
        let text = text.trim();

        // `AC-1: (retired) text` or `AC-1: ~~text~~`
        let text = marks.take(text).trim().to_owned();
        Some(Self { id, marks, text })
    }
}

/// The ID that `line` defines in the strict form.
pub fn defined_id<'a>(line: &'a Line, grammar: &Grammar) -> Option<&'a str> {
    if !may_define(line, grammar) {
        return None;
    }
    Some(StrictDefinition::parse(&line.plain, grammar)?.id)
}

/// Whether lines of this kind are read for definitions.
pub fn may_define(line: &Line, grammar: &Grammar) -> bool {
    line.is_prose() || (line.kind == LineKind::Code && grammar.dialect.fenced_definitions)
}
