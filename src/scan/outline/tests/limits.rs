use super::{check, parse};
use crate::scan::outline::{Language, Limit, Outline};

#[test]
fn a_syntax_error_keeps_the_tests_around_it() {
    check(
        "ts",
        "it('AC-Live', () => { lock(); });\nconst = = ;\nit('AC-Live', () => { lock(); });\nit('AC-SyntaxError', () => { lock(",
    );
    check("py", "def test_a():\n    lock('AC-Live')\n\nx = = 1\n\ndef test_b():\n    lock('AC-Live')");
}

#[test]
fn deep_nesting_is_a_limit() {
    let nested = |depth: usize| "describe('a', () => {\n".repeat(depth) + "it('AC-Live', f);" + &"});\n".repeat(depth);
    check("js", &nested(300));
    assert!(matches!(Outline::parse(&nested(5_000), Language::JavaScript), Err(Limit::Nesting { .. })));
}

#[test]
fn a_deep_expression_in_a_test_overflows_nothing() {
    let (open, close) = ("(".repeat(20_000), ")".repeat(20_000));
    check("py", &format!("def test_a():\n    assert {open}1{close}, 'AC-Vacuous'"));
}

#[test]
fn a_minified_file_is_a_limit() {
    let text = format!("\n{}", "it('a',f);".repeat(20_000));
    assert_eq!(Outline::parse(&text, Language::JavaScript).unwrap_err(), Limit::LongLine { line: 2 });
}

#[test]
fn the_parser_stops_when_it_has_done_too_much_and_is_fit_for_the_next_file() {
    assert_eq!(Outline::parse(&"/* a\n".repeat(20_000), Language::Java).unwrap_err(), Limit::Work);
    assert_eq!(parse("java", "class A { @Test void a() { f(); } }").items.len(), 2);
}
