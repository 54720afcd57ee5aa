//! One version of a test file, read in full so that it can be compared with another.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rustc_hash::FxHasher;

use crate::index::{File, Project};
use crate::suite::{FileCode, Outline, TestCase, TestCode};

/// A test file with its text and its tests.
pub struct TestSource<'p> {
    pub file: &'p File,
    pub text: String,
    /// None if acgate does not parse its language, or it is past a limit.
    pub outline: Option<Arc<Outline>>,
    /// It takes a second parse, which most files never need.
    code: OnceLock<Option<FileCode>>,
}

impl<'p> TestSource<'p> {
    pub fn read(project: &Project, file: &'p File) -> Result<Self> {
        let text = project.reread(file, str::to_owned)?;
        let outline = project.outline_of_text(&file.path, &text);
        Ok(Self { file, text, outline, code: OnceLock::new() })
    }

    pub fn cases(&self) -> &[TestCase] {
        self.outline.as_ref().map_or(&[], |outline| &outline.cases)
    }

    /// None if `case` cannot be parsed.
    pub fn code_of(&self, case: &TestCase) -> Option<TestCode<'_>> {
        let read = || FileCode::read(&self.text, self.file.language()?, self.outline.as_ref()?);
        self.code.get_or_init(read).as_ref()?.of(case)
    }

    pub fn text_at(&self, span: &Range<u32>) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }

    /// The digest of the whole file, without its comments and its spacing.
    pub fn digest_without_comments(&self) -> u64 {
        let outline = self.outline.clone().unwrap_or_else(|| Arc::new(Outline::sketch(&self.text)));
        let code = self.text.char_indices().filter(|&(offset, _)| outline.comment_at(offset as u32).is_none());
        digest_without_spacing(code.map(|(_, c)| c))
    }
}

pub fn digest_without_spacing(text: impl Iterator<Item = char>) -> u64 {
    let mut hasher = FxHasher::default();
    for c in text.filter(|c| !c.is_whitespace()) {
        c.hash(&mut hasher);
    }
    hasher.finish()
}
