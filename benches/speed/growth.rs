//! How time and memory grow when one dimension of the input grows tenfold.

use anyhow::Result;

use crate::measure::{self, Job};
use crate::monorepo;
use crate::repository::{CONFIG, File, Repository};

const MOST_GROWTH: f64 = 12.0;
const GATE: &str = "check --rev HEAD --no-cache --require tested";
const CHANGE: &str = "check --rev HEAD --base origin/main --no-cache";
const REVIEW: &str = "review - --rev HEAD --no-cache";
const LINK: &str = "link --no-cache --format json";
/// So that the largest inputs are read.
const SETTINGS: &str = "traceability:\n  max_file_size: 100000000\n";

/// One dimension in which the input grows, such as the number of files.
struct Axis {
    name: &'static str,
    /// The smaller size, large enough for the work to outweigh starting up.
    size: usize,
    generate: fn(usize) -> Result<Workload>,
    arguments: &'static str,
    /// The exit status that shows that acgate did its work.
    status: i32,
}

/// What acgate is given at one size: a repository, and its standard input.
struct Workload {
    repository: Repository,
    input: String,
}

impl Axis {
    fn job<'a>(&self, acgate: &'a str, workload: &'a Workload) -> Job<'a> {
        let job = Job::new(&workload.repository, acgate, self.arguments);
        Job { input: workload.input.clone(), status: self.status, ..job }
    }
}

const AXES: &[Axis] = &[
    Axis { name: "files", size: 10_000, generate: files, arguments: GATE, status: 0 },
    Axis { name: "criteria in one file", size: 10_000, generate: criteria, arguments: GATE, status: 1 },
    Axis { name: "instances sharing an ID", size: 2_000, generate: instances, arguments: GATE, status: 0 },
    Axis { name: "the same, told apart by context", size: 2_000, generate: contexts, arguments: GATE, status: 0 },
    Axis { name: "references in one file", size: 3_000, generate: references, arguments: GATE, status: 0 },
    Axis {
        name: "findings, all printed",
        size: 2_000,
        generate: findings,
        arguments: "check --rev HEAD --no-cache -v",
        status: 1,
    },
    Axis {
        name: "JUnit test cases",
        size: 5_000,
        generate: test_cases,
        arguments: "check --rev HEAD --no-cache --require passed --results junit.xml",
        status: 0,
    },
    Axis { name: "refs pushed", size: 100, generate: refs, arguments: "hook pre-push --no-cache", status: 0 },
    Axis { name: "brackets in the settings", size: 20_000, generate: brackets, arguments: GATE, status: 2 },
    Axis { name: "unknown keys under instances", size: 2_000, generate: unknown_keys, arguments: GATE, status: 0 },
    Axis { name: "why, of a shared ID", size: 500, generate: instances, arguments: "why AC-1 --rev HEAD", status: 0 },
    Axis { name: "items that name a test", size: 1_000, generate: named_tests, arguments: REVIEW, status: 0 },
    Axis { name: "items that share an ID", size: 1_000, generate: shared_items, arguments: REVIEW, status: 0 },
    Axis { name: "locations in one item", size: 4_000, generate: locations, arguments: REVIEW, status: 1 },
    Axis { name: "attested files", size: 1_000, generate: attested_files, arguments: GATE, status: 0 },
    Axis { name: "specs renamed", size: 1_000, generate: renamed_specs, arguments: CHANGE, status: 0 },
    Axis {
        name: "tests that link ranks",
        size: 3_000,
        generate: |tests| unlinked(tests, 500),
        arguments: LINK,
        status: 0,
    },
    Axis {
        name: "criteria that link ranks",
        size: 500,
        generate: |criteria| unlinked(3_000, criteria),
        arguments: LINK,
        status: 0,
    },
    Axis { name: "comments from fix", size: 1_000, generate: collisions, arguments: "fix --dry-run", status: 0 },
    Axis {
        name: "comments from link",
        size: 1_000,
        generate: choices,
        arguments: "link --apply - --dry-run",
        status: 0,
    },
];

/// Whether `acgate` grows slowly enough along each axis whose name holds `wanted`.
pub fn run(acgate: &str, wanted: &str) -> Result<bool> {
    println!("Growth: the smaller input, then ten times that, then the ratios of time and memory");
    let mut all_hold = true;
    for axis in AXES.iter().filter(|axis| axis.name.contains(wanted)) {
        let smaller = (axis.generate)(axis.size)?;
        let larger = (axis.generate)(axis.size * 10)?;
        let (small, large) = measure::in_turns(5, &axis.job(acgate, &smaller), &axis.job(acgate, &larger))?;
        let time = large.seconds / small.seconds;
        let memory = large.megabytes / small.megabytes;
        let holds = time.max(memory) <= MOST_GROWTH;
        let figures = format!("{small} {large}  {time:>4.1} {memory:>4.1} (at most {MOST_GROWTH})");
        measure::print_row(&format!("{} ({})", axis.name, axis.size), &figures, holds);
        all_hold &= holds;
    }
    Ok(all_hold)
}

fn project(settings: &str, files: impl IntoIterator<Item = File>) -> Result<Workload> {
    let config = (CONFIG.to_owned(), format!("{SETTINGS}{settings}"));
    let repository = Repository::of(files.into_iter().chain([config]))?;
    Ok(Workload { repository, input: String::new() })
}

fn spec(name: &str, criteria: usize) -> File {
    let lines = (1..=criteria).map(|n| format!("- AC-{n}: Promise {n} of {name} is kept.\n"));
    (format!("specs/{name}/requirements.md"), lines.collect())
}

/// A file of tests, one for each citation.
fn tests(name: &str, citations: impl IntoIterator<Item = String>) -> File {
    let test = |(n, citation)| format!("# {citation}\ndef test_case_{n}():\n    assert run({n})\n");
    (format!("tests/test_{name}.py"), citations.into_iter().enumerate().map(test).collect())
}

/// `AC-1` to `AC-20`, over and over.
fn ids(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|n| format!("AC-{}", n % 20 + 1))
}

fn files(count: usize) -> Result<Workload> {
    project("", monorepo::files(count / 500, &monorepo::ACGATE))
}

fn criteria(count: usize) -> Result<Workload> {
    project("", [spec("one", count), tests("one", ids(20))])
}

/// Each instance has a test that names it, and one that is ambiguous between all.
fn instances(count: usize) -> Result<Workload> {
    let instance = |name: String| [spec(&name, 1), tests(&name, [format!("{name}/AC-1"), "AC-1".to_owned()])];
    project("", (0..count).map(|n| format!("unit-{n}")).flat_map(instance))
}

/// Each instance has a test that names it on the line of a bare ID.
fn contexts(count: usize) -> Result<Workload> {
    let instance = |name: String| [spec(&name, 1), tests(&name, [format!("AC-1 of {name}")])];
    project("  context: true\n", (0..count).map(|n| format!("unit-{n}")).flat_map(instance))
}

/// Tests that cite nothing. They share a vocabulary with the criteria, in which a few words are common and most are rare.
fn unlinked(tests: usize, criteria: usize) -> Result<Workload> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut words = |separator: &str| {
        let word = |_| {
            let mut letters = fastrand::Rng::with_seed(3000f64.powf(random.f64()) as u64);
            (0..7).map(|_| letters.lowercase()).collect::<String>()
        };
        (0..8).map(word).collect::<Vec<_>>().join(separator)
    };
    let mut files = Vec::new();
    for spec in 0..criteria / 20 {
        let lines = (1..=20).map(|n| format!("- AC-{n}: {}.\n", words(" ")));
        files.push((format!("specs/unit-{spec}/requirements.md"), lines.collect()));
    }
    for file in 0..tests / 20 {
        let cases = (0..20).map(|_| format!("def test_{}():\n    assert run({})\n", words("_"), words(", ")));
        files.push((format!("tests/test_{file}.py"), cases.collect()));
    }
    Ok(Workload { repository: project("", files)?.repository.checked_out()?, input: String::new() })
}

fn references(count: usize) -> Result<Workload> {
    project("", [spec("one", 20), tests("one", ids(count))])
}

/// Half are uncovered criteria, and half are references to criteria that do not exist.
fn findings(count: usize) -> Result<Workload> {
    project("", [spec("one", count / 2), tests("one", (count / 2 + 1..=count).map(|n| format!("AC-{n}")))])
}

/// Twenty tests to a file, with the same names in each.
fn test_cases(count: usize) -> Result<Workload> {
    let files = (0..count / 20).map(|file| tests(&file.to_string(), ids(20)));
    let workload = project("", files.chain([spec("one", 20)]))?;
    let case = |n| format!("<testcase classname=\"tests.test_{}\" name=\"test_case_{}\"/>\n", n / 20, n % 20);
    let cases: String = (0..count).map(case).collect();
    workload.repository.append("junit.xml", &format!("<testsuite>\n{cases}</testsuite>\n"))?;
    Ok(workload)
}

/// Each branch adds a citing test.
fn refs(count: usize) -> Result<Workload> {
    let repository = files(1_000)?.repository;
    let branch = |n| (format!("topic-{n}"), vec![tests(&format!("topic_{n}"), [format!("feature-0/AC-1, part {n}")])]);
    repository.add_branches((0..count).map(branch))?;
    let tips = repository.git("for-each-ref --format=%(refname),%(objectname),%(refname) refs/heads/topic-*")?;
    let input = tips.lines().map(|tip| format!("{} {:040}\n", tip.replace(',', " "), 0)).collect();
    Ok(Workload { repository, input })
}

/// Nested, with a closing bracket in a string at each level.
fn brackets(count: usize) -> Result<Workload> {
    project(&format!("other: {}", "[\"]\",".repeat(count)), [spec("one", 1)])
}

fn unknown_keys(count: usize) -> Result<Workload> {
    let keys: String = (0..count).map(|n| format!("    gone-{n}: {{phase: design}}\n")).collect();
    project(&format!("  instances:\n{keys}"), [spec("one", 1), tests("one", ids(1))])
}

fn named_tests(count: usize) -> Result<Workload> {
    let files = [spec("one", count), tests("one", (1..=count).map(|n| format!("AC-{n}")))];
    let item = |n| format!("- [x] AC-{} — covered by tests/test_one.py::test_case_{n}\n", n + 1);
    Ok(Workload { input: (0..count).map(item).collect(), ..project("", files)? })
}

/// Each cites a test whose reference is ambiguous between all.
fn shared_items(count: usize) -> Result<Workload> {
    let item = |n| format!("- [x] unit-{n}/AC-1 — covered by tests/test_unit-{n}.py:4\n");
    Ok(Workload { input: (0..count).map(item).collect(), ..instances(count)? })
}

/// Nearly all are past the end of the file.
fn locations(count: usize) -> Result<Workload> {
    let lines: Vec<String> = (1..=count).map(|line| line.to_string()).collect();
    let input = format!("- [x] AC-1 — covered by tests/test_one.py:{}\n", lines.join(","));
    Ok(Workload { input, ..project("", [spec("one", 1), tests("one", ids(1))])? })
}

/// All in one folder.
fn attested_files(count: usize) -> Result<Workload> {
    let entries: String = (1..=count).map(|n| format!("AC-{n}: seen at docs/page-{n}.txt:1\n")).collect();
    let notes = ("specs/one/testing.md".to_owned(), format!("```ac-attest\n{entries}```\n"));
    let pages = (1..=count).map(|n| (format!("docs/page-{n}.txt"), "Seen.\n".to_owned()));
    project("", pages.chain([spec("one", count), notes]))
}

/// Each has a checklist, and a criterion that all the others have too.
fn renamed_specs(count: usize) -> Result<Workload> {
    let instance = |folder: String, n: usize| {
        let checklist = format!("## AC coverage\n- [ ] AC-1 — blocked: no device {n}\n");
        let criteria = format!("- AC-1: It is accessible.\n- AC-2: Promise {n} is kept.\n");
        [(format!("{folder}/requirements.md"), criteria), (format!("{folder}/testing.md"), checklist)]
    };
    let workload = project("", (0..count).flat_map(|n| instance(format!("specs/old-{n}"), n)))?;
    workload.repository.replace_folder("specs", (0..count).flat_map(|n| instance(format!("specs/new-{n}"), n)))?;
    Ok(workload)
}

/// One file's tests are of two instances by turns, and a third has come to use the IDs of both.
fn collisions(count: usize) -> Result<Workload> {
    let second = ("specs/two/requirements.md".to_owned(), "- AC-2: Another promise is kept.\n".to_owned());
    let by_turns = (0..count).map(|n| format!("AC-{}", n % 2 + 1));
    let repository = project("", [spec("one", 1), second, tests("all", by_turns)])?.repository;
    repository.commit_on("main", spec("three", 2))?;
    Ok(Workload { repository: repository.checked_out()?, input: String::new() })
}

/// Each test of one file is chosen for a criterion of its own.
fn choices(count: usize) -> Result<Workload> {
    let repository =
        project("", [spec("one", count), tests("one", (0..count).map(|n| format!("Case {n}")))])?.repository;
    let input = (1..=count).map(|n| format!("one/AC-{n} tests/test_one.py:{}\n", 3 * n)).collect();
    Ok(Workload { repository: repository.checked_out()?, input })
}
