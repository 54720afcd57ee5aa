//! The path in a cited place: where it starts, and whether it is one.

use super::pattern::{near_end, near_start};

/// How many words before a path may belong to it.
const MOST_SPACES: usize = 8;
/// Endings that make `example.com:80` a host and a port, and not a file and a line.
const HOST_ENDINGS: &[&str] = &["com", "org", "net", "io", "dev", "app", "local", "internal", "test", "example"];

/// Whether `word` has a folder or an extension, is named like `Makefile`, or is a file's address on a code host.
pub fn looks_like_path(word: &str) -> bool {
    if word.contains("://") {
        return word.contains("/blob/");
    }
    let has_extension = word
        .rsplit_once('.')
        .is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic) && !HOST_ENDINGS.contains(&ending));
    let is_build_file = word.starts_with(char::is_uppercase) && word.ends_with("file") && word != "Profile";
    let has_folder = word.contains('/') && word.contains(char::is_alphabetic);
    has_extension || is_build_file || has_folder
}

/// Takes off what opens a link or a parenthesis, and leaves the brackets of `app/[id]/page.tsx`.
pub fn without_brackets(word: &str) -> &str {
    let word = match word.rsplit_once("](") {
        Some((_, link_target)) => link_target,
        None => word,
    };
    let mut unclosed = Vec::new();
    for (offset, c) in word.char_indices() {
        if matches!(c, '(' | '[') {
            unclosed.push(offset);
        } else if matches!(c, ')' | ']') {
            unclosed.pop();
        }
    }
    match unclosed.last() {
        Some(offset) => &word[offset + 1..],
        None => word,
    }
}

/// `path` with more and more of the words `before` it, longest first.
pub fn longer_paths(before: &str, path: &str) -> Vec<String> {
    // A path does not reach back past a quote or other punctuation.
    let words = near_end(before).rsplit(['`', '"', '\'', ',', ';', '<', '*', '\n']).next().unwrap_or_default();
    let starts_from_last = words.rmatch_indices(' ').map(|(space, _)| space + 1).chain([0]);
    let prefixes = starts_from_last.map(|start| &words[start..]).filter(|prefix| !prefix.trim().is_empty());
    let mut paths = Vec::new();
    for prefix in prefixes.take(MOST_SPACES) {
        paths.push(without_brackets(&format!("{prefix}{path}")).to_owned());
    }
    paths.reverse();
    paths
}

/// The address of a link, without its line, if `rest` follows the link's text: `a.py` for `](a.py#L3)`.
pub fn link_target(rest: &str) -> Option<&str> {
    let from_target = near_start(rest).trim_start_matches('`').strip_prefix("](")?;
    let target = from_target.split([')', '#', '?']).next()?;
    match target.rsplit_once(':') {
        Some((path, line)) if line.starts_with(char::is_numeric) => Some(path),
        _ => Some(target),
    }
}

/// The path that a link means. Its text, `shown`, may give only the end of its target's path.
pub fn path_of_link<'a>(shown: &'a str, target: &'a str) -> &'a str {
    let adds_folders = target.strip_suffix(shown).is_some_and(|folders| folders.ends_with('/'));
    if adds_folders && looks_like_path(target) && !target.starts_with("../") { target } else { shown }
}
