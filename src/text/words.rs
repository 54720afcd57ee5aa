//! Finds whole words in a text without reading it again for each.

use rustc_hash::FxHashMap;

/// Where each word of a text starts. A word is a run of letters, digits and underscores.
pub struct WordIndex(FxHashMap<Box<str>, Vec<usize>>);

impl WordIndex {
    pub fn new(text: &str) -> Self {
        let mut starts: FxHashMap<Box<str>, Vec<usize>> = FxHashMap::default();
        for (offset, word) in words(text) {
            starts.entry(word.into()).or_default().push(offset);
        }
        Self(starts)
    }

    /// The first offset at which the indexed `text` has `phrase`, and not as part of a longer word.
    /// None for a phrase that has no word.
    pub fn find(&self, text: &str, phrase: &str) -> Option<usize> {
        let starts_of = |word: &str| self.0.get(word).map_or(&[][..], Vec::as_slice);
        let (offset_in_phrase, rarest) = words(phrase).min_by_key(|(_, word)| starts_of(word).len())?;
        let mut starts = starts_of(rarest).iter().filter_map(|start| start.checked_sub(offset_in_phrase));
        starts.find(|&start| {
            let rest = text.get(start..).and_then(|from_start| from_start.strip_prefix(phrase));
            rest.is_some_and(|rest| !rest.starts_with(is_word_part) && !text[..start].ends_with(is_word_part))
        })
    }
}

/// Each word with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !is_word_part(c)).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_only_as_whole_words() {
        let text = "é test_locks_out\nit \"locks (twice) out\"\ntest_locks";
        let find = |phrase| WordIndex::new(text).find(text, phrase);
        assert_eq!(find("test_locks"), text.rfind("test_locks"));
        assert_eq!(find("(twice) out"), text.find("(twice)"));
        assert_eq!([find("locks out"), find("lock"), find("( test_locks_out"), find("")], [None; 4]);
    }
}
