//! A map from stretches of a file to values.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Disjoint, ascending ranges of bytes with a value each.
#[derive(Debug, Serialize, Deserialize)]
pub struct Regions<T>(Vec<(Range<u32>, T)>);

impl<T> Regions<T> {
    /// Takes ranges in any order. Where they overlap, the one that starts first keeps the overlap.
    pub fn new(mut regions: Vec<(Range<u32>, T)>) -> Self {
        regions.sort_by_key(|(range, _)| range.start);
        let mut covered_until = 0;
        for (range, _) in &mut regions {
            range.start = range.start.max(covered_until);
            covered_until = covered_until.max(range.end);
        }
        regions.retain(|(range, _)| !range.is_empty());
        Self(regions)
    }

    /// The value of the range that holds `offset`.
    pub fn at(&self, offset: u32) -> Option<&T> {
        let index = self.0.partition_point(|(range, _)| range.end <= offset);
        let (range, value) = self.0.get(index)?;
        if range.contains(&offset) { Some(value) } else { None }
    }
}

impl Regions<()> {
    pub fn covering(ranges: Vec<Range<u32>>) -> Self {
        Self::new(ranges.into_iter().map(|range| (range, ())).collect())
    }

    pub fn contains(&self, offset: u32) -> bool {
        self.at(offset).is_some()
    }
}

impl<T> Default for Regions<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
