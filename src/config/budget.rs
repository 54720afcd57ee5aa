//! Refuses a config file that would cost too much to read.
//!
//! `serde_yaml`, which reads the settings, has no budget: deep brackets take it quadratic time, and it copies the value
//! of every alias. So `serde_saphyr` goes through the text first, keeping nothing.

use anyhow::{Result, bail};
use serde::de::IgnoredAny;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{DuplicateKeyPolicy, Error, MergeKeyPolicy};

pub const TOO_DEEP: &str = "it nests more than 128 deep; close its brackets, or flatten it";
pub const TOO_REPETITIVE: &str = "its aliases repeat too much; use fewer, or shorten what they stand for";

/// Levels below the top one.
const DEEPEST: usize = 128;
/// The most bytes, and the most values, that the file may come to with its aliases written out.
const LARGEST_EXPANSION: usize = 4 << 20;
/// So few that they cost nothing, however they nest.
const HARMLESS_BRACKETS: usize = 1_000;

pub fn check(text: &str) -> Result<()> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST + 1,
            flow_nesting_limit: HARMLESS_BRACKETS,
            max_total_scalar_bytes: LARGEST_EXPANSION,
            max_events: LARGEST_EXPANSION,
            max_nodes: LARGEST_EXPANSION,
            max_aliases: LARGEST_EXPANSION,
            max_anchors: LARGEST_EXPANSION,
            enforce_alias_anchor_ratio: false,
        },
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        merge_keys: MergeKeyPolicy::AsOrdinary,
        with_snippet: false,
    };
    let Err(error) = serde_saphyr::from_str_with_options::<IgnoredAny>(text, options) else { return Ok(()) };
    match error.original_error() {
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => bail!(TOO_DEEP),
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => bail!(TOO_REPETITIVE),
        // The two libraries differ a little on what is YAML. Where it is safe, the one that reads the file decides.
        _ if is_harmless(text) => Ok(()),
        other => bail!("{other}"),
    }
}

/// Whether `text` has few brackets, and nothing that could be an anchor.
fn is_harmless(text: &str) -> bool {
    let starts_with_name = |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    text.matches(['[', '{']).count() <= HARMLESS_BRACKETS && !text.split('&').skip(1).any(starts_with_name)
}
