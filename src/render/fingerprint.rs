//! The names by which code hosts follow a finding from one run to the next.

use rustc_hash::FxHashMap;

use crate::finding::Finding;
use crate::report::Report;

/// Each finding, with a name that no other has and that outlives a move to another line.
pub fn fingerprinted(report: &Report) -> Vec<(&Finding, String)> {
    let mut times_seen: FxHashMap<String, usize> = FxHashMap::default();
    let mut named = Vec::new();
    for finding in &report.findings {
        let instance = finding.instance.as_deref().unwrap_or_default();
        let id = finding.id.as_deref().unwrap_or_default();
        let identity =
            [finding.rule.name(), &report.repository_path(finding), instance, id, &finding.subject].join("\0");
        let nth = times_seen.entry(identity.clone()).or_default();
        let hash = xxhash_rust::xxh3::xxh3_128(format!("{identity}\0{nth}").as_bytes());
        *nth += 1;
        named.push((finding, format!("{hash:032x}")));
    }
    named
}
