//! Where a page holds a coverage checklist, and its items.

use std::ops::Range;

use super::claim::Claim;
use super::front_matter::FrontMatter;
use super::location::Location;
use crate::ids::Grammar;
use crate::markdown::{self, Line, LineKind};
use crate::text::{self, Digest};

const LABELS: [&str; 2] = ["ac coverage", "acceptance criteria coverage"];

/// The items under one label, or those of a page that has none.
pub struct Checklist {
    pub line: u32,
    pub claims: Vec<Claim>,
}

impl Checklist {
    /// Equal for two checklists that say the same, wherever they stand.
    pub fn digest(&self) -> Digest {
        let items: Vec<String> =
            self.claims.iter().map(|claim| format!("{:?} {}", claim.is_checked, claim.body)).collect();
        text::digest(&items.join("\0"))
    }
}

/// What a document that is handed in for review holds.
pub struct ChecklistPage {
    pub checklists: Vec<Checklist>,
    pub is_labelled: bool,
    /// The first claim in a code block, where it is no item.
    pub fenced: Option<u32>,
    /// The name in an `acgate-instance:` comment, as `acgate checklist` writes one.
    pub instance: Option<String>,
}

impl ChecklistPage {
    pub fn scan(text: &str, grammar: &Grammar) -> Self {
        let lines = markdown::lines(text, FrontMatter::read(text, grammar).1);
        let mut checklists = under_labels(&lines, grammar);
        let is_labelled = !checklists.is_empty();
        if !is_labelled {
            let claiming = lists(&lines, 0..lines.len())
                .filter(|list| holds(&lines[list.clone()], is_task) && holds(&lines[list.clone()], makes_claim));
            let claims: Vec<Claim> = claiming.flat_map(|list| claims(&lines[list], grammar)).collect();
            checklists.extend(claims.first().map(|first| first.line).map(|line| Checklist { line, claims }));
        }
        let fenced =
            lines.iter().find(|line| line.kind == LineKind::Code && line.checkbox.is_some() && makes_claim(line));
        let comment =
            text.lines().find_map(|line| line.trim().strip_prefix("<!-- acgate-instance:")?.strip_suffix("-->"));
        Self {
            checklists,
            is_labelled,
            fenced: fenced.map(|line| line.number),
            instance: comment.map(|it| it.trim().to_owned()),
        }
    }
}

/// The checklists under a label, which may go on after its words: "AC coverage (login)", "AC coverage for login".
pub fn under_labels(lines: &[Line], grammar: &Grammar) -> Vec<Checklist> {
    let read = |section: Range<usize>| {
        let mut is_first = true;
        let belongs = |list: &Range<usize>| {
            let list = &lines[list.clone()];
            holds(list, is_task) && (std::mem::take(&mut is_first) || holds(list, |line| opens_with_id(line, grammar)))
                || holds(list, makes_claim)
        };
        let mut found: Vec<Claim> =
            lists(lines, section.clone()).filter(belongs).flat_map(|list| claims(&lines[list], grammar)).collect();
        let hidden =
            lines[section.clone()].iter().filter(|line| line.unclosed_from.is_some() && line.checkbox.is_some());
        found.extend(hidden.map(|line| Claim::new(line.number, None, line.content.clone(), grammar)));
        found.extend(
            strays(lines, section.clone(), grammar)
                .map(|line| Claim::new(line.number, None, line.content.clone(), grammar)),
        );
        found.sort_by_key(|claim| claim.line);
        Checklist { line: lines[section.start - 1].number, claims: found }
    };
    let goes_on = |rest: &str| {
        !rest.trim_start().starts_with(char::is_alphabetic)
            || [" checklist", " for ", " of "].iter().any(|word| rest.starts_with(word))
    };
    let mut found = sections(lines, |line| after_label(line).is_some_and(|rest| goes_on(&rest)));
    if found.is_empty() {
        // "Login AC coverage" may be a label and "Raise AC coverage" a title; only claims below it tell which.
        found = sections(lines, mentions_label);
        found.retain(|section| holds(&lines[section.clone()], |line| is_task(line) && makes_claim(line)));
    }
    found.into_iter().map(read).collect()
}

/// Claims outside any list, such as a table's rows. They are items that cannot be read.
fn strays<'a>(lines: &'a [Line], section: Range<usize>, grammar: &'a Grammar) -> impl Iterator<Item = &'a Line> {
    let lines = &lines[section];
    let mut outside = vec![true; lines.len()];
    lists(lines, 0..lines.len()).for_each(|list| outside[list].fill(false));
    let is_stray = |line: &&Line| {
        let has_box = ["[x] ", "[X] ", "[ ] "].iter().any(|mark| line.content.contains(mark));
        let is_claim = makes_claim(line) || line.kind == LineKind::Row && !Location::in_prose(&line.content).is_empty();
        matches!(line.kind, LineKind::Paragraph | LineKind::Wrapped | LineKind::Row)
            && is_claim
            && (has_box || opens_as_item(line, grammar))
    };
    lines.iter().zip(outside).filter_map(|(line, outside)| outside.then_some(line)).filter(is_stray)
}

/// Whether the line starts `ID: `, and not with a sentence about that ID.
fn opens_as_item(line: &Line, grammar: &Grammar) -> bool {
    super::claim::split_name(&line.plain, grammar).is_some_and(|(.., text)| {
        line.plain[..line.plain.len() - text.len()].trim_end().ends_with([':', '-', '–', '—', '|'])
    })
}

/// The task lists that repeat criteria and so define none, as ranges of `lines`. Doubt leaves a line a criterion.
pub fn labelled(lines: &[Line]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for section in sections(lines, |line| after_label(line).is_some_and(|rest| rest.is_empty())) {
        let (mut at, mut is_first) = (section.start, true);
        while let Some(start) = (at..section.end).find(|&at| is_task(&lines[at])) {
            at = list_end(&lines[..section.end], start, is_task);
            // A later list in the section may be criteria or chores; only its claims show that it belongs.
            if std::mem::take(&mut is_first) || lines[start..at].iter().any(makes_claim) {
                found.push(start..at);
            }
        }
    }
    found
}

/// The lines below each label that `is_wanted`, down to the next label of its rank.
fn sections(lines: &[Line], is_wanted: impl Fn(&Line) -> bool) -> Vec<Range<usize>> {
    let mut sections: Vec<Range<usize>> = Vec::new();
    let mut open: Option<u8> = None;
    for (at, line) in lines.iter().enumerate() {
        match line.label_level() {
            Some(level) if is_wanted(line) => {
                open = Some(level);
                sections.push(at + 1..at + 1);
            }
            Some(level) if open.is_some_and(|own| level <= own) => open = None,
            _ => sections.last_mut().filter(|_| open.is_some()).into_iter().for_each(|section| section.end = at + 1),
        }
    }
    sections
}

fn after_label(line: &Line) -> Option<String> {
    let label = line.plain.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    LABELS.iter().find_map(|words| label.strip_prefix(words)).map(str::to_owned)
}

fn mentions_label(line: &Line) -> bool {
    let label = format!(" {}", line.plain.to_lowercase());
    LABELS.iter().any(|words| label.contains(&format!(" {words}")))
}

fn holds(list: &[Line], is_wanted: impl Fn(&Line) -> bool) -> bool {
    list.iter().any(|line| line.is_prose() && is_wanted(line))
}

fn is_task(line: &Line) -> bool {
    line.kind == LineKind::Item && line.checkbox.is_some()
}

fn makes_claim(line: &Line) -> bool {
    super::claim::makes_claim(&line.content)
}

fn opens_with_id(line: &Line, grammar: &Grammar) -> bool {
    line.kind == LineKind::Item && super::claim::split_name(&line.plain, grammar).is_some()
}

/// Every list within `range`.
fn lists(lines: &[Line], range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (lines, mut at) = (&lines[..range.end], range.start);
    std::iter::from_fn(move || {
        let start = (at..lines.len()).find(|&at| lines[at].kind == LineKind::Item)?;
        at = list_end(lines, start, |line| line.kind == LineKind::Item);
        Some(start..at)
    })
}

/// The end of the list whose first item is at `start`.
fn list_end(lines: &[Line], start: usize, is_item: impl Fn(&Line) -> bool) -> usize {
    let belongs = |line: &&Line| {
        let is_inside = is_item(line)
            || matches!(line.kind, LineKind::Blank | LineKind::Wrapped)
            || line.indent > lines[start].indent;
        is_inside && line.label_level().is_none()
    };
    start + lines[start..].iter().take_while(belongs).count()
}

/// The items of one list, each with its wrapped and nested lines.
fn claims(list: &[Line], grammar: &Grammar) -> Vec<Claim> {
    let mut items: Vec<(&Line, String)> = Vec::new();
    let mut is_open = false;
    for (at, line) in list.iter().enumerate().filter(|(_, line)| line.is_prose()) {
        let is_nested = items.last().is_some_and(|(item, _)| is_open && line.indent > item.indent);
        let is_evidence = super::claim::opens_with_claim(&line.content);
        let is_unmarked_item = line.kind == LineKind::Wrapped && !is_nested && opens_as_item(line, grammar);
        match items.last_mut() {
            _ if is_unmarked_item => {
                is_open = true;
                items.push((line, line.content.clone()));
            }
            Some((_, body)) if is_open && line.kind == LineKind::Wrapped => body.extend([" ", &line.content]),
            Some((_, body)) if is_nested && (!is_task(line) || is_evidence) => body.extend(["\n", &line.content]),
            _ if line.kind != LineKind::Item => is_open = false,
            _ => {
                let next = list[at + 1..].iter().find(|next| next.kind == LineKind::Item);
                let heads_others = next.is_some_and(|next| is_task(next) && next.indent > line.indent);
                let is_set_apart = at > 0 && list[at - 1].kind == LineKind::Blank;
                // A bullet with no box is a heading for others or a remark, unless it looks like one of the items.
                let looks_like_item =
                    opens_with_id(line, grammar) || makes_claim(line) || line.content.starts_with('[');
                is_open = is_task(line) || looks_like_item || !(heads_others || is_set_apart || !is_open);
                items.extend(is_open.then(|| (line, line.content.clone())));
            }
        }
    }
    items.into_iter().map(|(line, body)| Claim::new(line.number, line.checkbox, body, grammar)).collect()
}
