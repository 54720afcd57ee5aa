//! Tests that have no skip, and yet do not run, cannot fail or are denied.

use super::check;

#[test]
fn a_focus_leaves_out_the_rest() {
    check(
        "js",
        "it('AC-Unfocused', () => { lock() });
describe('AC-Unfocused', () => { it('AC-Unfocused', () => { lock() }); });
describe('AC-Live', () => { it.only('AC-Live', () => { lock() }); it('AC-Unfocused', () => { lock() }); });
describe.only('b', () => { describe('c', () => { it('AC-Live', () => { lock() }); }); shared(); });
fdescribe('d', () => { fit('AC-Live', () => { lock() }); it('AC-Unfocused', () => { lock() }); });
function shared() { it('AC-Live', () => { lock() }); }",
    );
    check(
        "js",
        "it('AC-Live', () => { lock() });
const line = fit(points, options);
(debug ? it.only : it)('AC-Live', () => { lock() });
if (debug) { it.only('AC-Live', () => { lock() }); }",
    );
    check(
        "js",
        "it('AC-Unfocused', () => { lock() });\ndescribe.skip('a', () => { it.only('b', () => { lock() }); });",
    );
    check("js", "describe.only('a', () => { it.only('b', f); describe('c', () => { it('AC-Unfocused', f); }); });");
    for import in ["import { it } from 'node:test';", "const { it } = require(\"node:test\");"] {
        check("js", &format!("{import}\nit('AC-Live', () => lock());\nit.only('a', () => lock());"));
    }
    check(
        "go",
        "package a
var _ = It(\"AC-Live\", func() { lock() })
var _ = PDescribe(\"a\", func() { FIt(\"b\", func() { lock() }) })",
    );
    check(
        "go",
        "package a\nvar _ = DescribeTable(\"a\", func(n int) { lock(n) },\nEntry(\"AC-NeverRun\", 1),\nFEntry(\"AC-Live\", 2))",
    );
    check("rb", "describe A do\n it('AC-Unfocused') { lock }\n fit('AC-Live') { lock }\nend");
    check(
        "go",
        "package a
func TestA(t *testing.T) { lock(\"AC-Live\") }
var _ = Describe(\"a\", func() {
    It(\"AC-Unfocused\", func() { lock() })
    FIt(\"AC-Live\", func() { lock() })
})",
    );
}

#[test]
fn python_that_no_runner_calls() {
    check(
        "py",
        "import unittest
NONE = []
SOME = []
SOME.append(1)
def test_outer():
    # AC-NeverRun
    def test_inner(): assert lock()
    def test_called(): assert lock('AC-Live')
    @app.route('/')
    def test_view(): return 'AC-Live'
    test_called()
class A(unittest.TestCase):
    async def test_a(self): lock('AC-NeverRun')
    @run_in_loop
    async def test_b(self): lock('AC-Live')
class B(unittest.IsolatedAsyncioTestCase):
    async def test_a(self): lock('AC-Live')
class TestC:
    def __init__(self): self.a = 1
    def test_a(self): lock('AC-NeverRun')
class TestD(unittest.TestCase):
    def __init__(self, name): super().__init__(name)
    def test_a(self): lock('AC-Live')
@pytest.mark.parametrize('n', argvalues=[])
def test_e(n): lock('AC-NoCases')
@pytest.mark.parametrize('n', NONE)
def test_f(n): lock('AC-NoCases')
@pytest.mark.parametrize('n', SOME)
def test_g(n): lock('AC-Live')
def test_h(door): lock('AC-NeverRun')
@pytest.mark.usefixtures('db')
def test_i(): lock('AC-NeverRun')
@pytest.mark.parametrize('db', [1])
def test_j(db): lock('AC-Live')
def test_k(maybe): lock('AC-Live')
@unittest.expectedFailure
def test_m(): lock('AC-Live')
@pytest.fixture(name='db')
def make_db(): pytest.skip('later')
@pytest.fixture
def door(db): return 1
@pytest.fixture
def maybe():
    if offline(): pytest.skip()
@unittest.skip('pytest ignores this')
class TestL:
    def test_a(self): lock('AC-Live')
",
    );
}

#[test]
fn junit_passes_over_some_methods_and_over_another_frameworks_skip() {
    let class = "class ATest {
    @Test static void a() { lock(\"AC-NeverRun\"); }
    @Test boolean b() { return lock(\"AC-NeverRun\"); }
    @TestFactory List<DynamicTest> c() { return tests(\"AC-Live\"); }
    class D { @Test void a() { lock(\"AC-NeverRun\"); } }
    @Nested class E { @Test void a() { lock(\"AC-Live\"); } }
    static class FTest { @Test void a() { lock(\"AC-Live\"); } }
    @Ignore @Test void g() { lock(\"AC-Live\"); }
    @Disabled @Test void h() { lock(\"AC-Skipped\"); }
}";
    check("java", &format!("import org.junit.jupiter.api.Test;\n{class}"));
    check(
        "java",
        "import org.junit.Test;\nimport org.junit.jupiter.api.Disabled;
class ATest { @Disabled @Test void a() { f(\"AC-Live\"); } @Ignore @Test void b() { f(\"AC-Skipped\"); } }",
    );
    check(
        "kt",
        "import org.junit.jupiter.api.Test\nclass ATest {
    @Test fun a(): Boolean { return lock(\"AC-NeverRun\") }
    @Test fun b(): Unit { lock(\"AC-Live\") }
    @Test fun d(): TestResult { return lock(\"AC-Live\") }
    inner class C {\n@Test fun a() { lock(\"AC-NeverRun\") }\n}\n}",
    );
    check(
        "java",
        "import org.testng.annotations.Test;\nimport org.junit.Ignore;
class ATest { @Ignore @Test public void a() { f(\"AC-Live\"); } }",
    );
    check("cs", "class ATests { [Fact] [Ignore] void A() { Lock(\"AC-Live\"); } }");
}

#[test]
fn cases_that_are_pending_or_absent() {
    check(
        "go",
        "package a
var _ = DescribeTable(\"AC-Live\", func(n int) { lock(n) },
    Entry(\"AC-Live\", 1),
    // AC-Skipped
    PEntry(\"b\", 2),
    Entry(\"AC-Skipped\", Pending, 3),
)
var _ = DescribeTable(\"AC-NoCases\", func(n int) { lock(n) }, XEntry(\"a\", 1))",
    );
    check(
        "rs",
        "#[test_case(1; \"AC-Live\")]\n#[test_case(2 => ignore; \"AC-SkippedCase\")]\nfn a(n: u8) { lock(n); }
#[cfg(all(test, any()))] #[test] fn b() { lock(\"AC-NeverRun\"); }
#[cfg(all(unix, not(unix)))] #[test] fn c() { lock(\"AC-NeverRun\"); }
#[cfg(not(all()))] #[test] fn d() { lock(\"AC-NeverRun\"); }
#[cfg(any(not(test), unix))] #[test] fn e() { lock(\"AC-Live\"); }",
    );
    check("ts", "it.each([] as number[])('AC-NoCases', (n) => { lock(n) });");
    check(
        "js",
        "const none = [];\nconst some = [];\nsome.push(1);
it.each(none)('AC-NoCases', (n) => { lock(n) });
it.each(some)('AC-Live', (n) => { lock(n) });
for (const n of []) { it('AC-NoCases', () => { lock(n) }); }
[].forEach((n) => { it('AC-NoCases', () => { lock(n) }); });",
    );
}

#[test]
fn a_handler_that_swallows_everything() {
    check(
        "js",
        "it('AC-Swallowed', async () => { try { expect(await lock()).toBe(1); } catch (e) { console.log(e); } });
it('AC-Live', () => { try { lock(); } catch (e) { expect(e.code).toBe(1); } });
it('AC-Live', () => { try { lock(); } catch (e) { throw e; } });
it('AC-Live', () => { let done1 = false; try { lock(); done1 = true; } catch {} expect(done1).toBe(true); });
it('AC-Live', () => { try { return expect(lock()).resolves.toBe(1); } catch {} });
it('AC-Live', () => { try { expect(lock()).toBeTrue(); } catch {} });
it('AC-Live', (end) => { try { lock(); end(); } catch {} });
it('AC-Live', () => { expect.assertions(1); try { expect(lock()).toBe(1); } catch {} });
it('AC-Live', () => { try { lock(); } catch {} finally { expect(open()).toBe(1); } });",
    );
    check(
        "py",
        "def test_a():\n try: assert lock('AC-Swallowed')\n except Exception: pass
def test_b():\n with contextlib.suppress(Exception): assert lock('AC-Swallowed')
def test_c():\n try: assert lock('AC-Live')\n except KeyError: pass
def test_d():\n try: lock('AC-Live'); pytest.fail()\n except Exception: pass
def test_e():\n try: lock('AC-Live')\n except: pass\n else: assert False
",
    );
    check(
        "java",
        "class ATest {
    @Test void a() { try { assertTrue(lock(\"AC-Swallowed\")); } catch (Throwable e) { } }
    @Test void c() { try { lock(\"AC-Swallowed\"); } catch (Exception | AssertionError e) { e.printStackTrace(); } }
    @Test void b() { try { assertTrue(lock(\"AC-Live\")); } catch (Exception e) { } }\n}",
    );
    check("kt", "class ATest {\n@Test fun a() {\nrunCatching { assertTrue(lock(\"AC-Swallowed\")) }\n}\n}");
    check("kt", "class ATest {\n@Test fun a() {\nrunCatching { lock(\"AC-Live\") }.getOrThrow()\n}\n}");
    check(
        "rs",
        "#[test] fn a() { let _ = std::panic::catch_unwind(|| lock(\"AC-Swallowed\")); }
#[test] fn b() { let outcome = catch_unwind(|| lock(\"AC-Live\")); assert!(outcome.is_err()); }",
    );
    check("cs", "class ATests { [Fact] void A() { try { Assert.True(Lock(\"AC-Swallowed\")); } catch { } } }");
    check(
        "rb",
        "it 'AC-Swallowed' do\n assert lock\nrescue Exception\nend\nit 'AC-Live' do\n assert lock\nrescue\nend",
    );
}

#[test]
fn assertions_on_values_that_the_test_set() {
    check(
        "py",
        "def test_a(): # AC-Vacuous\n d = {'a': 1}\n assert d['a'] == 1\ndef test_b(): # AC-Live\n n = 1\n assert N == n",
    );
    check(
        "ts",
        "it('AC-Vacuous', () => { const door = { locked: true }; expect(door.locked).toBe(true); });
it('AC-Live', () => { const door: Door = { locked: true }; expect(door.locked).toBe(true); });
it('AC-Live', () => { const name = 'a'; expect(name.initials).toBe('A'); });",
    );
    check("py", "def test_a(): # AC-Vacuous\n a, b = 0, 1\n a += 1\n assert a == b");
    check(
        "py",
        "def test_a(): # AC-Live\n a = 0\n a += tries\n assert a == 1\ndef test_b(): # AC-Live\n a, b = pair\n assert a",
    );
    check("js", "it('AC-Vacuous', () => { const shut = true; const door = { shut }; expect(door.shut).toBe(true); });");
    check("js", "it('AC-Live', () => { const door = { shut }; expect(door.shut).toBe(true); });");
    check("rs", "#[test] fn a() { /* AC-Vacuous */ let mut n = 5; assert_eq!(n, 5); }");
    check("go", "package a\nfunc TestA(t *testing.T) { // AC-Vacuous\n n := 5\n if n != 5 { t.Fatal() }\n}");
    check("java", "class ATest { @Test void a() { String s = \"AC-Vacuous\"; int n = 1; assertEquals(1, n); } }");
    check("kt", "class ATest {\n@Test fun a() {\nval s = \"AC-Vacuous\"\nassertNotNull(s)\n}\n}");
    check("cs", "class ATests { [Fact] void A() { var s = \"AC-Vacuous\"; Assert.NotNull(s); } }");
    check("rb", "it 'AC-Vacuous' do\n n = 1\n expect(n).to eq(1)\nend");
}

#[test]
fn a_comment_that_denies_its_own_reference() {
    let lines = [
        "TODO: write a test for AC-Denied",
        "FIXME(ana) AC-Denied",
        "AC-Denied1 is not covered here, but AC-Live2 is",
        "Covers AC-Live1, AC-Denied2 is not tested yet.",
        "AC-Denied1 and AC-Denied2 are NOT covered",
        "AC-Denied1 — not tested",
        "AC-Denied1 (the lockout) is deliberately not covered for now",
        "AC-Denied1 has not been tested",
        "AC-Denied1 cannot be tested without a door",
        "AC-Live1 is not tested elsewhere",
        "Not covered: AC-Denied1, AC-Denied2",
        "AC-Live1. This does not test AC-Denied2",
        "AC-Live3: no TODO is left",
        "AC-Live3: not covered items are listed",
        "AC-Live3: the claim is not covered",
        "TODO-12/AC-Live1",
    ];
    for line in lines {
        check("py", &format!("import a\r\n# {line}\r\ndef test_a(): lock()\r\n"));
        check("js", &format!("a();\n/**\n * {line}\n */\nit('a', () => {{ lock() }});"));
    }
}

#[test]
fn a_wrapper_that_returns_the_declarer() {
    check(
        "js",
        "test.spec('AC-Live')('AC-Live', () => { lock() });
test.spec('AC-Live').each([1])('a', () => { lock() });
test.spec('AC-Empty')('a', () => {});
test.skip.spec('AC-Skipped')('a', () => { lock() });",
    );
}

#[test]
fn python_that_pytest_does_not_find() {
    check(
        "py",
        "def test_a():
    yield
    lock('AC-NeverRun')
def test_nose(): yield lock, 'AC-Live'
@inlineCallbacks
def test_driven():
    yield
    lock('AC-Live')
def test_b(): lock('AC-NeverRun')
test_b.__test__ = False
def test_c(): lock('AC-NeverRun')
def test_copied(): lock('AC-Live')
test_copy = wrap(test_copied)
del test_c, test_copied
def test_d(): lock('AC-Live')
if WINDOWS: del test_d
if __name__ == '__main__':
    def test_e(): lock('AC-NeverRun')
    def test_called(): lock('AC-Live')
    test_called()
    class TestA(unittest.TestCase):
        def test_f(self): lock('AC-Live')
    unittest.main()
else:
    def test_g(): lock('AC-Live')
if __name__ != '__main__':
    def test_h(): lock('AC-Live')",
    );
    check("py", "if __name__ == '__main__':\n    def test_a(): lock('AC-Live')\n    run(globals())");
}

#[test]
fn code_that_a_test_never_reaches() {
    check(
        "py",
        "def test_a():
    for n in []: lock('AC-Empty')
def test_b():
    for n in []: pass
    else: lock('AC-Live')
def test_c():
    for n in [1]: lock('AC-Live')
def test_d():
    def check(): assert lock('AC-Empty')
def test_e():
    def check(): assert lock('AC-Live')
    check()
def test_f():
    @run
    def check(): assert lock('AC-Live')
def test_g():
    def check(door: Door[int]): lock('AC-Live')",
    );
    check(
        "js",
        "it('AC-Empty', () => { for (const n of []) lock(n) });
it('AC-Empty', () => { function check() { lock() } });
it('AC-Live', () => { function done() { lock() } done() });",
    );
    check("ts", "it('AC-Live', () => { function compiles() { lock(1) } });");
}

#[test]
fn javascript_in_a_function_that_nothing_calls() {
    check(
        "js",
        "const { lock } = require('./door');
function later() { test('AC-NeverRun', () => lock()); }
const soon = () => { describe('a', () => { it('AC-NeverRun', () => lock()); }); };
export function shared() { test('AC-Live', () => lock()); }
function passed() { test('AC-Live', () => lock()); }
describe('b', passed);",
    );
    check("js", "function global() { test('AC-Live', () => lock()); }");
}

#[test]
fn a_focus_or_skip_in_brackets() {
    check("js", "test('AC-Unfocused', () => lock());\ntest['only']('AC-Live', () => lock());");
    check("js", "test['skip']('AC-Skipped', () => lock());\ntest[only]('a', () => lock());\nit('AC-Live', f);");
}
