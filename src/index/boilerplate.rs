//! The lines that so many test files repeat that they say nothing about any one of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::File;

/// A line in more test files than this is boilerplate.
const MOST_FILES: usize = 10;

/// The hashes of those lines.
pub fn among(files: &[File]) -> FxHashSet<u64> {
    // For each line, how many files have it, and the last of them.
    let mut counts: FxHashMap<u64, (usize, Option<usize>)> = FxHashMap::default();
    for (position, file) in files.iter().enumerate() {
        for hash in file.stock_lines() {
            let (count, last_file) = counts.entry(hash).or_default();
            if last_file.replace(position) != Some(position) {
                *count += 1;
            }
        }
    }
    counts.into_iter().filter(|(_, (count, _))| *count > MOST_FILES).map(|(hash, _)| hash).collect()
}
