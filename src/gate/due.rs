//! When a criterion must have a test.

use crate::config::Settings;
use crate::method::{MethodCriterion, Progress, Stage};

/// Whether a criterion is due, and what decides that.
#[derive(Clone, Copy)]
pub struct Dueness<'p> {
    pub is_due: bool,
    pub cause: DueCause<'p>,
}

/// What makes a criterion due, or keeps it from being so.
#[derive(Clone, Copy)]
pub enum DueCause<'p> {
    /// A phase that the command line, the settings or the front matter gives; or that none is given.
    Phase,
    /// Its method's own record.
    Record(Progress<'p>),
    /// It is marked `(planned)`.
    Planned,
    /// `kinds` does not list its kind.
    Kind,
}

impl<'p> Dueness<'p> {
    /// A `phase` that is given overrides the method's record. `progress` is that of the criterion's instance.
    pub(super) fn of(
        criterion: &MethodCriterion<'p>,
        phase: Option<&str>,
        progress: Option<Progress<'p>>,
        settings: &Settings,
    ) -> Self {
        if criterion.definition.planned {
            return Self { is_due: false, cause: DueCause::Planned };
        }
        if !settings.gates(criterion.definition.kind) {
            return Self { is_due: false, cause: DueCause::Kind };
        }
        let (dueness, phase) = match (phase, criterion.progress.or(progress)) {
            (Some(phase), _) => (Self { is_due: settings.is_due(phase), cause: DueCause::Phase }, phase),
            (None, Some(progress)) => (
                Self { is_due: is_due_at(progress.stage, settings), cause: DueCause::Record(progress) },
                progress.stage.phase(),
            ),
            (None, None) => return Self { is_due: true, cause: DueCause::Phase },
        };
        if dueness.is_due || phase != Stage::Implementation.phase() {
            return dueness;
        }
        match criterion.claim.or(criterion.open_task) {
            Some(task) => Self { is_due: criterion.claim.is_some(), cause: DueCause::Record(task) },
            None => dueness,
        }
    }

    /// Whether its method says that the work was given up, so that it will never be due.
    pub fn is_abandoned(&self) -> bool {
        matches!(self.cause, DueCause::Record(progress) if progress.stage == Stage::Abandoned)
    }

    /// Why, where it is more than a phase. It completes "it is due, as …" or "it is not yet due, as …".
    pub fn reason(&self) -> Option<String> {
        match self.cause {
            DueCause::Phase => None,
            DueCause::Record(progress) => Some(progress.describe()),
            DueCause::Planned => Some("it is marked `(planned)`".to_owned()),
            DueCause::Kind => Some("`kinds` does not list its kind".to_owned()),
        }
    }
}

/// A stage is the phase of its name, where `phases` lists that. Otherwise only finished work is due.
pub fn is_due_at(stage: Stage, settings: &Settings) -> bool {
    if settings.phases().contains(&stage.phase()) { settings.is_due(stage.phase()) } else { stage == Stage::Testing }
}
