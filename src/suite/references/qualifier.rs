//! The name of an instance in front of an ID, as in `login/AC-1`.

/// No file system allows a longer name.
pub const LONGEST_NAME: usize = 255;

/// The word that `/`, `:` or `#` joins to a citation, or the head of the longer ID that ends with it.
#[derive(Clone, Copy, Default)]
pub struct Qualifier<'text> {
    /// Empty when there is none.
    pub word: &'text str,
    /// Whether the word can only be meant as an instance. It is in `login/AC-1`, but not in `covers:AC-1`.
    pub is_certain: bool,
    /// Whether there is no citation unless the word is an instance: `cart/1.1` is one, and `HTTP/1.1` is none.
    pub is_required: bool,
}

impl<'text> Qualifier<'text> {
    /// The qualifier of the citation that starts at `start`, given where the ID before that one ends.
    pub fn before(text: &'text str, start: usize, previous_id_end: Option<usize>) -> Self {
        let Some(before_mark) = text[..start].strip_suffix(['/', ':', '#']) else {
            return Self::default();
        };
        let word = last_name(before_mark);
        // `AC-1/AC-2` is two IDs, not an instance and an ID.
        let follows_id = previous_id_end == Some(before_mark.len());
        let is_certain = !word.is_empty() && text[..start].ends_with('/') && !follows_id;
        Self { word, is_certain, ..Self::default() }
    }

    /// The head of the upper-case ID whose tail starts at `start`: `PAY-207` of `PAY-207-AC-1` or `PAY-207.AC-1`.
    pub fn head(text: &'text str, start: usize) -> Option<Self> {
        let word = last_name(text[..start].strip_suffix(['-', '.'])?);
        let head = upper_case_end(word);
        // `IDS.AC1` is a constant.
        let is_joined = text[..start].ends_with('-') || head.contains(|c: char| c.is_ascii_digit());
        let is_id = is_joined && head.contains(|c: char| c.is_ascii_uppercase());
        is_id.then_some(Self { word, is_certain: false, is_required: true })
    }
}

/// The last parts of `word` that may be parts of an upper-case ID: `PAY-207a` of `covers-PAY-207a`.
pub fn upper_case_end(word: &str) -> &str {
    let is_part_of_id = |part: &&str| {
        let is_number = part.starts_with(|c: char| c.is_ascii_digit());
        !part.is_empty() && part.chars().filter(|c| c.is_lowercase()).count() <= usize::from(is_number)
    };
    let length: usize = word.rsplit(['-', '_', '.']).take_while(is_part_of_id).map(|part| part.len() + 1).sum();
    &word[word.len() - length.saturating_sub(1)..]
}

/// The name that `text` ends with.
fn last_name(text: &str) -> &str {
    let backwards = text.char_indices().rev().take(LONGEST_NAME);
    match backwards.take_while(|(_, c)| is_name_char(*c)).last() {
        Some((start, _)) => text[start..].trim_start_matches(['.', '-']),
        None => "",
    }
}

/// Whether `c` may be part of an instance's name that is written as one word.
pub fn is_name_char(c: char) -> bool {
    let is_combining_accent = ('\u{300}'..='\u{36f}').contains(&c);
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.') || is_combining_accent
}
