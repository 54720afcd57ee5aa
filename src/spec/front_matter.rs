//! The YAML block that may open a requirements file.

use serde::{Deserialize, Serialize};

use crate::ids::Grammar;
use crate::markdown::{Line, LineKind};

/// The YAML parser's time grows with the square of their depth, which only it can tell.
const MOST_BRACKETS: usize = 1_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FrontMatter {
    pub instance: Option<String>,
    pub phase: Option<String>,
    pub phase_line: u32,
    /// A line, and why the block there could not be read.
    pub problem: Option<(u32, String)>,
}

/// Other keys belong to other programs.
#[derive(Default, Deserialize)]
#[serde(expecting = "`key: value` lines")]
struct Keys {
    instance: Option<String>,
    phase: Option<String>,
}

impl FrontMatter {
    /// The front matter, and how many bytes of `text` it takes.
    pub fn read(text: &str, grammar: &Grammar) -> (Self, usize) {
        let mut lines = text.split_inclusive('\n').zip(1..).scan(0, |end: &mut usize, (line, number): (&str, u32)| {
            *end += line.len();
            Some((line, number, *end))
        });
        let Some((opener, first, start)) = lines.find(|(line, ..)| !line.trim().is_empty()) else {
            return Default::default();
        };
        let Some((closer, _, end)) = lines.find(|(line, ..)| matches!(line.trim_end(), "---" | "...")) else {
            return Default::default();
        };
        if opener.trim() != "---" {
            return Default::default();
        }
        let yaml = &text[start..end - closer.len()];
        // A page may open with a horizontal rule, and criteria after it are not YAML.
        if yaml.lines().any(|line| {
            grammar.split_pattern(line.trim_start_matches(['-', '*', '#', ' '])).is_some() && !line.starts_with(' ')
        }) {
            return Default::default();
        }
        let mut front = Self::default();
        if yaml.matches(['[', '{']).count() > MOST_BRACKETS {
            front.problem = Some((first, format!("it has more than {MOST_BRACKETS} opening brackets")));
            return (front, 0);
        }
        match serde_yaml::from_str::<Option<Keys>>(yaml) {
            Ok(keys) => {
                let keys = keys.unwrap_or_default();
                let given =
                    |value: Option<String>| value.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
                (front.instance, front.phase) = (given(keys.instance), given(keys.phase));
                front.phase_line =
                    first + 1 + yaml.lines().position(|line| line.starts_with("phase")).unwrap_or(0) as u32;
                (front, end)
            }
            Err(error) => {
                let line = first + error.location().map_or(0, |at| at.line() as u32);
                let cause = error.to_string();
                front.problem = Some((line, cause.split(" at line ").next().unwrap_or_default().to_owned()));
                (front, 0)
            }
        }
    }

    /// Notices a block that was meant as front matter, but is unclosed or not at the top.
    pub fn notice_stray(&mut self, lines: &[Line]) {
        let is_key = |line: &Line| line.content.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
        let is_ours = |line: &&Line| line.content.starts_with("phase:") || line.content.starts_with("instance:");
        let rules =
            lines.iter().enumerate().filter(|(_, line)| line.kind == LineKind::Divider && line.content == "---");
        let mut strays =
            rules.filter_map(|(at, _)| lines[at + 1..].iter().take_while(|line| is_key(line)).find(is_ours));
        if let (None, Some(line)) = (&self.problem, strays.next()) {
            let cause = "it must be the first thing in the file, between two `---` lines, and hold no criteria";
            self.problem = Some((line.number, cause.to_owned()));
        }
    }
}
