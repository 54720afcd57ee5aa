//! Which criterion each item of a checklist means: by its ID, and otherwise by its wording.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expected::Expected;
use crate::ids::Grammar;
use crate::spec::claim::comparable;
use crate::spec::{Claim, Criterion, Reading};

/// An item's criterion, and the way of reading the item that fits it best.
pub struct ItemMatch<'c> {
    /// A position among the expected criteria. None if the item means none of them.
    pub expected: Option<usize>,
    pub reading: Reading<'c>,
    /// Whether the item has the criterion's wording, or gives none.
    pub reads_alike: bool,
}

pub fn match_items<'c>(claims: &[&'c Claim], criteria: &[Expected<'_>], grammar: &'c Grammar) -> Vec<ItemMatch<'c>> {
    let mut matcher = ItemMatcher::new(criteria);
    let mut matches = Vec::new();
    for claim in claims {
        let matched = matcher.match_item(claim, grammar);
        matcher.taken.extend(matched.expected);
        matches.push(matched);
    }
    matches
}

/// The expected criteria, by what an item may say of them. Every number is a position in `criteria`, and lists ascend.
struct ItemMatcher<'a> {
    criteria: &'a [Expected<'a>],
    by_id: FxHashMap<&'a str, Vec<usize>>,
    /// The instance is None for a criterion of an issue.
    by_instance_and_id: FxHashMap<(Option<&'a str>, &'a str), Vec<usize>>,
    by_wording: FxHashMap<String, Vec<usize>>,
    /// Those that an earlier item means.
    taken: FxHashSet<usize>,
}

impl<'a> ItemMatcher<'a> {
    fn new(criteria: &'a [Expected<'a>]) -> Self {
        let mut matcher = Self {
            criteria,
            by_id: FxHashMap::default(),
            by_instance_and_id: FxHashMap::default(),
            by_wording: FxHashMap::default(),
            taken: FxHashSet::default(),
        };
        for (position, expected) in criteria.iter().enumerate() {
            matcher.by_id.entry(&expected.definition.id).or_default().push(position);
            let name = (expected.instance_name(), expected.definition.id.as_str());
            matcher.by_instance_and_id.entry(name).or_default().push(position);
            for wording in wordings(expected.definition) {
                matcher.by_wording.entry(wording).or_default().push(position);
            }
        }
        matcher
    }

    fn match_item<'c>(&self, claim: &'c Claim, grammar: &'c Grammar) -> ItemMatch<'c> {
        let with_its_id = self.with_id_of(claim);
        // Of the readings that are some criterion's wording, the longest.
        let mut best: Option<(usize, ItemMatch<'c>)> = None;
        for reading in claim.readings(grammar) {
            let wording = comparable(&reading.wording);
            let Some(worded_alike) = self.by_wording.get(&wording) else { continue };
            let position = if with_its_id.is_empty() {
                // An item with an ID may have numbered a criterion that its issue left without one.
                let is_possible =
                    |&position: &usize| claim.id.is_none() || self.criteria[position].definition.id.is_empty();
                self.pick(worded_alike.iter().copied().filter(is_possible))
            } else {
                self.pick(with_its_id.iter().copied().filter(|position| worded_alike.binary_search(position).is_ok()))
            };
            let Some(position) = position else { continue };
            if best.as_ref().is_none_or(|(longest, _)| wording.len() > *longest) {
                best = Some((wording.len(), ItemMatch { expected: Some(position), reading, reads_alike: true }));
            }
        }
        if let Some((_, matched)) = best {
            return matched;
        }
        let reading = claim.readings(grammar).next().expect("an item has a usual reading");
        ItemMatch { expected: self.pick(with_its_id.iter().copied()), reads_alike: reading.wording.is_empty(), reading }
    }

    /// The criteria that have the item's ID, and its instance if it names one.
    fn with_id_of(&self, claim: &Claim) -> Vec<usize> {
        let Some(id) = &claim.id else { return Vec::new() };
        let positions = match &claim.instance {
            Some(name) => {
                [Some(name.as_str()), None].iter().find_map(|&own| self.by_instance_and_id.get(&(own, id.as_str())))
            }
            None => self.by_id.get(id.as_str()),
        };
        positions.cloned().unwrap_or_default()
    }

    /// Of criteria that fit alike, each item takes the next that is active.
    fn pick(&self, fitting: impl Iterator<Item = usize>) -> Option<usize> {
        fitting.min_by_key(|position| (self.criteria[*position].definition.retired, self.taken.contains(position)))
    }
}

/// An item may give the text alone, with its nested lines, or with the ID after it.
fn wordings(criterion: &Criterion) -> [String; 4] {
    let with_id = |text: &str| comparable(&format!("{text} ({})", criterion.id));
    let text = comparable(&criterion.text);
    [with_id(&criterion.text), with_id(&text), comparable(&criterion.wording()), text]
}
