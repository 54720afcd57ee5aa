//! The methods' spellings in the names of tests: `test_ac_4_2_2`, `test_us1_as2` and `test_req_2_3`.

use compact_str::format_compact;
use regex::Match;

use super::reference::ReferenceForm;
use super::written::WrittenId;
use super::{ac_numbers, story_scenarios};
use crate::ids::Grammar;

/// The most parts in the number of an ID: `4.2.1.3` is item 3 of the story `4.2.1`.
const MOST_PARTS: usize = 4;

/// A spelling that the name of a test may hold.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Criterion,
    Story,
    /// `as`, which is mostly the English word.
    Scenario,
    Requirement,
}

fn opening(words: &[Match<'_>], grammar: &Grammar) -> Option<Opening> {
    let spellings = grammar.dialect.spellings;
    let [word, next, ..] = words else { return None };
    if !is_number(next) {
        return None;
    }
    match word.as_str().to_ascii_lowercase().as_str() {
        "ac" if spellings.ac_numbers => Some(Opening::Criterion),
        "us" | "story" if spellings.story_scenarios && scenario_number(words).is_some() => Some(Opening::Story),
        "as" if spellings.story_scenarios => Some(Opening::Scenario),
        "req" | "requirement" | "requirements" if spellings.requirement_numbers && parts_of(&words[1..]) > 1 => {
            Some(Opening::Requirement)
        }
        _ => None,
    }
}

/// Whether `words` start as one of the methods' spellings does, so that `leading_id` has the last word on them.
pub fn opens_citation(words: &[Match<'_>], grammar: &Grammar) -> bool {
    opening(words, grammar).is_some()
}

/// The ID that `words` start with. They are words of `name`, and so are the ID's bytes.
pub fn leading_id<'name>(name: &'name str, words: &[Match<'name>], grammar: &Grammar) -> Option<WrittenId<'name>> {
    let opening = opening(words, grammar)?;
    let [word, number] = [words[0], words[1]];
    let parts = parts_of(&words[1..]);
    let (id, last_word) = match opening {
        Opening::Criterion => {
            let end = words[parts].end();
            return ac_numbers::numbered(&name[number.start()..end], word.start()..end, grammar);
        }
        Opening::Story => {
            let scenario = scenario_number(words)?;
            (story_scenarios::scenario_id(number.as_str(), scenario.as_str()), scenario)
        }
        Opening::Scenario if word.end() == number.start() && word.as_str() != "As" => {
            (format_compact!("AS{}", number.as_str()), number)
        }
        Opening::Requirement if parts == 2 => (format_compact!("{}.{}", number.as_str(), words[2].as_str()), words[2]),
        _ => return None,
    };
    grammar.is_id(&id).then(|| WrittenId::new(id, word.start()..last_word.end(), ReferenceForm::Loose))
}

/// The `2` of `us 1 as 2` and of `story 1 acceptance scenario 2`.
fn scenario_number<'name>(words: &[Match<'name>]) -> Option<Match<'name>> {
    let is = |word: &Match<'_>, wanted: &str| word.as_str().eq_ignore_ascii_case(wanted);
    let mut rest = words.get(2..)?;
    if is(rest.first()?, "acceptance") {
        rest = &rest[1..];
    }
    let [word, number, ..] = rest else { return None };
    let is_scenario = is(word, "as") || is(word, "ac") || is(word, "scenario");
    (is_scenario && is_number(number)).then_some(*number)
}

/// How many of `words` are parts of the number that they start with. The `404` of `ac_1_404_page` is none.
fn parts_of(words: &[Match<'_>]) -> usize {
    let is_part = |word: &&Match<'_>| is_number(word) && word.len() <= 2;
    1 + words.iter().skip(1).take(MOST_PARTS - 1).take_while(is_part).count()
}

pub fn is_number(word: &Match<'_>) -> bool {
    word.as_str().starts_with(|c: char| c.is_ascii_digit())
}
