//! Keeps the manual (`README.md` and `docs/*.md`) true to the binary.
//!
//! `ACGATE_UPDATE_DOCS=1 cargo test manual` rewrites `docs/rules.md` and each transcript's output.
//! Read the diff, then run the tests again: the others may have seen the old pages.
//!
//! # Writing a transcript
//!
//! Each page is played from top to bottom. It starts in an empty git repository, on `main`, with an empty `origin`.
//!
//! | On the page | What happens |
//! |---|---|
//! | A `console` fence | Each `$ ` line runs in `sh`. The lines below it must be its stdout and stderr, as they came |
//! | `$ echo $?` | Shows the status of the command before, which is otherwise not checked |
//! | `$ cd examples/NAME` | Moves to a new repository that holds a committed copy of that example |
//! | `$ cd FOLDER`, alone on its line | Moves there for the commands that follow |
//! | `...` as a line of output | Stands for any number of lines |
//! | A fence such as `yaml file=PATH` | Is written to PATH. Readers cannot see the mark, so name the file in the text |
//! | `<!-- new repository -->` | Starts again in an empty repository |
//!
//! Write the commands alone and let the update fill in their output, then shorten it with `...`. An update keeps output
//! that still fits, and replaces the rest in full. Keep `console` fences out of lists and quotes. Give git `-q`, since
//! its wording changes between versions. Commands that must not run here, such as `cargo install`, go in an `sh` fence.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::harness::{CONFIG, Repo};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const HOW_TO_UPDATE: &str = "run `ACGATE_UPDATE_DOCS=1 cargo test manual`, and read the diff";
const RULES_PAGE: &str = "docs/rules.md";
const RULES_OPENING: &str = "\
# Rules

<!-- Generated from the rule table by `ACGATE_UPDATE_DOCS=1 cargo test manual`. -->

Every finding belongs to a rule. An error fails the gate, and a warning fails it only under `--deny-warnings`.
Set a rule to `error`, `warning` or `off` under [`rules`](settings.md#rules). `acgate why RULE` prints its entry.
";

struct Page {
    name: String,
    text: String,
}

enum Part {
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
    fn all() -> Vec<Self> {
        let files = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
        let mut names: Vec<String> =
            files.map(|file| format!("docs/{}", file.unwrap().file_name().display())).collect();
        names.retain(|name| name.ends_with(".md"));
        names.push("README.md".to_owned());
        names.sort();
        names.iter().map(|name| Self::read(name)).collect()
    }

    fn read(name: &str) -> Self {
        Self { name: name.to_owned(), text: fs::read_to_string(Path::new(ROOT).join(name)).unwrap() }
    }

    fn path(&self) -> PathBuf {
        Path::new(ROOT).join(&self.name)
    }

    fn parts(&self) -> Vec<Part> {
        let mut events = Parser::new_ext(&self.text, Options::ENABLE_TABLES).into_offset_iter();
        let mut parts = Vec::new();
        while let Some((event, range)) = events.next() {
            let mut text_inside = || -> String {
                let inside = events.by_ref().map(|(event, _)| event);
                let inside = inside.take_while(|it| !matches!(it, Event::End(TagEnd::CodeBlock | TagEnd::Heading(_))));
                let text =
                    |event| if let Event::Text(it) | Event::Code(it) = event { it.to_string() } else { "".into() };
                inside.map(text).collect()
            };
            parts.push(match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let (text, start) = (text_inside(), range.start + self.text[range].find('\n').unwrap() + 1);
                    Part::Fence { info: info.to_string(), body: start..start + text.len(), text }
                }
                Event::Start(Tag::Heading { .. }) => Part::Heading(text_inside()),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    Part::Link(dest_url.into_string())
                }
                Event::Html(html) => Part::Html(html.trim().to_owned()),
                _ => continue,
            });
        }
        parts
    }

    /// Whether GitHub gives one of the headings this anchor.
    fn has_anchor(&self, anchor: &str) -> bool {
        let slug = |heading: &str| {
            heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        self.parts().iter().any(|part| matches!(part, Part::Heading(heading) if slug(heading) == anchor))
    }

    /// Says where the page differs from `wanted`, or makes it so when asked to update.
    fn difference_from(&self, wanted: &str) -> Option<String> {
        if self.text == wanted {
            return None;
        }
        if std::env::var_os("ACGATE_UPDATE_DOCS").is_some_and(|value| value == "1") {
            // Other tests are reading the page meanwhile, so they must never see half of it.
            let draft = self.path().with_extension("draft");
            fs::write(&draft, wanted).and_then(|()| fs::rename(&draft, self.path())).unwrap();
            return None;
        }
        let same = self.text.lines().zip(wanted.lines()).take_while(|(shown, real)| shown == real).count();
        let [shown, real] = [&self.text, wanted].map(|it| it.lines().skip(same).take(5).collect::<Vec<_>>().join("\n"));
        Some(format!("{}:{} is stale; {HOW_TO_UPDATE}\n--- shown\n{shown}\n--- real\n{real}", self.name, same + 1))
    }
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// manual/GATE-1
#[test]
fn the_rules_page_is_the_rule_table() {
    let repo = Repo::without_git();
    let refusal = repo.settings("rules: {\"?\": off}").acgate("check");
    let names = Regex::new(r"[a-z]+(-[a-z]+)+").unwrap();
    let names = names.find_iter(refusal.exits(2).stderr.split_once("`?`").expect("the rule is named").1);
    let mut names: Vec<&str> = names.map(|name| name.as_str()).collect();
    names.sort();
    refusal.says("uncovered-criterion").never_says(" more");
    repo.remove(CONFIG);

    let mut wanted = RULES_OPENING.to_owned();
    for name in names {
        let rule = repo.report(&format!("why {name}")).exits(0).json();
        let [severity, summary, help] = ["severity", "summary", "help"].map(|key| rule[key].as_str().unwrap());
        wanted += &format!("\n## {name}\n\nDefault: {severity}. {summary}\n\n{help}\n");
    }
    assert_none(Page::read(RULES_PAGE).difference_from(&wanted));
}

/// manual/GATE-3
#[test]
fn settings_examples_are_accepted() {
    let repo = Repo::without_git();
    let mut examples = 0;
    for page in Page::all() {
        for part in page.parts() {
            let Part::Fence { info, text, .. } = part else { continue };
            if info.starts_with("yaml") && text.lines().any(|line| line.starts_with("traceability:")) {
                let run = repo.write(CONFIG, &text).acgate("why uncovered-criterion");
                assert_eq!(run.status, Some(0), "{} shows\n{text}{run}", page.name);
                examples += 1;
            }
        }
    }
    assert!(examples > 0);
}

/// manual/GATE-4
#[test]
fn relative_links_resolve() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for part in page.parts() {
            let Part::Link(link) = part else { continue };
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.path() } else { page.path().with_file_name(file) };
            let has_anchor = || anchor.is_empty() || Page::read(target.to_str().unwrap()).has_anchor(anchor);
            let is_sound = link.contains("://") || (target.exists() && has_anchor());
            broken.extend((!is_sound).then(|| format!("{} links to {link}, which is not there", page.name)));
        }
    }
    assert_none(broken);
}

/// manual/GATE-5
#[test]
fn every_command_and_flag_is_named() {
    let manual: String = Page::all().into_iter().map(|page| page.text).collect();
    let (repo, flag) = (Repo::without_git(), Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)").unwrap());
    let (mut pending, mut names) = (vec![String::new()], std::collections::BTreeSet::new());
    while let Some(command) = pending.pop() {
        let help = repo.acgate(&format!("{command} --help")).exits(0).stdout.clone();
        names.extend(flag.captures_iter(&help).map(|found| found[1].to_owned()));
        let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let children = rows.map_while(|row| row.split_whitespace().next()).filter(|child| *child != "help");
        pending.extend(children.map(|child| format!("{command} {child}")));
        names.insert(format!("acgate{command}"));
    }
    assert!(names.contains("acgate hook pre-push") && names.contains("--staged"), "--help was misread: {names:?}");
    names.retain(|name| !Regex::new(&format!(r"{name}[^\w-]")).unwrap().is_match(&manual));
    assert_none(names.iter().map(|name| format!("the manual never names `{name}`")));
}

#[cfg(unix)]
mod transcripts {
    use super::*;
    use crate::harness::ACGATE;

    /// Where a page's reader stands, and the status of their last command.
    struct Terminal {
        repo: Repo,
        status: i32,
    }

    impl Terminal {
        fn new() -> Self {
            let binaries = Path::new(ACGATE).parent().unwrap().display();
            let repo = Repo::new().env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
            repo.add_remote();
            Self { repo, status: 0 }
        }

        fn in_example(folder: &str) -> Self {
            let terminal = Self::new();
            let source = shlex::try_quote(&format!("{ROOT}/{folder}/.")).unwrap().into_owned();
            terminal.repo.run("cp", &format!("-R {source} .")).exits(0);
            terminal.repo.commit();
            terminal
        }

        fn run(&mut self, command: &str) -> String {
            match command.strip_prefix("cd ").filter(|folder| !folder.contains(' ')) {
                Some(folder) if folder.starts_with("examples/") => *self = Self::in_example(folder),
                Some(folder) => {
                    self.repo = self.repo.at(folder);
                    assert!(self.repo.root.is_dir(), "cannot {command}");
                }
                None => {
                    let script = format!("exec 2>&1; (exit {}); {command}", self.status);
                    let run = self.repo.run("sh", &format!("-c {}", shlex::try_quote(&script).unwrap()));
                    self.status = run.status.expect("the shell exits");
                    return run.stdout + &run.stderr;
                }
            }
            String::new()
        }

        /// The transcript, with each output that does not fit replaced by the real one.
        fn play(&mut self, transcript: &str) -> String {
            let lines: Vec<&str> = transcript.lines().collect();
            let mut played = String::new();
            for step in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
                let output = self.run(step[0].strip_prefix("$ ").expect("a transcript starts with `$ `"));
                let real: Vec<&str> = output.lines().map(str::trim_end).collect();
                let output = if fits(&step[1..], &real) { &step[1..] } else { &real };
                played.extend(step[..1].iter().chain(output).map(|line| format!("{line}\n")));
            }
            played
        }
    }

    fn fits(shown: &[&str], real: &[&str]) -> bool {
        match shown {
            [] => real.is_empty(),
            ["...", rest @ ..] => (0..=real.len()).any(|elided| fits(rest, &real[elided..])),
            [line, rest @ ..] => real.first() == Some(line) && fits(rest, &real[1..]),
        }
    }

    fn play(page: &Page) -> String {
        let (mut terminal, mut played, mut copied) = (Terminal::new(), String::new(), 0);
        for part in page.parts() {
            match part {
                Part::Html(html) if html == "<!-- new repository -->" => terminal = Terminal::new(),
                Part::Fence { info, text, body } if info == "console" => {
                    assert_eq!(page.text.get(body.clone()), Some(&*text), "{}: a transcript is indented", page.name);
                    played += &(page.text[copied..body.start].to_owned() + &terminal.play(&text));
                    copied = body.end;
                }
                Part::Fence { info, text, .. } => {
                    if let Some((_, path)) = info.split_once(" file=") {
                        terminal.repo.write(path, text);
                    }
                }
                _ => {}
            }
        }
        played + &page.text[copied..]
    }

    /// manual/GATE-2
    #[test]
    fn show_real_output() {
        assert_none(Page::all().iter().filter_map(|page| page.difference_from(&play(page))));
    }

    /// manual/GATE-2
    #[test]
    fn are_corrected_only_where_they_are_wrong() {
        let page = |output: &str| {
            let file = "```text file=lines\na\nb\nc\n```\n";
            Page { name: "page.md".to_owned(), text: format!("{file}```console\n$ cat lines; false\n{output}```\n") }
        };
        for right in ["a\nb\nc\n", "...\nc\n", "a\n...\n$ echo $?\n1\n"] {
            assert_eq!(play(&page(right)), page(right).text);
        }
        for wrong in ["", "a\nb\n", "b\nc\n", "a\nb\nc\nd\n", "...\nb\n", "c\n...\na\n"] {
            assert_eq!(play(&page(wrong)), page("a\nb\nc\n").text);
        }
    }
}
