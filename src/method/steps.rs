//! The words that open the steps of a scenario, in the languages that acgate knows.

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
