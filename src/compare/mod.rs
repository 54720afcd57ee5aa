//! What a change did: which findings are new, and what it made stale, weaker or someone else's.

mod comparison;
mod drift;
mod history;
mod pairing;
mod relaxed_settings;
mod short_cut;
#[cfg(test)]
mod tests;
mod weakening;

pub use comparison::{BaseOutcome, compare};
pub use pairing::InstancePairs;
pub use short_cut::can_raise_nothing;
