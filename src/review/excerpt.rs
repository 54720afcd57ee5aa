//! A location as a reviewer is shown it.

use std::collections::BTreeSet;

use crate::gate::{CitedFile, CitedLines};
use crate::spec::{Location, Spot};
use crate::suite::{CaseKind, TestCase};
use crate::wording::shorten;

const MOST_LINES: usize = 6;
const MOST_LINES_OF_A_TEST: usize = 30;
const LONGEST_LINE: usize = 200;

/// A place that an item cites, with the test that it is in, or else the first few of its lines.
pub struct CitedLocation {
    pub path: String,
    pub spot: Spot,
    /// The first and last line. None when it does not exist.
    pub lines: Option<(u32, u32)>,
    /// The title of the test around the lines, when they start below that title.
    pub test: Option<String>,
    pub excerpt: Vec<ExcerptLine>,
    /// How many more lines follow the excerpt.
    pub lines_left_out: usize,
}

/// A line that is not blank, without the indent that it shares with the others.
pub struct ExcerptLine {
    pub number: u32,
    pub text: String,
    /// How many lines were left out just above it.
    pub left_out_above: usize,
}

impl CitedLocation {
    pub fn new(location: &Location, cited: Option<&CitedLines<'_>>) -> Self {
        let mut shown = Self {
            path: location.path.to_string(),
            spot: location.spot.clone(),
            lines: None,
            test: None,
            excerpt: Vec::new(),
            lines_left_out: 0,
        };
        let Some(CitedLines { file, lines, .. }) = cited else { return shown };
        let (first, last) = (*lines.start(), *lines.end());
        shown.path.clone_from(&file.path);
        shown.lines = Some((first, last));

        let case = test_around(file, first);
        if let Some(case) = case.filter(|case| first > case.line) {
            shown.test = Some(shorten(&case.title.to_string(), LONGEST_LINE));
        }
        // A line of a test stands for the whole test, and so does the line that opens a group for the group.
        match case.filter(|case| case.kind == CaseKind::Test || first <= case.line) {
            Some(case) => {
                let lines = file.filled_lines(&(first.min(case.line)..=last.max(file.last_line_of(case))));
                shown.quote(file, lines, &telling_lines(file, case, first, lines));
            }
            None => {
                let lines = file.filled_lines(lines);
                shown.quote(file, lines, &lines[..lines.len().min(MOST_LINES)]);
            }
        }
        shown
    }

    /// Makes an excerpt of the `chosen` among `lines`. Both ascend.
    fn quote(&mut self, file: &CitedFile<'_>, lines: &[u32], chosen: &[u32]) {
        let indent = chosen.iter().map(|&line| indent_of(file.line(line))).min().unwrap_or(0);
        let mut rest = lines;
        for &number in chosen {
            let Ok(left_out_above) = rest.binary_search(&number) else { continue };
            let text = shorten(&file.line(number)[indent..], LONGEST_LINE);
            self.excerpt.push(ExcerptLine { number, text, left_out_above });
            rest = &rest[left_out_above + 1..];
        }
        self.lines_left_out = rest.len();
    }
}

/// As many of a test's `lines` as fit: its title and the cited line, then its assertions, then the rest from the top.
fn telling_lines(file: &CitedFile<'_>, case: &TestCase, cited_line: u32, lines: &[u32]) -> Vec<u32> {
    if lines.len() <= MOST_LINES_OF_A_TEST {
        return lines.to_vec();
    }
    let assertions = file.assertions_of(case).take(MOST_LINES_OF_A_TEST);
    let openings = assertions.clone().map(|assertion| *assertion.start());
    let by_worth = [case.line, cited_line].into_iter().chain(openings).chain(assertions.flatten());
    let mut chosen = BTreeSet::new();
    for line in by_worth.chain(lines.iter().copied()) {
        if chosen.len() == MOST_LINES_OF_A_TEST {
            break;
        }
        if lines.binary_search(&line).is_ok() {
            chosen.insert(line);
        }
    }
    Vec::from_iter(chosen)
}

fn test_around<'a>(file: &'a CitedFile<'_>, line: u32) -> Option<&'a TestCase> {
    let outline = file.outline()?;
    let case = &outline.cases[outline.case_at(file.first_mark(line)?)?];
    if case.kind == CaseKind::Helper { None } else { Some(case) }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
