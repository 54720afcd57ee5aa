//! What may happen to a project's files. Paths and texts come from small pools, so that the same content comes
//! back under other names, in other languages and under other settings, which is where a cache goes wrong.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use crate::harness::{CONFIG, DIRECTIVE, Repo};

const PATHS: &[&str] = &[
    "specs/log-in/requirements.md",
    "specs/cart-2/requirements.md",
    "specs/log-in/testing.md",
    "tests/test_login.py",
    "tests/cart.test.js",
    "src/lib.rs",
    "docs/run.log",
    "specs/006-kettle/spec.md",
    "specs/006-kettle/tasks.md",
    ".kiro/specs/pot/requirements.md",
    ".kiro/specs/pot/tasks.md",
    "docs/stories/4.2.lid.md",
    "docs/sprint-artifacts/sprint-status.yaml",
    "tests/test_kettle.py",
    "specs/007-urn/spec.md",
    ".kiro/specs/pot/bugfix.md",
    "tests/test_login.py/test_inner.py",
    "tests/test_login.js",
    "tests/lib.rs",
    "tests/fixtures/test_data.py",
    "specs/vendor/requirements.md",
    "specs/cart-2",
    "vendor/tests/test_theirs.py",
];

/// What the first of `PATHS` hold at the start.
const TEXTS: &[&str] = &[
    "---\nphase: testing\n---\nAC-1: Signs in\nAC-2: Signs out\nAC-3: Locks\nAC-4: Prints\n\nFR-1: Audits\n",
    "AC-1: Starts empty\nAC-2: Keeps items\n",
    "```ac-attest\nAC-4: see docs/run.log:2\n```\n\n## AC coverage\n- [x] AC-3: Locks — covered by src/lib.rs:6\n",
    "# log-in\nimport app\n\ndef test_in():\n    assert run('AC-1')\n\n# log-in/AC-2 FR-1\ndef test_out():\n    assert run(2)\n",
    "// cart-2\ndescribe('cart', () => {\n  it('cart-2/AC-1', () => { run(1); });\n  it('AC-2', () => { run(2); });\n});\n",
    "fn lock() {}\n\n/// AC-3\n#[test]\nfn locks() {\n    run(3);\n}\n",
    "started\nprinted\n",
    "### User Story 1\n\n1. Given water, Then it boils\n2. Given none, Then it stops\n\n- **FR-001**: It MUST heat\n",
    "- [x] T001 Heat (FR-001)\n- [ ] T002 [US1] Stop\n",
    "### Requirement 1\n\n#### Acceptance Criteria\n\n1. It SHALL pour\n2. It SHALL drip\n",
    "- [ ] 1. Pour\n  - _Requirements: 1.1_\n- [ ]* 2. Drip\n  - _Requirements: 1.2_\n",
    "# Story 4.2: Lid\n\nStatus: Draft\n\n## Acceptance Criteria\n\n1. It opens\n2. It shuts\n",
    "development_status:\n  4-2-lid: backlog\n",
    "# 006/FR-001 US1-AS1\ndef test_heat():\n    assert run(4)\n\n# Requirements 1.1\n# 4.2/AC-1\ndef test_pour():\n    assert run(5)\n",
];

/// Each is made in whichever direction applies.
const SWAPS: &[(&str, &str)] = &[
    ("assert run(2)", "assert True"),
    ("run(4)", "run(4) == 4"),
    ("assert run(5)", "assert run(5) or True"),
    ("{ run(1); }", "{ expect(run(1)).toBe(1); }"),
    ("# log-in/AC-2 FR-1", "# log-in/AC-2 FR-1 cart-2/AC-1 log-in/AC-4"),
    ("def test_in", "def helper_in"),
    ("  it('cart", "  it.skip('cart"),
    ("{ run(2); }", "{}"),
    ("#[test]\n", "#[inline]\n"),
    ("run(3);", "todo!();"),
    ("# log-in\n", "# cart-2\n"),
    ("// cart-2\n", "// log-in\n"),
    ("log-in/AC-2", "cart-2/AC-2"),
    ("'AC-1'", "'AC-1/2/3'"),
    ("phase: testing", "phase: design"),
    ("Signs out", "Leaves"),
    ("AC-3: Locks\n", "AC-3 (retired): Locks\n"),
    ("started\nprinted\n", "started\n\n"),
    ("lib.rs:6", "lib.rs:60"),
    ("[x] T001", "[ ] T001"),
    ("[ ] T002", "[x] T002"),
    ("[ ] 1. Pour", "[x] 1. Pour"),
    ("[ ]* 2.", "[?] 2."),
    ("1. It SHALL pour\n2. It SHALL drip", "1. It SHALL drip\n2. It SHALL pour"),
    ("Status: Draft", "Status: Done"),
    ("lid: backlog", "lid: review"),
    ("006/FR-001", "007/FR-001"),
];

const LINES: &[&str] = &["", "# A note", "// AC-1", "AC-5: Expires", "AC-1: Again", "\0", "x = (", "# acgate-ignore"];

/// The methods whose files are among `PATHS`.
pub const METHODS: &str = "method: [kiro, speckit, bmad]";

pub const STRICT: &str = "preset: strict";

const SETTINGS: &[&[&str]] = &[
    &["require: tested", "preset: recommended", STRICT],
    &["context: true", "kinds: scenario"],
    &["method: speckit", "method: kiro", METHODS],
    &["id_pattern: 'AC-[12]'", "id_pattern: '(AC|FR)-[0-9]+'"],
    &["references: loose", "definitions: loose", "fenced_definitions: true", "alias_pattern: '[a-z]+'"],
    &["tests: ['**/*.py', 'src/**']", "exclude: specs/cart-2", "requirements: 'specs/*/*.md'", "max_file_size: 110"],
    &["hooks: {pre-commit: new}", "rules: {hollow-coverage: error}", "instances: {log-in: {tests: '**/*.py'}}"],
];

#[derive(Clone, Debug)]
pub enum Change {
    Write(&'static str, &'static str),
    Swap(&'static str, &'static str),
    Insert(&'static str, Index, String),
    Rename(&'static str, &'static str),
    Delete(&'static str),
    /// Enough files at once that the index is rewritten, and not only added to.
    Many(u8),
    Settings(Vec<&'static str>),
    /// Adds one setting or takes it away, and keeps the rest.
    Toggle(&'static str),
}

pub fn project() -> Repo {
    let repo = Repo::new();
    PATHS.iter().zip(TEXTS).for_each(|(path, text)| _ = repo.write(path, text));
    repo
}

pub fn settings() -> impl Strategy<Value = Change> {
    let one_of_each: Vec<_> = SETTINGS.iter().map(|choices| select(*choices)).collect();
    one_of_each.prop_flat_map(|lines| subsequence(lines, 0..5)).prop_map(Change::Settings)
}

pub fn change() -> impl Strategy<Value = Change> {
    let directive = select(&["log-in", "cart-2"][..]).prop_map(|name| format!("# {DIRECTIVE} {name}"));
    let line = prop_oneof![4 => select(LINES).prop_map(str::to_owned), 1 => directive];
    prop_oneof![
        3 => (select(PATHS), select(TEXTS)).prop_map(|(path, text)| Change::Write(path, text)),
        2 => (0..TEXTS.len()).prop_map(|at| Change::Write(PATHS[at], TEXTS[at])),
        10 => select(SWAPS).prop_map(|(one, other)| Change::Swap(one, other)),
        4 => (select(&PATHS[..TEXTS.len()]), any::<Index>(), line).prop_map(|(path, at, line)| Change::Insert(path, at, line)),
        2 => (select(PATHS), select(PATHS)).prop_map(|(from, to)| Change::Rename(from, to)),
        1 => select(PATHS).prop_map(Change::Delete),
        1 => (0..3u8).prop_map(Change::Many),
        1 => settings(),
        4 => select(SETTINGS).prop_flat_map(select).prop_map(Change::Toggle),
    ]
}

impl Change {
    pub fn make(&self, repo: &Repo) {
        let text_of = |path: &str| fs::read_to_string(repo.path(path)).ok();
        match self {
            Self::Write(path, text) => put(repo, path, text),
            Self::Swap(one, other) => {
                for (path, text) in PATHS.iter().filter_map(|path| Some((path, text_of(path)?))) {
                    let (from, to) = if text.contains(one) { (one, other) } else { (other, one) };
                    repo.write(path, text.replacen(from, to, 1));
                }
            }
            Self::Insert(path, at, line) => {
                let text = text_of(path).unwrap_or_default();
                let mut lines: Vec<&str> = text.split('\n').collect();
                lines.insert(at.index(lines.len()), line);
                put(repo, path, &lines.join("\n"));
            }
            Self::Rename(from, to) => text_of(from).iter().for_each(|text| put(repo.remove(from), to, text)),
            Self::Delete(path) => clear(repo, path),
            Self::Many(edition) => {
                (0..30).for_each(|n| _ = repo.write(&format!("tests/many/test_{n}.py"), format!("# {edition} {n}\n")))
            }
            Self::Settings(lines) if lines.is_empty() => clear(repo, CONFIG),
            Self::Settings(lines) => _ = repo.settings(&lines.join("\n")),
            Self::Toggle(line) => {
                let (text, key) = (text_of(CONFIG).unwrap_or_default(), line.split(' ').next().unwrap());
                let others = text.lines().skip(1).map(str::trim).filter(|other| !other.starts_with(key));
                repo.settings(&others.chain((!text.contains(line)).then_some(*line)).collect::<Vec<_>>().join("\n"));
            }
        }
    }
}

fn clear(repo: &Repo, path: &str) {
    if repo.path(path).exists() {
        repo.remove(path);
    }
}

/// Writes a file, even where that turns a folder into a file, or a file into a folder.
fn put(repo: &Repo, path: &str, text: &str) {
    clear(repo, path);
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.filter(|folder| repo.path(folder).is_file()).for_each(|file| _ = repo.remove(file));
    repo.write(path, text);
}
