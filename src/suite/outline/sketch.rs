//! The comments and nesting of a language that is not parsed, guessed from line starts and indentation.
//!
//! It serves `context` and `fix`, and is never evidence that a test is live.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::reason::NotLive;
use super::title::{Piece, Title};
use super::{CaseKind, Comment, Outline, TestCase};

impl Outline {
    pub fn sketch(text: &str) -> Self {
        let (mut outline, mut open) = (Self::default(), Vec::<(usize, usize)>::new());
        // Where the comments and attributes that lead up to the next item start, and the first of those attributes.
        let (mut lead, mut attributes): (Option<(u32, usize)>, Option<u32>) = (None, None);
        let (mut offset, mut in_block, mut follows_comment) = (0, false, false);
        // The indentation of a head or an attribute whose line ended with `(`, and the head's item.
        let mut wrapped: Option<(usize, Option<usize>)> = None;
        for ((number, raw), depth) in (1..).zip(text.split_inclusive('\n')).zip(depths(text)) {
            let (content, indent) = (raw.trim(), raw.len() - raw.trim_start().len());
            let span = (offset + indent) as u32..(offset + indent + content.len()) as u32;
            offset += raw.len();
            let is_comment = in_block || is_comment(content);
            let goes_on =
                std::mem::replace(&mut follows_comment, is_comment) && (in_block || !content.starts_with("/*"));
            in_block = (in_block || content.starts_with("/*")) && !content.contains("*/");
            if content.is_empty() {
                continue;
            }
            let closes = content.starts_with(['}', ')', ']', '{']) || content == "end";
            if !(is_comment && goes_on) {
                open.truncate(open.partition_point(|&(_, own)| own < depth + usize::from(closes)));
            }
            open.iter().for_each(|&(item, _)| outline.cases[item].span.end = span.end);
            let parent = open.last().map(|&(item, _)| item);
            match wrapped.take() {
                // The title is the first argument.
                Some((_, Some(item))) if content.starts_with(['"', '\'']) => outline.cases[item].head.end = span.end,
                Some((own, None)) if indent > own || closes => {
                    wrapped = (indent > own).then_some((own, None));
                    continue;
                }
                _ => {}
            }
            if let Some(comment) = outline.comments.last_mut().filter(|_| is_comment && goes_on) {
                comment.span.end = span.end;
            } else if is_comment {
                lead.get_or_insert((span.start, outline.comments.len()));
                outline.comments.push(Comment { span, parent, is_docstring: false });
            } else if let Some(kind) =
                kind_of(content).filter(|_| parent.is_none_or(|it| outline.cases[it].kind == CaseKind::Group))
            {
                let head = attributes.take().unwrap_or(span.start)..span.end;
                let (start, first_comment) = lead.take().unwrap_or((head.start, outline.comments.len()));
                let about = first_comment..outline.comments.len();
                wrapped = content.ends_with('(').then_some((indent, Some(outline.cases.len())));
                open.push((outline.cases.len(), indent));
                outline.cases.push(item(kind, content, number, parent, start..span.end, head, about));
            } else if content.starts_with(['@', '[', '#']) {
                lead.get_or_insert((span.start, outline.comments.len()));
                attributes.get_or_insert(span.start);
                wrapped = content.ends_with(['(', '[']).then_some((indent, None));
            } else {
                (lead, attributes) = (None, None);
            }
        }
        outline
    }
}

/// Each line's indentation. A comment or `#if` at the margin is as deep as the code after it.
fn depths(text: &str) -> impl Iterator<Item = usize> {
    let mut below = 0;
    let depth = |line: &str| {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        if !(content.is_empty() || content.starts_with('#') || is_comment(content)) {
            below = indent;
        }
        if indent == 0 && !content.starts_with("/*") { below } else { indent }
    };
    text.split_inclusive('\n').rev().map(depth).collect::<Vec<_>>().into_iter().rev()
}

fn is_comment(content: &str) -> bool {
    let is_code = ["#[", "#!", "#include", "#import", "#if", "#endif", "#define", "#expect", "#require"];
    ["//", "/*", "#", "--", ";", "%"].iter().any(|mark| content.starts_with(mark))
        && !is_code.iter().any(|it| content.starts_with(it))
}

fn kind_of(content: &str) -> Option<CaseKind> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let modifiers = r"(?:(?:@\w+(?:\((?u:[^)])*\))?|public|private|final|static|override|async|local) +)*";
        let group = r"(?i:describe|context|group|suite)|class|struct|extension|defmodule|object|namespace|(?:void|Future<void>) main";
        let test = r"(?i:it|test\w*|scenario|specify)|@test|func|function|def|fn|sub|deftest";
        Regex::new(&format!(r"(?-u)^{modifiers}\(?(?:({group})|(?:{test}))\b")).expect("valid")
    });
    OPENING.captures(content).map(|found| if found.get(1).is_some() { CaseKind::Group } else { CaseKind::Test })
}

fn item(
    kind: CaseKind,
    title: &str,
    line: u32,
    parent: Option<usize>,
    span: Range<u32>,
    head: Range<u32>,
    about: Range<usize>,
) -> TestCase {
    let (name, hollow) = (Title(vec![Piece::Text(title.to_owned())]), Some(NotLive::Outside));
    TestCase {
        kind,
        group: parent,
        line,
        title: name,
        label: None,
        is_parameterised: false,
        span,
        head,
        about: about.collect(),
        not_live: hollow,
        bases: Default::default(),
    }
}
