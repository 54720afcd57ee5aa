//! One entry under an "Acceptance criteria" label.

/// A criterion that is one by its place: a list item, a sentence, a scenario or a table's row.
///
/// The text is Markdown while an entry is being gathered, and plain in what `listed::read` returns.
#[derive(Debug, PartialEq, Eq)]
pub struct ListedCriterion {
    pub line: u32,
    /// The item's own number: 2 for `2. The account locks`.
    pub number: Option<u32>,
    /// With its wrapped lines, and with any ID that opens it.
    pub text: String,
    /// The lines nested under it.
    pub detail: String,
}

impl ListedCriterion {
    /// An entry that is no list item, and so has no number and no detail.
    pub fn sentence(line: u32, text: &str) -> Self {
        Self { line, number: None, text: text.to_owned(), detail: String::new() }
    }
}
