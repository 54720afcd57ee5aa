//! Each limit of `docs/reference/limits.md` that refuses a run, from both sides.

use std::fs::File;

use crate::harness::{CONFIG, Repo, SPEC, TEST};

const MIB: usize = 1 << 20;

/// limits/GATE-1
#[test]
fn a_file_may_be_as_large_as_its_limit() {
    let checklist = crate::review::sound();
    for (path, limit, line, refusal) in [
        (SPEC, 2 * MIB, "check", 1),
        (TEST, 2 * MIB, "check", 1),
        (CONFIG, MIB, "check", 2),
        ("pr.md", 4 * MIB, "review pr.md", 2),
    ] {
        let repo = Repo::login_without_git();
        let text = repo.settings("require: mentioned").write("pr.md", &checklist).read(path);
        repo.append(path, &" ".repeat(limit - text.len())).acgate(line).exits(0);
        repo.append(path, " ")
            .acgate(line)
            .exits(refusal)
            .says(&format!("{path} is too large"))
            .says(&limit.to_string());
    }
}

/// limits/GATE-1
#[test]
fn a_huge_report_or_event_is_refused() {
    let repo = Repo::login_without_git().env("GITHUB_EVENT_NAME", "push").env("GITHUB_EVENT_PATH", "huge");
    for (limit, line) in [(25 * MIB, "ci"), (512 * MIB, "check --results huge")] {
        File::create(repo.path("huge")).unwrap().set_len(limit as u64 + 1).unwrap();
        repo.acgate(line).exits(2).says("huge is too large").says(&limit.to_string());
    }
}

/// limits/GATE-2
#[test]
fn settings() {
    let repo = Repo::login_without_git();
    let nested = |depth| format!("other: {}{}", "[".repeat(depth), "]".repeat(depth));
    repo.write(CONFIG, nested(128)).acgate("check").exits(0);
    let disguised = format!("other: {}", "[\"]\",".repeat(100_000));
    for text in [nested(129), nested(500_000), disguised, format!("traceability:\n  tests:\n  {}a", "- ".repeat(200))] {
        repo.write(CONFIG, text).acgate("check").exits(2).says("nests more than 128 deep");
    }
    let names = |count| (1..count).map(|n| format!("n{n}, ")).collect::<String>();
    repo.settings(&format!("phases: [{}testing]", names(100))).acgate("check").exits(0);
    repo.settings(&format!("phases: [{}testing]", names(101)))
        .acgate("check")
        .exits(2)
        .says("phases: list at most 100");
    repo.settings(&format!("results: [{}n]", names(10_000))).acgate("check").exits(0);
    repo.settings(&format!("results: [{}n]", names(10_001))).acgate("check").exits(2).says("results: has over 10000");
    repo.settings(&format!("exclude: {}", "a".repeat(4096))).acgate("check").exits(0);
    for key in ["exclude", "id_pattern"] {
        let run = repo.settings(&format!("{key}: {}", "a".repeat(4097))).acgate("check");
        run.exits(2).says(&format!("{key}: a pattern is over 4096")).never_says("aaa");
    }
}

/// limits/GATE-3
#[test]
fn reports_and_checklists() {
    let repo = Repo::login_without_git();
    let check = |depth| {
        repo.write("r.xml", "<testsuite>".repeat(depth) + &"</testsuite>".repeat(depth)).acgate("check --results r.xml")
    };
    check(256).exits(0);
    check(257).exits(2).says("nest more than 256 deep");
    let page = format!("## AC coverage\n{}", "- [x] a\n".repeat(10_001));
    repo.stdin(page).acgate("review -").exits(2).says("10001 items, and the limit is 10000");
}

/// limits/GATE-4
#[test]
fn aliases() {
    let repo = Repo::login_without_git();
    let long =
        |length, times| format!("a: &a {}\ntraceability: {{exclude: [{}]}}", "x".repeat(length), "*a,".repeat(times));
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9));
    let nested = format!("a0: &a0 []\n{}traceability: {{exclude: *a20}}", (0..20).map(level).collect::<String>());
    for text in [long(300_000, 20_000), long(4_000, 10_000), nested] {
        repo.write(CONFIG, &text).acgate("check").exits(2).says("its aliases repeat too much");
        // A line on which YAML libraries disagree is no way round the limit.
        repo.write(CONFIG, format!("b: \"c\"#d\n{text}")).acgate("check").exits(2).says(CONFIG);
    }
}

/// limits/GATE-5
#[test]
fn complex_globs() {
    let repo = Repo::login_without_git();
    let globs: String = (0..100).map(|n| format!("'{n}{}',", "?*".repeat(2_000))).collect();
    for (key, yaml) in [("exclude", format!("[{globs}]")), ("instances", format!("{{login: {{tests: [{globs}]}}}}"))] {
        let run = repo.settings(&format!("{key}: {yaml}")).acgate("check");
        run.exits(2).says(&format!("traceability.{key}: its globs are too complex")).never_says("NFA");
    }
}

/// limits/GATE-6
#[test]
fn locations() {
    let repo = Repo::login_without_git();
    let place = |count| format!("{TEST}:{}", (0..count).map(|n| (n + 10).to_string()).collect::<Vec<_>>().join(","));
    let review = |count| repo.stdin(format!("- [x] AC-1 — covered by {}\n", place(count))).acgate("review -");
    review(12_000).exits(1).says("bad-location");
    review(50_001).exits(2).says("gives over 50000 locations");
    repo.write("specs/login/testing.md", format!("```ac-attest\nAC-1: seen at {}\n```\n", place(12_000)));
    repo.report("check").exits(1).finds_only(&["bad-location"; 20]);
}
