//! The IDs that a test file cites, and the instance names written beside them.

use std::ops::Range;
use std::sync::LazyLock;

use compact_str::CompactString;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::{kiro, shorthand};
use crate::ids::Grammar;
use crate::text::{self, Digest, LineCounter, Span};

/// No file system allows a longer name.
const LONGEST_NAME: usize = 255;

#[derive(Debug, Serialize, Deserialize)]
pub struct References {
    pub digest: Digest,
    /// In file order, as are the directives.
    pub references: Box<[Reference]>,
    pub directives: Box<[Directive]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reference {
    pub id: CompactString,
    /// The word before `/`, `:` or `#`, which may name an instance. Empty when there is none.
    pub attached: CompactString,
    /// Whether `attached` can only be meant as an instance, as in `login/AC-1`.
    pub is_qualified: bool,
    pub form: ReferenceForm,
    pub line: u32,
    /// Where it is written on its line. For the `2` of `AC-1/2`, that is the `2`.
    pub span: Span,
    /// Where it starts in the file, in bytes.
    pub offset: u32,
}

/// How an ID came to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReferenceForm {
    Plain,
    /// Only by `references: loose`: the `2` of `AC-1/2`, a test's name, or with the instance of its list.
    Loose,
    /// Between the ends of a range, where a number may well be unused.
    Implied,
}

impl Reference {
    pub fn as_written(&self) -> String {
        if self.is_qualified { format!("{}/{}", self.attached, self.id) } else { self.id.to_string() }
    }
}

/// An `acgate-instance: NAME` line.
#[derive(Debug, Serialize, Deserialize)]
pub struct Directive {
    /// The rest of the line, since a name may hold spaces.
    pub rest: CompactString,
    pub line: u32,
}

impl Directive {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.rest
            .split(|c| !is_name_char(c))
            .map(|word| word.trim_end_matches(['.', '-']))
            .filter(|word| !word.is_empty())
    }

    /// The name if it is one word.
    pub fn first_word(&self) -> &str {
        let word = self.rest.trim_start_matches(['`', '"', '\'']).split(|c| !is_name_char(c)).next();
        word.unwrap_or_default().trim_end_matches(['.', '-'])
    }
}

impl References {
    /// The last directive above `reference`.
    pub fn directive_over(&self, reference: &Reference) -> Option<&Directive> {
        self.directives[..self.directives.partition_point(|directive| directive.line < reference.line)].last()
    }

    pub fn scan(text: &str, grammar: &Grammar) -> Self {
        let (ignored, directives) = markers(text);
        let mut found: Vec<(usize, Range<usize>)> = grammar.ids(text).map(|id| (id.start, id)).collect();
        if grammar.is_kiro() {
            found.extend(kiro::citations(text, grammar.dialect.loose_references));
            found.sort_by_key(|(_, id)| id.start);
        }
        let mut previous_end = None;
        let read = |(lead, id): (usize, Range<usize>)| {
            let follows_id = previous_end.replace(id.end).is_some_and(|end| end + 1 == lead);
            let attached = attached_word(&text[..lead]);
            let is_qualified = !attached.is_empty() && text[..lead].ends_with('/') && !follows_id;
            let (offset, form) = (id.start as u32, ReferenceForm::Plain);
            Reference {
                id: text[id].into(),
                attached: attached.into(),
                is_qualified,
                form,
                line: 0,
                span: Span::default(),
                offset,
            }
        };
        let mut references: Vec<Reference> = found.into_iter().map(read).collect();
        if grammar.dialect.loose_references {
            references = shorthand::expand(references, text, grammar);
        }
        let mut lines = LineCounter::new(text);
        references.retain_mut(|reference| {
            let (line, start) = lines.position_at(reference.offset as usize);
            reference.line = line;
            reference.span =
                Span { start, end: start + written_length(&text[reference.offset as usize..], &reference.id) };
            ignored.binary_search(&reference.line).is_err()
        });
        Self { digest: text::digest(text), references: references.into(), directives: directives.into() }
    }
}

/// How many characters at the start of `text` stand for `id`: the ID itself, or as far as its last number goes.
fn written_length(text: &str, id: &str) -> u32 {
    if text.starts_with(id) {
        return id.chars().count() as u32;
    }
    let bytes = &text.as_bytes()[..text.len().min(2 * id.len())];
    let letters = bytes.iter().take_while(|byte| !byte.is_ascii_digit()).count();
    let digits = bytes[letters..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    (letters + digits) as u32
}

/// The lines that hold `acgate-ignore`, and the directives on other lines.
fn markers(text: &str) -> (Vec<u32>, Vec<Directive>) {
    static PREFIX: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("acgate-i"));
    let (mut ignored, mut directives) = (Vec::new(), Vec::new());
    let mut lines = LineCounter::new(text);
    for start in PREFIX.find_iter(text.as_bytes()) {
        let (line, _) = lines.position_at(start);
        if text[start..].starts_with("acgate-ignore") {
            ignored.push(line);
        } else if let Some(rest) = text[start..].strip_prefix("acgate-instance:") {
            let rest: String = rest.chars().take_while(|c| *c != '\n').take(LONGEST_NAME).collect();
            let rest = rest.trim().trim_end_matches("*/").trim_end_matches("-->").trim_end();
            directives.push(Directive { rest: rest.into(), line });
        }
    }
    directives.retain(|directive| ignored.binary_search(&directive.line).is_err());
    (ignored, directives)
}

fn attached_word(before: &str) -> &str {
    let Some(before) = before.strip_suffix(['/', ':', '#']) else { return "" };
    let word = before.char_indices().rev().take(LONGEST_NAME).take_while(|(_, c)| is_name_char(*c));
    word.last().map_or("", |(start, _)| before[start..].trim_start_matches(['.', '-']))
}

fn is_name_char(c: char) -> bool {
    let is_combining_accent = ('\u{300}'..='\u{36f}').contains(&c);
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.') || is_combining_accent
}
