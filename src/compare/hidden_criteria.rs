//! The criteria that a change adds, and that its own edit to the settings keeps from being read.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::gist::Gist;
use super::pairing::Pairing;
use crate::finding::Place;
use crate::index::{Facts, File};

/// A page with one of these in its path only looks like a spec, and is rightly left out.
const LOOKALIKES: [&str; 4] = ["template", "example", "fixture", "sample"];

/// Where the base's settings would read a new criterion, and the head's read none. The first of each page.
pub fn find(pairing: &Pairing<'_>) -> Result<Vec<Place>> {
    let (base, head) = (pairing.base.project(), pairing.head.project());
    // A criterion of the base that is lost or moved is no new one.
    let lost = pairing.base.specs().criteria.iter().filter(|criterion| pairing.later(criterion).is_none());
    let lost: FxHashSet<Gist> = lost.map(|criterion| Gist::of(criterion.definition)).collect();

    let (old_config, listing) = (&*base.config, &*head.listing);
    let is_wanted = |path: &str| {
        let is_lookalike = || LOOKALIKES.iter().any(|word| path.to_lowercase().contains(word));
        old_config.layout.is_requirements(path) && (listing.get(path).is_some() || !is_lookalike())
    };
    let first_hidden_line = |path: &str, text: &str| {
        let as_before = Facts::scan(path, Ok(text), old_config.layout.role(path)?, old_config);
        let read_now = listing.get(path).map_or(&[][..], File::criteria);
        let lines_read: FxHashSet<u32> = read_now.iter().map(|criterion| criterion.line).collect();
        let mut unread =
            as_before.document()?.criteria.iter().filter(|criterion| !lines_read.contains(&criterion.line));
        let hidden = unread.find(|new| !new.retired && !new.planned && !lost.contains(&Gist::of(new)))?;
        Some(hidden.line)
    };
    let mut places = Vec::new();
    for (path, line) in head.search(is_wanted, first_hidden_line)? {
        if base.digest(&path)? != head.digest(&path)? {
            places.push(Place::new(&path, line));
        }
    }
    Ok(places)
}
