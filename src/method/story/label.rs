//! The number or label with which a criterion opens.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;

use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};
use crate::method::own_number::OwnNumber;

/// The ways in which an item numbers itself.
#[derive(Clone, Copy, PartialEq)]
pub enum LabelSeries {
    /// `2.`, `2a.`, or a first cell `2`.
    List,
    /// Backlog.md's `#2`.
    Hash,
    /// `Scenario 2:`, or just `Scenario:`.
    Scenario,
    /// `AC2`, `AC #2`, `AC-4.2.2` and the like.
    Ac,
    /// An ID of the `id_pattern` setting.
    Id,
}

/// What opens a criterion.
#[derive(Clone)]
pub struct Label {
    pub series: LabelSeries,
    /// The `4.2` of `AC-4.2.1`. Empty for most.
    pub prefix: CompactString,
    pub number: Option<OwnNumber>,
    pub as_written: CompactString,
}

impl Label {
    /// The label of `line`, and the text after it. A written label beats the number of the list.
    pub fn of(line: &Line, labelled: Option<&Grammar>) -> Option<(Self, String)> {
        let is_row = line.kind == LineKind::Row;
        if !line.is_prose() && !is_row && line.kind != LineKind::Code {
            return None;
        }
        let listed = OwnNumber::of(line).or_else(|| bold_number(line));
        let text = listed.as_ref().map_or(line.plain.as_str(), |(_, text)| text);
        let text = if is_row { text.trim_matches(['|', ' ']) } else { text };
        if let Some((mut label, rest)) = Self::written(line, text, labelled)
            && (line.kind != LineKind::Code || label.series == LabelSeries::Scenario)
        {
            label.number = label.number.or(listed.map(|(number, _)| number));
            return Some((label, rest));
        }
        let (number, text) = if is_row { first_cell_number(text)? } else { listed? };
        let label = Self { series: LabelSeries::List, prefix: "".into(), number: Some(number), as_written: "".into() };
        (line.kind != LineKind::Code).then(|| (label, text.to_owned()))
    }

    /// Whether it is more than the number of a list.
    pub fn is_written(&self) -> bool {
        self.series != LabelSeries::List
    }

    /// Whether it numbers the same kind of thing as `other`. `AC1.1` is a part of `AC1`, and not its peer.
    pub fn is_peer_of(&self, other: &Self) -> bool {
        self.series == other.series && self.prefix.is_empty() == other.prefix.is_empty()
    }

    fn written(line: &Line, text: &str, labelled: Option<&Grammar>) -> Option<(Self, String)> {
        static LABEL: LazyLock<Regex> = LazyLock::new(|| {
            let scenario =
                "(?i-u:scenario(?: outline)?)|Escenario|Cenário|Scénario|Szenario|シナリオ|场景|場景|시나리오";
            let ac = "AC|(?i-u:(?:acceptance )?criteri(?:on|a))";
            let prefix = r"(?<prefix>(?:[A-Z]*[0-9]+[a-z]?[.-]|[A-Z]+[.-])*[A-Z]*)";
            let number = r"(?<number>[0-9]{1,9})(?<suffix>[ -]?(?:bis|ter)|[a-z])?(?-u:\b)";
            let numbered = format!(r"(?:(?<ac>{ac})[ #_-]*|(?:{scenario})[ #-]*|(?<hash>#)){prefix}{number}");
            Regex::new(&format!(r"^(?:{numbered}|(?:{scenario}) ?[:：])")).expect("valid")
        });
        let opening = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '#');
        let decoration = &text[..text.len() - opening.len()];
        let label = if let Some(captures) = LABEL.captures(opening) {
            let part = |name| captures.name(name).map_or("", |part| part.as_str());
            let series = match (part("ac"), part("hash")) {
                ("", "") => LabelSeries::Scenario,
                ("", _) => LabelSeries::Hash,
                _ => LabelSeries::Ac,
            };
            // `ACL2` is a word.
            if captures[0].strip_prefix("AC").is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
                return None;
            }
            let number = OwnNumber::new(part("number"), part("suffix"));
            Self {
                series,
                prefix: part("prefix").trim_end_matches(['.', '-']).into(),
                number,
                as_written: captures[0].into(),
            }
        } else {
            let (id, _) = labelled?.split_pattern(opening)?;
            Self { series: LabelSeries::Id, prefix: "".into(), number: None, as_written: id.into() }
        };
        let rest = &opening[label.as_written.len()..];
        if !label.is_set_off(line, rest) {
            return None;
        }
        let is_struck = decoration.contains("~~");
        let (is_closed, rest) =
            rest.trim_start_matches(':').strip_prefix("~~").map_or((false, rest), |rest| (true, rest));
        let rest = rest.strip_prefix([']', ')']).unwrap_or(rest);
        let rest = rest.trim_start_matches([':', '：', '|', '–', '—', ' ']);
        let rest = rest.strip_prefix("- ").or(rest.strip_prefix(". ")).unwrap_or(rest);
        let text = match (is_struck, is_closed) {
            (true, true) => format!("(retired) {rest}"),
            (true, false) => format!("~~{rest}"),
            (false, _) => rest.to_owned(),
        };
        Some((label, text))
    }

    /// Whether the label stands apart from `rest`. "AC2 needs a network" is a sentence about a criterion.
    fn is_set_off(&self, line: &Line, rest: &str) -> bool {
        if self.series == LabelSeries::Hash {
            return line.checkbox.is_some() && self.prefix.is_empty() && rest.starts_with(' ');
        }
        let goes_on = rest.starts_with([',', '/', '\'', '’']) || rest.trim_start().starts_with(char::is_lowercase);
        line.is_label()
            || line.content.starts_with(['*', '_', '[', '~'])
            || self.as_written.ends_with([':', '：'])
            || rest.starts_with([':', '：'])
            || (line.kind != LineKind::Wrapped && !goes_on)
            || rest.starts_with(" - ")
            || rest.starts_with(" — ")
    }
}

/// The 2 of the row `| 2 | It locks |`, and the other cells.
fn first_cell_number(row: &str) -> Option<(OwnNumber, &str)> {
    let (cell, rest) = row.split_once('|')?;
    Some((OwnNumber::new(cell.trim_matches(['#', '.', ' ']), "")?, rest.trim_start()))
}

/// The 2 of the line `**2. It locks**`, and its title.
fn bold_number(line: &Line) -> Option<(OwnNumber, &str)> {
    let (digits, title) = line.plain.split_once(". ").filter(|_| line.is_label())?;
    Some((OwnNumber::new(digits, "")?, title))
}
