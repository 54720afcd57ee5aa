//! Bounds on the settings, checked before the work that they bound.

use anyhow::{Result, bail};

use super::settings::Settings;

/// The YAML library's own limit. It applies that only after a scan whose time grows with the square of the depth.
const DEEPEST: usize = 128;
pub const TOO_DEEP: &str = "it nests more than 128 deep; close its brackets, or flatten it";
const LARGEST_FILE: u64 = 1 << 30;
const MOST_PHASES: usize = 100;
const MOST_GLOBS: usize = 10_000;
const LONGEST_PATTERN: usize = 4096;

pub fn check_text(text: &str) -> Result<()> {
    let mut depth: usize = 0;
    for bracket in text.matches(['[', '{', ']', '}']) {
        depth = if matches!(bracket, "[" | "{") { depth + 1 } else { depth.saturating_sub(1) };
        if depth > DEEPEST {
            bail!(TOO_DEEP);
        }
    }
    Ok(())
}

pub fn check_settings(settings: &Settings) -> Result<()> {
    if !(1..=LARGEST_FILE).contains(&settings.max_file_size) {
        bail!("traceability.max_file_size: expected a number of bytes from 1 to {LARGEST_FILE}");
    }
    if settings.phases().len() > MOST_PHASES {
        bail!("traceability.phases: list at most {MOST_PHASES}");
    }
    let of_instances = settings.instances.values().flat_map(|own| own.tests.items()).collect();
    for (key, patterns) in [
        ("requirements", settings.requirements.items()),
        ("tests", settings.tests.items()),
        ("exclude", settings.exclude.items()),
        ("results", settings.results.items()),
        ("instances", of_instances),
        ("id_pattern", vec![&settings.id_pattern]),
        ("alias_pattern", Vec::from_iter(settings.alias_pattern.as_deref())),
    ] {
        if patterns.len() > MOST_GLOBS {
            bail!("traceability.{key}: has over {MOST_GLOBS} globs; use fewer and wider ones");
        }
        if patterns.iter().any(|pattern| pattern.len() > LONGEST_PATTERN) {
            bail!("traceability.{key}: a pattern is over {LONGEST_PATTERN} bytes long; shorten it");
        }
    }
    Ok(())
}
