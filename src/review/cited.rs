//! A location as a reviewer is shown it.

use super::support::first_mark;
use crate::gate::CitedLines;
use crate::spec::{Location, Spot};
use crate::suite::CaseKind;
use crate::wording::shorten;

const MOST_LINES: usize = 6;
const LONGEST_LINE: usize = 200;

pub struct CitedLocation {
    pub path: String,
    pub spot: Spot,
    /// The first and last line. None when it does not exist.
    pub lines: Option<(u32, u32)>,
    /// The test around the lines, when the excerpt starts below its name.
    pub test: Option<String>,
    /// The first few lines that are not blank, without their common indent.
    pub excerpt: Vec<(u32, String)>,
    pub lines_left_out: usize,
}

impl CitedLocation {
    pub fn new(location: &Location, found: Option<&CitedLines>) -> Self {
        let (path, spot) = (found.map_or(&location.path, |it| &it.source.path).clone(), location.spot.clone());
        let Some(found) = found else {
            return Self { path, spot, lines: None, test: None, excerpt: Vec::new(), lines_left_out: 0 };
        };
        let (source, first, last) = (&found.source, *found.lines.start(), *found.lines.end());
        let around = source.outline().and_then(|it| Some(&it.cases[it.case_at(first_mark(found, first)?)?]));
        let around = around.filter(|item| item.kind != CaseKind::Helper);
        // A line that opens a test stands for the whole test, since a title alone shows nothing.
        let opened = around.filter(|item| first == last && first <= item.line);
        let end = opened.map_or(last, |item| source.line_at(item.span.end - 1).max(last));
        let mut filled = (first..=end).map(|line| (line, source.line(line))).filter(|(_, text)| !text.is_empty());
        let shown: Vec<(u32, &str)> = filled.by_ref().take(MOST_LINES).collect();
        let indent_of = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
        let indent = shown.iter().map(|(_, text)| indent_of(text)).min().unwrap_or(0);
        Self {
            path,
            spot,
            lines: Some((first, last)),
            test: around.filter(|item| first > item.line).map(|item| shorten(&item.title.to_string(), LONGEST_LINE)),
            excerpt: shown.iter().map(|(line, text)| (*line, shorten(&text[indent..], LONGEST_LINE))).collect(),
            lines_left_out: filled.count(),
        }
    }
}
