//! The answer to `why`: what counted, what did not, and the reason for each.

mod account;
mod reliance;
mod topic;

pub use account::{Account, explain};
pub use reliance::{Reliance, RestingCriterion, reliance};
pub use topic::Topic;
