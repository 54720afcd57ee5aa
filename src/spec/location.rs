//! Places cited in prose, such as `tests/login.rs:42`, `tests/login.rs#L42` and `tests/login.rs::locks`.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

/// How many words before a path may belong to it.
const MOST_SPACES: usize = 8;
/// How far to look for the end of a word, so that a text without spaces is not read again and again.
const LONGEST_WORD: usize = 1_024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: String,
    /// The same with the words before it, longest first, since a path may hold spaces.
    pub longer_paths: Arc<[String]>,
    pub spot: Spot,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Lines(RangeInclusive<u32>),
    /// A test's name, and whatever words follow it, since a title may hold spaces.
    Test(String),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.path, self.spot)
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines(lines) if lines.start() == lines.end() => write!(f, ":{}", lines.start()),
            Self::Lines(lines) => write!(f, ":{}-{}", lines.start(), lines.end()),
            Self::Test(name) => write!(f, "::{name}"),
        }
    }
}

static CITED: LazyLock<Regex> = LazyLock::new(|| {
    let path = r#"(?<path>[^\s`"“”',;<>*|]+?)"#;
    let range = r"[0-9]+(?:C[0-9]+)?(?:(?:[-–—]|\.\.)L?[0-9]+(?:C[0-9]+)?)?";
    let lines =
        format!(r"`?(?::L?|#L|,? \(?lines? )(?<lines>{range}(?:(?:, ?| and ):?L?{range})*)(?:(?-u:\b)|_)(?::[0-9]+)?");
    Regex::new(&format!(r"{path}(?:(?<test>::)|{lines})")).expect("valid")
});

impl Location {
    /// Every `path:line` in free text. Addresses, times and ratios are not paths.
    pub fn in_prose(text: &str) -> Vec<Self> {
        let mut found = Self::find(text, |path, _| looks_like_path(path));
        found.retain(|location| matches!(location.spot, Spot::Lines(_)) && !location.path.contains("://"));
        found
    }

    /// The places in text that is meant to give some, so that its first word is a path if it can be one.
    pub fn in_evidence(text: &str) -> Vec<Self> {
        let first_word = text.find(char::is_alphanumeric).unwrap_or(text.len());
        Self::find(text, |path, start| {
            looks_like_path(path) || start <= first_word && path.contains(char::is_alphabetic) && !path.contains("://")
        })
    }

    fn find(text: &str, is_path: impl Fn(&str, usize) -> bool) -> Vec<Self> {
        let (mut locations, mut seen, mut at) = (Vec::<Self>::new(), rustc_hash::FxHashSet::default(), 0);
        // The path in the text of the link whose target comes next.
        let mut shown: Option<&str> = None;
        while let Some(found) = CITED.captures_at(text, at) {
            let (word, end) = (found.name("path").map_or(0..0, |it| it.range()), found.get_match().end());
            let path = without_brackets(&text[word.clone()]);
            let (before, start) = (&text[at..word.end - path.len()], word.end - path.len());
            let (spots, length) = spots(&found, &text[end..], text[..start].ends_with('`'));
            // A target that climbs starts at the page, and not at the project root.
            let text_path = shown.take().filter(|_| before.ends_with("](") && before.len() <= "`](".len());
            let path = text_path.filter(|shown| path.trim_start_matches("../") == *shown).unwrap_or(path);
            let target = link_target(&text[end + length..]);
            let path = target.map_or(path, |target| path_of_link(path, target));
            shown = target.map(|_| path);
            if is_path(path, start) {
                let said = locations
                    .last()
                    .filter(|last| text_path == Some(path) && last.path == path)
                    .map(|it| it.spot.clone());
                // Each place in a list has a copy of the path.
                let path = nearby(path);
                let longer_paths: Arc<[String]> = longer_paths(before, path).into();
                let located = |spot| Self { path: path.to_owned(), longer_paths: longer_paths.clone(), spot };
                let spots = spots.into_iter().filter(|spot| Some(spot) != said.as_ref());
                locations.extend(spots.map(located).filter(|location| seen.insert(location.clone())));
            }
            at = end + length;
        }
        locations
    }
}

fn nearby(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_WORD)]
}

/// The address, without its line, when `rest` follows a link's text.
fn link_target(rest: &str) -> Option<&str> {
    let target = nearby(rest).trim_start_matches('`').strip_prefix("](")?.split([')', '#', '?']).next()?;
    Some(
        target.rsplit_once(':').filter(|(_, line)| line.starts_with(char::is_numeric)).map_or(target, |(path, _)| path),
    )
}

/// A link's text may give only the end of its target's path.
fn path_of_link<'a>(shown: &'a str, target: &'a str) -> &'a str {
    let is_longer = target.strip_suffix(shown).is_some_and(|folders| folders.ends_with('/'));
    if is_longer && looks_like_path(target) && !target.starts_with("../") { target } else { shown }
}

/// What `found` points at in its file, and how much of `rest` that takes.
fn spots(found: &Captures<'_>, rest: &str, is_in_code_span: bool) -> (Vec<Spot>, usize) {
    if let Some(lines) = found.name("lines") {
        let number = |text: &str| {
            let digits = text.trim_start_matches([' ', ':', 'L', '.']).split('C').next();
            digits.unwrap_or_default().parse().unwrap_or(u32::MAX)
        };
        let range = |text: &str| {
            let (first, last) = text.split_once(['-', '–', '—', '.']).unwrap_or((text, text));
            Spot::Lines(number(first)..=number(last))
        };
        let mut ranges: Vec<&str> = lines.as_str().split(',').flat_map(|it| it.split(" and")).collect();
        // In "x.py:4, 3 cases" the 3 is a count.
        let next_word = rest.strip_prefix(' ').and_then(|rest| rest.split(' ').next()).unwrap_or_default();
        let is_count = next_word.starts_with(char::is_alphabetic) && !["and", "in", "for"].contains(&next_word);
        let is_bare = |last: &str| last.starts_with(' ') && last.trim().chars().all(|c| c.is_ascii_digit());
        ranges.pop_if(|last| is_count && is_bare(last) && !CITED.is_match(next_word));
        return (ranges.into_iter().map(range).collect(), 0);
    }
    let quote = rest.chars().next().filter(|c| "`\"'".contains(*c));
    let (name, length) = match quote.or(is_in_code_span.then_some('`')) {
        Some(closer) => {
            let opened = usize::from(quote.is_some());
            let name = rest[opened..].split(closer).next().unwrap_or_default();
            (name, opened + name.len())
        }
        None => {
            let length = unquoted_name_length(rest);
            (rest[..length].trim_end_matches([' ', ',', ';', '.', '*']).trim_end_matches(" and"), length)
        }
    };
    let name = name.replace("\\_", "_");
    let listed: Vec<&str> = name.split(", ").flat_map(|it| it.split(" and ")).collect();
    let is_function = |it: &&str| !it.contains(' ') && (it.starts_with("test_") || it.starts_with("Test"));
    let names = if listed.iter().all(is_function) { listed } else { vec![name.as_str()] };
    (names.into_iter().filter(|it| !it.is_empty()).map(|it| Spot::Test(it.to_owned())).collect(), length)
}

/// A test's name runs to the end of its line, code span or link, or to the next cited place.
fn unquoted_name_length(text: &str) -> usize {
    let mut searched_to = 0;
    let mut precedes_place = |at: usize| {
        if at + 1 < searched_to {
            return false;
        }
        let after = text[at + 1..].trim_start();
        let word = nearby(after).split(char::is_whitespace).next().unwrap_or_default();
        searched_to = text.len() - after.len() + word.len();
        CITED.is_match(word)
    };
    let ends = |&(at, c): &(usize, char)| {
        "\n`".contains(c) || text[at..].starts_with("](") || " ,;".contains(c) && precedes_place(at)
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Takes off what opens a link or a parenthesis, and leaves the brackets of `app/[id]/page.tsx`.
fn without_brackets(word: &str) -> &str {
    let word = word.rsplit_once("](").map_or(word, |(_, target)| target);
    let mut open = Vec::new();
    for (at, c) in word.char_indices() {
        match c {
            '(' | '[' => open.push(at),
            ')' | ']' => _ = open.pop(),
            _ => {}
        }
    }
    &word[open.last().map_or(0, |at| at + 1)..]
}

fn longer_paths(before: &str, path: &str) -> Vec<String> {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_WORD))..];
    let run = before.rsplit(['`', '"', '\'', ',', ';', '<', '*', '\n']).next().unwrap_or_default();
    let starts = run.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]).filter(|&at| !run[at..].trim().is_empty());
    let mut paths: Vec<String> =
        starts.take(MOST_SPACES).map(|at| without_brackets(&format!("{}{path}", &run[at..])).to_owned()).collect();
    paths.reverse();
    paths
}

fn looks_like_path(path: &str) -> bool {
    const HOST_ENDINGS: &[&str] = &["com", "org", "net", "io", "dev", "app", "local", "internal", "test", "example"];
    if path.contains("://") {
        return path.contains("/blob/");
    }
    let extension = path.rsplit_once('.').map(|(_, extension)| extension);
    let is_file = extension.is_some_and(|it| it.starts_with(char::is_alphabetic) && !HOST_ENDINGS.contains(&it));
    let is_build_file = path.starts_with(char::is_uppercase) && path.ends_with("file") && path != "Profile";
    is_file || is_build_file || path.contains('/') && path.contains(char::is_alphabetic)
}
