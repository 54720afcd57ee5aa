//! The lines of a test file that speak to acgate: `acgate-ignore` and `acgate-instance: NAME`.

use std::sync::LazyLock;

use compact_str::CompactString;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::qualifier::{LONGEST_NAME, is_name_char};
use crate::text::LineCounter;

/// An `acgate-instance: NAME` line, which gives the references below it to that instance.
#[derive(Debug, Serialize, Deserialize)]
pub struct Directive {
    /// The rest of the line, since a name may hold spaces.
    pub rest: CompactString,
    pub line: u32,
}

impl Directive {
    /// `after_marker` is the text from the colon to the end of the file.
    fn new(after_marker: &str, line: u32) -> Self {
        let rest: String = after_marker.chars().take_while(|c| *c != '\n').take(LONGEST_NAME).collect();
        let rest = rest.trim().trim_end_matches("*/").trim_end_matches("-->").trim_end();
        Self { rest: rest.into(), line }
    }

    /// Each word of the line that could be a name.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.rest
            .split(|c| !is_name_char(c))
            .map(|word| word.trim_end_matches(['.', '-']))
            .filter(|word| !word.is_empty())
    }

    /// The name, if it is one word.
    pub fn first_word(&self) -> &str {
        let unquoted = self.rest.trim_start_matches(['`', '"', '\'']);
        let word = unquoted.split(|c| !is_name_char(c)).next().unwrap_or_default();
        word.trim_end_matches(['.', '-'])
    }
}

/// All the markers of one file, in file order.
pub struct Markers {
    /// The lines that hold `acgate-ignore`.
    ignored_lines: Vec<u32>,
    /// Without those on an ignored line.
    pub directives: Vec<Directive>,
}

impl Markers {
    pub fn scan(text: &str) -> Self {
        static COMMON_PREFIX: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("acgate-i"));
        let mut ignored_lines = Vec::new();
        let mut directives = Vec::new();
        let mut lines = LineCounter::new(text);
        for start in COMMON_PREFIX.find_iter(text.as_bytes()) {
            let (line, _) = lines.position_at(start);
            if text[start..].starts_with("acgate-ignore") {
                ignored_lines.push(line);
            } else if let Some(after_marker) = text[start..].strip_prefix("acgate-instance:") {
                directives.push(Directive::new(after_marker, line));
            }
        }
        directives.retain(|directive| ignored_lines.binary_search(&directive.line).is_err());
        Self { ignored_lines, directives }
    }

    pub fn is_ignored(&self, line: u32) -> bool {
        self.ignored_lines.binary_search(&line).is_ok()
    }
}
