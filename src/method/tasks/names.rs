//! The criteria and stories that a task says it builds.

use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use regex::Regex;

use crate::ids::Grammar;
use crate::spec::definitions::kiro::is_requirement_word;
use crate::suite::References;

/// A range stands for no more numbers than this at each level.
const WIDEST_RANGE: u32 = 50;

/// The names in the plain lines of one task: what a test could cite, and whole stories and requirements.
pub fn read(lines: &[&str], grammar: &Grammar) -> Vec<CompactString> {
    let text = lines.join("\n");
    let mut names = stories(&text);
    names.extend(References::scan(&text, grammar).references.into_iter().map(|reference| reference.id));
    // A list that breaks after a comma goes on in the next line.
    for list in text.replace(",\n", ", ").lines().filter_map(requirement_list) {
        add_requirement_numbers(&mut names, list);
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The stories in tags such as `[US1]` and `[US1, US2]`. Only a task with no tag names the stories that it mentions.
fn stories(text: &str) -> Vec<CompactString> {
    static STORY: LazyLock<Regex> = LazyLock::new(|| {
        let story = r"(?-u:\b)(?:US-?|(?:User )?Story ?)0*(?<number>[0-9]{1,9}(?:\.[0-9]+)?[a-z]?)(?-u:\b)";
        let range = r"(?:(?:-|–|\.\.)US(?<last>[0-9]{1,9}))?";
        Regex::new(&format!(r"{story}(?<scenario>[-/ ](?:A[SC]|(?:acceptance )?[Ss]cenario))?{range}")).expect("valid")
    });
    let (mut tagged, mut mentioned) = (Vec::new(), Vec::new());
    // Each piece is either inside brackets, or ends where some open.
    for piece in text.split_inclusive(['[', ']']) {
        let names = if piece.ends_with(']') { &mut tagged } else { &mut mentioned };
        for story in STORY.captures_iter(piece).filter(|story| story.name("scenario").is_none()) {
            names.push(format_compact!("US{}", &story["number"]));
            if let (Ok(first), Some(Ok(last))) =
                (story["number"].parse(), story.name("last").map(|last| last.as_str().parse()))
            {
                names.extend(numbers_from(first, last).map(|number| format_compact!("US{number}")));
            }
        }
    }
    if tagged.is_empty() { mentioned } else { tagged }
}

/// What follows the colon of `Requirements: 2.1, 3`, in any language.
pub fn requirement_list(line: &str) -> Option<&str> {
    for (colon, mark) in line.match_indices([':', '：']).take(3) {
        let word = line[..colon].trim_end().rsplit([' ', '(', '_', '*']).next().unwrap_or_default().to_lowercase();
        let is_plural = |ending| word.strip_suffix(ending).is_some_and(is_requirement_word);
        if is_requirement_word(&word) || ["s", "en"].into_iter().any(is_plural) || word == "req" {
            return Some(&line[colon + mark.len()..]);
        }
    }
    None
}

/// Adds `2.1` for a criterion and `2` for a whole requirement, and all that a range of either stands for.
fn add_requirement_numbers(names: &mut Vec<CompactString>, list: &str) {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"([0-9]{1,9})(?:\.([0-9]{1,9})([a-z]|bis|ter)?|\.[*x])?";
        let range = r" ?(?:[-–~〜～]|\.\.+|to|through) ?";
        Regex::new(&format!(
            r"^[ _*]*(?:and )?(?:Req[a-z]*\.? ?|R)?{number}(?:{range}{number})?[ _*.)]*(?:$|[(（:–—-])"
        ))
        .expect("valid")
    });
    for entry in list.split([',', '、', '，', ';', '&']).flat_map(|entry| entry.split(" and ")) {
        let Some(captures) = ENTRY.captures(entry) else { continue };
        let number = |group: usize| captures.get(group).and_then(|digits| digits.as_str().parse::<u32>().ok());
        let Some(first) = number(1) else { continue };
        match (number(2), number(4), number(5)) {
            (None, last, _) => {
                names.extend(numbers_from(first, last.unwrap_or(first)).map(|whole| format_compact!("{whole}")));
            }
            (Some(item), None, _) => {
                let suffix = captures.get(3).map_or("", |suffix| suffix.as_str());
                names.push(format_compact!("{first}.{item}{suffix}"));
            }
            // `2.1-4`
            (Some(item), Some(last_item), None) => add_items(names, first, item, last_item),
            (Some(item), Some(last), Some(last_item)) if last == first => add_items(names, first, item, last_item),
            (Some(item), Some(last), Some(last_item)) => {
                add_items(names, first, item, u32::MAX);
                names.extend(
                    numbers_from(first, last)
                        .filter(|whole| first < *whole && *whole < last)
                        .map(|whole| format_compact!("{whole}")),
                );
                add_items(names, last, 1, last_item);
            }
        }
    }
}

fn add_items(names: &mut Vec<CompactString>, requirement: u32, first: u32, last: u32) {
    names.extend(numbers_from(first, last).map(|item| format_compact!("{requirement}.{item}")));
}

fn numbers_from(first: u32, last: u32) -> impl Iterator<Item = u32> {
    first..=last.clamp(first, first.saturating_add(WIDEST_RANGE))
}
