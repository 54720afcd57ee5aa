//! The series of IDs that start again in each instance, so that an ID alone does not say whose it is.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use crate::ids::split_number;

/// The series in which some ID has several definers.
#[derive(Default)]
pub struct SharedSeries(FxHashSet<CompactString>);

impl SharedSeries {
    pub fn of<'id>(shared_ids: impl Iterator<Item = &'id str>) -> Self {
        Self(shared_ids.filter_map(series_of).collect())
    }

    pub fn has(&self, id: &str) -> bool {
        !self.0.is_empty() && series_of(id).is_some_and(|series| self.0.contains(&series))
    }
}

/// `AC-` for `AC-2a`, and `US-AS` for `US1-AS2`. A title is in none, whatever numbers it holds.
fn series_of(id: &str) -> Option<CompactString> {
    let (before_number, _) = split_number(id)?;
    let series: CompactString = before_number.chars().filter(|c| !c.is_ascii_digit()).collect();
    let is_title = series.contains(char::is_lowercase) && !series.contains(char::is_uppercase);
    if is_title || series.is_empty() { None } else { Some(series) }
}
