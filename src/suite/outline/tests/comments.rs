use super::{check, line_at, parse};

#[test]
fn the_opening_comment_is_a_header_unless_directly_on_a_test() {
    check("ts", "// AC-Header\nimport f from 'f';\nit('a', f);");
    check("ts", "/* AC-Header */\n\n// AC-Live\n\nit('a', f);");
    check("ts", "// AC-Live\nit('a', f);");
    check("py", "#!/usr/bin/env python\n\n# AC-Header\n\ndef test_a():\n    lock()");
    check("py", "'''AC-Header'''\ndef test_a():\n    lock()");
    check("rs", "//! AC-Header\n#[test]\nfn a() { lock(); }");
}

#[test]
fn a_comment_goes_to_the_test_on_its_line_or_below_it() {
    check(
        "ts",
        r"
setUp(); // AC-Outside
it('a', f);
it.skip('b', f); // AC-Skipped
// AC-Live

/** AC-Live */
it('c', f); /* AC-Skipped */ it.skip('d', f);
describe('e', () => { // AC-Live
  it.skip('f', f);
  // AC-Outside
  const n = 1;
  it('g', f);
  // AC-Outside
});
",
    );
}

#[test]
fn a_commented_out_test_keeps_its_comments_and_leaves_the_rest() {
    check(
        "ts",
        r"
import f from 'f';
// AC-CommentedOut

// it('AC-CommentedOut :)', () => {
// lock();

// expect(f('AC-CommentedOut')).toBe(1);
// });
// AC-Live: it (the lock) is tested below, see test(x)
it('a', f);
/*
it('AC-CommentedOut', f);
*/
it('b', f);
// it.todo('AC-CommentedOut');
// it.todo('AC-CommentedOut');
it('c', f);
",
    );
    check(
        "py",
        "import a\n# AC-CommentedOut\n# def test_a():\n#     f('AC-CommentedOut')\n# AC-Live\ndef test_b():\n    f()",
    );
    check(
        "rs",
        "use a;\n// #[test]\n// fn a() {\n//     f(); // AC-CommentedOut\n// }\n// AC-Live\n#[test]\nfn b() { f(); }",
    );
    check("go", "package a\n// AC-CommentedOut\n// func TestA(t *testing.T) {}\nfunc TestB(t *testing.T) { f() }");
    check("java", "class A {\n// @Test\n// @Tag(\"AC-CommentedOut\")\n// void a() {}\n@Test void b() { f(); } }");
    check("kt", "class A {\n// @Test\n// fun `AC-CommentedOut`() {}\n@Test fun b() { f() }\n}");
    check(
        "cs",
        "class A {\n// [Fact]\n// void A()\n// {\n// F(\"AC-CommentedOut\");\n// }\n[Fact] void B() { F(); } }",
    );
    check(
        "rb",
        "describe A do\n  # it 'AC-CommentedOut' do\n  # end\n  # it 'locks', says AC-Live\n  it('b') { f }\nend",
    );
    check("feature", "Feature: A\n# Scenario: a\n# Given AC-CommentedOut\n# AC-Live\nScenario: b\nGiven c");
}

#[test]
fn a_commented_out_attribute_or_a_fenced_example_is_no_test() {
    check("rs", "/// AC-Live\n/// ```\n/// #[test]\n/// fn a() {}\n/// ```\n#[test]\nfn b() { f(); }");
    check("java", "class A {\n// AC-Live\n// @Test\n@ParameterizedTest void b() { f(); } }");
}

#[test]
fn adjacent_lines_are_one_comment_with_a_parent() {
    let text = "import a\n# one\n# two\n\n# three\nclass TestA:\n    '''four'''\n    # five\n    def test_a(self):\n        f()  # six\n        f()";
    let outline = parse("py", text);
    let comments: Vec<_> = outline
        .comments
        .iter()
        .map(|comment| (line_at(text, comment.span.start as usize), comment.parent, comment.is_docstring))
        .collect();
    assert_eq!(
        comments,
        [(2, None, false), (5, None, false), (7, Some(0), true), (8, Some(0), false), (10, Some(1), false)]
    );
    assert_eq!(outline.cases[0].about, [0, 1, 2]);
    assert_eq!(outline.cases[1].about, [3]);
    let head = &outline.cases[1].head;
    assert_eq!(&text[head.start as usize..head.end as usize], "def test_a(self):");
}

#[test]
fn no_line_may_be_inserted_in_a_token() {
    for (extension, text) in [
        ("tsx", "f(`\nin`);\n/*\nin */\nout(<a>\nin<b/>\nin</a>);\nout();"),
        ("py", "'''\nin'''\nout('''\nin''')\n# a\nout()"),
        ("rb", "f(<<A)\nin\nA\nout\n=begin\nin\n=end\nout"),
        ("feature", "Feature: a\nScenario: b\nGiven c\n\"\"\"\nin\n\"\"\"\nAnd out"),
    ] {
        let outline = parse(extension, text);
        assert!(text.match_indices("\nin").all(|(offset, _)| outline.is_inside_token(offset as u32 + 1)), "{text}");
        assert!(text.match_indices("out").all(|(offset, _)| !outline.is_inside_token(offset as u32)), "{text}");
    }
}

#[test]
fn a_reason_names_the_test_and_what_skips_it() {
    let text = "describe.skip('a', () => {\n  describe('b', () => {\n    it('here', f);\n  });\n});";
    let reason = parse("ts", text).standing(text.find("here").unwrap() as u32).unwrap_err();
    assert_eq!(reason.describe("a.test.ts"), "the test at a.test.ts:3 is skipped by its group at line 1");
    assert_eq!(reason.fix(), "remove the group's skip, expected failure or `if (false)`");
    assert!(reason.is_of_test());
}
