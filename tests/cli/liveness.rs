use crate::harness::{Repo, SPEC, TEST};

const SCRIPT: &str = "tests/door.test.js";
const JAVA: &str = "src/test/java/DoorTest.java";
const MANIFEST: &str = "[package]\nname = \"door\"\n";
const RUST_TEST: &str = "// AC-1\n#[test]\nfn locks() { assert!(lock()); }\n";
const NO_MODULE: &str = "never runs, since no `mod` brings its file into the crate";

type Files<'a> = &'a [(&'a str, &'a str)];

/// One criterion, and these files.
fn project(files: Files<'_>) -> Repo {
    let repo = Repo::without_git();
    repo.write(SPEC, "AC-1: Five wrong tries lock the door\n");
    for (path, text) in files {
        repo.write(path, text);
    }
    repo
}

#[track_caller]
fn assert_not_live(path: &str, text: &str, cause: &str, fix: &str) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let repo = project(&[(path, &text)]);
        repo.acgate("check").exits(0).says("hollow-coverage").says(cause);
        repo.acgate("check --require tested").exits(1).says("uncovered-criterion").says(cause).says(fix);
    }
}

fn jupiter(members: &str) -> String {
    format!("import org.junit.jupiter.api.Test;\nclass DoorTest {{\n{members}\n}}\n")
}

/// A package with an empty library, a citing test at `path`, and these other files.
fn package(path: &str, others: Files<'_>) -> Repo {
    project(&[&[("Cargo.toml", MANIFEST), ("src/lib.rs", ""), (path, RUST_TEST)], others].concat())
}

/// liveness/GATE-1
#[test]
fn a_test_that_never_runs_names_its_cause_and_fix() {
    let focused = "it('AC-1', () => lock());\nit.only('opens', () => open());\n";
    assert_not_live(SCRIPT, focused, ":1 never runs, since line 2 is focused", "remove the focus");
    let pending =
        "package a\nvar _ = DescribeTable(\"a\", func(n int) { lock(n) },\nEntry(\"b\", 1),\nPEntry(\"AC-1\", 2))\n";
    assert_not_live("door_test.go", pending, ":4 is skipped", "remove the skip");
    let left_out = "#[cfg(any())]\n#[test]\nfn locks() { lock(\"AC-1\"); }\n";
    assert_not_live("tests/door.rs", left_out, ":3 never runs, since a `cfg`", "remove that `cfg`");
    let uncalled = "import { lock } from './door';\nfunction later() { it('AC-1', () => lock()); }\n";
    assert_not_live(SCRIPT, uncalled, "nothing calls the function around it", "call that function");
    for (text, cause, fix) in [
        ("def test_a():\n  yield\n  lock('AC-1')\n", "no test that yields", "remove the `yield`"),
        ("def test_a(): lock('AC-1')\ndel test_a\n", "a `del` removes it", "remove the `del`"),
        ("def test_a(): lock('AC-1')\ntest_a.__test__ = False\n", "is set to False", "sets `__test__`"),
        ("if __name__ == '__main__':\n  def test_a(): lock('AC-1')\n", "does not define it", "out of `if __name__"),
        ("def test_a():\n  return\n  lock('AC-1')\n", "reaches no check", "not after a `return`"),
        ("@pytest.mark.xfail\ndef test_a(): lock('AC-1')\n", "expected to fail", "expected failure"),
        ("def test_a():\n  open()\n  def test_b(): lock('AC-1')\n", "inside another test", "move the test out"),
        (
            "class A(unittest.TestCase):\n  async def test_a(self): lock('AC-1')\n",
            "does not await it",
            "IsolatedAsyncioTestCase",
        ),
        (
            "class TestA:\n  def __init__(self): pass\n  def test_a(self): lock('AC-1')\n",
            "a class with a constructor",
            "setup_method",
        ),
        (
            "@pytest.mark.parametrize('n', argvalues=[])\ndef test_a(n): lock('AC-1')\n",
            "no cases",
            "give the test a case",
        ),
        (
            "@pytest.fixture\ndef door(): pytest.skip()\ndef test_a(door): lock('AC-1')\n",
            "fixtures always skips",
            "make the fixture give a value",
        ),
    ] {
        assert_not_live(TEST, text, cause, fix);
    }
    for (members, cause, fix) in [
        ("@Test static void a() { lock(\"AC-1\"); }", "a static method", "remove `static`"),
        ("@Test boolean a() { return lock(\"AC-1\"); }", "returns a value", "make the test return nothing"),
        ("class Shut { @Test void a() { lock(\"AC-1\"); } }", "lacks @Nested", "mark the class `@Nested`"),
    ] {
        assert_not_live(JAVA, &jupiter(members), cause, fix);
    }
}

/// liveness/GATE-2
#[test]
fn a_test_that_cannot_fail_is_not_live() {
    let swallowed = "it('AC-1', () => {\n  try { expect(lock()).toBe(true); } catch {}\n});\n";
    assert_not_live(SCRIPT, swallowed, ":1 cannot fail", "remove the handler");
    let own_value = "def test_a():\n  locked = True  # AC-1\n  assert locked\n";
    assert_not_live(TEST, own_value, ":1 is vacuous", "assert on what the code does");
    let flag = "def test_a():\n  ok = False  # AC-1\n  try:\n    lock()\n    ok = True\n  except: pass\n  assert ok\n";
    project(&[(TEST, flag)]).report("check --require tested").exits(0).finds_only(&[]);
}

/// liveness/GATE-3
#[test]
fn a_denied_reference_is_a_mention() {
    let under = |comment: &str| format!("import door\n\n# {comment}\ndef test_a(): lock()\n");
    for comment in ["TODO: write a test for AC-1", "FIXME AC-1", "AC-1 is not covered here", "Not tested: AC-1"] {
        assert_not_live(TEST, &under(comment), ":3 says that it has no test yet", "write a test that checks it");
    }
    for comment in ["AC-1: no TODO is left", "AC-1: a claim that is not covered is refused"] {
        project(&[(TEST, &under(comment))]).report("check --require tested").exits(0).finds_only(&[]);
    }
}

/// liveness/GATE-4
#[test]
fn what_the_runner_runs_is_live() {
    for file in [
        (SCRIPT, "test.spec('AC-1')('locks', () => lock());\n"),
        (SCRIPT, "import { it } from 'node:test';\nit('AC-1', () => lock());\nit.only('opens', () => open());\n"),
        (JAVA, &jupiter("@Ignore @Test void a() { lock(\"AC-1\"); }")),
        (TEST, "@unittest.skip('later')\nclass TestA:\n  def test_a(self): lock('AC-1')\n"),
    ] {
        project(&[file]).report("check --require tested").exits(0).finds_only(&[]);
    }
}

/// liveness/GATE-5
#[test]
fn a_rust_file_under_no_mod_is_not_live() {
    for library in [
        "",
        "// mod tests;",
        "/*\n/* a */\nmod tests;\n*/",
        "const A: &str = \"\\\"\nmod tests;\";",
        "const A: &str = r#\"\"\nmod tests;\"#;",
        "#[cfg(any())]\n#[allow(unused)]\npub(crate) mod tests;",
        "#[cfg(false)]\nmod off { fn a() {} mod tests; }",
        "#![cfg(not(test))]\nfn a() {}\nmod tests;",
        "#[path = \"other.rs\"]\nmod tests;",
        "// include!(\"tests.rs\");",
        // This one's `mod tests` is src/door/tests.rs.
        "mod door;",
    ] {
        let repo = package("src/tests.rs", &[("src/lib.rs", library), ("src/door.rs", "mod tests;")]);
        repo.acgate("check --require tested").exits(1).says(NO_MODULE).says("declare the file with `mod`");
    }
    for (path, parent) in [("src/door/tests.rs", "src/door/mod.rs"), ("tests/door/locks.rs", "tests/door/mod.rs")] {
        package(path, &[(parent, "mod tests; mod locks;")]).acgate("check --require tested").exits(1).says(NO_MODULE);
    }
}

/// liveness/GATE-6
#[test]
fn every_way_into_a_crate_counts() {
    let assert_reached = |path: &str, others: Files<'_>| {
        for settings in ["require: tested".to_owned(), format!("require: tested\ntests: [{path}]")] {
            let run = package(path, others).settings(&settings).report("check");
            assert_eq!(run.criterion("login/AC-1")["evidence"], "tested", "{path} {others:?} {settings}");
        }
    };
    for library in [
        "// Reads src/* too.\n#[cfg(test)]\nmod tests;",
        "const A: char = '\"';\nfn b<'a>(c: &'a str) {}\npub mod r#tests ;",
        "#[cfg(any())]\nfn a() {}\n#[cfg(feature = \"slow\")]\nmod tests;",
        "#[cfg(any())]\nuse a::{b, c};\nmod tests;",
        "#[path =\n\"tests.rs\"]\nmod checks;",
        "#[cfg_attr(windows, path = \"other.rs\")]\nmod tests;",
        "include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/src/tests.rs\"));",
        "cfg_if! { if #[cfg(unix)] { mod tests; } }",
        "macro_rules! m { ($name:ident) => { mod $name; } }",
        "helpers::modules!(door, tests);",
        "automod::dir!(\"src\");",
    ] {
        assert_reached("src/tests.rs", &[("src/lib.rs", library)]);
    }
    for path in ["tests/door.rs", "tests/door/main.rs", "src/main.rs", "src/bin/door.rs"] {
        assert_reached(path, &[]);
    }
    assert_reached("src/a/b/tests.rs", &[("src/lib.rs", "mod a;"), ("src/a.rs", "mod b {\n    mod tests;\n}")]);
    assert_reached("src/a/tests.rs", &[("src/lib.rs", "#[path = \"a/b.rs\"] mod c;"), ("src/a/b.rs", "mod tests;")]);
    assert_reached("tests/common/door.rs", &[("tests/all.rs", "mod common;"), ("tests/common/mod.rs", "mod door;")]);
    assert_reached("tests/a/door.rs", &[("Cargo.toml", "[[test]]\nname = 'door'\npath = 'tests/a/door.rs'\n")]);
    assert_reached("tests/inner/tests/door.rs", &[("tests/inner/Cargo.toml", MANIFEST)]);
    assert_reached("src/a/tests.rs", &[("build.rs", "fn main() { writeln!(out, \"pub mod {name};\"); }")]);
    // A file that is too large to read may declare any other.
    let large = format!("mod tests;\n{}", "\n".repeat(2000));
    let repo = package("src/tests.rs", &[("src/lib.rs", &large)]);
    repo.settings("require: tested\nmax_file_size: 1000").report("check").covers(&["login/AC-1"]);
}

/// liveness/GATE-7
#[test]
fn hooks_and_the_cache_notice_a_lost_mod() {
    let target = format!("{MANIFEST}[[test]]\nname = \"a\"\npath = \"src/tests.rs\"\n");
    for (settings, path, with, without) in [
        ("", "src/lib.rs", "mod tests;\n", "// mod tests;\n"),
        ("tests: [src/tests.rs]", "src/lib.rs", "mod tests;\n", ""),
        ("", "Cargo.toml", &target, MANIFEST),
    ] {
        let repo = Repo::new();
        repo.write(SPEC, "AC-1: Five wrong tries lock the door\n").settings(&format!("require: tested\n{settings}"));
        repo.write("Cargo.toml", MANIFEST).write("src/lib.rs", "").write("src/tests.rs", RUST_TEST).write(path, with);
        repo.add_remote();
        repo.acgate("install").exits(0);
        repo.stage().try_git("commit -qm declared").exits(0).is_silent();
        repo.git("push -q origin main");
        repo.acgate("check --staged").exits(0);

        repo.write(path, without).stage().try_git("commit -qm undeclared").exits(1).says(NO_MODULE);
        repo.acgate("check --staged").exits(1).says(NO_MODULE);
        repo.commit().try_git("push -q origin main").exits(1).says(NO_MODULE);

        repo.write(path, with).stage().try_git("commit -qm again").exits(0);
        repo.acgate("check --staged").exits(0);
    }
}
