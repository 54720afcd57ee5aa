//! Tests that do nothing in a roundabout way, each beside the real ones that look like them.

use super::check;

#[test]
fn javascript() {
    check(
        "ts",
        r"import a from 'a';
it('AC-Vacuous', () => { expect(true as boolean).toBe(true); });
it('AC-Vacuous', () => { expect(null).to.be.null; cy.wrap(1).should('eq', 1); expect(() => {}).not.toThrow(); });
it('AC-Empty', () => { console.log(JSON.stringify(1)); if (false) { run(); } });
it('AC-Empty', () => { if (true) return; run(); });
it('AC-Skipped', (c) => { c.skip(); run(); });
it.skipIf(1)('AC-Skipped', () => { run(); });
if (false) { it('AC-Skipped', () => { run(); }); } else { it('AC-Live', () => { run(); }); }
describe('a', () => { return; it('AC-SkippedByGroup', () => { run(); }); });
describe('b', () => { if (isWindows) return; it('AC-Live', () => { run(); }); });
it('AC-Live', () => { const rows = []; fill(rows); expect(rows).toEqual([1]); });
it('AC-Live', () => { const typed: Account = { id: 1 }; });
it('AC-Live', () => { const cast = 1 as Cents; });
it('AC-Live', () => { expect(() => { run(); }).not.toThrow(); });
it('AC-Live', () => { console.log(JSON.stringify(run())); });
it('AC-Live', () => { if (false) {} else { run(); } });
it('AC-Live', () => { skip(1); expect(position).toBe(1); });
it.each(players)('AC-Live', (player) => { player.skip(); });
",
    );
}

#[test]
fn python() {
    check(
        "py",
        r#"import a
def test_a():  # AC-Vacuous
    assert True, f"{why}"
    assert [1][0] == pytest.approx(1)
def test_b():  # AC-Empty
    sys.stdout.write("to do: {}".format(1))
def test_c():  # AC-Skipped
    import pytest
    pytest.skip()
    run()
@pytest.mark.skipif("True", reason="later")
def test_d():  # AC-Skipped
    run()
if False:
    def test_e():  # AC-Skipped
        run()
def test_f():  # AC-Live
    import shop.cli
def test_g():  # AC-Live
    expected = 1
    assert len(ROWS) == expected
def test_h():  # AC-Live
    settings.limit = 1
"#,
    );
}

#[test]
fn rust() {
    check(
        "rs",
        r#"use a;
#[test] fn a() { /* AC-Vacuous */ assert!(matches!(2 + 2, 4)); }
#[test] fn b() { /* AC-Vacuous */ use super::*; std::assert_eq!(Some(vec![1]), None); }
#[test] fn c() { /* AC-Empty */ log::info!("later"); }
#[test] #[cfg_attr(test, ignore)] fn d() { /* AC-Skipped */ run(); }
#[test] fn e() { /* AC-Live */ let sum = 4; assert_eq!(Some(add(2, 2)), Some(sum)); }
#[test] fn f() { /* AC-Live */ let _: Cents = 1; }
#[test] fn g() { /* AC-Live */ if false { must_compile(); } }
"#,
    );
}

#[test]
fn go() {
    check(
        "go",
        r#"package a
func TestA(t *testing.T) { /* AC-Empty */ t.Log(fmt.Sprintf("%d", 1)) }
func TestB(tc *testing.T) { /* AC-Skipped */ tc.Skip("later"); run() }
func TestC(t *testing.T) { /* AC-Vacuous */ assert.Len(t, "a", 1) }
func TestD(t *testing.T) { /* AC-Live */ reader.Skip(3) }
func TestE(t *testing.T) { /* AC-Live */ _ = Client{} }
"#,
    );
}

#[test]
fn jvm() {
    check(
        "java",
        r#"class ATest {
 @Test void a() { /* AC-Vacuous */ org.junit.Assert.assertTrue(Boolean.TRUE); }
 @Test void b() { /* AC-Vacuous */ assertDoesNotThrow(() -> {}); assertThat("$a").as("b").isNotEmpty(); }
 @Test void c() { /* AC-Skipped */ assumeFalse(true); run(); }
 @Test private void d() { /* AC-Helper */ run(); }
 @Test void e() { /* AC-Live */ assumeFalse(isWindows); assertDoesNotThrow(() -> run()); }
}"#,
    );
    check(
        "kt",
        r#"class ATest {
 @Test fun a() { /* AC-Vacuous */ kotlin.test.assertEquals(listOf(1), listOf(1)) }
 @Test fun b() { /* AC-Vacuous */ assertTrue { true } }
 @Test fun c() { /* AC-Live */ assertEquals("1", "$account") }
 @Test fun d() { /* AC-Live */ assertTrue { isOpen } }
}"#,
    );
}

#[test]
fn csharp() {
    check(
        "cs",
        r#"class ATests {
 [Fact] public void A() { /* AC-Vacuous */ Xunit.Assert.True(true); }
 [Fact] public async Task B() { /* AC-Empty */ await Task.FromResult(0); Assert.Multiple(() => { }); }
 [Fact] public void C() { /* AC-Skipped */ Assert.SkipWhen(true, "later"); Run(); }
 [Fact] public void D() { /* AC-Live */ Skip.If(IsWindows); Assert.Multiple(() => { Run(); }); }
 [Fact] public void E() { /* AC-Live */ Cents price = 1; }
}"#,
    );
}

#[test]
fn ruby() {
    check(
        "rb",
        r"describe Account do
  it('AC-Vacuous') { expect([1]).to include(1); expect { }.not_to raise_error }
  it('AC-Empty') { $stdout.puts 'later'; next; run }
  it('AC-Skipped') { skip 'later' if true; run }
  it('AC-Live') { expect { run }.not_to raise_error }
  it('AC-Live') { is_expected.to include(1) }
  it('AC-Live') { expect($log).to be_empty }
end
",
    );
}
