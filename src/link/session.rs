//! A person's way through the proposals: what is being asked, and what has been accepted.

use rustc_hash::FxHashSet;

use super::choice::Choice;
use super::proposal::{CriterionProposal, InstanceProposal, Proposals};
use crate::finding::CriterionIndex;

/// One question.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Whose are this file's references? All its parts are accepted or none, as each part ends where the next starts.
    File(&'a [InstanceProposal]),
    /// Which tests check this criterion?
    Criterion(&'a CriterionProposal),
}

/// What a key asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Accept what is shown, and go on.
    Accept,
    /// Accept what is shown or take that back, and stay, since several tests may check one criterion.
    Toggle,
    Next,
    Back,
    /// Show the candidate at this position.
    Show(usize),
    ShowPrevious,
    ShowNext,
    /// Move the code by this many lines.
    Scroll(isize),
    Quit,
}

/// The questions, files first, and the answers so far.
pub struct Session<'a> {
    steps: Vec<Step<'a>>,
    /// For each step, the positions of the accepted candidates. A file has the one candidate 0.
    accepted: Vec<Vec<usize>>,
    /// Past the last step when the session is over.
    position: usize,
    /// The candidate whose code is shown.
    pub shown: usize,
    /// How many lines of that code are scrolled away.
    pub scrolled: usize,
}

impl<'a> Session<'a> {
    pub fn new(proposals: &'a Proposals) -> Self {
        let mut steps: Vec<Step<'a>> = proposals.files.iter().map(|parts| Step::File(parts)).collect();
        steps.extend(
            proposals.criteria.iter().filter(|criterion| !criterion.candidates.is_empty()).map(Step::Criterion),
        );
        Self { accepted: vec![Vec::new(); steps.len()], steps, position: 0, shown: 0, scrolled: 0 }
    }

    /// None when the session is over.
    pub fn step(&self) -> Option<Step<'a>> {
        self.steps.get(self.position).copied()
    }

    pub fn is_accepted(&self, candidate: usize) -> bool {
        self.accepted[self.position].contains(&candidate)
    }

    /// The number of this question, how many there are, and how many have an accepted answer.
    pub fn progress(&self) -> (usize, usize, usize) {
        let asked = self.asked();
        let answered = asked.iter().filter(|&&step| !self.accepted[step].is_empty()).count();
        (asked.partition_point(|&step| step <= self.position), asked.len(), answered)
    }

    pub fn act(&mut self, action: Action) {
        let candidates = match self.step() {
            Some(Step::Criterion(criterion)) => criterion.candidates.len(),
            _ => 1,
        };
        let is_accepted = self.is_accepted(self.shown);
        let accepted = &mut self.accepted[self.position];
        match action {
            Action::Toggle if is_accepted => accepted.retain(|&candidate| candidate != self.shown),
            Action::Toggle => accepted.push(self.shown),
            Action::Accept => {
                accepted.extend(if is_accepted { None } else { Some(self.shown) });
                self.act(Action::Next);
            }
            Action::Next => {
                let next = self.asked().into_iter().find(|&step| step > self.position);
                self.go_to(next.unwrap_or(self.steps.len()));
            }
            Action::Back => {
                let Some(previous) = self.asked().into_iter().rfind(|&step| step < self.position) else { return };
                // Going back takes the answer back, so that the next key decides afresh.
                let answer = std::mem::take(&mut self.accepted[previous]);
                self.go_to(previous);
                self.show(answer.first().copied().unwrap_or(0));
            }
            Action::Show(candidate) if candidate < candidates => self.show(candidate),
            Action::Show(_) => {}
            Action::ShowPrevious => self.show((self.shown + candidates - 1) % candidates),
            Action::ShowNext => self.show((self.shown + 1) % candidates),
            Action::Scroll(lines) => self.scrolled = self.scrolled.saturating_add_signed(lines),
            Action::Quit => self.go_to(self.steps.len()),
        }
    }

    pub fn choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (step, accepted) in self.steps.iter().zip(&self.accepted) {
            for &candidate in accepted {
                match step {
                    Step::File(parts) => choices.extend(parts.iter().map(InstanceProposal::choice)),
                    Step::Criterion(criterion) => choices.push(criterion.choice(&criterion.candidates[candidate])),
                }
            }
        }
        choices
    }

    /// The positions of the steps that are worth asking: not a criterion that an accepted file cites.
    fn asked(&self) -> Vec<usize> {
        let mut settled: FxHashSet<CriterionIndex> = FxHashSet::default();
        let mut asked = Vec::new();
        for (position, step) in self.steps.iter().enumerate() {
            match step {
                Step::File(parts) if !self.accepted[position].is_empty() => {
                    settled.extend(parts.iter().flat_map(|part| &part.references).map(|reference| reference.criterion));
                }
                Step::Criterion(criterion) if settled.contains(&criterion.index) => continue,
                _ => {}
            }
            asked.push(position);
        }
        asked
    }

    fn go_to(&mut self, position: usize) {
        self.position = position;
        self.show(0);
    }

    fn show(&mut self, candidate: usize) {
        self.shown = candidate;
        self.scrolled = 0;
    }
}
