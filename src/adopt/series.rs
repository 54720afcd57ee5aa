//! Which of the things that a repository numbers are its criteria, as against its decisions, tasks and business rules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::id_pattern::{self, KIRO_STEM, stem_of};
use super::lookalikes;
use super::page_kind::PageKind;
use super::survey::SurveyedPage;
use crate::config::Role;
use crate::ids::{Dialect, Grammar};
use crate::index::Project;
use crate::spec::Criterion;
use crate::suite::References;

/// Stems that number other things.
#[rustfmt::skip]
const NOT_CRITERIA: &[&str] = &[
    "ADR", "TASK", "T", "BUG", "D", "DEC", "OQ", "Q", "CVE", "CWE", "RFC", "CHK", "UTF", "SHA", "AES", "ISO", "P", "V",
    "H", "M", "PR", "ISSUE", "RISK", "GH", "S",
];

/// The IDs that share a stem, such as `AC` or `FR`, and how much the repository uses them.
#[derive(Default)]
pub struct Series {
    pub pages: usize,
    pub criteria: usize,
    /// How many test files cite it. This is counted only where it could decide something.
    pub citing_files: usize,
    /// Its first ID, and where that is.
    pub example: String,
}

/// Some series, each under its stem.
type SeriesByStem = BTreeMap<String, Series>;

/// Leaves each page only the series that are criteria. Returns the others of more than one ID, the largest first.
pub fn keep_criteria(pages: &mut [SurveyedPage], project: &Project) -> Result<Vec<(String, Series)>> {
    let uses_spec_kit = pages.iter().any(is_of_spec_kit);
    let mut chosen: Vec<String> = Vec::new();
    let mut seen = SeriesByStem::new();
    // The likeliest kind of page decides. The next kind is asked only if that has no series of criteria.
    for kind in [PageKind::Spec, PageKind::Other, PageKind::Derived] {
        let voters: Vec<&SurveyedPage> = pages.iter().filter(|page| page.kind == kind && has_a_vote(page)).collect();
        let (credible, doubtful): (SeriesByStem, SeriesByStem) = measure(&voters, project)?
            .into_iter()
            .partition(|(stem, series)| kind == PageKind::Spec || is_credible(stem, series, &voters));
        chosen = choose(&credible, uses_spec_kit);
        for (stem, series) in credible.into_iter().chain(doubtful) {
            seen.entry(stem).or_insert(series);
        }
        if !chosen.is_empty() {
            break;
        }
    }

    for page in pages {
        page.criteria.retain(|criterion| chosen.iter().any(|stem| stem == stem_of(&criterion.id)));
    }
    let mut others: Vec<(String, Series)> =
        seen.into_iter().filter(|(stem, series)| !chosen.contains(stem) && series.criteria > 1).collect();
    others.sort_by_key(|(_, series)| Reverse(series.criteria));
    Ok(others)
}

/// Spec Kit keeps its own files in `.specify`, and names a spec like `001-login/spec.md`.
fn is_of_spec_kit(page: &SurveyedPage) -> bool {
    let is_numbered = page.folder_name().split_once('-').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    page.path.starts_with(".specify/") || (page.file_name() == "spec.md" && is_numbered)
}

fn has_a_vote(page: &SurveyedPage) -> bool {
    !page.criteria.is_empty() && (page.kind == PageKind::Spec || page.numbers_from_one())
}

/// Every series on `pages`.
fn measure(pages: &[&SurveyedPage], project: &Project) -> Result<SeriesByStem> {
    let mut all = SeriesByStem::new();
    for page in pages {
        let mut stems_on_page = FxHashSet::default();
        for Criterion { id, line, .. } in &page.criteria {
            let stem = stem_of(id);
            let series = all.entry(stem.to_owned()).or_default();
            if series.criteria == 0 {
                series.example = format!("{id} at {}:{line}", page.path);
            }
            series.criteria += 1;
            if stems_on_page.insert(stem) {
                series.pages += 1;
            }
        }
    }
    // Counting citations reads every test, and a lone series on pages that are placed as specs does not need it.
    let is_in_doubt = all.len() > 1 || pages.iter().any(|page| page.kind != PageKind::Spec);
    if is_in_doubt {
        count_citing_files(&mut all, pages, project)?;
    }
    Ok(all)
}

fn count_citing_files(all: &mut SeriesByStem, pages: &[&SurveyedPage], project: &Project) -> Result<()> {
    let defined: FxHashSet<&str> = pages.iter().flat_map(|page| page.ids()).collect();
    let grammar = Grammar::new(id_pattern::ANY, Dialect::default())?;
    let stems_by_file = project.search(
        |path| project.config.layout.role(path) == Some(Role::Test),
        |_, text| Some(cited_stems(text, &grammar, &defined)),
    )?;
    for (_, stems) in stems_by_file {
        for stem in stems {
            all.entry(stem).or_default().citing_files += 1;
        }
    }
    Ok(())
}

/// The stems of the `defined` IDs that a test file cites.
fn cited_stems(text: &str, grammar: &Grammar, defined: &FxHashSet<&str>) -> FxHashSet<String> {
    let mut stems = FxHashSet::default();
    for reference in &References::scan(text, grammar).references {
        if defined.contains(reference.id.as_str()) {
            stems.insert(stem_of(&reference.id).to_owned());
        }
    }
    stems
}

/// Whether a series looks like criteria by its use or its wording. This is asked where `pages` are not placed as specs.
fn is_credible(stem: &str, series: &Series, pages: &[&SurveyedPage]) -> bool {
    if series.pages > 2 && series.citing_files > 2 {
        return true;
    }
    let all_criteria = pages.iter().flat_map(|page| &page.criteria);
    let criteria: Vec<&Criterion> = all_criteria.filter(|criterion| stem_of(&criterion.id) == stem).collect();
    lookalikes::reads_as_criteria(stem, &criteria)
}

/// The stems of the series that are criteria: Kiro's numbers, `AC` unless it is rare, and one more at most.
fn choose(all: &SeriesByStem, uses_spec_kit: bool) -> Vec<String> {
    let candidates: Vec<(&str, &Series)> = all
        .iter()
        .map(|(stem, series)| (stem.as_str(), series))
        .filter(|(stem, _)| !NOT_CRITERIA.contains(stem))
        .collect();
    let most_pages = candidates.iter().map(|(_, series)| series.pages).max().unwrap_or_default();
    let is_common = |series: &Series| 4 * series.pages >= most_pages || series.citing_files > 0;

    let mut chosen: Vec<&str> = Vec::new();
    if all.contains_key(KIRO_STEM) {
        chosen.push(KIRO_STEM);
    }
    if all.get("AC").is_some_and(is_common) {
        chosen.push("AC");
    }

    // Functional requirements come first, and then the series that is cited most.
    let prefers_fr = uses_spec_kit || all.get("FR").is_some_and(is_common);
    let best_other = candidates
        .into_iter()
        .filter(|(stem, _)| !chosen.contains(stem))
        .max_by_key(|(stem, series)| (prefers_fr && *stem == "FR", series.citing_files, series.criteria));
    if let Some((stem, series)) = best_other {
        let outweighs_chosen = chosen.iter().all(|rival| outweighs(series, &all[*rival]));
        if outweighs_chosen || (uses_spec_kit && stem == "FR") {
            chosen.push(stem);
        }
    }
    chosen.into_iter().map(str::to_owned).collect()
}

/// Whether `series` is on twice as many pages as `rival`, and is cited no less.
fn outweighs(series: &Series, rival: &Series) -> bool {
    series.pages >= 2 * rival.pages && series.citing_files >= rival.citing_files
}
