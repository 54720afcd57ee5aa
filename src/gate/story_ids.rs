//! Tells the ID of a story's criterion, such as `US-004.3`, from other words of that shape, such as `GPL-3.0`.

use rustc_hash::FxHashSet;

use super::specs::Specs;
use crate::ids::Dialect;

/// What the IDs of a project's stories look like. Teams choose their own letters, so no pattern can know them.
#[derive(Default)]
pub struct StoryIds<'p> {
    /// False unless a method reads stories.
    are_in_use: bool,
    /// The `US` of `US-004.3`.
    stems: FxHashSet<&'p str>,
    /// The `US-004` of `US-004.3`.
    stories: FxHashSet<&'p str>,
}

impl<'p> StoryIds<'p> {
    pub fn new(specs: &Specs<'p>, dialect: Dialect) -> Self {
        let mut story_ids = Self { are_in_use: dialect.spellings.ac_numbers, ..Self::default() };
        if story_ids.are_in_use {
            for (story, _) in specs.criteria.iter().filter_map(|criterion| criterion.id().rsplit_once('.')) {
                story_ids.stems.insert(stem(story));
                story_ids.stories.insert(story);
            }
        }
        story_ids
    }

    /// Whether `id`, which no criterion has, was not meant as one's: it is a whole story, or no story has its letters.
    pub fn is_other_word(&self, id: &str) -> bool {
        let has_story_shape = self.are_in_use && id.contains('.') && !matches!(stem(id), "" | "AC");
        has_story_shape && (self.stories.contains(id) || !self.stems.contains(stem(id)))
    }
}

fn stem(id: &str) -> &str {
    id.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}
