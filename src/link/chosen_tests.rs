//! Finds the live test that a choice's line is in, and the choices that an earlier run has already written.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};

use crate::edit::Standing;
use crate::finding::CriterionIndex;
use crate::suite::{CaseKind, Outline};
use crate::text::LineIndex;

/// A test file that choices point into.
pub struct ChosenFile<'a> {
    path: &'a str,
    text: &'a str,
    lines: LineIndex,
    /// None if it cannot be parsed.
    outline: Option<&'a Outline>,
    /// Each criterion that the file cites, with the position in the outline of a live case that does.
    cited: BTreeSet<(CriterionIndex, usize)>,
}

impl<'a> ChosenFile<'a> {
    pub fn new(path: &'a str, text: &'a str, outline: Option<&'a Outline>, standings: &[Standing<'_>]) -> Self {
        let citation =
            |standing: &Standing<'_>| Some((standing.criterion?, outline?.standing(standing.offset()).ok()?));
        Self {
            path,
            text,
            lines: LineIndex::new(text),
            outline,
            cited: standings.iter().filter_map(citation).collect(),
        }
    }

    /// The innermost test that holds `line`, as its position in the outline. Fails unless it is live.
    pub fn live_test_at(&self, line: u32) -> Result<usize> {
        let path = self.path;
        let Some(outline) = self.outline else {
            bail!("acgate cannot parse {path}, so it knows no test in it; write the citation there yourself")
        };
        if line as usize > self.lines.count() {
            bail!("{path} ends at line {}", self.lines.count());
        }
        // A test may start in the middle of a line, and its first line starts with its indentation.
        let bytes = self.lines.bytes_of(line);
        let offsets = self.text[bytes.clone()].char_indices().map(|(column, _)| (bytes.start + column) as u32);
        let mut tests = offsets.filter_map(|offset| test_around(outline, offset));
        let Some(first) = tests.next() else { bail!("line {line} of {path} is in no test") };
        let test =
            tests.find(|&test| test != first && outline.lineage(test).any(|outer| outer == first)).unwrap_or(first);
        match &outline.cases[test].not_live {
            Some(reason) => bail!("only a live test can be linked, and {}", reason.describe(path)),
            None => Ok(test),
        }
    }

    pub fn cites(&self, test: usize, criterion: CriterionIndex) -> bool {
        self.cited.contains(&(criterion, test))
    }

    /// Whether `line` was in a test that cites `criterion`, before the comments on the ascending lines `added` pushed
    /// that test down. So choices that are applied a second time, with their old line numbers, link nothing else.
    pub fn was_linked(&self, criterion: CriterionIndex, line: u32, added: &[u32]) -> bool {
        let Some(outline) = self.outline else { return false };
        let old_start = |start: u32| start - added.partition_point(|&added| added < start) as u32;
        let started =
            outline.cases.partition_point(|case| old_start(self.lines.line_at(case.span.start as usize)) <= line);
        let citing = self.cited.range((criterion, 0)..(criterion, started));
        // From the nearest test upward, since that is nearly always the one.
        citing.rev().filter_map(|&(_, test)| self.lines_of(test)).any(|lines| line <= *lines.end())
    }

    /// With its leading comments. None for a group.
    fn lines_of(&self, test: usize) -> Option<RangeInclusive<u32>> {
        let case = &self.outline?.cases[test];
        let lines = self.lines.line_at(case.span.start as usize)..=case.last_line(&self.lines);
        if case.kind == CaseKind::Test { Some(lines) } else { None }
    }
}

fn test_around(outline: &Outline, offset: u32) -> Option<usize> {
    outline.lineage(outline.case_at(offset)?).find(|&case| outline.cases[case].kind == CaseKind::Test)
}
