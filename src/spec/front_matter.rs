//! The YAML block that may open a requirements file.

use serde::{Deserialize, Serialize};

use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};

/// The YAML parser's time grows with the square of the brackets' depth. Only the parser can tell that depth,
/// so their number is limited instead.
const MOST_BRACKETS: usize = 1_000;

/// What a file says of itself between two `---` lines at its top, such as `phase: testing`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FrontMatter {
    pub instance: Option<String>,
    pub phase: Option<String>,
    /// The line of the `phase` key, or else the first line of the YAML.
    pub phase_line: u32,
    /// A line, and why the block there could not be read.
    pub problem: Option<(u32, String)>,
}

/// The keys that acgate reads. Any others belong to other programs.
#[derive(Default, Deserialize)]
#[serde(expecting = "`key: value` lines")]
struct FrontMatterKeys {
    instance: Option<String>,
    phase: Option<String>,
}

impl FrontMatter {
    /// The front matter, and how many bytes of `text` it takes. A block that cannot be read takes none.
    pub fn read(text: &str, grammar: &Grammar) -> (Self, usize) {
        let Some(block) = YamlBlock::at_top_of(text) else {
            return (Self::default(), 0);
        };
        // A page may open with a horizontal rule, and criteria after it are not YAML.
        if block.yaml.lines().any(|line| looks_like_criterion(line, grammar)) {
            return (Self::default(), 0);
        }
        let mut parsed = block.parse();
        if parsed.is_err() && grammar.dialect.has_method {
            // Backlog.md writes and reads `assignee: @name`, which is not YAML.
            parsed = YamlBlock { yaml: &block.yaml.replace('@', "_"), ..block }.parse();
        }
        match parsed {
            Ok(front_matter) => (front_matter, block.end),
            Err(problem) => (Self { problem: Some(problem), ..Self::default() }, 0),
        }
    }

    /// Notices a block that was meant as front matter, but is unclosed or not at the top.
    pub fn notice_stray(&mut self, lines: &[Line]) {
        if self.problem.is_none()
            && let Some(line) = first_stray_key(lines)
        {
            let cause = "it must be the first thing in the file, between two `---` lines, and hold no criteria";
            self.problem = Some((line.number, cause.to_owned()));
        }
    }
}

/// The text between a page's opening `---` and the next `---` or `...`.
struct YamlBlock<'a> {
    yaml: &'a str,
    /// The line of the opening `---`.
    opener_line: u32,
    /// The offset in the page just past the closing line.
    end: usize,
}

impl<'a> YamlBlock<'a> {
    /// Only blank lines may come before the block.
    fn at_top_of(text: &'a str) -> Option<Self> {
        let mut lines = text.split_inclusive('\n');
        let mut opener_line = 0;
        let mut start = 0;
        loop {
            let line = lines.next()?;
            opener_line += 1;
            start += line.len();
            match line.trim() {
                "" => {}
                "---" => break,
                _ => return None,
            }
        }
        let mut offset = start;
        for line in lines {
            if matches!(line.trim_end(), "---" | "...") {
                return Some(Self { yaml: &text[start..offset], opener_line, end: offset + line.len() });
            }
            offset += line.len();
        }
        None
    }

    /// The error is a line of the page, and what is wrong there.
    fn parse(&self) -> Result<FrontMatter, (u32, String)> {
        if self.yaml.matches(['[', '{']).count() > MOST_BRACKETS {
            return Err((self.opener_line, format!("it has more than {MOST_BRACKETS} opening brackets")));
        }
        let keys = match serde_yaml::from_str::<Option<FrontMatterKeys>>(self.yaml) {
            Ok(keys) => keys.unwrap_or_default(),
            Err(error) => return Err(self.problem(&error)),
        };
        let lines_above_phase = self.yaml.lines().position(|line| line.starts_with("phase")).unwrap_or(0);
        Ok(FrontMatter {
            instance: non_blank(keys.instance),
            phase: non_blank(keys.phase),
            phase_line: self.opener_line + 1 + lines_above_phase as u32,
            problem: None,
        })
    }

    /// The parser counts lines from the block's start, so its own "at line" is cut from the message.
    fn problem(&self, error: &serde_yaml::Error) -> (u32, String) {
        let line_in_block = error.location().map_or(0, |location| location.line() as u32);
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        (self.opener_line + line_in_block, cause.to_owned())
    }
}

fn non_blank(value: Option<String>) -> Option<String> {
    match value?.trim() {
        "" => None,
        text => Some(text.to_owned()),
    }
}

/// An indented ID may be part of a YAML value, and so does not count.
fn looks_like_criterion(line: &str, grammar: &Grammar) -> bool {
    !line.starts_with(' ') && grammar.split_pattern(line.trim_start_matches(['-', '*', '#', ' '])).is_some()
}

/// The first `phase:` or `instance:` in a run of `key: value` lines below a `---`.
fn first_stray_key(lines: &[Line]) -> Option<&Line> {
    let mut is_below_rule = false;
    for line in lines {
        let key = line.content.split_once(':').map(|(key, _)| key);
        match key {
            Some("phase" | "instance") if is_below_rule => return Some(line),
            Some(key) if !key.contains(' ') => {}
            _ => is_below_rule = line.kind == LineKind::Divider && line.content == "---",
        }
    }
    None
}
