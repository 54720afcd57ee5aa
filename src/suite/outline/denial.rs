//! Comments that name a criterion only to say that it has no test.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::comments::RawComment;
use super::offsets::slice;
use super::reason::NotLive;

/// Each group is the IDs that are denied. A word with a digit stands for an ID, whatever the project's are like.
static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    let id = r"[\w./#-]*\d[\w/-]*(?:\.\d+)*";
    let ids = format!(r"{id}(?:(?:, ?|,? and |,? or | ?& ?){id})*");
    let negation = r"(?:not|never|isn't|aren't|(?:has|have)(?: not|n't)|cannot|can't)";
    let not_tested =
        format!(r"(?:\w+ly |still )?(?:{negation} (?:yet |be |been |being |\w+ly )*(?:covered|tested)|untested)");
    // In "AC-3: not covered items are listed", the words are the criterion's own.
    let sequel = "here|yet|now|anywhere|below|by|in|at|on|for|with|without|until|because|since|as|so|and|or|but";
    let end = format!(r"(?:\s*(?:$|[.,;:!()*-])| (?:{sequel})\b| [^\x00-\x7f])");
    let gap = r"(?:[\s:()\[\]`*-]|[^\x00-\x7f])+";
    let forms = [
        format!("(?:^({ids})|({id}))(?: \\([^()]{{1,60}}\\))?{gap}(?:is |remains )?{not_tested}{end}"),
        format!("({ids}) are {not_tested}{end}"),
        format!(r"(?:^|[.;,(] ?){not_tested}(?: here| yet)?{gap}({ids})"),
        format!(r"\b(?:(?:does not|do not|doesn't|don't) (?:yet )?(?:cover|test)|no tests? (?:yet )?for) ({ids})"),
    ];
    RegexBuilder::new(&forms.join("|")).unicode(false).case_insensitive(true).build().expect("the pattern is valid")
});

/// The places in `comments` where a reference is denied.
pub fn denials(text: &str, comments: &[RawComment]) -> Vec<(Range<u32>, NotLive)> {
    let mut found = Vec::new();
    for comment in comments {
        let mut end = comment.span.start;
        for (index, line) in slice(text, &comment.span).split_inclusive('\n').enumerate() {
            end += line.len() as u32;
            let words = line.trim_start_matches(|c: char| !c.is_alphanumeric());
            let start = end - words.len() as u32;
            let reason = NotLive::Denied { line: comment.line + index as u32 };
            if is_reminder(words) {
                found.push((start..end, reason));
            } else if may_deny(words) {
                for groups in DENIAL.captures_iter(words.as_bytes()) {
                    let ids = groups.iter().skip(1).flatten();
                    found.extend(ids.map(|ids| (start + ids.start() as u32..start + ids.end() as u32, reason.clone())));
                }
            }
        }
    }
    found
}

/// `TODO-12` and `TODO/AC-1` are names, not reminders.
fn is_reminder(words: &str) -> bool {
    let Some(rest) = words.strip_prefix("TODO").or_else(|| words.strip_prefix("FIXME")) else { return false };
    rest.starts_with([':', ' ', '(', '[', '\t', '!', ','])
}

/// Nearly every comment is told from a denial without compiling the pattern.
fn may_deny(words: &str) -> bool {
    if !words.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let words = words.to_ascii_lowercase();
    (words.contains("test") || words.contains("cover"))
        && ["not ", "n't ", "never ", "no test", "untested"].iter().any(|negation| words.contains(negation))
}
