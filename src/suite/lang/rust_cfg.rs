//! Rust's `cfg` conditions, as far as they are the same in every build of the tests.

/// In levels of brackets. A deeper condition is not looked into.
const DEEPEST: usize = 8;

/// Whether `attribute`, which has no spaces, is a `cfg` that no test build meets.
pub fn is_never_met(attribute: &str) -> bool {
    attribute.strip_prefix("cfg(").and_then(|rest| value_of(split_arguments(rest).next()?, 0)) == Some(false)
}

/// None if it depends on the build.
fn value_of(condition: &str, depth: usize) -> Option<bool> {
    let Some((operator, rest)) = condition.split_once('(').filter(|_| depth < DEEPEST) else {
        return match condition {
            "test" | "true" => Some(true),
            "false" | "FALSE" => Some(false),
            _ => None,
        };
    };
    let parts: Vec<&str> = split_arguments(rest).filter(|part| !part.is_empty()).collect();
    let values: Vec<Option<bool>> = parts.iter().map(|part| value_of(part, depth + 1)).collect();
    // The value of one part that settles the whole.
    let decisive = match operator {
        "not" => return values.first()?.map(|value| !value),
        "all" => false,
        "any" => true,
        _ => return None,
    };
    let mut negated = parts.iter().filter_map(|part| part.strip_prefix("not(")?.strip_suffix(')'));
    if values.contains(&Some(decisive)) || negated.any(|part| parts.contains(&part)) {
        Some(decisive)
    } else {
        values.iter().all(Option::is_some).then_some(!decisive)
    }
}

/// Splits what follows an opening bracket at the commas that are in no further bracket.
pub fn split_arguments(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        match c {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        depth < 0 || (depth == 0 && c == ',')
    })
}
