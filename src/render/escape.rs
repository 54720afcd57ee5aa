//! Keeps text from the repository from acting as anything but text.

use std::fmt::Write;

use crate::wording::is_active;

const ZERO_WIDTH_SPACE: &str = "&#8203;";

/// One line that is inert in a terminal and in a CI log, where `##[` anywhere starts a command.
pub fn terminal(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => safe.push_str("    "),
            _ if is_active(c) => safe.extend(c.escape_default()),
            '[' if safe.ends_with("##") => safe.push_str(" ["),
            _ => safe.push(c),
        }
    }
    // A log line that starts with `::` is a command too, whatever space precedes it.
    if safe.trim_start().starts_with("::") { safe.replacen("::", ": :", 1) } else { safe }
}

/// Like `terminal`, for text of several lines.
pub fn terminal_lines(text: &str) -> String {
    text.lines().map(terminal).collect::<Vec<_>>().join("\n")
}

/// Text for the middle of a Markdown line or a table cell.
pub fn markdown(text: &str) -> String {
    let text = terminal(text);
    let mut safe = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + c.len_utf8()..];
        let is_in_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '_' if is_in_word => safe.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => safe.extend(['\\', c]),
            // GitHub makes links of addresses and mentions of names, whatever is escaped. A zero-width space stops it.
            ':' if after.starts_with("//") => safe.extend([":", ZERO_WIDTH_SPACE]),
            '.' if ends_with_www(before) => safe.extend([ZERO_WIDTH_SPACE, "."]),
            '@' if after.starts_with(char::is_alphanumeric) => safe.extend(["@", ZERO_WIDTH_SPACE]),
            _ => safe.push(c),
        }
    }
    safe
}

fn ends_with_www(text: &str) -> bool {
    text.as_bytes().last_chunk::<3>().is_some_and(|ending| ending.eq_ignore_ascii_case(b"www"))
}

/// A code span, unless the text could break out of one or out of its table cell.
pub fn code(text: &str) -> String {
    if text.trim().is_empty() || text.contains(['`', '|', '<']) {
        markdown(text)
    } else {
        format!("`{}`", terminal(text))
    }
}

/// One of acgate's own messages, whose backticks mark code.
pub fn markdown_message(message: &str) -> String {
    let parts: Vec<&str> = message.split('`').collect();
    let has_unpaired_backtick = parts.len().is_multiple_of(2);
    // Spans that touch would merge their backticks into a longer fence.
    if has_unpaired_backtick || message.contains("``") {
        return markdown(message);
    }
    let mut safe = String::with_capacity(message.len());
    for (index, part) in parts.into_iter().enumerate() {
        let is_between_backticks = index % 2 == 1;
        safe += &if is_between_backticks { code(part) } else { markdown(part) };
    }
    safe
}

/// Text inside an HTML block, where Markdown's escapes mean nothing.
pub fn html(text: &str) -> String {
    quick_xml::escape::escape(terminal(text)).replace('@', &format!("@{ZERO_WIDTH_SPACE}"))
}

/// Pretty JSON that is inert in a terminal and in a CI log.
/// What `terminal` would escape can only occur inside a JSON string, where a `\u` escape means the same.
pub fn json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("reports have only string keys");
    let json = json.replace("##[", "##\\u005b");
    let mut safe = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if c != '\n' && is_active(c) {
            _ = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe.push('\n');
    safe
}
