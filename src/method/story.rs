//! What BMAD, Backlog.md, AI-DLC and plain stories share: criteria that are items under an "Acceptance criteria" label.
//!
//! `parts` finds the labels and the stories, `items` the criteria below each label, and `numbering` their IDs.
//! `spec::listed`, which reads issues too, says where a label's section ends and what is an item without a number.

mod headings;
mod items;
mod label;
mod numbering;
mod parts;
mod status;

use rustc_hash::{FxHashMap, FxHashSet};

use super::page::{PageDetails, PageInput, PageReading};
use crate::markdown::Line;
use crate::spec::listed;
pub use headings::story_number;
use items::Item;
pub use numbering::{IDS_OF_ONE_STORY, IDS_OF_SEVERAL_STORIES};
pub use status::{StatusWords, field, front_matter_value, stated_status};

/// How a method lays out its stories.
#[derive(Clone, Copy, PartialEq)]
pub enum PageForm {
    /// A page is one story.
    OneStory,
    /// A page is one story, or has several under headings such as `US-004`.
    Stories,
    /// The same, but a label such as `AC1.2.3` is the ID even where the page has one story.
    Intent,
}

/// The criteria of a page, and the line of its first label. The caller gives it a name.
pub fn read(page: &PageInput<'_>, form: PageForm) -> PageReading {
    let lines: Vec<Line> = page.lines.iter().map(|&line| line.clone()).collect();
    let lines = listed::with_tight_items(&lines);
    let outline = headings::Outline::of(&lines, form);
    let sections = parts::criteria_sections(&lines, &outline, form);

    let mut items: Vec<Item> = sections.iter().flat_map(|section| items::read(section, page.labelled)).collect();
    let stories_with_items: FxHashSet<Option<&str>> = items.iter().map(|item| outline.story_at(item.line)).collect();
    for (story, body) in outline.stories(&lines) {
        if !stories_with_items.contains(&Some(story)) {
            items.extend(items::read_without_label(body, page.labelled));
        }
    }
    items.sort_by_key(|item| item.line);

    let mut items_by_story: FxHashMap<Option<&str>, Vec<Item>> = FxHashMap::default();
    for item in items {
        items_by_story.entry(outline.story_at(item.line)).or_default().push(item);
    }
    let mut stories: FxHashSet<&str> = items_by_story.keys().flatten().copied().collect();
    stories.extend(sections.iter().filter_map(|section| outline.story_at(section.label.number)));
    let has_several = stories.len() > 1;

    let mut near_misses = Vec::new();
    let mut criteria = Vec::new();
    if has_several {
        near_misses = parts::empty_stories(&sections, &outline, |story| items_by_story.contains_key(&Some(story)));
        // Outside the stories, `Acceptance criteria: Given/When/Then` says how they are written.
        let label_lines: FxHashSet<u32> = sections.iter().map(|section| section.label.number).collect();
        items_by_story.entry(None).or_default().retain(|item| !label_lines.contains(&item.line));
        for (story, items) in items_by_story {
            criteria.extend(numbering::criteria(items, story, true));
        }
    } else {
        let mut items: Vec<Item> = items_by_story.into_values().flatten().collect();
        items.sort_by_key(|item| item.line);
        criteria = numbering::criteria(items, None, form == PageForm::Intent);
    }
    criteria.sort_by_key(|criterion| criterion.line);
    let criteria_heading = sections.first().map(|section| section.label.number);
    PageReading { criteria, near_misses, details: PageDetails { criteria_heading, ..PageDetails::default() } }
}

/// `4.2` and `4-2`, given either.
pub fn keys_of_number(number: &str) -> Vec<String> {
    let mut keys = vec![number.replace('-', "."), number.replace('.', "-")];
    keys.dedup();
    keys
}
