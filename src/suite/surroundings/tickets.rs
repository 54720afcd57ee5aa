//! Where each list of references starts, and any ticket number in front of it, as in `#1744 AC-7`.

use std::sync::LazyLock;

use regex::Regex;

use crate::suite::references::Reference;

/// How many bytes before a reference are searched.
const LOOK_BACK: usize = 40;

/// The start of a reference, or of the list that it is in.
#[derive(Clone, Copy, Default)]
pub struct ListOpening<'text> {
    /// In bytes.
    pub start: usize,
    pub ticket: Option<&'text str>,
}

/// Follows the references of a file in order, since all of a list share what stands in front of its first.
pub struct ListReader<'text> {
    text: &'text str,
    previous_end: Option<usize>,
    opening: ListOpening<'text>,
}

impl<'text> ListReader<'text> {
    pub fn new(text: &'text str) -> Self {
        Self { text, previous_end: None, opening: ListOpening::default() }
    }

    /// `reference` must be the file's next.
    pub fn advance_to(&mut self, reference: &Reference) -> ListOpening<'text> {
        let start = reference.offset as usize;
        let earliest = self.text.floor_char_boundary(start.saturating_sub(LOOK_BACK));
        let near_previous_end = self.previous_end.filter(|end| *end >= earliest);
        let before = self.text.get(near_previous_end.unwrap_or(earliest)..start).unwrap_or_default();
        if near_previous_end.is_none() || !continues_list(before) {
            self.opening = ListOpening { start, ticket: ticket_at_end(before) };
        }
        let written = self.text[start..].chars().take((reference.span.end - reference.span.start) as usize);
        self.previous_end = Some(start + written.map(char::len_utf8).sum::<usize>());
        self.opening
    }
}

fn continues_list(between: &str) -> bool {
    between.replace("and", "").replace("through", "").chars().all(|c| " ,/&+.…–-〜～~、".contains(c))
}

/// A bare number is no ticket, or `returns 404 (AC-1)` would have one.
fn ticket_at_end(text: &str) -> Option<&str> {
    static TICKET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:#|(?i-u:issue|bug|ticket|story|spec)[ _-]?)([0-9]+)[a-z]?[ \t(),:/*`_—–-]*$").expect("valid")
    });
    let number = TICKET.captures(text)?.get(1)?;
    Some(number.as_str())
}
