use super::{check, check_cases, parse};

#[test]
fn xunit_nunit_and_mstest() {
    check(
        "cs",
        r#"
class ATests {
    [Fact] [Trait("AC", "AC-Live")] public void A() => Assert.True(Lock());
    [Fact(Skip = "AC-Live", SkipWhen = nameof(IsCi))] public void B() { Lock(); }
    [Theory] [InlineData("AC-Live")] [InlineData("AC-SkippedCase", Skip = "later")] void C(string id) { Lock(id); }
    [Fact(Skip = "AC-Skipped")] void D() { Lock(); }
    [Test, Explicit] void E() { Lock("AC-Skipped"); }
    [TestMethod] [Ignore] void F() { Lock("AC-Skipped"); }
    [TestMethod] void G() { Assert.Inconclusive("AC-Skipped"); Lock(); }
    [Test] void H() { throw new NotImplementedException("AC-Empty"); }
    [Test] async Task I() { Console.WriteLine("AC-Empty"); await Task.CompletedTask; }
    [Test] void J() { Assert.That(1, Is.EqualTo(1), "AC-Vacuous"); true.Should().BeTrue(); }
    [SetUp] void K() { Seed("AC-Helper"); }
#if false
    [Fact] void L() { Lock("AC-Skipped"); }
#else
    [Fact]
    void L() { Lock("AC-Live"); }
#endif
    [Fact] void N() { Lock("AC-Live"); }
#if NET8_0
    // AC-Live
    [Fact] void M() { Lock(); }
#endif
}
[Ignore("later")] class BTests { [Test] void A() { Lock("AC-SkippedByGroup"); } }
"#,
    );
}

#[test]
fn cases() {
    let text = r#"namespace A { namespace B.C { class D { [Theory(DisplayName = "e")] void E(int n) { F(n); } } } }"#;
    check_cases("cs", text, &["Group D", "Test D > E [] as e"]);
    assert_eq!(parse("cs", text).namespace_at(text.find("[Fact").or(text.find("[T")).unwrap() as u32), "A.B.C");
}

#[test]
fn documentation_comments_are_comments() {
    check(
        "cs",
        r#"
using Xunit;
/// <summary>AC-Live</summary>
class ATests {
    /// <summary>
    /// AC-Live
    /// </summary>
    [Fact] void A() { Lock(); }
    /** AC-Live */
    [Fact] void B() { Lock(); }
    /// AC-Empty
    [Fact] void C() {
        /// Later
    }
}
"#,
    );
}
