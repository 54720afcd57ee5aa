//! Finds the places that a text cites.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::path::{link_target, longer_paths, looks_like_path, path_of_link, without_brackets};
use super::pattern::{CITED, near_start};
use super::spot::{Spot, line_spots, test_spots};

/// A place in a file, as a text cites it: `tests/login.rs:42`. It may not exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: Arc<str>,
    /// The same with the words before it, longest first, since a path may hold spaces.
    pub longer_paths: Arc<[String]>,
    pub spot: Spot,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.path, self.spot)
    }
}

impl Location {
    /// Every `path:line` in free text. Addresses, times and ratios are not paths.
    pub fn in_prose(text: &str) -> Vec<Self> {
        let mut locations = locations_of(WrittenPlaces::new(text).filter(|place| looks_like_path(place.path)));
        locations.retain(|location| matches!(location.spot, Spot::Lines(_)) && !location.path.contains("://"));
        locations
    }

    /// The places in text that is meant to give some, so that its first word is a path if it can be one.
    pub fn in_evidence(text: &str) -> Vec<Self> {
        let first_word_start = text.find(char::is_alphanumeric).unwrap_or(text.len());
        locations_of(WrittenPlaces::new(text).filter(|place| {
            let can_be_path = place.path.contains(char::is_alphabetic) && !place.path.contains("://");
            looks_like_path(place.path) || (place.start <= first_word_start && can_be_path)
        }))
    }
}

/// A location for each spot of each place, without repeats.
fn locations_of<'a>(places: impl Iterator<Item = WrittenPlace<'a>>) -> Vec<Location> {
    let mut locations: Vec<Location> = Vec::new();
    let mut seen = FxHashSet::default();
    for mut place in places {
        // `[a.py:3](a.py#L3)` cites one place.
        if place.repeats_link_text
            && let Some(shown) = locations.last()
            && *shown.path == *place.path
        {
            place.spots.retain(|spot| *spot != shown.spot);
        }
        // Each finding about a spot repeats the path, so its length is limited.
        let path: Arc<str> = near_start(place.path).into();
        let longer_paths: Arc<[String]> = longer_paths(place.before, &path).into();
        for spot in place.spots {
            let location = Location { path: Arc::clone(&path), longer_paths: Arc::clone(&longer_paths), spot };
            if seen.insert(location.clone()) {
                locations.push(location);
            }
        }
    }
    locations
}

/// A word with lines or tests after it, such as `a.py:3, 7`. The word may be no path, as in `10:30`.
struct WrittenPlace<'a> {
    path: &'a str,
    spots: Vec<Spot>,
    /// The offset of the word in the text.
    start: usize,
    /// The text between the last place and this one.
    before: &'a str,
    /// Whether this is the target of a link whose text gave the same path.
    repeats_link_text: bool,
}

/// An iterator over the places that are written in a text.
struct WrittenPlaces<'a> {
    text: &'a str,
    /// The offset at which the last place ended.
    position: usize,
    /// The path of the last place, if that was the text of a link.
    link_text_path: Option<&'a str>,
}

impl<'a> WrittenPlaces<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, position: 0, link_text_path: None }
    }
}

impl<'a> Iterator for WrittenPlaces<'a> {
    type Item = WrittenPlace<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.text;
        let captures = CITED.captures_at(text, self.position)?;
        let word = captures.name("path")?;
        let mut path = without_brackets(word.as_str());
        let start = word.end() - path.len();
        let before = &text[self.position..start];

        let match_end = captures.get_match().end();
        let (spots, name_length) = match captures.name("lines") {
            Some(lines) => (line_spots(lines.as_str(), &text[match_end..]), 0),
            None => test_spots(&text[..start], &text[match_end..]),
        };
        self.position = match_end + name_length;

        let is_link_target = before.ends_with("](") && before.len() <= "`](".len();
        let shown_path = if is_link_target { self.link_text_path } else { None };
        // A target that climbs starts at the page, and not at the project root, so the link's text is the better path.
        if let Some(shown) = shown_path
            && path.trim_start_matches("../") == shown
        {
            path = shown;
        }
        self.link_text_path = None;
        if let Some(target) = link_target(&text[self.position..]) {
            path = path_of_link(path, target);
            self.link_text_path = Some(path);
        }
        Some(WrittenPlace { path, spots, start, before, repeats_link_text: shown_path == Some(path) })
    }
}
