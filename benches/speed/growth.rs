//! How time and memory grow when one dimension of the input grows tenfold.

use anyhow::Result;

use crate::measure::{self, Job};
use crate::monorepo;
use crate::repository::{CONFIG, File, Repository};

const MOST_GROWTH: f64 = 12.0;
const GATE: &str = "check --rev HEAD --no-cache --require tested";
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

const AXES: [Axis; 8] = [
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
