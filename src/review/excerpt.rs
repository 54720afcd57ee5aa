//! A location as a reviewer is shown it.

use crate::gate::{CitedFile, CitedLines};
use crate::spec::{Location, Spot};
use crate::suite::{CaseKind, TestCase};
use crate::wording::shorten;

const MOST_LINES: usize = 6;
const LONGEST_LINE: usize = 200;

/// A place that an item cites, with the first few of its lines.
pub struct CitedLocation {
    pub path: String,
    pub spot: Spot,
    /// The first and last line. None when it does not exist.
    pub lines: Option<(u32, u32)>,
    /// The title of the test around the lines, when the excerpt starts below that title.
    pub test: Option<String>,
    /// The first few lines that are not blank, without their common indent.
    pub excerpt: Vec<(u32, String)>,
    pub lines_left_out: usize,
}

impl CitedLocation {
    pub fn new(location: &Location, cited: Option<&CitedLines<'_>>) -> Self {
        let spot = location.spot.clone();
        let Some(CitedLines { file, lines, .. }) = cited else {
            return Self {
                path: location.path.to_string(),
                spot,
                lines: None,
                test: None,
                excerpt: Vec::new(),
                lines_left_out: 0,
            };
        };
        let first = *lines.start();
        let last = *lines.end();
        let mut test = None;
        let mut last_shown = last;
        if let Some(case) = test_around(file, first) {
            if first > case.line {
                test = Some(shorten(&case.title.to_string(), LONGEST_LINE));
            } else if first == last {
                // A line that opens a test stands for the whole test, since a title alone shows nothing.
                last_shown = file.last_line_of(case).max(last);
            }
        }
        let filled_lines = file.filled_lines(&(first..=last_shown));
        let shown = &filled_lines[..filled_lines.len().min(MOST_LINES)];
        let indent = shown.iter().map(|&line| indent_of(file.line(line))).min().unwrap_or(0);
        let excerpt = shown.iter().map(|&line| (line, shorten(&file.line(line)[indent..], LONGEST_LINE))).collect();
        Self {
            path: file.path.clone(),
            spot,
            lines: Some((first, last)),
            test,
            excerpt,
            lines_left_out: filled_lines.len() - shown.len(),
        }
    }
}

fn test_around<'a>(file: &'a CitedFile<'_>, line: u32) -> Option<&'a TestCase> {
    let outline = file.outline()?;
    let case = &outline.cases[outline.case_at(file.first_mark(line)?)?];
    if case.kind == CaseKind::Helper { None } else { Some(case) }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
