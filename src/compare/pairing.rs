//! Which instance and criterion of the base each one of the head used to be.

use rustc_hash::FxHashMap;

use crate::gate::{Graded, Outcome};
use crate::index::File;

pub struct Pairing<'a, 'b, 'h> {
    pub base: &'a Outcome<'b>,
    pub head: &'a Outcome<'h>,
    /// By index in the head, the index in the base; and the reverse.
    earlier: Vec<Option<usize>>,
    later: Vec<Option<usize>>,
}

impl<'a, 'b, 'h> Pairing<'a, 'b, 'h> {
    pub fn new(base: &'a Outcome<'b>, head: &'a Outcome<'h>) -> Self {
        let mut pairing =
            Self { base, head, earlier: vec![None; head.instances.len()], later: vec![None; base.instances.len()] };
        let by_path: FxHashMap<&str, usize> = base.instances.iter().map(|it| &*it.file.path).zip(0..).collect();
        let at_same_path = |at: usize| by_path.get(&*head.instances[at].file.path).copied();
        pairing.link(|_, at| at_same_path(at).filter(|&old| base.instances[old].name == head.instances[at].name));
        pairing.link(|so_far, at| {
            base.instances.named(head.instances[at].name).iter().copied().find(|&old| so_far.is_free(old))
        });
        pairing.link(|_, at| at_same_path(at));
        pairing.link_by_criteria();
        pairing
    }

    fn is_free(&self, old: usize) -> bool {
        self.later[old].is_none()
    }

    fn link(&mut self, choose: impl Fn(&Self, usize) -> Option<usize>) {
        for at in 0..self.earlier.len() {
            if let Some(old) =
                self.earlier[at].is_none().then(|| choose(self, at)).flatten().filter(|&old| self.is_free(old))
            {
                (self.earlier[at], self.later[old]) = (Some(old), Some(at));
            }
        }
    }

    /// An instance that vanished lives on in a new one that has at least half of its criteria.
    fn link_by_criteria(&mut self) {
        let (base, head) = (self.base, self.head);
        let mut vanished: FxHashMap<(&str, String), Vec<usize>> = FxHashMap::default();
        for graded in base.criteria.iter().filter(|graded| self.is_free(graded.instance)) {
            vanished
                .entry((&graded.criterion.id, graded.criterion.letters().collect()))
                .or_default()
                .push(graded.instance);
        }
        self.link(|so_far, at| {
            let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
            for criterion in head.instances[at].criteria().iter().filter(|_| !vanished.is_empty()) {
                let owners = vanished.get(&(criterion.id.as_str(), criterion.letters().collect()));
                owners.into_iter().flatten().for_each(|&old| *shared.entry(old).or_default() += 1);
            }
            let enough = shared
                .into_iter()
                .filter(|&(old, count)| so_far.is_free(old) && 2 * count >= base.instances[old].criteria().len());
            enough.max_by_key(|&(old, count)| (count, std::cmp::Reverse(old))).map(|(old, _)| old)
        });
    }

    pub fn earlier_instance(&self, in_head: usize) -> Option<usize> {
        self.earlier[in_head]
    }

    pub fn later_instance(&self, in_base: usize) -> Option<usize> {
        self.later[in_base]
    }

    /// The base's criterion with this instance and ID, however it was worded.
    pub fn earlier(&self, graded: &Graded<'h>) -> Option<&'a Graded<'b>> {
        Some(
            &self.base.criteria
                [self.base.instances[self.earlier[graded.instance]?].position_of(&graded.criterion.id)?],
        )
    }

    pub fn later(&self, graded: &Graded<'b>) -> Option<&'a Graded<'h>> {
        Some(&self.head.criteria[self.head.instances[self.later[graded.instance]?].position_of(&graded.criterion.id)?])
    }

    /// The same criterion in the base, if it was worded the same.
    pub fn unchanged(&self, graded: &Graded<'h>) -> Option<&'a Graded<'b>> {
        self.earlier(graded).filter(|earlier| earlier.criterion.reads_like(graded.criterion))
    }

    /// Whether the base has this file of the head, with the same text.
    pub fn is_untouched(&self, file: &File) -> anyhow::Result<bool> {
        Ok(self.base.project.digest(&file.path)? == file.facts.digest())
    }
}
