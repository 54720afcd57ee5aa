//! Finds the texts that share words with a query, by BM25: rare words weigh most, and long texts gain nothing by length.

use rustc_hash::FxHashMap;

use crate::text::stems::{Bag, Stem};

/// BM25's `k1`: the higher, the longer a word gains by being repeated.
const SATURATION: f32 = 1.5;
/// BM25's `b`: how much a long text is marked down, from 0 to 1.
const LENGTH_DISCOUNT: f32 = 0.5;
/// Of the texts that hold a word, only so many of the best are searched. So a query's cost does not grow with the project.
const MOST_TEXTS_PER_WORD: usize = 1000;

/// Numbered texts, by their words.
pub struct Bm25Index {
    words: FxHashMap<Stem, IndexedWord>,
    size: usize,
}

/// Where one word is.
#[derive(Default)]
struct IndexedWord {
    /// How many texts hold it.
    spread: usize,
    /// The number of a text, and how much that is about the word.
    texts: Vec<(u32, f32)>,
}

impl Bm25Index {
    pub fn new(bags: &[&Bag]) -> Self {
        let lengths: Vec<f32> = bags.iter().map(|bag| bag.values().sum()).collect();
        let usual_length = lengths.iter().sum::<f32>() / bags.len() as f32;
        let mut words: FxHashMap<Stem, IndexedWord> = FxHashMap::default();
        for (number, bag) in bags.iter().enumerate() {
            let damping = SATURATION * (1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * lengths[number] / usual_length);
            for (&stem, &amount) in *bag {
                words.entry(stem).or_default().texts.push((number as u32, amount / (amount + damping)));
            }
        }
        for word in words.values_mut() {
            word.spread = word.texts.len();
            if word.spread > MOST_TEXTS_PER_WORD {
                word.texts.sort_by(|a, b| b.1.total_cmp(&a.1));
                word.texts.truncate(MOST_TEXTS_PER_WORD);
            }
        }
        Self { words, size: bags.len() }
    }

    fn spread(&self, stem: Stem) -> usize {
        self.words.get(&stem).map_or(0, |word| word.spread)
    }

    /// Near 0 for a word that every text holds, and higher the fewer do.
    pub fn rarity(&self, stem: Stem) -> f32 {
        ((self.size as f32 + 1.0) / (self.spread(stem) as f32 + 0.5)).ln()
    }

    /// Whether so many texts hold the word that sharing it means nothing.
    pub fn is_common(&self, stem: Stem) -> bool {
        self.spread(stem) > (self.size / 4).max(3)
    }

    /// The score of each text that shares a word with `query`, by its number.
    pub fn search(&self, query: &Bag) -> FxHashMap<u32, f32> {
        let mut scores: FxHashMap<u32, f32> = FxHashMap::default();
        for (&stem, &weight) in query {
            let Some(word) = self.words.get(&stem) else { continue };
            let weight = weight * self.rarity(stem);
            for &(number, amount) in &word.texts {
                *scores.entry(number).or_default() += weight * amount;
            }
        }
        scores
    }
}
