//! What counts as a criterion's wording, when two versions of it are compared.

use crate::spec::Criterion;

/// A text without its letter case, spacing, decoration and sentence punctuation. Signs, operators, brackets and the
/// marks inside numbers stay, so `Tries > 5.` has the gist of `tries>5`, and not that of `tries < 5` or `tries > .5`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Gist(String);

impl Gist {
    pub fn of(criterion: &Criterion) -> Self {
        Self::of_wording(&criterion.wording())
    }

    /// `text` is plain, as `markdown::inline::plain` gives it.
    pub fn of_wording(text: &str) -> Self {
        Self::keeping_gaps(text, would_run_together)
    }

    /// Like `of_wording`, but words may run together, as they do in a name such as `ItBoils`.
    pub fn of_text(text: &str) -> Self {
        Self::keeping_gaps(text, |first, second| first.is_numeric() && second.is_numeric())
    }

    fn keeping_gaps(text: &str, is_gap_kept: fn(char, char) -> bool) -> Self {
        let characters: Vec<char> = text.chars().collect();
        let mut gist = String::new();
        let mut has_skipped = false;
        for (position, &c) in characters.iter().enumerate() {
            if !is_wording(c, &characters[..position], &characters[position + 1..]) {
                has_skipped |= !matches!(c, '\'' | '’');
                continue;
            }
            if has_skipped && gist.ends_with(|last| is_gap_kept(last, c)) {
                gist.push(' ');
            }
            has_skipped = false;
            gist.extend(if is_dash(c) { '-' } else { c }.to_lowercase());
        }
        Self(gist)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether two criteria have the same wording.
pub fn read_alike(one: &Criterion, other: &Criterion) -> bool {
    (one.text == other.text && one.detail == other.detail) || Gist::of(one) == Gist::of(other)
}

/// Whether a gap between two characters matters: `1, 2` is not `12`, and `now here` is not `nowhere`.
fn would_run_together(first: char, second: char) -> bool {
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    (first.is_numeric() && second.is_numeric()) || (has_case(first) && has_case(second))
}

/// Whether `c` is part of the wording, between the characters `before` and `after` it.
fn is_wording(c: char, before: &[char], after: &[char]) -> bool {
    let previous = before.last().copied().unwrap_or(' ');
    let next = after.first().copied().unwrap_or(' ');
    if c.is_whitespace() {
        return false;
    }
    if previous.is_numeric() && next.is_numeric() {
        return true;
    }
    // As in `-5`, `.5`, `-v` and `!done`.
    let opens_a_word = !previous.is_alphanumeric() && !")]\"'”’.".contains(previous) && next.is_alphanumeric();
    match c {
        '\'' | '"' | '`' | '‘' | '’' | '“' | '”' | '„' | '«' | '»' | '「' | '」' => false,
        ',' | ';' | '…' | '¿' | '¡' | '。' | '、' | '，' | '；' | '：' | '！' | '？' => false,
        // Ticks, with which people mark what is done, and the selector that colours them.
        '✅' | '✓' | '✔' | '☑' | '\u{fe0f}' => false,
        '.' | ':' | '?' => opens_a_word,
        '!' => opens_a_word || matches!(next, '=' | '('),
        // Bold marks that the Markdown parser left as text, as in `**Note:**text`.
        '*' => previous != '*' && next != '*',
        '—' => false,
        _ if is_dash(c) => opens_a_word || is_minus(previous, after),
        _ => true,
    }
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑' | '–' | '—' | '−')
}

/// Whether a dash that opens no word is arithmetic, as in `n-1`, `n - 1`, `-$5` and `-=`, or opens a `--flag`.
fn is_minus(previous: char, after: &[char]) -> bool {
    match after {
        [' ', next, ..] => next.is_numeric(),
        ['-', next, ..] => previous == ' ' && next.is_alphanumeric(),
        [next, ..] => !next.is_alphabetic() && !is_dash(*next),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Gist;

    #[test]
    fn case_spacing_and_sentence_punctuation_are_not_wording() {
        for (one, other) in [
            ("a kettle boils", "A kettle boils."),
            ("It boils, then stops", "it boils; then stops!"),
            ("It boils — fast", "It boils - fast"),
            ("It boils -- fast", "It boils: fast"),
            ("It says \"don't\"", "It says “don’t”."),
            ("A sign-in at tries>5", "a sign in at tries > 5."),
            ("It takes 1–5", "It takes 1-5"),
            ("**Note:**it boils", "Note: it boils"),
            ("It boils ✅", "✔️ It boils."),
            ("沸騰する。", "沸騰する"),
        ] {
            assert!(Gist::of_wording(one) == Gist::of_wording(other), "{one} / {other}");
        }
    }

    #[test]
    fn signs_operators_and_the_marks_inside_numbers_are_wording() {
        for (one, other) in [
            ("tries > 5", "tries < 5"),
            ("tries >= 5", "tries > 5"),
            ("a != b", "a = b"),
            ("a - b", "a + b"),
            ("a * b", "a b"),
            ("at -5 degrees", "at 5 degrees"),
            ("costs -$5", "costs $5"),
            ("1.5 s", "15 s"),
            ("1.5 s", "1,5 s"),
            ("waits .5 s", "waits 5 s"),
            ("steps 1, 2", "steps 12"),
            ("it is not able", "it is notable"),
            ("reads a.b", "reads ab"),
            ("5 - 3", "5, 3"),
            ("50%", "50"),
            ("if !done", "if done"),
            ("takes --all", "takes -all"),
            ("in [0, 5)", "in [0, 5]"),
        ] {
            assert!(Gist::of_wording(one) != Gist::of_wording(other), "{one} / {other}");
        }
    }
}
