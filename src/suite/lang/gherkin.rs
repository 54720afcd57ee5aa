//! Gherkin, in any of its spoken languages.
//!
//! The `gherkin` crate gives up at a file's first error, drops comments and takes quadratic time. Since Gherkin
//! goes by lines, the lines are read here, and the crate is asked what each keyword means.

use std::ops::Range;

use gherkin::{Feature, GherkinEnv};
use rustc_hash::FxHashMap;

use crate::suite::outline::CaseKind;
use crate::suite::outline::body::BodyVerdict;
use crate::suite::outline::comments::Style;
use crate::suite::outline::draft::{Declaration, RawOutline};
use crate::suite::outline::names::NameList;
use crate::suite::outline::reason::NotLive;
use crate::suite::outline::title::{Title, bracketed};

const SKIPS: NameList = NameList("@skip @skipped @ignore @ignored @wip @disabled @pending @todo @fixme @xfail @manual");
const LONGEST_KEYWORD: usize = 80;

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

/// Learns the keywords of a file's language by having the crate parse the smallest features that use them.
#[derive(Default)]
struct Keywords<'text> {
    language: Option<&'text str>,
    feature: Option<&'text str>,
    scenario: Option<&'text str>,
    known: FxHashMap<&'text str, Option<Keyword>>,
}

impl<'text> Keywords<'text> {
    fn parse(&self, text: &str) -> Option<Feature> {
        Feature::parse(text, GherkinEnv::new(self.language.unwrap_or("en")).ok()?).ok()
    }

    fn in_scenario(&self, line: &str) -> Option<gherkin::Scenario> {
        self.parse(&format!("{}: f\n{}: s\n{line}\n", self.feature?, self.scenario?))?.scenarios.pop()
    }

    fn is_step(&self, line: &str) -> bool {
        self.in_scenario(line).is_some_and(|scenario| !scenario.steps.is_empty())
    }

    fn meaning(&mut self, word: &'text str) -> Option<Keyword> {
        let Some(feature) = self.feature else {
            self.feature = self.parse(&format!("{word}: f\n")).map(|_| word);
            return self.feature.map(|_| Keyword::Feature);
        };
        if let Some(&known) = self.known.get(word) {
            return known;
        }
        let is_examples = self.in_scenario(&format!("{word}:")).is_some_and(|it| !it.examples.is_empty());
        let meaning = match self.parse(&format!("{feature}: f\n{word}: x\n")) {
            _ if is_examples => Some(Keyword::Examples),
            Some(parsed) if !parsed.scenarios.is_empty() => Some(Keyword::Scenario),
            Some(parsed) if !parsed.rules.is_empty() => Some(Keyword::Rule),
            Some(parsed) if parsed.background.is_some() => Some(Keyword::Background),
            _ => None,
        };
        self.scenario = self.scenario.or((meaning == Some(Keyword::Scenario)).then_some(word));
        self.known.insert(word, meaning);
        meaning
    }
}

struct FeatureLine<'text> {
    text: &'text str,
    span: Range<u32>,
    number: u32,
}

/// A keyword's line, the tags above it and the lines below it, without comments.
struct FeatureSection<'text> {
    keyword: Keyword,
    tags: Vec<FeatureLine<'text>>,
    title: FeatureLine<'text>,
    lines: Vec<FeatureLine<'text>>,
}

impl FeatureSection<'_> {
    fn span(&self) -> Range<u32> {
        self.tags.first().unwrap_or(&self.title).span.start..self.lines.last().unwrap_or(&self.title).span.end
    }

    fn is_skipped(&self) -> bool {
        let mut tags = self.tags.iter().flat_map(|line| line.text.split_whitespace().take_while(|it| *it != "#"));
        tags.any(|tag| SKIPS.has(tag.to_ascii_lowercase().split(['(', ':']).next().unwrap_or_default()))
    }
}

pub fn read(text: &str) -> RawOutline<'_> {
    let mut keywords = Keywords::default();
    let mut draft = RawOutline::new(text, |_| false);
    let sections = sections(text, &mut keywords, &mut draft);
    let used = keywords.known.iter().filter(|(_, meaning)| **meaning == Some(Keyword::Scenario)).map(|(word, _)| *word);
    let openers: Vec<String> = used.chain(["Scenario", "Scenario Outline"]).map(|word| format!("{word}:")).collect();
    draft.is_opener = Box::new(move |line| openers.iter().any(|opener| line.starts_with(opener)));
    let mut groups: Vec<usize> = Vec::new();
    for parts in sections.chunk_by(|_, next| next.keyword == Keyword::Examples) {
        let found = item(parts, &keywords, &mut draft);
        if parts[0].keyword == Keyword::Rule {
            groups.truncate(1);
        }
        groups.iter().for_each(|&group| draft.found[group].end = found.end);
        groups.extend((found.kind == CaseKind::Group).then_some(draft.found.len()));
        draft.found.push(found);
    }
    draft
}

/// `parts` is a section and the examples that follow it.
fn item(parts: &[FeatureSection<'_>], keywords: &Keywords<'_>, draft: &mut RawOutline<'_>) -> Declaration {
    let (section, examples) = (&parts[0], &parts[1..]);
    let kind = match section.keyword {
        Keyword::Feature | Keyword::Rule => CaseKind::Group,
        Keyword::Scenario => CaseKind::Test,
        Keyword::Background | Keyword::Examples => CaseKind::Helper,
    };
    let (word, name) = section.title.text.split_once(':').unwrap_or_default();
    let (head, end) = (section.span().start..section.title.span.end, parts[parts.len() - 1].span().end);
    let mut found = Declaration::new(kind, Title::plain(name.trim()), section.title.number, head, end);
    let first_step = section.lines.iter().position(|line| kind != CaseKind::Group && keywords.is_step(line.text));
    if kind != CaseKind::Helper {
        for line in &section.lines[..first_step.unwrap_or(section.lines.len())] {
            draft.add_comment(line.span.clone(), line.number, Style::Docstring);
        }
    }
    found.is_parameterised = !examples.is_empty() || NameList("*Outline *Template").has(word);
    if found.is_parameterised {
        found.name = found.name.with_holes(|text| bracketed(text, '<', '>'));
        let has_rows =
            |table: &FeatureSection<'_>| table.lines.iter().filter(|line| line.text.starts_with('|')).count() > 1;
        let skipped = examples.iter().filter(|table| table.is_skipped());
        draft.excluded.extend(skipped.map(|table| (table.span(), NotLive::SkippedCase { line: table.title.number })));
        if !examples.iter().any(|table| has_rows(table) && !table.is_skipped()) {
            found.verdict = BodyVerdict::NoCases;
        }
    }
    if kind == CaseKind::Test && first_step.is_none() {
        found.verdict = BodyVerdict::Empty;
    }
    found.skip_if(section.is_skipped());
    found
}

/// Also notes the comments and doc strings in `draft`.
fn sections<'text>(
    text: &'text str,
    keywords: &mut Keywords<'text>,
    draft: &mut RawOutline<'_>,
) -> Vec<FeatureSection<'text>> {
    let mut sections: Vec<FeatureSection<'text>> = Vec::new();
    let mut tags = Vec::new();
    let mut lines = lines(text);
    while let Some(mut line) = lines.next() {
        if let Some(comment) = line.text.strip_prefix('#') {
            let language = comment.split_once(':').filter(|(key, _)| key.trim() == "language" && sections.is_empty());
            keywords.language = keywords.language.or(language.map(|(_, code)| code.trim()));
            draft.add_comment(line.span, line.number, Style::Line);
            continue;
        }
        if let Some(fence) = ["\"\"\"", "```"].into_iter().find(|fence| line.text.starts_with(fence)) {
            line.span.end = lines.find(|line| line.text.starts_with(fence)).map_or(text.len() as u32, |it| it.span.end);
            draft.tokens.push(line.span.clone());
            draft.excluded.push((line.span.clone(), NotLive::Data { line: line.number }));
        }
        let word = line.text.split_once(':').map(|(word, _)| word).filter(|word| word.len() <= LONGEST_KEYWORD);
        if line.text.starts_with('@') {
            tags.push(line);
        } else if let Some(keyword) = word.filter(|it| !it.starts_with('|')).and_then(|it| keywords.meaning(it)) {
            sections.push(FeatureSection { keyword, tags: std::mem::take(&mut tags), title: line, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            tags.clear();
            section.lines.push(line);
        } else {
            draft.explained.push((line.span, NotLive::SyntaxError { line: line.number }));
        }
    }
    sections
}

/// The lines that are not blank, trimmed.
fn lines(text: &str) -> impl Iterator<Item = FeatureLine<'_>> {
    let mut offset = 0;
    let all = text.split_inclusive('\n').zip(1..).map(move |(line, number)| {
        let start = offset + (line.len() - line.trim_start().len()) as u32;
        offset += line.len() as u32;
        FeatureLine { text: line.trim(), span: start..start + line.trim().len() as u32, number }
    });
    all.filter(|line| !line.text.is_empty())
}
