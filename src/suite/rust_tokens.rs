//! Rust source as words, strings and signs, without its comments. It is far quicker than parsing.

use super::outline::names::is_word_char;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// What is between the quotes, with its escapes as written.
    Text(&'a str),
    Sign(char),
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if rest.starts_with("/*") {
            rest = after_block_comment(rest);
        } else if let Some((text, after)) = split_string(rest).or_else(|| split_raw_string(rest)) {
            found.push(Token::Text(text));
            rest = after;
        } else if let Some(after) = after_character(rest) {
            rest = after;
        } else if is_word_char(first) && first != '$' {
            let name = rest.strip_prefix("r#").unwrap_or(rest);
            let (word, after) = name.split_at(name.find(|c| !is_word_char(c)).unwrap_or(name.len()));
            found.push(Token::Word(word));
            rest = after;
        } else {
            found.push(Token::Sign(first));
            rest = &rest[first.len_utf8()..];
        }
        rest = rest.trim_start();
    }
    found
}

/// Block comments nest.
fn after_block_comment(source: &str) -> &str {
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = source.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return &source[at + 2..],
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    ""
}

fn split_string(source: &str) -> Option<(&str, &str)> {
    let inside = source.strip_prefix('"')?;
    let mut is_escaped = false;
    for (at, byte) in inside.bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            return Some((&inside[..at], &inside[at + 1..]));
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    Some((inside, ""))
}

fn split_raw_string(source: &str) -> Option<(&str, &str)> {
    let fenced = source.strip_prefix(['b', 'c']).unwrap_or(source).strip_prefix('r')?;
    let quoted = fenced.trim_start_matches('#');
    let inside = quoted.strip_prefix('"')?;
    let end = format!("\"{}", &fenced[..fenced.len() - quoted.len()]);
    Some(inside.split_once(&end).unwrap_or((inside, "")))
}

/// What follows a literal such as `'"'` or `'\''`. A lifetime is none, and longer escapes hide no quote or lone bracket.
fn after_character(source: &str) -> Option<&str> {
    let inside = source.strip_prefix('\'')?;
    let mut characters = inside.strip_prefix('\\').unwrap_or(inside).chars();
    characters.next();
    characters.as_str().strip_prefix('\'')
}
