//! A page of the manual, and the parts of it that the tests look at.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};

use super::ROOT;

const HOW_TO_UPDATE: &str = "run `ACGATE_UPDATE_DOCS=1 cargo test manual`, and read the diff";

pub struct Page {
    /// The path from the repository's root.
    pub name: String,
    pub text: String,
}

pub enum Part {
    /// `body` is where the lines between the fences lie in the page.
    Fence {
        info: String,
        text: String,
        body: Range<usize>,
    },
    Html(String),
    Link(String),
    Heading(String),
}

impl Page {
    /// The README, and every page below `docs/`.
    pub fn all() -> Vec<Self> {
        let mut names = vec!["README.md".to_owned()];
        let mut folders = vec!["docs".to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(Path::new(ROOT).join(&folder)).unwrap() {
                let entry = entry.unwrap();
                let name = format!("{folder}/{}", entry.file_name().display());
                if entry.path().is_dir() {
                    folders.push(name);
                } else if name.ends_with(".md") {
                    names.push(name);
                }
            }
        }
        names.sort();
        names.iter().map(|name| Self::read(name)).collect()
    }

    pub fn read(name: &str) -> Self {
        Self { name: name.to_owned(), text: fs::read_to_string(Path::new(ROOT).join(name)).unwrap() }
    }

    pub fn path(&self) -> PathBuf {
        Path::new(ROOT).join(&self.name)
    }

    pub fn parts(&self) -> Vec<Part> {
        let mut events = Parser::new_ext(&self.text, Options::ENABLE_TABLES).into_offset_iter();
        let mut parts = Vec::new();
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let text = text_of_block(&mut events);
                    let start = range.start + self.text[range].find('\n').unwrap() + 1;
                    parts.push(Part::Fence { info: info.to_string(), body: start..start + text.len(), text });
                }
                Event::Start(Tag::Heading { .. }) => parts.push(Part::Heading(text_of_block(&mut events))),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    parts.push(Part::Link(dest_url.into_string()));
                }
                Event::Html(html) => parts.push(Part::Html(html.trim().to_owned())),
                _ => {}
            }
        }
        parts
    }

    pub fn has_anchor(&self, anchor: &str) -> bool {
        self.parts().iter().any(|part| matches!(part, Part::Heading(heading) if anchor_of(heading) == anchor))
    }

    /// Says where the page differs from `wanted`, or makes it so when asked to update.
    pub fn check_or_update(&self, wanted: &str) -> Result<(), String> {
        if self.text == wanted {
            return Ok(());
        }
        if std::env::var_os("ACGATE_UPDATE_DOCS").is_some_and(|value| value == "1") {
            // Other tests are reading the page meanwhile, so they must never see half of it.
            let draft = self.path().with_extension("draft");
            fs::write(&draft, wanted).unwrap();
            fs::rename(&draft, self.path()).unwrap();
            return Ok(());
        }
        let same = self.text.lines().zip(wanted.lines()).take_while(|(shown, real)| shown == real).count();
        let shown = excerpt(&self.text, same);
        let real = excerpt(wanted, same);
        Err(format!("{}:{} is stale; {HOW_TO_UPDATE}\n--- shown\n{shown}\n--- real\n{real}", self.name, same + 1))
    }
}

/// Reads to the end of the code block or heading that has just begun.
fn text_of_block(events: &mut OffsetIter<'_>) -> String {
    let mut text = String::new();
    for (event, _) in events {
        match event {
            Event::End(TagEnd::CodeBlock | TagEnd::Heading(_)) => break,
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            _ => {}
        }
    }
    text
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
    anchor
}

fn excerpt(text: &str, skipped_lines: usize) -> String {
    let lines: Vec<&str> = text.lines().skip(skipped_lines).take(5).collect();
    lines.join("\n")
}
