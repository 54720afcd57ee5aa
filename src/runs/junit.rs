//! The test cases of a JUnit XML report. Entities beyond XML's own five are never expanded.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

const LONGEST_DECLARATION: usize = 200;
const DEEPEST: usize = 256;
/// Each case has a copy of its suites' names and file, so a small report could otherwise fill the memory.
const MOST_COPIED_PER_BYTE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseResult {
    Skipped,
    Passed,
    Failed,
}

#[derive(Debug)]
pub struct ReportedCase {
    pub name: String,
    pub class: String,
    /// Its own `file`, or that of the nearest suite with one.
    pub file: String,
    /// The names of the suites around it, kept only where they are part of its name.
    pub suites: String,
    pub verdict: CaseResult,
}

/// What node:test writes for every `classname`. It alone names a test's groups through nested suites.
pub const NODE_CLASS: &str = "test";

enum OpenElement {
    Suite { name: String, file: String },
    Case(ReportedCase),
    Other,
}

/// The text of a report, by its byte order mark, else by the encoding that it declares, else as UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_DECLARATION)]);
    let declared = || {
        let Ok(Event::Decl(declaration)) = Reader::from_str(&opening).read_event() else { return None };
        Encoding::for_label_no_replacement(declaration.encoding()?.ok()?.as_bytes())
    };
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    declared().map_or(UTF_8, Encoding::output_encoding).decode(bytes).0
}

/// The cases in file order, or why `xml` is no complete JUnit report.
pub fn read(xml: &str) -> Result<Vec<ReportedCase>, String> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut open, mut is_junit) = (Vec::new(), Vec::new(), false);
    let mut copied = 0;
    let line = |offset: u64| 1 + memchr::memchr_iter(b'\n', &xml.as_bytes()[..xml.len().min(offset as usize)]).count();
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if open.len() == DEEPEST => {
                return Err(format!("its elements nest more than {DEEPEST} deep"));
            }
            Ok(Event::Start(tag)) => {
                let element = enter(&tag, &mut open);
                let element = element.map_err(|error| format!("line {}: {error}", line(reader.buffer_position())))?;
                is_junit |= !matches!(element, OpenElement::Other) || is_named(&tag, "testsuites");
                if let OpenElement::Case(case) = &element {
                    copied += case.suites.len() + case.file.len();
                }
                if copied / MOST_COPIED_PER_BYTE > xml.len() {
                    return Err("the `name` or `file` of its suites is too long for so many test cases".to_owned());
                }
                open.push(element);
            }
            Ok(Event::End(_)) => {
                if let Some(OpenElement::Case(case)) = open.pop() {
                    cases.push(case);
                }
            }
            Ok(Event::Eof) if !open.is_empty() => return Err("it ends before its elements are closed".to_owned()),
            Ok(Event::Eof) if !is_junit => return Err("it has no `testsuite` or `testcase` element".to_owned()),
            Ok(Event::Eof) => return Ok(cases),
            Ok(_) => {}
            Err(error) => return Err(format!("line {}: {error}", line(reader.error_position()))),
        }
    }
}

fn is_named(tag: &BytesStart<'_>, name: &str) -> bool {
    tag.local_name().as_ref() == name
}

fn enter(tag: &BytesStart<'_>, open: &mut [OpenElement]) -> Result<OpenElement, quick_xml::Error> {
    let attribute = |name: &str| -> Result<String, quick_xml::Error> {
        let value = tag.try_get_attribute(name)?.map(|it| it.normalized_value(quick_xml::XmlVersion::Implicit1_0));
        Ok(value.transpose()?.unwrap_or_default().into_owned())
    };
    if is_named(tag, "testsuite") {
        return Ok(OpenElement::Suite { name: attribute("name")?, file: attribute("file")? });
    }
    if is_named(tag, "testcase") {
        let suites = || {
            open.iter()
                .filter_map(|it| if let OpenElement::Suite { name, file } = it { Some((name, file)) } else { None })
        };
        let (class, own_file) = (attribute("classname")?, attribute("file")?);
        let names: Vec<&str> = suites().filter(|_| class == NODE_CLASS).map(|(name, _)| name.as_str()).collect();
        let file = suites().map(|(_, file)| file).chain([&own_file]).rfind(|file| !file.is_empty());
        let verdict = match attribute("status")?.to_lowercase().as_str() {
            "fail" | "failed" | "failure" | "error" => CaseResult::Failed,
            "notrun" | "disabled" | "skipped" | "ignored" | "pending" | "untested" | "undefined" => CaseResult::Skipped,
            _ => CaseResult::Passed,
        };
        let (file, suites) = (file.cloned().unwrap_or_default(), names.join(" "));
        return Ok(OpenElement::Case(ReportedCase { name: attribute("name")?, class, file, suites, verdict }));
    }
    if let Some(OpenElement::Case(case)) = open.last_mut() {
        if is_named(tag, "failure") || is_named(tag, "error") {
            case.verdict = CaseResult::Failed;
        } else if is_named(tag, "skipped") && case.verdict != CaseResult::Failed {
            case.verdict = CaseResult::Skipped;
        }
    }
    Ok(OpenElement::Other)
}
