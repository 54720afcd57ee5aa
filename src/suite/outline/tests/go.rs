use super::{check, check_cases};

#[test]
fn functions_tables_and_subtests() {
    check(
        "go",
        r#"package a
// AC-Live
func TestA(t *testing.T) {
	if testing.Short() { t.Skip() }
	for _, tt := range []row{{name: "AC-Live"}} {
		t.Run(tt.name, func(t *testing.T) { lock(tt) })
	}
	t.Run("AC-Live", locks)
	// AC-Skipped
	t.Run("b", func(t *testing.T) { t.Parallel(); t.Skip("later"); lock() })
	// t.Run("AC-CommentedOut", func(t *testing.T) { lock() })
}
func TestB(t *testing.T) {
	for _, tt := range []row{{name: "AC-NoLiveTest"}} {
		t.Run(tt.name, func(t *testing.T) { /* later */ })
	}
}
func TestC(t *testing.T) { t.SkipNow(); t.Run("AC-SkippedByGroup", locks) }
func TestD(t *testing.T) { t.Log("AC-Empty") }
func TestE(t *testing.T) { assert.Equal(t, 1, 1, "AC-Vacuous") }
func TestH(t *testing.T) { if 1 != 1 { t.Errorf("AC-Vacuous") } }
func TestI(t *testing.T) { if 1 != 1 { t.Fatal("AC-Live") }; if true { lock() } }
func TestMain(m *testing.M) { run("AC-Helper") }
func Testable(t *testing.T) { lock("AC-Helper") }
func BenchmarkA(b *testing.B) { b.Run("AC-Helper", func(b *testing.B) { lock() }) }
func ExampleA() { fmt.Println("AC-Helper", a) }
func ExampleB() {
	fmt.Println("AC-Live", a)
	// Output: a
}
func (s *Suite) TestF() { s.T().Skip("AC-Skipped"); lock() }
func (s *Suite) TestG() { s.Run("AC-Vacuous", func() { s.True(true) }) }
var _ = Describe("AC-Live", func() {
	It("AC-Live", func() { lock() })
	PIt("AC-Skipped", func() { lock() })
})
"#,
    );
    check("go", "//go:build ignore\n\npackage a\nfunc TestA(t *testing.T) { lock(\"AC-SkippedByFile\") }");
}

#[test]
fn cases() {
    let text = "package a\nfunc (s *S) TestA() { s.Run(`b c`, func() { s.T().Run(n, func(t *testing.T) { f() }) }) }";
    check_cases("go", text, &["Test TestA as */TestA", "Test TestA > b c", "Test TestA > b c > *"]);
}
