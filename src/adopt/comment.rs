//! Where an `acgate-instance:` comment can go in a test file without changing what the file does.

use super::edit::Insertion;
use crate::suite::{Comment, Outline};

/// What starts a line comment in the file at `path`.
pub fn mark(path: &str) -> Option<&'static str> {
    #[rustfmt::skip]
    const MARKS: &[(&str, &[&str])] = &[
        ("//", &[
            "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "rs", "go", "java", "kt", "kts", "cs", "swift", "scala",
            "dart", "c", "cc", "cpp", "cxx", "h", "hpp", "mm", "php", "groovy", "fs", "zig", "sol", "d", "gleam",
        ]),
        ("#", &["py", "rb", "feature", "sh", "bash", "zsh", "bats", "ex", "exs", "pl", "t", "r", "jl", "ps1", "robot", "nim", "cr", "hcl", "gd"]),
        ("--", &["lua", "hs", "sql", "elm", "adb"]),
        (";;", &["clj", "cljs", "cljc", "lisp", "el", "scm", "rkt"]),
        ("%", &["erl"]),
    ];
    let ending = path.rsplit_once('.')?.1.to_lowercase();
    MARKS.iter().find(|(_, endings)| endings.contains(&ending.as_str())).map(|(mark, _)| *mark)
}

/// Whether no language would read part of `name`, in a comment, as the comment's end or as a pragma.
pub fn can_hold(name: &str) -> bool {
    !name.contains(|c| crate::wording::is_active(c) || "\\*?=:".contains(c))
}

/// A comment that says `words`, for the reference at `offset`: above its test, or else above its own comment or line.
/// Without a parsed `outline`, only the top of the file is known to be outside every string.
pub fn above(path: &str, text: &str, outline: Option<&Outline>, offset: u32, words: &str) -> Option<Insertion> {
    let (mark, is_php) = (mark(path)?, path.to_lowercase().ends_with(".php"));
    let line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let (floor, own_line) = (prologue_end(text), line_start(offset as usize));
    let Some(outline) = outline else {
        let is_in_code = !is_php || text[..floor].contains("<?php") && !text[..floor].contains("?>");
        return (floor <= own_line && is_in_code)
            .then(|| Insertion { offset: floor, text: format!("{mark} {words}\n") });
    };
    let comment = outline.comment_at(offset).map(|comment| &outline.comments[comment]);
    let start = outline.case_at(offset).map(|item| outline.cases[item].span.start).or(comment.map(|it| it.span.start));
    let mut at = line_start(start.unwrap_or(offset) as usize).max(floor);
    while at > floor && (outline.is_inside_token(at as u32) || text[..at].ends_with("\\\n")) {
        at = line_start(at - 1);
    }
    // Jest reads its pragmas only from a block that opens the file, and a header must stay the opening comment.
    let opening_block = outline
        .comments
        .first()
        .filter(|it| it.span.start as usize >= at && text[..it.span.start as usize].trim().is_empty());
    let must_open = |block: &&Comment| {
        let words = &text[block.span.start as usize..block.span.end as usize];
        let cites_on_first_line = block.span.contains(&offset) && own_line <= block.span.start as usize;
        words.starts_with("/*") && (words.contains('@') || !cites_on_first_line)
    };
    if let Some(block) = opening_block.filter(must_open) {
        let next_line = |from: u32| text[from as usize..].find('\n').map(|end| from as usize + end + 1);
        return match (block.span.contains(&offset), next_line(block.span.start)?) {
            (true, second) => (second <= own_line).then(|| Insertion { offset: second, text: format!(" * {words}\n") }),
            (false, _) => next_line(block.span.end)
                .filter(|it| *it <= own_line)
                .map(|offset| Insertion { offset, text: format!("{mark} {words}\n") }),
        };
    }
    let indent = &text[at..text.len() - text[at..].trim_start_matches([' ', '\t']).len()];
    (at <= own_line).then(|| Insertion { offset: at, text: format!("{indent}{mark} {words}\n") })
}

/// The end of the lines that only work at the top: a shebang, an encoding, a language, `<?php`.
fn prologue_end(text: &str) -> usize {
    let must_lead = |line: &str| {
        let is_pragma =
            ["coding:", "coding=", "language:", "frozen_string_literal:", "typed:"].iter().any(|it| line.contains(it));
        line.starts_with("#!") && !line.starts_with("#![")
            || line.starts_with("<?")
            || line.starts_with("#lang")
            || line.starts_with('#') && is_pragma
            || line.contains("-*-")
    };
    // Below any code, such a line may be part of a string.
    let is_no_code =
        |line: &&str| line.trim().is_empty() || ["#", ";", "--", "//", "%", "<?"].iter().any(|it| line.starts_with(it));
    let ends = text.split_inclusive('\n').take(3).take_while(is_no_code).scan(0, |end, line| {
        *end += line.len();
        Some((line, *end))
    });
    ends.filter(|(line, _)| must_lead(line)).last().map_or(0, |(_, end)| end)
}
