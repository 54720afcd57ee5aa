//! Gherkin, in any of its spoken languages.
//!
//! The `gherkin` crate gives up at a file's first error, drops comments and takes quadratic time. Since Gherkin
//! goes by lines, the lines are read here, and the crate is only asked what each keyword means.

use std::mem;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::definition::{LanguageDefinition, OutlineReader};
use super::naming::{LocatedTest, ReportedName, ResultAddresses, Runners, TestAddress, join_titles};
use super::scopes::{ScopeReader, tails};
use crate::suite::outline::CaseKind;
use crate::suite::outline::body::BodyVerdict;
use crate::suite::outline::comments::Style;
use crate::suite::outline::draft::{Declaration, RawOutline};
use crate::suite::outline::names::NameList;
use crate::suite::outline::reason::NotLive;
use crate::suite::outline::title::{Piece, Title, bracketed};

pub static GHERKIN: LanguageDefinition = LanguageDefinition {
    name: "Gherkin",
    extensions: &["feature"],
    comment_mark: "#",
    header_ends_at_code: false,
    reader: OutlineReader::Lines { feature: "gherkin", is_built: cfg!(feature = "gherkin"), read },
    runners: Runners::new("Gherkin", test_addresses, result_addresses),
};

const SKIPS: NameList = NameList("@skip @skipped @ignore @ignored @wip @disabled @pending @todo @fixme @xfail @manual");
const DOC_STRING_FENCES: [&str; 2] = ["\"\"\"", "```"];
/// In bytes. Longer text before a colon is not worth asking the crate about.
const LONGEST_KEYWORD: usize = 80;

/// What the word before a colon means, whatever the spoken language.
#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

/// What the `gherkin` crate found in a sample feature of a few lines.
#[derive(Default)]
struct SampleContents {
    has_background: bool,
    has_rule: bool,
    has_scenario: bool,
    /// Whether its last scenario has a step.
    has_step: bool,
    /// Whether its last scenario has examples.
    has_examples: bool,
}

/// None if `sample` is not a feature in the spoken language with the code `language`.
#[cfg(feature = "gherkin")]
fn parse_sample(sample: &str, language: &str) -> Option<SampleContents> {
    let feature = gherkin::Feature::parse(sample, gherkin::GherkinEnv::new(language).ok()?).ok()?;
    let scenario = feature.scenarios.last();
    Some(SampleContents {
        has_background: feature.background.is_some(),
        has_rule: !feature.rules.is_empty(),
        has_scenario: scenario.is_some(),
        has_step: scenario.is_some_and(|scenario| !scenario.steps.is_empty()),
        has_examples: scenario.is_some_and(|scenario| !scenario.examples.is_empty()),
    })
}

#[cfg(not(feature = "gherkin"))]
fn parse_sample(_sample: &str, _language: &str) -> Option<SampleContents> {
    None
}

/// The keywords of one file's spoken language, learnt by having the crate parse the smallest features that use them.
#[derive(Default)]
struct Keywords<'text> {
    /// The code in the file's `# language:` comment.
    language: Option<&'text str>,
    /// The file's word for `Feature`, once it has been seen.
    feature: Option<&'text str>,
    /// Its first word for `Scenario`.
    scenario: Option<&'text str>,
    /// Every other word that has stood before a colon.
    meanings: FxHashMap<&'text str, Option<Keyword>>,
}

impl<'text> Keywords<'text> {
    /// The keyword that `line` starts with, if any.
    fn of_line(&mut self, line: &'text str) -> Option<Keyword> {
        let (word, _) = line.split_once(':')?;
        if word.len() > LONGEST_KEYWORD || word.starts_with('|') {
            return None;
        }
        let Some(feature) = self.feature else {
            // Nothing else is a keyword until the feature has started.
            self.parse(&format!("{word}: f\n"))?;
            self.feature = Some(word);
            return Some(Keyword::Feature);
        };
        if let Some(&meaning) = self.meanings.get(word) {
            return meaning;
        }
        let meaning = self.try_in_feature(feature, word);
        if meaning == Some(Keyword::Scenario) {
            self.scenario.get_or_insert(word);
        }
        self.meanings.insert(word, meaning);
        meaning
    }

    fn try_in_feature(&self, feature: &str, word: &str) -> Option<Keyword> {
        if self.try_in_scenario(&format!("{word}:")).has_examples {
            return Some(Keyword::Examples);
        }
        let contents = self.parse(&format!("{feature}: f\n{word}: x\n"))?;
        if contents.has_scenario {
            Some(Keyword::Scenario)
        } else if contents.has_rule {
            Some(Keyword::Rule)
        } else if contents.has_background {
            Some(Keyword::Background)
        } else {
            None
        }
    }

    /// What a scenario holds that has only `line` in it.
    fn try_in_scenario(&self, line: &str) -> SampleContents {
        let (Some(feature), Some(scenario)) = (self.feature, self.scenario) else { return SampleContents::default() };
        self.parse(&format!("{feature}: f\n{scenario}: s\n{line}\n")).unwrap_or_default()
    }

    fn parse(&self, sample: &str) -> Option<SampleContents> {
        parse_sample(sample, self.language.unwrap_or("en"))
    }

    fn is_step(&self, line: &str) -> bool {
        self.try_in_scenario(line).has_step
    }

    /// How a scenario's line can start: in English, or as one in this file does.
    fn scenario_openers(&self) -> Vec<String> {
        let mut openers = vec!["Scenario:".to_owned(), "Scenario Outline:".to_owned()];
        for (word, meaning) in &self.meanings {
            if *meaning == Some(Keyword::Scenario) {
                openers.push(format!("{word}:"));
            }
        }
        openers
    }
}

/// A line that is not blank, trimmed.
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
        let first = self.tags.first().unwrap_or(&self.title);
        let last = self.lines.last().unwrap_or(&self.title);
        first.span.start..last.span.end
    }

    fn is_skipped(&self) -> bool {
        self.tags.iter().any(|line| {
            let mut tags = line.text.split_whitespace().take_while(|word| *word != "#");
            tags.any(is_skip_tag)
        })
    }

    /// Whether its table has a row below the heading.
    fn has_rows(&self) -> bool {
        self.lines.iter().filter(|line| line.text.starts_with('|')).count() > 1
    }
}

/// A tag may give a reason, as in `@skip(slow)` or `@skip:slow`.
fn is_skip_tag(tag: &str) -> bool {
    let name = tag.split(['(', ':']).next().unwrap_or_default();
    SKIPS.has(&name.to_ascii_lowercase())
}

fn read(text: &str) -> RawOutline<'_> {
    let mut keywords = Keywords::default();
    let mut draft = RawOutline::new(text, |_| false);
    let sections = read_sections(text, &mut keywords, &mut draft);
    let openers = keywords.scenario_openers();
    draft.is_opener = Box::new(move |line| openers.iter().any(|opener| line.starts_with(opener)));

    // The feature and the current rule, as indexes of declarations.
    let mut open_groups: Vec<usize> = Vec::new();
    for with_examples in sections.chunk_by(|_, next| next.keyword == Keyword::Examples) {
        let [section, examples @ ..] = with_examples else { continue };
        let declaration = declare(section, examples, &keywords, &mut draft);
        if section.keyword == Keyword::Rule {
            open_groups.truncate(1);
        }
        for &group in &open_groups {
            draft.found[group].end = declaration.end;
        }
        if declaration.kind == CaseKind::Group {
            open_groups.push(draft.found.len());
        }
        draft.found.push(declaration);
    }
    draft
}

/// Describes a section, given the tables of `examples` that follow it.
fn declare(
    section: &FeatureSection<'_>,
    examples: &[FeatureSection<'_>],
    keywords: &Keywords<'_>,
    draft: &mut RawOutline<'_>,
) -> Declaration {
    let kind = match section.keyword {
        Keyword::Feature | Keyword::Rule => CaseKind::Group,
        Keyword::Scenario => CaseKind::Test,
        Keyword::Background | Keyword::Examples => CaseKind::Helper,
    };
    let (word, name) = section.title.text.split_once(':').unwrap_or_default();
    let head = section.span().start..section.title.span.end;
    let end = examples.last().unwrap_or(section).span().end;
    let mut declaration = Declaration::new(kind, Title::plain(name.trim()), section.title.number, head, end);

    if !examples.is_empty() || NameList("*Outline *Template").has(word) {
        apply_examples(examples, &mut declaration, draft);
    }
    match kind {
        CaseKind::Group => add_description(&section.lines, draft),
        CaseKind::Test => match section.lines.iter().position(|line| keywords.is_step(line.text)) {
            Some(first_step) => add_description(&section.lines[..first_step], draft),
            None => {
                add_description(&section.lines, draft);
                declaration.verdict = BodyVerdict::Empty;
            }
        },
        CaseKind::Helper => {}
    }
    declaration.skip_if(section.is_skipped());
    declaration
}

/// Notes the free text below a title, which is about its section as a docstring is.
fn add_description(lines: &[FeatureLine<'_>], draft: &mut RawOutline<'_>) {
    for line in lines {
        draft.add_comment(line.span.clone(), line.number, Style::Docstring);
    }
}

/// Makes `scenario` run once for each row of the tables in `examples`.
fn apply_examples(examples: &[FeatureSection<'_>], scenario: &mut Declaration, draft: &mut RawOutline<'_>) {
    scenario.is_parameterised = true;
    scenario.name = mem::take(&mut scenario.name).with_holes(|text| bracketed(text, '<', '>'));
    let mut has_live_row = false;
    for table in examples {
        if table.is_skipped() {
            draft.excluded.push((table.span(), NotLive::SkippedCase { line: table.title.number }));
        } else {
            has_live_row |= table.has_rows();
        }
    }
    if !has_live_row {
        scenario.verdict = BodyVerdict::NoCases;
    }
}

/// Splits `text` at its keywords. Also notes the comments and doc strings in `draft`.
fn read_sections<'text>(
    text: &'text str,
    keywords: &mut Keywords<'text>,
    draft: &mut RawOutline<'_>,
) -> Vec<FeatureSection<'text>> {
    let mut sections: Vec<FeatureSection<'text>> = Vec::new();
    let mut tags = Vec::new();
    let mut lines = feature_lines(text).into_iter();
    while let Some(mut line) = lines.next() {
        if let Some(comment) = line.text.strip_prefix('#') {
            if sections.is_empty() && keywords.language.is_none() {
                keywords.language = declared_language(comment);
            }
            draft.add_comment(line.span, line.number, Style::Line);
            continue;
        }
        if let Some(fence) = DOC_STRING_FENCES.iter().find(|fence| line.text.starts_with(**fence)) {
            // The whole doc string counts as one line.
            let closing = lines.find(|later| later.text.starts_with(fence));
            line.span.end = closing.map_or(text.len() as u32, |closing| closing.span.end);
            draft.tokens.push(line.span.clone());
            draft.excluded.push((line.span.clone(), NotLive::Data { line: line.number }));
        }
        if line.text.starts_with('@') {
            tags.push(line);
        } else if let Some(keyword) = keywords.of_line(line.text) {
            sections.push(FeatureSection { keyword, tags: mem::take(&mut tags), title: line, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            tags.clear();
            section.lines.push(line);
        } else {
            draft.explained.push((line.span, NotLive::SyntaxError { line: line.number }));
        }
    }
    sections
}

/// `fr` of the comment `language: fr`.
fn declared_language(comment: &str) -> Option<&str> {
    let (key, code) = comment.split_once(':')?;
    if key.trim() == "language" { Some(code.trim()) } else { None }
}

fn feature_lines(text: &str) -> Vec<FeatureLine<'_>> {
    let mut lines = Vec::new();
    let mut line_end = 0;
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        line_end += line.len();
        let trimmed = line.trim();
        if !trimmed.is_empty() {
            let start = (line_end - line.trim_start().len()) as u32;
            lines.push(FeatureLine { text: trimmed, span: start..start + trimmed.len() as u32, number });
        }
    }
    lines
}

/// The scope is the file or the feature. The name is the scenario's, perhaps after its rule's.
fn test_addresses(test: &LocatedTest<'_>, reader: &ScopeReader) -> Vec<TestAddress> {
    let (feature, below_feature) = test.lineage.split_at(test.groups().len().min(1));
    let mut scopes = tails(&reader.scope(test.path));
    scopes.extend(tails(&reader.nested_scope("", feature)));
    let mut addresses = Vec::new();
    for mut name in [test.title(), join_titles(below_feature, " - ")] {
        if test.case().is_parameterised {
            // Each runner has its own way to add which example it was.
            name.push(Piece::Any);
        }
        addresses.push(TestAddress { scopes: scopes.clone(), name });
    }
    addresses
}

fn result_addresses(result: ReportedName<'_>, reader: &ScopeReader) -> ResultAddresses {
    let mut scopes = reader.path_readings(result.class);
    // behave puts the file's name before the feature's.
    if let Some((_, feature)) = result.class.split_once('.') {
        scopes.push(reader.scope(feature));
    }
    ResultAddresses { scopes, names: vec![result.name.to_owned()] }
}
