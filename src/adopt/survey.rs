//! Reads every Markdown page as widely as acgate can, to learn which ones number something, and how.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::Regex;

use super::id_pattern::{KIRO_STEM, stem_of};
use super::lookalikes;
use super::page_kind::{self, PageKind};
use crate::config::{Config, Layout, Settings};
use crate::ids::{Definitions, Dialect, Grammar, split_number};
use crate::index::Project;
use crate::method::{Method, MethodPage, scan_page};
use crate::spec::definitions::kiro::TRANSLATED_LABELS;
use crate::spec::{self, Criterion, Document, Unlabelled};
use crate::text::split_path;

/// The first word of "Acceptance criteria" in any language, without the first letter, which may be a capital.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let first_words = TRANSLATED_LABELS.iter().filter_map(|label| label.split(' ').next());
    let endings: Vec<String> = first_words.map(|word| regex::escape(&word[word.ceil_char_boundary(1)..])).collect();
    Regex::new(&format!("cceptance|CCEPTANCE|{}", endings.join("|"))).expect("valid")
});

/// A Markdown page that may or may not be a spec, with everything on it that could be a criterion.
pub struct SurveyedPage {
    pub path: Arc<str>,
    pub kind: PageKind,
    /// What the widest settings read as criteria, in every series.
    pub criteria: Vec<Criterion>,
    /// What `method: stories` reads as criteria, in line order.
    pub listed: Vec<Criterion>,
    /// Whether its name has a story's number, such as `4.2`, which only a method takes for a key.
    pub has_story_number: bool,
    /// The form of any criteria that have no IDs, and their first line.
    pub unlabelled: Option<(Unlabelled, u32)>,
    /// Whether it has `AC` lines that only remark on such criteria. They are not among `criteria`.
    pub has_remarks: bool,
    /// The lines that are rows of a traceability table, ascending.
    trace_lines: Vec<u32>,
    /// The lines on which a criterion's ID follows a label, ascending.
    label_lines: Vec<u32>,
}

impl SurveyedPage {
    pub fn folder(&self) -> &str {
        split_path(&self.path).0
    }

    pub fn file_name(&self) -> &str {
        split_path(&self.path).1
    }

    /// The `specs` of `specs/login/spec.md`.
    pub fn folder_above(&self) -> &str {
        split_path(self.folder()).0
    }

    /// The `login` of `specs/login/spec.md`.
    pub fn folder_name(&self) -> &str {
        split_path(self.folder()).1
    }

    pub fn has_fixed_name(&self) -> bool {
        page_kind::has_fixed_name(&self.path)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.criteria.iter().map(|criterion| criterion.id.as_str())
    }

    pub fn has_labelled_ids(&self) -> bool {
        self.criteria.iter().any(|criterion| self.label_lines.binary_search(&criterion.line).is_ok())
    }

    /// Whether most of its criteria are rows of a traceability table.
    pub fn is_mostly_traces(&self) -> bool {
        let traces = self.criteria.iter().filter(|criterion| self.trace_lines.binary_search(&criterion.line).is_ok());
        2 * traces.count() > self.criteria.len()
    }

    /// Whether it numbers a series from 1, with few gaps. A page that only discusses some criteria does not.
    pub fn numbers_from_one(&self) -> bool {
        let mut numbers_by_prefix: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for (prefix, digits) in self.ids().filter_map(split_number) {
            numbers_by_prefix.entry(prefix).or_default().push(digits.parse().unwrap_or(u64::MAX));
        }
        numbers_by_prefix.values().any(|numbers| {
            let has_few_gaps = numbers.iter().all(|number| number / 2 <= numbers.len() as u64);
            // Some teams give each page a hundred of its own: 200, 201 and so on.
            let opens_hundred = |number: &u64| *number >= 100 && number % 100 <= 1;
            let first = numbers.iter().min().filter(|first| opens_hundred(first));
            (numbers.contains(&1) && has_few_gaps) || first.is_some_and(|first| numbers.contains(&(first + 1)))
        })
    }
}

/// Every page of `project`, by path, with the criteria whose IDs match `id_pattern`.
pub fn pages(project: &Project, id_pattern: &str) -> Result<Vec<SurveyedPage>> {
    let loose = Dialect {
        definitions: Definitions::Loose,
        fenced_definitions: true,
        labelled_definitions: true,
        ..Dialect::default()
    };
    let kiro = Dialect { definitions: Definitions::Kiro, ..Dialect::default() };
    let surveyor = Surveyor {
        layout: &project.config.layout,
        loose: Grammar::new(id_pattern, loose)?,
        kiro: Grammar::new(id_pattern, kiro)?,
        stories: Config::new(Settings::for_reading_pages(Method::for_any_page(), None))?,
    };
    let pages = project.search(|path| surveyor.is_page(path), |path, text| Some(surveyor.read(path, text)))?;
    Ok(pages.into_iter().map(|(_, page)| page).collect())
}

/// A reader of pages. Between them, its two grammars find every criterion that any settings would.
struct Surveyor<'a> {
    layout: &'a Layout,
    loose: Grammar,
    kiro: Grammar,
    stories: Config,
}

impl Surveyor<'_> {
    fn is_page(&self, path: &str) -> bool {
        (page_kind::is_page(path) && !self.layout.excludes(path)) || self.layout.is_requirements(path)
    }

    fn read(&self, path: &str, text: &str) -> SurveyedPage {
        let mut kind = PageKind::of(path);
        // Tools install hundreds of pages, and nothing on them would make one a spec.
        let text = if kind == PageKind::Template { "" } else { text };
        let mut criteria = self.criteria_in(text);
        let may_list = kind == PageKind::Spec || LABEL.is_match(text);
        let as_story = if may_list { self.as_story(path, text) } else { None };
        let has_story_number = as_story.iter().flat_map(|page| &page.details.keys).any(|key| key.contains('.'));
        let listed = as_story.map(|page| page.document.criteria).unwrap_or_default();
        // Criteria that the settings already read stay required, whatever else their page has.
        let is_already_read = !criteria.is_empty() && self.layout.is_requirements(path);
        let is_blank = |criterion: &Criterion| !criterion.text.is_empty() && spec::is_left_blank(&criterion.wording());
        if !is_already_read && criteria.len() + listed.len() > 0 && criteria.iter().chain(&listed).all(is_blank) {
            kind = PageKind::Template;
        }
        let is_labelled = listed.first().is_some_and(|first| criteria.iter().any(|it| it.line == first.line));
        let may_lack_ids = !kind.is_secondary() && !is_already_read && !is_labelled;
        let unlabelled = if may_lack_ids { Unlabelled::find(text, &criteria) } else { None };

        let count_with_remarks = criteria.len();
        if unlabelled.is_some() {
            criteria.retain(|criterion| stem_of(&criterion.id) != "AC");
        }
        let has_remarks = criteria.len() < count_with_remarks;
        let trace_lines = lookalikes::trace_lines(text, &criteria);
        let label_lines = label_lines(text, &criteria);
        SurveyedPage {
            path: path.into(),
            kind,
            criteria,
            listed,
            has_story_number,
            unlabelled,
            has_remarks,
            trace_lines,
            label_lines,
        }
    }

    fn as_story(&self, path: &str, text: &str) -> Option<MethodPage> {
        let Config { settings, grammar, labelled, .. } = &self.stories;
        let page = scan_page(path, text, page_kind::has_fixed_name(path), &settings.method, grammar, labelled.as_ref());
        page.map(|(_, page)| page)
    }

    /// Each scan comes after a quick test, which spares most pages the parse.
    fn criteria_in(&self, text: &str) -> Vec<Criterion> {
        let mut criteria = Vec::new();
        if self.loose.ids(text).next().is_some() {
            criteria = Document::scan(text, &self.loose).criteria;
        }
        if spec::may_hold_requirements(text) {
            let numbered = Document::scan(text, &self.kiro).criteria;
            criteria.extend(numbered.into_iter().filter(|criterion| stem_of(&criterion.id) == KIRO_STEM));
        }
        criteria
    }
}

/// The lines of `criteria` on which the ID follows a label, ascending.
fn label_lines(text: &str, criteria: &[Criterion]) -> Vec<u32> {
    let mut label_lines = Vec::new();
    let lines: Vec<&str> = if criteria.is_empty() { Vec::new() } else { text.lines().collect() };
    for criterion in criteria {
        let line = lines.get(criterion.line as usize - 1).copied().unwrap_or_default();
        if line.split_once(criterion.id.as_str()).is_some_and(|(before, _)| spec::is_id_label(before)) {
            label_lines.push(criterion.line);
        }
    }
    label_lines.sort_unstable();
    label_lines
}
