//! Reads every Markdown page as widely as acgate can, to learn which ones number something, and how.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::id_pattern::{self, stem_of};
use super::lookalikes;
use crate::config::{self, Settings};
use crate::ids::{Definitions, Dialect, Grammar, split_number};
use crate::index::Project;
use crate::spec::{Criterion, Document, Unlabelled};
use crate::suite::References;
use crate::text::split_path;

/// The series of Kiro's `2.1`, which has no letters.
pub const KIRO: &str = "";

#[rustfmt::skip]
const SPEC_WORDS: &[&str] = &[
    "spec", "specs", "specification", "specifications", "requirement", "requirements", "feature", "features", "story",
    "stories", "prd", "prds", "acceptance", "criteria", "openspec", "kiro", "aidlc",
];
/// Pages that discuss a spec's criteria and define none.
#[rustfmt::skip]
const DERIVED_NAMES: &[&str] = &[
    "readme", "index", "plan", "testing", "test-plan", "traceability", "traceability-matrix", "matrix", "coverage",
    "summary", "changelog", "contributing", "constitution", "claude", "todo", "roadmap", "quickstart",
];
/// The same, except directly in a folder of specs, where any of these may be a feature.
#[rustfmt::skip]
const SUPPORTING_NAMES: &[&str] = &[
    "tasks", "design", "architecture", "research", "data-model", "review", "reviews", "notes", "report", "reports",
    "verification", "validation", "status", "progress", "agents", "checklist", "checklists", "adr", "adrs", "decisions",
    "lessons", "contracts", "templates",
];
const SAMPLE_FOLDERS: &[&str] = &["fixtures", "__fixtures__", "testdata", ".specify", ".claude", ".cursor", ".github"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PageKind {
    /// Named or placed as a spec is.
    Spec,
    Other,
    /// A plan, a task list, a README or the like.
    Derived,
    Template,
}

pub struct SurveyedPage {
    pub path: Arc<str>,
    pub sort: PageKind,
    /// Under the widest settings, in every series.
    pub criteria: Vec<Criterion>,
    /// Criteria that have no IDs, and their first line.
    pub unlabelled: Option<(Unlabelled, u32)>,
    /// Whether it has `AC` lines that only remark on such criteria. They are not among `criteria`.
    pub has_remarks: bool,
    /// Ascending.
    trace_lines: Vec<u32>,
}

impl SurveyedPage {
    pub fn only_traces(&self) -> bool {
        let traces = self.criteria.iter().filter(|it| self.trace_lines.binary_search(&it.line).is_ok());
        2 * traces.count() > self.criteria.len()
    }

    /// Whether it numbers a series from the start, with few gaps, as a page that only discusses some does not.
    pub fn numbers_its_own(&self) -> bool {
        let mut series: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for (name, digits) in self.criteria.iter().filter_map(|criterion| split_number(&criterion.id)) {
            series.entry(name).or_default().push(digits.parse().unwrap_or(u64::MAX));
        }
        series.values().any(|numbers| numbers.contains(&1) && numbers.iter().all(|it| it / 2 <= numbers.len() as u64))
    }
}

/// Every page, with the criteria of the `given` pattern if there is one.
pub fn pages(project: &Project, given: Option<&Settings>) -> Result<Vec<SurveyedPage>> {
    let pattern = given.map_or(id_pattern::ANY, |settings| &settings.id_pattern);
    let loose = Grammar::new(
        pattern,
        Dialect { definitions: Definitions::Loose, fenced_definitions: true, ..Dialect::default() },
    )?;
    let kiro = Grammar::new(pattern, Dialect { definitions: Definitions::Kiro, ..Dialect::default() })?;
    let layout = &project.config.layout;
    let is_page = |path: &str| {
        let is_markdown = [".md", ".markdown", ".mdx"].iter().any(|ending| path.to_lowercase().ends_with(ending));
        is_markdown && config::may_hold_files(split_path(path).0) && !layout.excludes(path)
            || layout.is_requirements(path)
    };
    let read = |path: &str, text: &str| {
        let scan = |grammar: &Grammar, is_worth_it: bool| {
            if is_worth_it { Document::scan(text, grammar).criteria } else { Vec::new() }
        };
        let mut criteria = scan(&loose, loose.ids(text).next().is_some());
        let numbered = scan(&kiro, crate::spec::may_hold_requirements(text));
        criteria.extend(numbered.into_iter().filter(|criterion| stem_of(&criterion.id) == KIRO));
        let (sort, size) = (sort_of(path), criteria.len());
        let unlabelled = (sort <= PageKind::Other).then(|| Unlabelled::find(text, &criteria)).flatten();
        // What the settings already read stays required.
        let unlabelled = unlabelled.filter(|_| criteria.is_empty() || !layout.is_requirements(path));
        criteria.retain(|criterion| unlabelled.is_none() || stem_of(&criterion.id) != "AC");
        let (has_remarks, trace_lines) = (criteria.len() < size, lookalikes::trace_lines(text, &criteria));
        Some(SurveyedPage { path: path.into(), sort, criteria, unlabelled, has_remarks, trace_lines })
    };
    Ok(project.search(is_page, read)?.into_iter().map(|(_, page)| page).collect())
}

/// Whether the folder's name says that each thing in it is a spec.
pub fn is_spec_folder(folder: &str) -> bool {
    SPEC_WORDS.contains(&split_path(folder).1.trim_start_matches('.').to_lowercase().as_str())
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// `email-template` is a feature; `spec-template` and `_template` are not.
fn is_template(name: &str) -> bool {
    let is_generic = |word: &&str| {
        [SPEC_WORDS, DERIVED_NAMES, SUPPORTING_NAMES].iter().any(|list| list.contains(word))
            || word.parse::<u32>() == Ok(0)
    };
    matches!(words(name).filter(|word| !is_generic(word)).collect::<Vec<_>>()[..], ["template" | "tmpl"])
}

fn sort_of(path: &str) -> PageKind {
    let path = path.to_lowercase();
    let (folder, name) = split_path(&path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).replace('_', "-");
    let parts: Vec<&str> = folder.split('/').chain([stem.as_str()]).collect();
    let is_supporting =
        |at: usize| SUPPORTING_NAMES.contains(&parts[at]) && (at == 0 || !is_spec_folder(parts[at - 1]));
    // `specs/templates/spec.md` is a feature's spec; `specs/templates/story.md` is not.
    let is_of_feature =
        |at: usize| !is_supporting(at) && at + 2 == parts.len() && ["spec", "requirements"].contains(&parts[at + 1]);
    let holds_templates = |at: usize| parts[at] == "templates" && at + 1 < parts.len() && !is_of_feature(at);
    let is_aidlc_plan = parts.windows(2).any(|pair| matches!(pair, ["inception" | "construction", "plans"]));
    if (0..parts.len()).any(|at| is_template(parts[at]) || holds_templates(at) || SAMPLE_FOLDERS.contains(&parts[at])) {
        PageKind::Template
    } else if is_aidlc_plan || DERIVED_NAMES.contains(&stem.as_str()) || (0..parts.len()).any(is_supporting) {
        PageKind::Derived
    } else if words(folder).chain(words(&stem).next_back()).any(|word| SPEC_WORDS.contains(&word)) {
        PageKind::Spec
    } else {
        PageKind::Other
    }
}

/// A way of numbering, such as `AC` or `FR`, and how much the repository uses it.
#[derive(Default)]
pub struct Series {
    pub pages: usize,
    pub criteria: usize,
    pub citing_files: usize,
    /// Its first ID, and where that is.
    pub example: String,
}

pub fn series(pages: &[&SurveyedPage], project: &Project) -> Result<BTreeMap<String, Series>> {
    let mut all: BTreeMap<String, Series> = BTreeMap::new();
    let defined: FxHashSet<&str> = pages.iter().flat_map(|page| &page.criteria).map(|it| it.id.as_str()).collect();
    for page in pages {
        for Criterion { id, line, .. } in &page.criteria {
            let first = || Series { example: format!("{id} at {}:{line}", page.path), ..Series::default() };
            all.entry(stem_of(id).to_owned()).or_insert_with(first).criteria += 1;
        }
        let stems: FxHashSet<&str> = page.criteria.iter().map(|criterion| stem_of(&criterion.id)).collect();
        stems.into_iter().for_each(|stem| all.entry(stem.to_owned()).or_default().pages += 1);
    }
    let grammar = Grammar::new(id_pattern::ANY, Dialect::default())?;
    let is_test = |path: &str| project.config.layout.role(path).is_some_and(|role| !role.is_document());
    let is_contested = all.len() > 1 || pages.iter().any(|page| page.sort != PageKind::Spec);
    let cited_stems = |_: &str, text: &str| {
        let found = References::scan(text, &grammar);
        let cited = found.references.iter().filter(|reference| defined.contains(reference.id.as_str()));
        Some(cited.map(|reference| stem_of(&reference.id).to_owned()).collect::<FxHashSet<String>>())
    };
    for stem in
        project.search(|path| is_contested && is_test(path), cited_stems)?.into_iter().flat_map(|(_, stems)| stems)
    {
        all.entry(stem).or_default().citing_files += 1;
    }
    Ok(all)
}

/// Whether a series on `pages` that are not placed as specs has anything else to say that it is one of criteria.
pub fn is_credible(stem: &str, series: &Series, pages: &[&SurveyedPage]) -> bool {
    let criteria: Vec<&Criterion> =
        pages.iter().flat_map(|page| &page.criteria).filter(|it| stem_of(&it.id) == stem).collect();
    series.pages > 2 && series.citing_files > 2 || lookalikes::reads_as_criteria(stem, &criteria)
}

/// The series that are acceptance criteria, as against decisions, tasks and business rules.
pub fn choose_series(all: &BTreeMap<String, Series>, is_spec_kit: bool) -> Vec<&str> {
    #[rustfmt::skip]
    const NOT_CRITERIA: &[&str] = &[
        "ADR", "TASK", "T", "BUG", "D", "DEC", "OQ", "Q", "CVE", "CWE", "RFC", "CHK", "UTF", "SHA", "AES", "ISO", "P", "V",
        "H", "M", "PR", "ISSUE", "RISK", "GH", "S",
    ];
    let possible = || all.iter().filter(|(stem, _)| !NOT_CRITERIA.contains(&stem.as_str()));
    let widest = possible().map(|(_, series)| series.pages).max().unwrap_or_default();
    let cited = |stem: &str| all.get(stem).map_or(0, |series| series.citing_files);
    let is_common =
        |stem: &str| all.get(stem).is_some_and(|series| 4 * series.pages >= widest || series.citing_files > 0);
    let mut chosen: Vec<&str> =
        [KIRO, "AC"].into_iter().filter(|stem| is_common(stem) || *stem == KIRO && all.contains_key(KIRO)).collect();
    let is_outweighed = |series: &Series| {
        chosen.iter().all(|stem| 2 * all[*stem].pages <= series.pages && cited(stem) <= series.citing_files)
    };
    let best = possible().filter(|(stem, _)| !chosen.contains(&stem.as_str()));
    let best = best.max_by_key(|(stem, series)| {
        (*stem == "FR" && (is_spec_kit || is_common("FR")), series.citing_files, series.criteria)
    });
    let is_wanted = |(stem, series): &(&String, &Series)| is_outweighed(series) || *stem == "FR" && is_spec_kit;
    let extra = best.filter(is_wanted).map(|(stem, _)| stem.as_str());
    chosen.extend(extra);
    chosen
}
