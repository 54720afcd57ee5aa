//! The words of a sentence or of code, in a form in which `expiredCoupons` meets "the coupon has expired".

use compact_str::CompactString;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

/// A word without its ending, as a hash.
pub type Stem = u64;

/// How much of each word a text holds.
pub type Bag = FxHashMap<Stem, f32>;

/// Words that say nothing of what is tested. In code they are rare, so rarity alone would not discount them. Sorted.
#[rustfmt::skip]
const FILLER: &[&str] = &[
    "also", "an", "and", "are", "as", "at", "be", "been", "but", "by", "can", "do", "does", "for", "from", "given", "has",
    "have", "if", "in", "into", "is", "it", "its", "must", "of", "on", "or", "shall", "should", "so", "test", "tests",
    "than", "that", "the", "their", "then", "there", "they", "this", "to", "was", "were", "when", "which", "will", "with",
];

/// Makes stems, and remembers them: code repeats its words often.
pub struct Stems {
    english: Stemmer,
    known: FxHashMap<CompactString, Option<Stem>>,
}

impl Stems {
    pub fn new() -> Self {
        Self { english: Stemmer::create(Algorithm::English), known: FxHashMap::default() }
    }

    /// None for a word that says nothing.
    pub fn of(&mut self, word: &str) -> Option<Stem> {
        if let Some(&stem) = self.known.get(word) {
            return stem;
        }
        let lower = word.to_lowercase();
        let mut stem = None;
        if lower.len() > 1 && FILLER.binary_search(&lower.as_str()).is_err() {
            stem = Some(xxhash_rust::xxh3::xxh3_64(self.english.stem(&lower).as_bytes()));
        }
        self.known.insert(word.into(), stem);
        stem
    }

    /// Adds `weight` to `bag` for each word of `text`.
    pub fn add(&mut self, bag: &mut Bag, text: &str, weight: f32) {
        for word in split(text) {
            if let Some(stem) = self.of(word) {
                *bag.entry(stem).or_default() += weight;
            }
        }
    }

    pub fn bag(&mut self, text: &str) -> Bag {
        let mut bag = Bag::default();
        self.add(&mut bag, text, 1.0);
        bag
    }
}

/// `parseHTTPDate_v2` is `parse`, `HTTP`, `Date`, `v` and `2`. Chinese and Japanese have no spaces, so there each two
/// neighbouring characters are a word.
pub fn split(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        let mut characters = run.char_indices().peekable();
        let mut start = 0;
        let mut previous = None;
        while let Some((offset, current)) = characters.next() {
            let next = characters.peek().map(|(_, next)| *next);
            if let Some(previous) = previous {
                if is_unspaced(previous) && is_unspaced(current) {
                    start = offset - previous.len_utf8();
                    words.push(&run[start..offset + current.len_utf8()]);
                    start = offset + current.len_utf8();
                } else if starts_word(previous, current, next) {
                    words.push(&run[start..offset]);
                    start = offset;
                }
            }
            previous = Some(current);
        }
        words.push(&run[start..]);
    }
    words.retain(|word| !word.is_empty());
    words
}

fn starts_word(previous: char, current: char, next: Option<char>) -> bool {
    let ends_capitals = previous.is_uppercase() && next.is_some_and(char::is_lowercase);
    (current.is_uppercase() && (previous.is_lowercase() || ends_capitals))
        || previous.is_numeric() != current.is_numeric()
        || is_unspaced(previous) != is_unspaced(current)
}

/// Whether `c` is of a script that is written without spaces.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_sentences_split_alike() {
        assert_eq!(split("parseHTTPDate_v2(x)"), ["parse", "HTTP", "Date", "v", "2", "x"]);
        assert_eq!(split("APIは沸騰する 湯"), ["API", "は沸", "沸騰", "騰す", "する", "湯"]);
        let mut stems = Stems::new();
        assert_eq!(stems.bag("test_expiredCoupons"), stems.bag("The expiring coupon"));
        assert!(FILLER.is_sorted());
    }
}
