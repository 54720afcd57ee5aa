//! The narrowest `definitions`, `fenced_definitions` and `labelled_definitions` that read all of some specs' criteria.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::id_pattern::{KIRO_STEM, stem_of};
use super::survey::SurveyedPage;
use crate::ids::{Definitions, Dialect, Grammar};
use crate::index::Project;
use crate::spec::Document;

pub fn narrowest(project: &Project, specs: &[&SurveyedPage], id_pattern: &str) -> Result<Dialect> {
    // A lettered criterion has an ID such as `AC-1`. The others have Kiro's numbers.
    let mut lettered_by_path: FxHashMap<&str, usize> = FxHashMap::default();
    let mut has_labels = false;
    let mut kiro_count = 0;
    for page in specs {
        let lettered = page.ids().filter(|id| stem_of(id) != KIRO_STEM).count();
        lettered_by_path.insert(&page.path, lettered);
        kiro_count += page.criteria.len() - lettered;
        has_labels |= page.has_labelled_ids();
    }
    let lettered_count: usize = lettered_by_path.values().sum();

    let grammars = TrialGrammars::new(id_pattern, has_labels)?;
    let needs_by_page = project.search(
        |path| lettered_by_path.contains_key(path),
        |path, text| Some(grammars.needs_of(text, lettered_by_path[path])),
    )?;
    let needs_loose = has_labels || needs_by_page.iter().any(|(_, needs)| needs.loose);
    let needs_fenced = needs_by_page.iter().any(|(_, needs)| needs.fenced);

    // The setting cannot be both `kiro` and `loose`. Where both are needed, the form with more criteria wins.
    let definitions = if kiro_count > 0 && (!needs_loose || kiro_count >= lettered_count) {
        Definitions::Kiro
    } else if needs_loose {
        Definitions::Loose
    } else {
        Definitions::Strict
    };
    let labelled_definitions = has_labels && definitions == Definitions::Loose;
    Ok(Dialect { definitions, fenced_definitions: needs_fenced, labelled_definitions, ..Dialect::default() })
}

/// The ways in which the default settings must be widened to read one page.
struct PageNeeds {
    loose: bool,
    fenced: bool,
}

/// The default grammar, and that grammar widened in each of the two ways.
struct TrialGrammars {
    strict: Grammar,
    loose: Grammar,
    fenced: Grammar,
    /// Whether some page is already known to need loose definitions.
    is_loose_needed: AtomicBool,
}

impl TrialGrammars {
    fn new(id_pattern: &str, labelled_definitions: bool) -> Result<Self> {
        let strict = Dialect { definitions: Definitions::Strict, labelled_definitions, ..Dialect::default() };
        Ok(Self {
            strict: Grammar::new(id_pattern, strict)?,
            loose: Grammar::new(id_pattern, Dialect { definitions: Definitions::Loose, ..strict })?,
            fenced: Grammar::new(id_pattern, Dialect { fenced_definitions: true, ..strict })?,
            is_loose_needed: AtomicBool::new(labelled_definitions),
        })
    }

    /// What it takes to find the `expected` number of criteria in `text`.
    fn needs_of(&self, text: &str, expected: usize) -> PageNeeds {
        let may_have_code = ["```", "~~~", "\n\n    ", "\n\r\n    ", "\n\t"].iter().any(|sign| text.contains(sign));
        if self.is_loose_needed.load(Ordering::Relaxed) && !may_have_code {
            return PageNeeds { loose: true, fenced: false };
        }
        let needs = self.find_needs(text, expected);
        self.is_loose_needed.fetch_or(needs.loose, Ordering::Relaxed);
        needs
    }

    fn find_needs(&self, text: &str, expected: usize) -> PageNeeds {
        // Whatever the strict form reads, the loose one does too.
        let is_loose_needed = self.is_loose_needed.load(Ordering::Relaxed);
        let strict_count = if is_loose_needed { 0 } else { count_criteria(text, &self.strict) };
        if strict_count >= expected {
            return PageNeeds { loose: false, fenced: false };
        }
        let loose_count = count_criteria(text, &self.loose);
        // One ID in a code block, beside criteria outside it, is an example.
        if loose_count > 0 && loose_count + 1 >= expected {
            return PageNeeds { loose: loose_count > strict_count, fenced: false };
        }
        PageNeeds { loose: count_criteria(text, &self.fenced) < expected, fenced: true }
    }
}

fn count_criteria(text: &str, grammar: &Grammar) -> usize {
    Document::scan(text, grammar).criteria.len()
}
