//! Specs that would share a name, which the settings that `init` writes must never give.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::discovery::Candidate;
use super::page_kind;
use crate::config::Settings;
use crate::gate::{Instance, Specs};
use crate::text::split_path;

/// Of each set of instances with one name, all but the one that is likeliest to be current.
pub fn surplus<'s, 'p>(specs: &'s Specs<'p>) -> Vec<&'s Instance<'p>> {
    let mut surplus = Vec::new();
    for instance in &specs.instances {
        let namesakes = specs.named(instance.name);
        if namesakes.len() > 1 && namesakes[0] == instance.index {
            let mut likeliest_first: Vec<&Instance<'_>> = namesakes.iter().map(|&index| &specs[index]).collect();
            likeliest_first.retain(|namesake| namesake.name == instance.name);
            likeliest_first.sort_by_key(|it| (page_kind::is_shelved(&it.file.path), Reverse(it.criteria.len())));
            surplus.extend(likeliest_first.into_iter().skip(1));
        }
    }
    surplus.sort_by_key(|instance| &instance.file.path);
    surplus
}

/// The ways to read part of `specs` in which no two share a name: one for each folder of specs.
pub fn candidates(specs: &Specs<'_>, settings: &Settings) -> Vec<Candidate> {
    let mut by_glob: BTreeMap<String, Candidate> = BTreeMap::new();
    for instance in &specs.instances {
        let (folder, name) = split_path(&instance.file.path);
        let (above, folder_name) = split_path(folder);
        let glob = if folder_name == instance.name && !above.is_empty() {
            format!("{}/*/{}", globset::escape(above), globset::escape(name))
        } else {
            format!("{}/*.md", globset::escape(folder)).trim_start_matches('/').to_owned()
        };
        let candidate = by_glob.entry(glob.clone()).or_insert_with(|| Candidate {
            method: settings.method.first().copied(),
            globs: vec![glob],
            criteria: 0,
            pages: 0,
        });
        candidate.criteria += instance.criteria.len();
        candidate.pages += 1;
    }
    by_glob.into_values().collect()
}
