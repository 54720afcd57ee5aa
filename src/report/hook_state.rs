//! Whether a clone's hooks would stop anything.

use crate::config::{Policy, Settings};

/// Where one hook stands.
#[derive(Clone)]
pub enum HookState {
    /// git runs acgate, through this script or hook manager.
    InForce { through: String },
    /// The settings turn it off, which is the team's choice.
    TurnedOff { setting: &'static str },
    /// git does not run acgate, or takes no notice of it.
    Idle { cause: String, fix: String },
}

impl HookState {
    pub fn idle(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Idle { cause: cause.into(), fix: fix.into() }
    }

    pub fn is_in_force(&self) -> bool {
        matches!(self, Self::InForce { .. })
    }
}

/// Both hooks.
pub struct HookStates {
    pub pre_commit: HookState,
    pub pre_push: HookState,
}

impl HookStates {
    /// A hook whose policy is `off` stops nothing, however it is installed.
    pub fn under(mut self, settings: &Settings) -> Self {
        if settings.hooks.pre_commit == Policy::Off {
            self.pre_commit = HookState::TurnedOff { setting: "hooks.pre-commit" };
        }
        if settings.hooks.pre_push == Policy::Off {
            self.pre_push = HookState::TurnedOff { setting: "hooks.pre-push" };
        }
        self
    }

    pub fn by_name(&self) -> [(&'static str, &HookState); 2] {
        [("pre-commit", &self.pre_commit), ("pre-push", &self.pre_push)]
    }
}
