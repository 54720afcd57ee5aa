//! Ticket numbers in front of references, as in `#1744 AC-7`.

use std::sync::LazyLock;

use regex::Regex;

use crate::suite::references::Reference;

/// How many bytes before a reference are searched.
const LOOK_BACK: usize = 40;

/// Follows the references of a file in order, since all of a list share the ticket in front of its first.
pub struct TicketReader<'text> {
    text: &'text str,
    previous_end: usize,
    ticket: Option<&'text str>,
}

impl<'text> TicketReader<'text> {
    pub fn new(text: &'text str) -> Self {
        Self { text, previous_end: 0, ticket: None }
    }

    /// The ticket of `reference`, which must be the file's next.
    pub fn advance_to(&mut self, reference: &Reference) -> Option<&'text str> {
        let start = reference.offset as usize;
        let search_start = self.text.floor_char_boundary(start.saturating_sub(LOOK_BACK)).max(self.previous_end);
        let before = self.text.get(search_start..start).unwrap_or_default();
        if !continues_list(before) {
            self.ticket = ticket_at_end(before);
        }
        // The `2` of `AC-1/2` is shorter than its ID.
        let longest = self.text[start..].bytes().take(reference.id.len());
        self.previous_end = start + longest.take_while(|c| c.is_ascii_alphanumeric() || b"-_.".contains(c)).count();
        self.ticket
    }
}

fn continues_list(between: &str) -> bool {
    between.replace("and", "").chars().all(|c| " ,/&+.…–-〜～~、".contains(c))
}

/// A bare number is no ticket, or `returns 404 (AC-1)` would have one.
fn ticket_at_end(text: &str) -> Option<&str> {
    static TICKET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:#|(?i-u:issue|bug|ticket|story|spec)[ _-]?)([0-9]+)[a-z]?[ \t(),:/*`_—–-]*$").expect("valid")
    });
    let number = TICKET.captures(text)?.get(1)?;
    Some(number.as_str())
}
