//! Test files: their references, their outline or sketch, and the surroundings of each reference.

use std::ops::Range;

use super::input::{self, FuzzedText};
use crate::suite::{Language, NotLive, Outline, ParseLimit, ReferenceForm, References, Surroundings};

/// The first is a language that is only sketched.
const EXTENSIONS: [&str; 12] = ["php", "js", "ts", "tsx", "py", "rs", "go", "java", "kt", "cs", "rb", "feature"];

/// A byte for the grammar, a byte for the language, then the file.
pub fn references(mut bytes: &[u8]) {
    let grammar = input::grammar(&mut bytes);
    let language = Language::of(&format!("test.{}", EXTENSIONS[input::choose(&mut bytes, EXTENSIONS.len())]));
    let Some(file) = FuzzedText::decode(bytes) else { return };
    let found = References::scan(&file.text, grammar);
    check_references(&found, &file);

    let outline = match language.map_or_else(|| Ok(Outline::sketch(&file.text)), |it| Outline::parse(&file.text, it)) {
        Ok(outline) => outline,
        Err(ParseLimit::LongLine { line } | ParseLimit::Nesting { line }) => return file.has_line(line),
        Err(ParseLimit::Work) => return,
    };
    check_outline(&outline, &file);
    for reference in &found.references {
        match outline.standing(reference.offset) {
            Ok(item) => assert!(language.is_some() && outline.cases[item].span.contains(&reference.offset)),
            Err(reason) => check_reason(&reason, &file),
        }
    }
    let surroundings = Surroundings::scan(&file.text, &outline, language == Some(Language::Rust), &found.references);
    assert_eq!(surroundings.spots.len(), found.references.len());
    check_surroundings(&surroundings, &file);
}

fn check_references(found: &References, file: &FuzzedText) {
    assert!(found.references.is_sorted_by_key(|reference| reference.offset));
    for reference in &found.references {
        let rest = &file.text[reference.offset as usize..];
        assert!(reference.form != ReferenceForm::Plain || rest.starts_with(reference.id.as_str()), "{reference:?}");
        assert!(!rest.is_empty() && reference.line == file.line_at(reference.offset), "{reference:?}");
        assert!(!reference.is_qualified || !reference.attached.is_empty(), "{reference:?}");
    }
    assert!(found.directives.is_sorted_by_key(|directive| directive.line));
    for directive in &found.directives {
        file.has_line(directive.line);
        assert!(directive.words().chain([directive.first_word()]).all(|word| !word.contains(char::is_whitespace)));
    }
}

fn check_outline(outline: &Outline, file: &FuzzedText) {
    let holds = |outer: &Range<u32>, inner: &Range<u32>| outer.start <= inner.start && inner.end <= outer.end;
    assert!(outline.cases.is_sorted_by_key(|item| item.span.start), "the items are out of order");
    for (at, item) in outline.cases.iter().enumerate() {
        file.has_line(item.line);
        file.has_span(&item.span);
        file.has_span(&item.head);
        item.not_live.iter().for_each(|reason| check_reason(reason, file));
        assert!(holds(&item.span, &item.head), "{item:?} does not hold its head");
        let is_inside = |parent: usize| parent < at && holds(&outline.cases[parent].span, &item.span);
        assert!(item.group.is_none_or(is_inside), "{item:?} is outside its parent");
        assert!(item.about.is_sorted() && item.about.iter().all(|&it| it < outline.comments.len()), "{item:?}");
    }
    if let Some(last) = outline.cases.last() {
        outline.cases_named(&last.title.to_string());
    }
    assert!(outline.comments.is_sorted_by(|a, b| a.span.end <= b.span.start), "comments overlap");
    for comment in &outline.comments {
        file.has_span(&comment.span);
        assert!(comment.parent.is_none_or(|parent| parent < outline.cases.len()), "{comment:?}");
    }
}

fn check_reason(reason: &NotLive, file: &FuzzedText) {
    // Every number in it is a line, whichever the variant.
    let described = reason.describe("");
    let numbers = described.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    numbers.for_each(|line| file.has_line(line));
}

fn check_surroundings(found: &Surroundings, file: &FuzzedText) {
    let is_passage = |&index: &u32| (index as usize) < found.passages.len();
    let lines = found.passages.iter().flat_map(|passage| passage.open.iter().chain(&passage.explicit));
    lines.for_each(|line| file.has_line(line.number));
    assert!(found.header.iter().all(is_passage));
    for (at, scope) in (0..).zip(&found.scopes) {
        assert!(scope.passages.iter().all(is_passage), "{scope:?}");
        assert!(scope.next.is_none_or(|next| next < at), "a walk from {scope:?} may never end");
    }
    for spot in found.spots.iter().flatten() {
        assert!(is_passage(&spot.line) && spot.comment.iter().all(is_passage), "{spot:?}");
        assert!(spot.item.iter().chain(&spot.section).all(|&scope| (scope as usize) < found.scopes.len()), "{spot:?}");
    }
}
