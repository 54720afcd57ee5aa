//! Edits to an assertion that give it another form, and leave it demanding all that it did.

use std::sync::LazyLock;

use regex::Regex;

/// A list with fewer values is an outcome, such as `[]` or `["denied"]`, and no inventory.
const SHORTEST_INVENTORY: usize = 4;

/// A word of a form. A string is one word.
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"".*?"(?: |$)|\S+"#).unwrap());
/// In a form, what turns its sense round or offers a choice, so that more values demand less.
static TURNS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)not|false|falsy|refute|!|_ne$|^or$|\|\|").unwrap());
static MEMBERSHIP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^in$|In$|_in$|[cC]ontains?$|ContainEqual|[iI]nclude|[oO]ne_?[oO]f|^any$|^some$").unwrap()
});
static SIZE_OF_CONSTANT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[A-Z][A-Z0-9_]+\.(len|length|size)\b|\blen\([A-Z][A-Z0-9_]+\)").unwrap());

/// One version of an assertion.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub form: &'a str,
    pub text: &'a str,
    /// The text of its test, without the assertions.
    pub setup: &'a str,
}

pub fn is_harmless(old: Written<'_>, new: Written<'_>) -> bool {
    let (old_words, new_words) = (words_of(old.form), words_of(new.form));
    // The condition of an `if` that fails the test is the opposite of what must hold.
    let is_turned = old.text.starts_with("if") || old_words.iter().any(|word| !is_string(word) && TURNS.is_match(word));
    if old_words.len() != new_words.len() {
        return !is_turned && expects_more(&old_words, &new_words, old.text, new.text);
    }
    (0..old_words.len()).all(|position| {
        let (before, after) = (old_words[position], new_words[position]);
        let comparison = if position == 0 { "" } else { old_words[position - 1] };
        before == after
            || follows_its_input(before, after, old.setup, new.setup)
            || (!is_turned && is_higher_demand(before, after, comparison, old.text))
    })
}

fn words_of(form: &str) -> Vec<&str> {
    WORD.find_iter(form).map(|word| word.as_str().trim_end()).collect()
}

fn is_string(word: &str) -> bool {
    word.starts_with('"')
}

fn is_literal(word: &str) -> bool {
    is_string(word) || word.parse::<f64>().is_ok() || matches!(word, "true" | "True" | "null" | "None")
}

/// Whether an expected object has gained a field, or a long list a value, and nothing else has changed.
fn expects_more(old: &[&str], new: &[&str], old_text: &str, new_text: &str) -> bool {
    let values = old.iter().filter(|word| is_literal(word)).count();
    let has_new_field = values > 0 && new_text.matches(':').count() > old_text.matches(':').count();
    let offers_a_choice = old.iter().any(|word| !is_string(word) && MEMBERSHIP.is_match(word));
    if offers_a_choice || (!has_new_field && values < SHORTEST_INVENTORY) {
        return false;
    }
    let mut kept = old.iter().peekable();
    let is_added_value = |word: &str| is_literal(word) || matches!(word, "_" | "false" | "False");
    new.iter().all(|word| kept.next_if(|old| *old == word).is_some() || is_added_value(word)) && kept.next().is_none()
}

/// Whether a text that the test feeds in, and expects back, was replaced in both places.
fn follows_its_input(before: &str, after: &str, old_setup: &str, new_setup: &str) -> bool {
    let is_fed_in = |word: &str, setup: &str| {
        let value = word.trim_matches('"');
        ['"', '\'', '`'].iter().any(|quote| setup.contains(&format!("{quote}{value}{quote}")))
    };
    let are_strings = is_string(before) && is_string(after);
    are_strings
        && is_fed_in(before, old_setup)
        && !is_fed_in(before, new_setup)
        && is_fed_in(after, new_setup)
        && !is_fed_in(after, old_setup)
}

/// Whether a bound was tightened, or a constant table that the test counts has grown.
fn is_higher_demand(before: &str, after: &str, comparison: &str, text: &str) -> bool {
    let (Ok(before), Ok(after)) = (before.parse::<f64>(), after.parse::<f64>()) else { return false };
    match comparison {
        ">" | ">=" => after > before,
        "<" | "<=" => after < before,
        _ => after > before && SIZE_OF_CONSTANT.is_match(text) && !text.contains('<') && !text.contains("Less"),
    }
}
