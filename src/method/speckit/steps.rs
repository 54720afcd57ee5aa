//! The words that show a line to be a scenario's title, or one of its steps.

use std::sync::LazyLock;

use regex::Regex;

use crate::markdown::{Line, LineKind};
use crate::method::own_number::OwnNumber;

/// A step of a Given/When/Then scenario.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Given,
    When,
    Then,
    And,
}

impl Step {
    /// The step that `text` opens with.
    pub fn opening(text: &str) -> Option<Self> {
        let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        Self::named(text.split(|c: char| !c.is_alphanumeric()).next()?)
    }

    /// Whether any word of `text` is "then".
    pub fn has_then(text: &str) -> bool {
        text.split(|c: char| !c.is_alphanumeric()).any(|word| Self::named(word) == Some(Self::Then))
    }

    fn named(word: &str) -> Option<Self> {
        match word.to_lowercase().as_str() {
            "given" | "dado" | "dada" | "dados" | "dadas" | "dato" | "étant" | "angenommen" | "gegeben" | "дано"
            | "前提" | "前提条件" | "假设" | "假設" | "给定" => Some(Self::Given),
            "when" | "cuando" | "quando" | "quand" | "lorsque" | "wenn" | "когда" | "もし" | "操作" | "当" | "當" => {
                Some(Self::When)
            }
            "then" | "entonces" | "então" | "allora" | "alors" | "dann" | "тогда" | "ならば" | "期待結果" | "那么"
            | "那麼" | "则" => Some(Self::Then),
            "and" | "but" | "y" | "e" | "et" | "und" | "и" | "かつ" | "并且" => Some(Self::And),
            _ => None,
        }
    }
}

/// The label with which a scenario numbers itself: `Scenario 2:`, `AS2` or `US1-AS2`.
pub struct ScenarioTitle<'a> {
    /// None for a bare `Scenario:`.
    pub number: Option<OwnNumber>,
    /// The 1 of `US1-AS2` and of `Scenario 1.2`.
    pub story_number: Option<u32>,
    /// What follows the label.
    pub text: &'a str,
}

impl<'a> ScenarioTitle<'a> {
    pub fn of(line: &'a Line) -> Option<Self> {
        static TITLE: LazyLock<Regex> = LazyLock::new(|| {
            let scenario = "(?i-u:(?:acceptance |user |test )?scenario(?: outline)?)|Escenario|Cenário|Scénario|Szenario|シナリオ|场景|場景|시나리오";
            let label = format!(r"(?:US-?(?<story>[0-9]{{1,9}})[-/. ](?:A?S|AC)|{scenario}|AS|AC)[ #-]*");
            let number = r"(?:(?<prefix>[0-9]{1,9})[.-])?(?<number>[0-9]{1,9})(?<suffix> ?bis| ?ter|[a-z])?(?-u:\b)";
            Regex::new(&format!(r"^\[?(?:{label}{number}\]?|(?:{scenario}) ?[:：])")).expect("valid")
        });
        let captures = TITLE.captures(&line.plain)?;
        let text = &line.plain[captures[0].len()..];
        // "Scenario 2 needs a network" is a sentence about one.
        let is_set_off = line.kind != LineKind::Wrapped && (line.is_label() || text.is_empty())
            || line.content.starts_with(['*', '_', '['])
            || captures[0].ends_with([':', '：'])
            || text.trim_start().starts_with([':', '：', '-', '–', '—', '(', '.'])
            || Step::opening(text) == Some(Step::Given);
        if !is_set_off {
            return None;
        }
        let suffix = captures.name("suffix").map_or("", |suffix| suffix.as_str());
        let number = captures.name("number").and_then(|digits| OwnNumber::new(digits.as_str(), suffix));
        let story = captures.name("story").or(captures.name("prefix"));
        Some(Self { number, story_number: story.and_then(|digits| digits.as_str().parse().ok()), text })
    }
}
