//! Runs the readers of citations over a file.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::markers::{Directive, Markers};
use super::qualifier::Qualifier;
use super::reference::Reference;
use super::stock_lines::{self, StockLine};
use super::written::WrittenId;
use super::{ac_numbers, kiro, plain, shorthand, story_scenarios, test_names, titles};
use crate::ids::{Grammar, split_number};
use crate::suite::modules::ModuleLine;
use crate::text::{self, Digest, LineCounter};

/// Everything that one test file cites. Finding it takes no parser, so it is known for every test file.
#[derive(Debug, Serialize, Deserialize)]
pub struct References {
    /// Of the text that was scanned.
    pub digest: Digest,
    /// In file order.
    pub references: Box<[Reference]>,
    /// In file order.
    pub directives: Box<[Directive]>,
    /// In file order. Empty unless a method is set.
    pub stock_lines: Box<[StockLine]>,
    /// What it would bring into its crate, if it is Rust.
    pub modules: Box<[ModuleLine]>,
}

impl References {
    pub fn scan(text: &str, grammar: &Grammar) -> Self {
        let markers = Markers::scan(text);
        let mut lines = LineCounter::new(text);
        let ids = read_ids(text, grammar);
        let mut references = Vec::with_capacity(ids.len());
        for id in ids {
            let reference = id.into_reference(text, &mut lines);
            if !markers.is_ignored(reference.line) {
                references.push(reference);
            }
        }
        let stock_lines =
            if grammar.dialect.has_method { stock_lines::scan(text, &references) } else { Box::default() };
        Self {
            digest: text::digest(text),
            stock_lines,
            modules: ModuleLine::scan(text),
            references: references.into(),
            directives: markers.directives.into(),
        }
    }

    /// The last directive above `reference`.
    pub fn directive_over(&self, reference: &Reference) -> Option<&Directive> {
        let above = self.directives.partition_point(|directive| directive.line < reference.line);
        self.directives[..above].last()
    }
}

/// What every reader that `grammar` turns on finds, in file order.
fn read_ids<'text>(text: &'text str, grammar: &Grammar) -> Vec<WrittenId<'text>> {
    // These spellings may follow an instance's name, and may start a list or a range.
    let spellings = grammar.dialect.spellings;
    let mut ids = plain::read(text, grammar);
    if grammar.is_kiro() {
        ids.extend(kiro::read(text, grammar));
    }
    if spellings.requirement_numbers {
        ids.extend(kiro::read_after_names(text, grammar));
    }
    if spellings.story_scenarios {
        ids.extend(story_scenarios::read(text, grammar));
    }
    if spellings.ac_numbers {
        ids.extend(ac_numbers::read(text, grammar));
    }
    // The `AS2` of `US1/AS2` is only part of a citation. Of two readings of the same bytes, a method's knows the story.
    ids.reverse();
    ids.sort_by_key(|id| (id.bytes.start, Reverse(id.bytes.end)));
    ids.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
    add_qualifiers(&mut ids, text);

    if grammar.dialect.loose_references {
        ids = shorthand::expand(ids, text, grammar);
        ids.extend(test_names::read(text, grammar));
        ids.sort_by_key(|id| id.bytes.start);
    }
    if grammar.dialect.spellings.scenario_titles {
        ids.extend(titles::read(text));
        ids.sort_by_key(|id| id.bytes.start);
    }
    ids
}

fn add_qualifiers<'text>(ids: &mut [WrittenId<'text>], text: &'text str) {
    for index in 0..ids.len() {
        let (id, previous) = (&ids[index], ids[..index].last());
        if id.qualifier.word.is_empty() {
            ids[index].qualifier = qualifier_of(id, previous, text);
        }
    }
}

fn qualifier_of<'text>(
    id: &WrittenId<'text>,
    previous: Option<&WrittenId<'text>>,
    text: &'text str,
) -> Qualifier<'text> {
    let Some(head) = Qualifier::head(text, id.citation_start) else {
        return Qualifier::before(text, id.citation_start, previous.map(|previous| previous.bytes.end));
    };
    // `AC-1-AC-4` is a range, and has a head only if its first end does.
    let series = |id: &WrittenId<'_>| split_number(&id.id).map_or(String::new(), |(series, _)| series.to_owned());
    match previous {
        Some(first) if first.bytes.end + 1 == id.citation_start && series(first).ends_with(&series(id)) => {
            if first.qualifier.is_required { first.qualifier } else { Qualifier::default() }
        }
        _ => head,
    }
}
