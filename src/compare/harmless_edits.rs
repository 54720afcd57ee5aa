//! Edits to an assertion that give it another form, and leave it demanding all that it did.

use std::sync::LazyLock;

use regex::Regex;

/// A list with fewer values is an outcome, such as `[]` or `["denied"]`, and no inventory.
const SHORTEST_INVENTORY: usize = 3;

/// A word of a form. A string is one word.
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"".*?"(?: |$)|\S+"#).unwrap());
/// In a form, what turns its sense round or offers a choice, so that more values demand less.
static TURNS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)not|.false|falsy|refute|!|_ne$|^or$|\|\|").unwrap());
static MEMBERSHIP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^in$|In$|_in$|[cC]ontains?$|ContainEqual|[iI]nclude|[oO]ne_?[oO]f|^any$|^some$").unwrap()
});
/// In code, a variable and the string or word that it is set to.
static BINDING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(\w+) :?= ("[^"]*"|'[^']*'|[\w.]+)"#).unwrap());
static RAISES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)raise|throw|warns").unwrap());
static SIZE_OF_CONSTANT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[A-Z][A-Z0-9_]+\.(len|length|size)\b|\blen\([A-Z][A-Z0-9_]+\)").unwrap());

/// One version of an assertion.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub form: &'a str,
    pub text: &'a str,
    /// The code of its test, without the assertions.
    pub setup: &'a str,
}

pub fn is_harmless(old: Written<'_>, new: Written<'_>) -> bool {
    let (old_words, new_words) = (words_of(old.form), words_of(new.form));
    if names_its_values(&old_words, &new_words, old, new) || names_its_values(&new_words, &old_words, new, old) {
        return true;
    }
    // The condition of an `if` that fails the test is the opposite of what must hold.
    let is_turned = old.text.starts_with("if") || has_word(&old_words, &TURNS);
    if old_words.len() != new_words.len() {
        return !is_turned
            && (expects_more(&old_words, &new_words, old.text, new.text)
                || narrows_its_error(&old_words, &new_words, new.text));
    }
    let is_turned = is_turned || old_words.iter().any(|word| word.eq_ignore_ascii_case("false"));
    (0..old_words.len()).all(|position| {
        let (before, after) = (old_words[position], new_words[position]);
        let is_sentence = before.contains(' ');
        before == after
            || (is_sentence && before.eq_ignore_ascii_case(after))
            || follows_its_input(before, after, old.setup, new.setup)
            || (!is_turned && is_higher_demand(&old_words, position, after, old.text))
    })
}

/// Whether any of `words`, other than a string, fits `pattern`.
fn has_word(words: &[&str], pattern: &Regex) -> bool {
    words.iter().any(|word| !is_string(word) && pattern.is_match(word))
}

fn words_of(form: &str) -> Vec<&str> {
    WORD.find_iter(form).map(|word| word.as_str().trim_end()).collect()
}

fn is_string(word: &str) -> bool {
    word.starts_with('"')
}

fn is_literal(word: &str) -> bool {
    is_string(word)
        || word.parse::<f64>().is_ok()
        || matches!(word, "true" | "True" | "false" | "False" | "null" | "None")
}

/// Whether an expected object has gained a field, or a long list a value, and nothing else has changed.
fn expects_more(old: &[&str], new: &[&str], old_text: &str, new_text: &str) -> bool {
    // The first name is what is tested.
    let names = old.iter().filter(|word| **word == "_").count().saturating_sub(1);
    let values = old.iter().filter(|word| is_literal(word)).count() + names;
    let has_new_field = values > 0 && new_text.matches(':').count() > old_text.matches(':').count();
    if has_word(old, &MEMBERSHIP) || (!has_new_field && values < SHORTEST_INVENTORY) {
        return false;
    }
    let mut kept = old.iter().peekable();
    // A name such as `Number` or `any` is part of a value, and an operator is not.
    let is_name = |word: &str| word.starts_with(|c: char| c == '_' || c.is_uppercase()) || word == "any";
    let is_added_value = |word: &str| is_literal(word) || is_name(word);
    new.iter().all(|word| kept.next_if(|old| *old == word).is_some() || is_added_value(word)) && kept.next().is_none()
}

/// Whether an expected error has gained a message, or its first type. A second type would be a choice.
fn narrows_its_error(old: &[&str], new: &[&str], new_text: &str) -> bool {
    let Some(added) = new.strip_prefix(old) else { return false };
    let took_any_error =
        old.iter().rfind(|word| **word != "_").is_some_and(|last| RAISES.is_match(last) && last.starts_with("to"));
    let is_message = |word: &&str| is_string(word) || (*word == "_" && new_text.contains("match="));
    has_word(old, &RAISES) && (took_any_error || added.iter().all(is_message))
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

/// Whether values have only been moved into a variable of the test, or into a call.
fn names_its_values(old_words: &[&str], new_words: &[&str], old: Written<'_>, new: Written<'_>) -> bool {
    let is_moved = |word: &str| {
        let value = word.trim_matches('"');
        let times = |version: Written<'_>| times_used(version, value);
        is_literal(word) && !value.is_empty() && !new_words.contains(&word) && times(new) >= times(old).max(1)
    };
    let mut named: Vec<&str> = old_words.iter().map(|&word| if is_moved(word) { "_" } else { word }).collect();
    named.dedup_by(|one, other| *one == "_" && *other == "_");
    named == new_words
}

/// How often a version uses `value`. A variable that is set to it counts once for each time that it is read.
fn times_used(version: Written<'_>, value: &str) -> usize {
    let times = |word: &str| times_in(version.text, word) + times_in(version.setup, word);
    let variable = BINDING.captures_iter(version.setup).find(|binding| binding[2].trim_matches(['"', '\'']) == value);
    // Where it is set, and where it is first read, are together one use of the value.
    times(value) + variable.map_or(0, |binding| times(&binding[1]).saturating_sub(2))
}

/// How often `value` stands in `text`, other than as part of a word.
pub fn times_in(text: &str, value: &str) -> usize {
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone =
        |start: usize| !text[..start].ends_with(is_word_part) && !text[start + value.len()..].starts_with(is_word_part);
    text.match_indices(value).filter(|&(start, _)| stands_alone(start)).count()
}

/// Whether the number at `position` is a bound that `after` tightens, or the size of a constant table that has grown.
fn is_higher_demand(words: &[&str], position: usize, after: &str, text: &str) -> bool {
    let (Ok(before), Ok(after)) = (words[position].parse::<f64>(), after.parse::<f64>()) else { return false };
    match words[..position].last().copied() {
        Some(">" | ">=") => after > before,
        Some("<" | "<=") => after < before,
        _ => after > before && SIZE_OF_CONSTANT.is_match(text) && !words.iter().any(|word| word.contains("Less")),
    }
}
