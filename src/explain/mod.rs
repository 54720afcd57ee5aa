//! The answer to `why`: what counted, what did not, and the reason for each.

mod account;
mod topic;

pub use account::{Account, explain};
pub use topic::Topic;
