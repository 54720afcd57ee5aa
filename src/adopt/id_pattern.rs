//! The narrowest readable pattern for a set of IDs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

/// Any ID that a team might choose: `AC-1`, `FR_001`, `R1`, `AC-LOC-007`, `US1-AC2`, `AC-V3`, `FR-01-2`, `AC-1.2b`.
pub const ANY: &str = r"[A-Z][A-Z0-9]*(?:[-_][A-Z][A-Z0-9]*)*[-_]?[0-9]+(?:[-.][0-9]+)*[a-z]?";

/// The letters that an ID starts with.
pub fn stem_of(id: &str) -> &str {
    &id[..id.bytes().take_while(u8::is_ascii_alphabetic).count()]
}

pub fn covering<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([A-Z]+)([0-9]*)([-_]?)((?:[A-Z][A-Z0-9]*[-_])*)([A-Z]*)([0-9]+)((?:[-.][0-9]+)*)([a-z]?)$")
            .expect("valid")
    });
    let mut columns: [BTreeSet<&str>; 8] = Default::default();
    for id in ids {
        let Some(parts) = PARTS.captures(id) else { continue };
        let mut parts: [&str; 8] = parts.extract().1;
        if parts[2..5].concat().is_empty() {
            // In `R12` the digits are all one number.
            (parts[1], parts[5]) = ("", &id[parts[0].len()..parts[0].len() + parts[1].len() + parts[5].len()]);
        }
        columns.iter_mut().zip(parts).for_each(|(column, part)| _ = column.insert(part));
    }
    let [stems, ordinals, marks, words, letters, numbers, tails, endings] = &columns;
    let class = |texts: &BTreeSet<&str>| match ['-', '_', '.']
        .into_iter()
        .filter(|mark| texts.iter().any(|text| text.contains(*mark)))
        .collect::<String>()
        .as_str()
    {
        "." => r"\.".to_owned(),
        mark @ ("" | "-" | "_") => mark.to_owned(),
        several => format!("[{several}]"),
    };
    let repeats = |texts: &BTreeSet<&str>| texts.iter().any(|text| text.matches(['-', '_', '.']).count() > 1);
    let has_digits = words.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()));
    let word = format!("{}{}", if has_digits { "[A-Z][A-Z0-9]*" } else { "[A-Z]+" }, class(words));
    let widths: BTreeSet<usize> = numbers.iter().map(|number| number.len()).collect();
    let number = match (widths.first(), numbers.iter().any(|number| number.starts_with('0'))) {
        (_, false) => "[1-9][0-9]*".to_owned(),
        (Some(width @ 3..), true) if widths.len() == 1 => format!("[0-9]{{{width}}}"),
        _ => "[0-9]+".to_owned(),
    };
    let stems: Vec<&str> = stems.iter().copied().collect();
    [
        if stems.len() == 1 { stems.concat() } else { format!("(?:{})", stems.join("|")) },
        part(ordinals, "[0-9]+", false),
        part(marks, &class(marks), false),
        part(words, &word, repeats(words)),
        part(letters, "[A-Z]+", false),
        number,
        part(tails, &format!("{}[0-9]+", class(tails)), repeats(tails)),
        part(endings, "[a-z]", false),
    ]
    .concat()
}

/// `pattern` as often as the IDs have that part: never, always, sometimes, or more than once.
fn part(seen: &BTreeSet<&str>, pattern: &str, repeats: bool) -> String {
    let is_one_class = |text: &str| text.len() == 1 || text.starts_with('[') && text.find(']') == Some(text.len() - 1);
    match (seen.contains(""), repeats, pattern.strip_suffix('+').filter(|it| is_one_class(it))) {
        (true, ..) if seen.len() == 1 => String::new(),
        (false, false, _) => pattern.to_owned(),
        (true, false, Some(class)) => format!("{class}*"),
        (true, false, None) if is_one_class(pattern) => format!("{pattern}?"),
        (true, false, None) => format!("(?:{pattern})?"),
        (is_optional, true, _) => format!("(?:{pattern}){}", if is_optional { '*' } else { '+' }),
    }
}
