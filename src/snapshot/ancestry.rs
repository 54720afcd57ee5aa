//! Which commits a change builds on, and where those parted. Each answer takes one walk of the history.

use std::collections::BTreeSet;

use anyhow::Result;
use git2::Oid;
use rustc_hash::{FxHashMap, FxHashSet};

use super::repository::Repository;

/// A commit at which some of a merge's bases parted.
pub struct ForkPoint {
    pub commit: Oid,
    /// The positions of the bases that have it in their history.
    pub bases: Vec<usize>,
}

/// The bases that a commit is an ancestor of, as far as its children tell.
#[derive(Default)]
struct Descendants {
    bases: BTreeSet<usize>,
    /// The most that any one child leads to.
    most_through_one_child: usize,
}

impl Repository {
    /// Whether `commit` is `tip`, or is in its history.
    pub fn holds(&self, tip: Oid, commit: Oid) -> Result<bool> {
        // A shallow clone may know a parent by its name alone.
        if tip == commit || self.parents_of(tip)?.contains(&commit) {
            return Ok(true);
        }
        Ok(self.has(commit) && self.git.merge_base(tip, commit)? == Some(commit))
    }

    /// For each tip that no remote has, its bases: the pushed commits where its unpushed history starts.
    /// A branch has one base. One that has merged other pushed branches may have several.
    pub fn pushed_bases(&self, tips: &[Oid], pushed: &[Oid]) -> Result<FxHashMap<Oid, Vec<Oid>>> {
        // A run of commits with no merge has the bases of its first commit, which stands for it.
        let mut run_starts: FxHashMap<Oid, Oid> = FxHashMap::default();
        let mut parents_of_runs: FxHashMap<Oid, Vec<Oid>> = FxHashMap::default();
        for (commit, parents) in self.git.unpushed(tips, pushed)? {
            // Parents come first, so a parent that is not in the map has been pushed.
            if let [parent] = parents[..]
                && let Some(&start) = run_starts.get(&parent)
            {
                run_starts.insert(commit, start);
            } else {
                let parents = parents.iter().map(|parent| *run_starts.get(parent).unwrap_or(parent)).collect();
                parents_of_runs.insert(commit, parents);
                run_starts.insert(commit, commit);
            }
        }

        let mut bases_of_runs: FxHashMap<Oid, Vec<Oid>> = FxHashMap::default();
        let mut bases_of_tips = FxHashMap::default();
        for tip in tips {
            let Some(&start) = run_starts.get(tip) else { continue };
            let bases = match bases_of_runs.get(&start) {
                Some(bases) => bases.clone(),
                None => self.newest(ends_of_graph(start, &parents_of_runs))?,
            };
            bases_of_runs.insert(start, bases.clone());
            bases_of_tips.insert(*tip, bases);
        }
        Ok(bases_of_tips)
    }

    fn newest(&self, commits: Vec<Oid>) -> Result<Vec<Oid>> {
        if commits.len() < 2 {
            return Ok(commits);
        }
        let mut newest = self.git.independent(&commits)?;
        newest.sort();
        Ok(newest)
    }

    /// The merge bases of any two of `bases`.
    pub fn fork_points(&self, bases: &[Oid]) -> Result<Vec<ForkPoint>> {
        let mut forks = Vec::new();
        if bases.len() < 2 {
            return Ok(forks);
        }
        let common = self.git.common_ancestors(bases)?;
        forks.extend(common.iter().map(|&commit| ForkPoint { commit, bases: (0..bases.len()).collect() }));
        if bases.len() == 2 {
            return Ok(forks);
        }

        let mut pending: FxHashMap<Oid, Descendants> = FxHashMap::default();
        for (position, base) in bases.iter().enumerate() {
            pending.entry(*base).or_default().bases.insert(position);
        }
        for (commit, parents) in self.git.commits_since(bases, &common)? {
            let Descendants { bases, most_through_one_child } = pending.remove(&commit).unwrap_or_default();
            for parent in parents {
                let of_parent = pending.entry(parent).or_default();
                of_parent.bases.extend(&bases);
                of_parent.most_through_one_child = of_parent.most_through_one_child.max(bases.len());
            }
            if bases.len() > most_through_one_child.max(1) {
                forks.push(ForkPoint { commit, bases: Vec::from_iter(bases) });
            }
        }
        Ok(forks)
    }
}

/// The commits that `start` leads to, and that `parents_of` does not list.
fn ends_of_graph(start: Oid, parents_of: &FxHashMap<Oid, Vec<Oid>>) -> Vec<Oid> {
    let mut ends = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![start];
    while let Some(commit) = pending.pop() {
        if !seen.insert(commit) {
            continue;
        }
        match parents_of.get(&commit) {
            Some(parents) => pending.extend(parents),
            None => ends.push(commit),
        }
    }
    ends
}
