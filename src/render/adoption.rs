//! What `init` and `fix` print: what changed, where things stand, and the next command.

use std::collections::BTreeMap;

use owo_colors::OwoColorize;

use super::escape::terminal;
use crate::adopt::{Discovery, Insertion, Repair};
use crate::config::{Config, Level, SECTION};
use crate::finding::{Rule, Severity};
use crate::gate::{Basis, Graded, Outcome, Status};
use crate::spec::Unlabelled;
use crate::wording::{count, list, shorten};

const MOST_ROWS: usize = 8;

pub enum ConfigChange {
    None,
    Made(Insertion),
    Planned(Insertion),
    Refused { cause: String, lines: Vec<String> },
}

struct Screen {
    text: String,
    most: usize,
}

impl Screen {
    fn new(is_verbose: bool) -> Self {
        Self { text: String::new(), most: if is_verbose { usize::MAX } else { MOST_ROWS } }
    }

    fn heading(&mut self, text: &str) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.text += &format!("{gap}{}\n", terminal(text).bold());
    }

    fn line(&mut self, text: &str) {
        self.text += &format!("  {}\n", terminal(text));
    }

    fn rows(&mut self, rows: &[String], most: usize) {
        let most = if self.most == usize::MAX { usize::MAX } else { most };
        rows.iter().take(most).for_each(|row| self.line(row));
        if rows.len() > most {
            self.line(&format!("… and {} more; -v shows them all", rows.len() - most));
        }
    }

    fn added(&mut self, insertion: &Insertion) {
        for line in insertion.text.trim_start_matches('\n').lines() {
            self.text += &format!("{}\n", terminal(&format!("+ {line}")).green());
        }
    }
}

pub fn init(
    old: &Config,
    change: &ConfigChange,
    discovery: &Discovery,
    outcome: &Outcome<'_>,
    is_verbose: bool,
) -> String {
    let mut screen = Screen::new(is_verbose);
    match change {
        ConfigChange::None if old.is_written => screen.heading(&format!("{} needs no change.", old.path)),
        ConfigChange::None if outcome.criteria.is_empty() => {}
        ConfigChange::None => screen.heading("The default settings fit, so no config is needed."),
        ConfigChange::Made(insertion) | ConfigChange::Planned(insertion) => {
            let verb = if matches!(change, ConfigChange::Made(_)) { "Wrote" } else { "Would write" };
            screen.heading(&format!("{verb} {}:{}", old.path, insertion.line_in(&old.text)));
            screen.added(insertion);
        }
        ConfigChange::Refused { cause, lines } => {
            screen.heading(&format!("Left {} alone: {cause}. Add these under `{SECTION}:` yourself:", old.path));
            lines.iter().for_each(|line| screen.line(line));
        }
    }
    if outcome.criteria.is_empty() {
        screen.heading("No criteria were found");
        faults(&mut screen, outcome);
        passed_over(&mut screen, discovery);
        first_criterion(&mut screen, outcome);
        return screen.text;
    }
    found(&mut screen, outcome);
    faults(&mut screen, outcome);
    passed_over(&mut screen, discovery);
    doubtful(&mut screen, discovery, outcome);
    uncovered(&mut screen, outcome);
    ambiguous(&mut screen, outcome);
    screen.heading("Next");
    if matches!(change, ConfigChange::Planned(_)) {
        screen.line("acgate init       to write these settings");
    }
    screen.line("acgate install    adds the hooks, which block only new gaps; then commit the config");
    screen.line("acgate check      lists every finding with its fix; `acgate why INSTANCE` explains one spec");
    screen.text
}

fn first_criterion(screen: &mut Screen, outcome: &Outcome<'_>) {
    let (path, name) =
        outcome.instances.first().map_or(("specs/login/requirements.md", "login"), |it| (&it.file.path, it.name));
    screen.heading(&format!("Write the first in {path}:"));
    screen.line("- AC-1: A locked account cannot sign in");
    screen.heading("Cite it in the title of its test, or in a comment above the test:");
    screen.line(&format!("# {name}/AC-1"));
    screen.heading("Then run `acgate check`, and `acgate install` to add the hooks.");
}

fn found(screen: &mut Screen, outcome: &Outcome<'_>) {
    let specs = outcome.instances.iter().filter(|it| !it.criteria().is_empty()).count();
    let with = |status| outcome.criteria.iter().filter(|graded| outcome.status(graded) == status).count();
    let tally = Status::ALL.into_iter().filter(|status| with(*status) > 0 || *status == Status::Covered);
    let tally: Vec<String> = tally.map(|status| format!("{} {}", with(status), status.name())).collect();
    screen.heading(&format!(
        "Found {} in {}: {}",
        count(outcome.criteria.len(), "criterion"),
        count(specs, "spec"),
        tally.join(", ")
    ));
    let is_mention = |it: &&Graded<'_>| outcome.status(it) == Status::Covered && it.evidence == Level::Mentioned;
    let mentions = outcome.criteria.iter().filter(is_mention).count();
    if mentions > 0 {
        screen.line(&format!(
            "Only mentioned: {mentions} of the {} covered, on no live test that acgate can read; `require: tested` would not count them",
            with(Status::Covered)
        ));
    }
}

fn faults(screen: &mut Screen, outcome: &Outcome<'_>) {
    let mut faults: BTreeMap<Rule, usize> = BTreeMap::new();
    let is_fault = |rule: Rule, severity| {
        matches!(rule, Rule::MalformedCriterion | Rule::BadFrontMatter)
            || severity == Severity::Error && rule != Rule::UncoveredCriterion
    };
    outcome
        .findings
        .iter()
        .filter(|it| is_fault(it.rule, it.severity))
        .for_each(|it| *faults.entry(it.rule).or_default() += 1);
    if !faults.is_empty() {
        screen.line(&format!(
            "To put right in the specs: {}",
            list(faults.iter().map(|(rule, n)| format!("{n} {}", rule.name())), 6)
        ));
    }
    if let Some(duplicate) = outcome.findings.iter().find(|it| it.rule == Rule::DuplicateInstance) {
        screen.line(&format!("{}; {}", duplicate.message, duplicate.fix));
    }
}

fn passed_over(screen: &mut Screen, discovery: &Discovery) {
    let most = |few: usize| if screen.most == usize::MAX { usize::MAX } else { few };
    let (most_pages, most_series) = (most(1), most(4));
    for (form, what, fix) in [
        (
            Unlabelled::List,
            "numbered lists of criteria with no IDs",
            "start each item with one, as in `1. AC-1: text`, and list the page under `requirements`",
        ),
        (
            Unlabelled::Clauses,
            "lines such as `2.1 WHEN …`",
            "for `definitions: kiro`, put a heading `Requirement 2` above them, and list the page under `requirements`",
        ),
    ] {
        let places: Vec<_> = discovery.unlabelled.iter().filter(|it| it.0 == form).map(|(_, place)| place).collect();
        if !places.is_empty() {
            let places = list(places.iter(), most_pages);
            screen.line(&format!("Not read: {what}, at {places}; {fix}"));
        }
    }
    if let Some((_, largest)) = discovery.other_series.first() {
        let series =
            list(discovery.other_series.iter().map(|(stem, it)| format!("{stem} ({})", it.criteria)), most_series);
        screen.line(&format!(
            "Not taken for criteria: {series}, such as {}; add any that are to `id_pattern`",
            largest.example
        ));
    }
    if !discovery.left_out.is_empty() {
        let pages = list(discovery.left_out.iter(), most_pages);
        screen.line(&format!("Not taken for specs: {pages}; add any that are to `requirements`"));
    }
}

/// An ID has one definer only among the pages that are read, and tests number the items of the others alike.
fn doubtful(screen: &mut Screen, discovery: &Discovery, outcome: &Outcome<'_>) {
    let may_mean_another = |graded: &&Graded<'_>| {
        outcome.status(graded) == Status::Covered
            && graded.citations.iter().all(|citation| citation.basis == Basis::OnlyDefiner)
            && discovery.unlabelled.iter().any(|(form, _)| form.is_cited_like(&graded.criterion.id))
    };
    let doubtful = outcome.criteria.iter().filter(may_mean_another).count();
    if doubtful > 0 {
        screen.line(&format!(
            "In doubt: {} cited only by bare IDs, which may mean the pages that are not read; cite as `NAME/ID`",
            count(doubtful, "covered criterion")
        ));
    }
}

fn uncovered(screen: &mut Screen, outcome: &Outcome<'_>) {
    let is_uncovered = |graded: &&Graded<'_>| outcome.status(graded) == Status::Uncovered;
    let all: Vec<&Graded<'_>> = outcome.criteria.iter().filter(is_uncovered).collect();
    if all.is_empty() {
        return;
    }
    if all.len() <= screen.most {
        screen.heading("Uncovered");
        for graded in all {
            screen.line(&format!(
                "{}  {}  {}",
                outcome.place_of(graded),
                outcome.name_of(graded),
                shorten(&graded.criterion.text, 60)
            ));
        }
        return;
    }
    let mut by_instance: Vec<&[&Graded<'_>]> = all.chunk_by(|a, b| a.instance == b.instance).collect();
    let size = |open: &[&Graded<'_>]| outcome.instance_of(open[0]).criteria().len();
    by_instance.sort_by_key(|open| (open.len() == size(open), open.len() * 1000 / size(open)));
    let row = |open: &&[&Graded<'_>]| {
        let ids = list(open.iter().map(|graded| &graded.criterion.id), 5);
        format!("{}  {} of {}: {ids}", outcome.instance_of(open[0]).name, open.len(), size(open))
    };
    screen.heading("Uncovered, with the specs that lack least first");
    screen.rows(&by_instance.iter().map(row).collect::<Vec<_>>(), MOST_ROWS);
}

fn ambiguous(screen: &mut Screen, outcome: &Outcome<'_>) {
    let mut by_file: BTreeMap<&str, (u32, usize)> = BTreeMap::new();
    for citation in outcome.ambiguous() {
        let (first, number) = by_file.entry(&citation.file.path).or_insert((u32::MAX, 0));
        (*first, *number) = (citation.reference.line.min(*first), *number + 1);
    }
    let mut files: Vec<_> = by_file.into_iter().collect();
    files.sort_by_key(|(_, (_, number))| std::cmp::Reverse(*number));
    if !files.is_empty() {
        let total = count(files.iter().map(|(_, (_, number))| number).sum(), "reference");
        screen.heading(&format!(
            "Still ambiguous: {total} in {}. Put a comment `acgate-instance: NAME` above them",
            count(files.len(), "file")
        ));
        let rows: Vec<String> =
            files.iter().map(|(path, (line, n))| format!("{path}:{line}  {}", count(*n, "reference"))).collect();
        screen.rows(&rows, 3);
    }
}

/// `failures` has, for each repair, the reason that it could not be written.
pub fn fix(repairs: &[Repair<'_>], failures: &[Option<String>], is_dry_run: bool, is_verbose: bool) -> String {
    let (mut screen, mut left, mut files, mut restored) = (Screen::new(is_verbose), Vec::new(), 0, 0);
    for (repair, failure) in repairs.iter().zip(failures) {
        left.extend(failure.clone());
        for insertion in repair.insertions.iter().filter(|_| failure.is_none()) {
            screen.heading(&format!("{}:{}", repair.file.path, insertion.line_in(&repair.text)));
            screen.added(insertion);
        }
        if failure.is_none() && repair.restored > 0 {
            (files, restored) = (files + 1, restored + repair.restored);
        }
        // Lines as they are once the comments are in.
        let moved = |line: u32| {
            let above = repair.insertions.iter().filter(|it| it.line_in(&repair.text) <= line as usize);
            line as usize + if is_dry_run || failure.is_some() { 0 } else { above.count() }
        };
        left.extend(repair.left.iter().map(|(lines, cause)| {
            let more =
                if lines.len() > 1 { format!(" and {}", count(lines.len() - 1, "more line")) } else { String::new() };
            format!("{}:{}{more}: {cause}", repair.file.path, moved(lines[0]))
        }));
    }
    if !left.is_empty() {
        screen.heading("Left alone. Name the instance yourself, as `NAME/ID` or in a comment `acgate-instance: NAME`");
        screen.rows(&left, 20);
    }
    let tally = format!("{} in {}", count(restored, "reference"), count(files, "file"));
    screen.heading(&match (repairs.len(), restored) {
        (0, _) => "No reference is ambiguous, so nothing was changed.".to_owned(),
        (_, 0) => "Nothing was changed.".to_owned(),
        _ if is_dry_run => format!("Would restore {tally}."),
        _ => format!("Restored {tally}. Read the edits, then `git add` them."),
    });
    screen.text
}
