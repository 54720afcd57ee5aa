//! From byte offsets to lines and columns.

use std::ops::Range;

/// Where each line of a text starts, for looking up lines in any order. Lines count from 1.
pub struct LineIndex {
    starts: Vec<usize>,
    text_length: usize,
}

impl LineIndex {
    /// A final line break starts no further line.
    pub fn new(text: &str) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        starts.pop_if(|start| *start == text.len());
        Self { starts, text_length: text.len() }
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The line that holds `offset`.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|start| *start <= offset) as u32
    }

    /// The bytes of a line that exists, with its line break.
    pub fn bytes_of(&self, line: u32) -> Range<usize> {
        let end = self.starts.get(line as usize).copied().unwrap_or(self.text_length);
        self.starts[line as usize - 1]..end
    }
}

/// Turns ascending byte offsets into lines and columns, in one pass and with no table.
pub struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 0 }
    }

    /// The line of `offset`, and how many characters stand before it on that line.
    pub fn position_at(&mut self, offset: usize) -> (u32, u32) {
        let mut passed = &self.text[self.offset..offset];
        if let Some(last_break) = memchr::memrchr(b'\n', passed.as_bytes()) {
            self.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count() as u32;
            self.column = 0;
            passed = &passed[last_break + 1..];
        }
        self.column += passed.chars().count() as u32;
        self.offset = offset;
        (self.line, self.column)
    }
}
