//! Each fixture says what it expects: a place written `AC-Live` is on a live test, and one written `AC-Empty`
//! is refused for that reason.

mod comments;
mod csharp;
mod disguises;
mod gherkin;
mod go;
mod javascript;
mod jvm;
mod limits;
mod python;
mod ruby;
mod rust;

use super::Outline;
use crate::suite::Language;

fn parse(extension: &str, text: &str) -> Outline {
    Outline::parse(text, Language::of(&format!("a.{extension}")).unwrap()).unwrap()
}

fn letters(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap()
}

#[track_caller]
fn check(extension: &str, text: &str) {
    let outline = parse(extension, text);
    assert!(text.contains("AC-"), "the fixture expects nothing");
    let mut wrong = Vec::new();
    for (offset, _) in text.match_indices("AC-") {
        let got = outline.standing(offset as u32).map_or_else(|reason| format!("{reason:?}"), |_| "Live".to_owned());
        if letters(&got) != letters(&text[offset + 3..]) {
            wrong.push(format!("got {got}: {}", text.lines().nth(text[..offset].matches('\n').count()).unwrap()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each item as `CaseKind outer > name`, with `[]` if it is parameterised and `as label` if it has one.
#[track_caller]
fn check_items(extension: &str, text: &str, expected: &[&str]) {
    let outline = parse(extension, text);
    let mut paths: Vec<String> = Vec::new();
    let mut got = Vec::new();
    for item in &outline.cases {
        let path = item.group.map_or(String::new(), |parent| format!("{} > ", paths[parent])) + &item.title.to_string();
        let label = item.label.as_ref().map_or(String::new(), |label| format!(" as {label}"));
        got.push(format!("{:?} {path}{}{label}", item.kind, if item.is_parameterised { " []" } else { "" }));
        paths.push(path);
    }
    assert_eq!(got, expected);
}
