use super::{check, check_cases, parse};

#[test]
fn junit_and_testng_in_java() {
    check(
        "java",
        r#"
@Tag("AC-Live") class ATest {
    String id = "AC-Outside";
    @BeforeTest void seed() { seed("AC-Helper"); }
    @Test @DisabledOnOs(WINDOWS) void a() { assumeTrue(isUp); lock("AC-Live"); }
    @ParameterizedTest @ValueSource(strings = {"AC-Live"}) void b(String id) { lock(id); }
    @org.junit.Test @Ignore("AC-Skipped") public void c() { lock(); }
    @Test(enabled = false) void d() { lock("AC-Skipped"); }
    @Test void e() { Assumptions.assumeTrue(false); lock("AC-Skipped"); }
    @Test void f() { fail("AC-Empty"); }
    @Test void g() { System.out.println("AC-Empty"); }
    @Test void h() { assertEquals(1, 1L, "AC-Vacuous"); assertThat(true).isTrue(); assertThat(1, is(1)); assert true; }
    public void testForgotten() { lock("AC-Helper"); }
    @Nested @Disabled class Inner { @Test void a() { lock("AC-SkippedByGroup"); } }
}
@Test class BTest { public void a() { lock("AC-Live"); } void b() { lock("AC-Helper"); } }
class CTest extends TestCase { public void testA() { lock("AC-Live"); } }
/** AC-Live */ class DTest extends AbstractLockTest {}
"#,
    );
}

#[test]
fn junit_in_kotlin() {
    check(
        "kt",
        r#"
class ATest : Base() {
    @Test
    fun `AC-Live locks`() { expect("AC-Live") { } }
    // AC-Live
    @Test fun a() = runTest { lock() }
    @Test fun `AC-Empty a`() = runTest { }
    @Test fun `AC-Empty b`() { TODO("later") }
    @Test fun `AC-Vacuous`() { assertTrue(true) }
    @Ignore @Test fun `AC-Skipped`() { lock() }
    fun helper() { lock("AC-Helper") }
}
"#,
    );
    check("kt", "@file:Ignore\npackage a\nclass A {\n@Test fun `AC-SkippedByFile`() { lock() }\n}");
}

#[test]
fn kotest() {
    check(
        "kt",
        r#"
class A : FunSpec({
    val id = "AC-Outside"
    // AC-Live
    test("a") { lock() shouldBe true }
    test("AC-Vacuous") { 1 shouldBe 1 }
    test("!AC-Skipped") { lock() }
    xtest("AC-Skipped") { lock() }
    test("AC-Skipped").config(enabled = false) { lock() }
    test("AC-Live").config(enabled = isUp) { lock() }
    @Suppress("DEPRECATION")
    test("AC-Live") { lock() }
    context("AC-Live") { succeeds("d") { lock() } }
    context("AC-Live") { runTestsFor(sample) }
    context("AC-NoLiveTest") { beforeEach { seed("AC-Helper") } }
    context("AC-Live") { lock() shouldBe true }
    xcontext("b") { test("AC-SkippedByGroup") { lock() } }
    Given("AC-Live") { `when`("c") { Then("AC-Live") { lock() } } }
})
class B : FreeSpec() {
    init {
        "AC-Live" - { "AC-Live" { lock() } }
        "AC-NoLiveTest" should { "AC-Empty" { } }
        "AC-Skipped".config(enabled = false) { lock() }
    }
}
"#,
    );
}

#[test]
fn cases() {
    let text =
        "package a.b;\n@DisplayName(\"Locks\") class A { @RepeatedTest(2) @DisplayName(\"a {0}\") void a() { f(); } }";
    check_cases("java", text, &["Group A as Locks", "Test A > a [] as a *"]);
    assert_eq!(parse("java", text).namespace_at(0), "a.b");
    let text = "package a.b\nclass A : FunSpec({ test(\"a $b c\") { f() } }) {\n@Test fun `d e`() { f() }\n}";
    check_cases("kt", text, &["Group A", "Test A > a * c", "Test A > d e"]);
    assert_eq!(parse("kt", text).namespace_at(0), "a.b");
}

#[test]
fn kotlin_that_its_grammar_misreads() {
    let test = "  @Test\n  fun a() {\n    val in1 = open()\n    in1.skip(\"AC-Live\".length)\n    in1.close()\n  }\n";
    let text = format!("class A {{\n{}}}\n", test.repeat(3));
    check("kt", &text);
    let outline = parse("kt", &text);
    assert!((0..text.len() as u32).all(|offset| outline.explained.at(offset).is_none()));
    check(
        "kt",
        "package a\n@Disabled\n@Tag(\"AC-SkippedGroup\")\nclass B { @Test fun a() { f(\"AC-SkippedByGroup\") } }\n",
    );
    check("kt", "@Disabled(\"AC-SkippedGroup\")\nclass B {\n@Test fun a() { f(\"AC-SkippedByGroup\") }\n}");
}
