//! What a change did: which findings are new, and what it made stale, weaker or someone else's.

mod comparison;
mod criterion_pairs;
mod drift;
mod file_pairs;
mod gaps;
mod gist;
mod given_ids;
mod history;
mod instance_pairs;
mod pairing;
mod relaxed_settings;
mod renumbering;
mod short_cut;
mod test_pairs;
#[cfg(test)]
mod tests;
mod weakening;

pub use comparison::{BaseOutcome, Fork, compare};
pub use gist::Gist;
pub use instance_pairs::InstancePairs;
pub use pairing::Pairs;
pub use renumbering::{OutdatedCitation, OutdatedTest, outdated_tests};
pub use short_cut::can_raise_nothing;
