//! Lines of code that do nothing, and so can show nothing.

use std::sync::LazyLock;

use regex::Regex;

use crate::config;
use crate::gate::{CitedFile, CitedLines};

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r#"import +[\w{(*"'@.]"#,
        r"(from +\S+ +import|\} +from) ",
        r"(pub(\(\w+\))? +)?use +[\w:\\]+.*[;{]$",
        r"(global +)?using +[\w. =]+;$",
        r"# *(include|import) *[<\x22]",
        r#"require(_relative|_once)?[ (]+["']"#,
        r#"(const|let|var) +[\w{}$,: ]+= *require\(["'][\w@./:-]+["']\);?$"#,
    ];
    Regex::new(&format!("^(?:{})", forms.join("|"))).expect("valid")
});

/// How comments open, or go on, in the languages that acgate does not parse.
const COMMENT_MARKS: [&str; 7] = ["//", "/*", "* ", "*/", "# ", "-- ", "<!--"];

/// What the cited lines are, such as "a comment", if each is only a comment, an import or a bracket.
pub fn describe(cited: &CitedLines<'_>) -> Option<&'static str> {
    if !config::is_code(&cited.file.path) {
        return None;
    }
    let mut first = None;
    for &line in cited.file.filled_lines(&cited.lines) {
        let kind = kind_of(&cited.file, line)?;
        first.get_or_insert(kind);
    }
    first
}

fn kind_of(file: &CitedFile<'_>, line: u32) -> Option<&'static str> {
    let text = file.line(line).trim_start();
    let start = file.first_mark(line)?;
    let is_comment = match file.outline() {
        Some(outline) => {
            let comment = outline.comment_at(start);
            comment.is_some_and(|comment| outline.comments[comment].span.end >= start + text.len() as u32)
        }
        None => COMMENT_MARKS.iter().any(|mark| text.starts_with(mark)),
    };
    if is_comment {
        Some("a comment")
    } else if IMPORT.is_match(text) {
        Some("an import")
    } else if text == "end" || text.chars().all(|c| "()[]{};, ".contains(c)) {
        Some("a bracket")
    } else {
        None
    }
}
