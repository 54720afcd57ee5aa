//! Keeps text from the repository from acting as anything but text.

use std::fmt::Write;

/// Whether `c` would move the cursor, start an escape sequence or reorder what is shown.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that is inert in a terminal and in a CI log, where `##[` anywhere starts a command.
pub fn terminal(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => safe.push_str("    "),
            _ if is_active(c) => _ = write!(safe, "{}", c.escape_default()),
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

/// Pretty JSON in which the same characters are `\u` escapes. They can only occur inside its strings.
pub fn json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("reports have only string keys").replace("##[", "##\\u005b");
    let mut safe = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if c != '\n' && is_active(c) { _ = write!(safe, "\\u{:04x}", u32::from(c)) } else { safe.push(c) }
    }
    safe + "\n"
}
