//! The sections of a page that define criteria. Reviews and status tables have such labels too, and define none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::PageForm;
use super::headings::Outline;
use crate::markdown::{Line, inline};
use crate::spec::NearMiss;
use crate::spec::definitions::kiro::TRANSLATED_LABELS;
use crate::spec::listed::{self, CriteriaSection};

/// With one of these, a label is that of a report on the criteria, as "Acceptance Criteria Validation" is.
#[rustfmt::skip]
const REPORT_WORDS: &[&str] = &[
    "coverage", "validation", "verification", "verified", "status", "traceability", "trace", "mapping", "met", "review",
    "results", "check", "audit", "assessment", "compliance", "summary", "format", "template", "conventions", "legend",
];
/// "Additional functional acceptance criteria" is a label. With more before the words, it is a title about them.
const MOST_WORDS_BEFORE: usize = 2;

/// Whether `line` is an "Acceptance criteria" label, in any language that acgate knows.
pub fn is_criteria_label(line: &Line) -> bool {
    if !line.is_prose() {
        return false;
    }
    let is_title = line.is_label() || (line.is_running_text() && line.plain.ends_with(':'));
    let text = if is_title { &line.plain } else { line.plain.split([':', '：']).next().unwrap_or_default() };
    let words = inline::label_words(text);
    if matches!(words.as_str(), "ac" | "acs") {
        return !text.contains(|c: char| c.is_ascii_digit()) && (is_title || text.len() < line.plain.len());
    }
    let mut labels = ["acceptance criteria", "acceptance criterion"].iter().chain(TRANSLATED_LABELS);
    let Some((before, after)) = labels.find_map(|label| words.split_once(label)) else { return false };
    // What is set off from the words names a group, as in "Acceptance Criteria — Validation errors".
    let (qualifier, _) = after.split_once(['(', '（', ':', '-', '–', '—', '/']).unwrap_or((after, ""));
    if before.split_whitespace().chain(qualifier.split_whitespace()).any(|word| REPORT_WORDS.contains(&word)) {
        return false;
    }
    if !line.is_label() {
        return before.is_empty() && qualifier.trim().is_empty();
    }
    // A page's title may be about criteria, as "Edit acceptance criteria" is.
    let may_have_more = line.label_level() > Some(1) && !before.contains(':');
    before.is_empty() || (may_have_more && before.split_whitespace().count() <= MOST_WORDS_BEFORE)
}

/// In the order of the page.
pub fn criteria_sections<'a>(lines: &'a [Line], outline: &Outline, form: PageForm) -> Vec<CriteriaSection<'a>> {
    // Of a story's sections, only those with the best standing define criteria.
    let standing = |section: &CriteriaSection<'_>| {
        let rank = if form == PageForm::OneStory { section.label.label_level().unwrap_or(u8::MAX).max(2) } else { 0 };
        (outline.is_report_at(section.label.number), rank)
    };
    let mut sections = listed::sections(lines, is_criteria_label);
    let mut best = FxHashMap::default();
    for section in &sections {
        let best_so_far = best.entry(outline.story_at(section.label.number)).or_insert(standing(section));
        *best_so_far = standing(section).min(*best_so_far);
    }
    let has_own = best.values().any(|&(is_report, _)| !is_report);
    sections.retain(|section| {
        let line = section.label.number;
        let story = outline.story_at(line);
        standing(section) == best[&story] && !(has_own && story.is_none() && outline.is_report_at(line))
    });
    sections
}

/// A near miss for each story that has a label, and no criterion.
pub fn empty_stories(
    sections: &[CriteriaSection<'_>],
    outline: &Outline,
    has_criteria: impl Fn(&str) -> bool,
) -> Vec<NearMiss> {
    let mut near_misses = Vec::new();
    let mut seen = FxHashSet::default();
    for section in sections {
        if let Some(story) = outline.story_at(section.label.number)
            && !has_criteria(story)
            && seen.insert(story)
        {
            near_misses.push(NearMiss {
                line: section.label.number,
                id: story.to_owned(),
                source: section.label.plain.clone(),
                cause: format!("no criterion of story {story} can be read under it"),
                fix: "list the story's criteria under it, an item for each".to_owned(),
            });
        }
    }
    near_misses
}
