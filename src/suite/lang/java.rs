//! Java: JUnit 3, 4 and 5, and TestNG.

use std::ops::Range;

use super::marks;
use crate::suite::outline::body::Vocabulary;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::names::NameList;
use crate::suite::outline::syntax::Node;
use crate::suite::outline::walk::{SyntaxRules, Walk};

#[derive(Default)]
pub struct Java {
    /// The last class marked `@Test`, which in TestNG makes tests of its public methods.
    marked_class: Range<u32>,
    has_annotated_tests: bool,
}

impl SyntaxRules for Java {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList("abort Assumptions.abort SkipException TestAbortedException AssumptionViolatedException"),
        skips_if: NameList("assumeFalse *.assumeFalse"),
        assumptions: NameList("assumeTrue *.assumeTrue"),
        stubs: NameList("fail Assert.fail Assertions.fail TODO"),
        idle: NameList("System.out.print* System.err.print* System.out.format print println Unit"),
        wrappers: NameList("runTest runBlocking runBlockingTest"),
        assertions: NameList(
            "Assert Assertions assert assertTrue assertFalse assertEquals assertNotEquals assertSame assertNull \
             assertNotNull assertThat assertNotSame assertAll assertDoesNotThrow",
        ),
        matchers: NameList(
            "assertTrue assertFalse assertEquals assertNotEquals assertSame assertNull assertNotNull assertThat \
             isTrue isFalse isEqualTo isNotEqualTo isNull isNotNull shouldBe shouldNotBe shouldBeTrue shouldBeFalse \
             assertNotSame assertAll assertDoesNotThrow as describedAs isEmpty isNotEmpty isNotBlank isZero isPositive \
             isGreaterThan isLessThan isSameAs hasSize contains",
        ),
        constants: NameList("true false null is equalTo Boolean TRUE FALSE listOf setOf emptyList"),
        packages: &["org.junit.jupiter.api.", "org.junit.", "org.testng.", "org.assertj.core.api.", "kotlin.test."],
        has_templates: false,
    };

    const LANDMARKS: &[&str] = &["/", "\"\"\""];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(r"@(\w+\.)*\w*Test(\(|$| .*\{)|(public )?void test\w*\(");
        &OPENER
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            _ if walk.is_in_code() => {}
            "program" => self.has_annotated_tests = node.text().contains("@Test"),
            "package_declaration" => marks::package(node.children().last(), walk),
            "class_declaration" | "interface_declaration" | "record_declaration" | "enum_declaration" => {
                let (Some(name), body) = (node.field("name"), node.field("body")) else { return };
                let annotations = marks::annotations(node);
                let mut found = marks::class(node, name, body, &annotations, walk);
                found.bases = marks::bases(node.field("superclass"));
                found.bases.extend(marks::bases(node.field("interfaces").and_then(Node::first)));
                if marks::has(&annotations, NameList("Test")) {
                    self.marked_class = found.head.start..found.end;
                }
                walk.add(found, body);
            }
            "method_declaration" => {
                let annotations = marks::annotations(node);
                let is_implied =
                    self.is_implied_test(node, walk) && !marks::has(&annotations, NameList("DataProvider"));
                marks::method(node, node.field("body"), &annotations, is_implied, walk);
            }
            _ => {}
        }
    }
}

impl Java {
    fn is_implied_test(&self, method: Node<'_>, walk: &Walk<'_, '_>) -> bool {
        let Some(class) = walk.scope() else { return false };
        let text = |field| method.field(field).map_or("", Node::text);
        let has_modifier = |word| method.child("modifiers").is_some_and(|all| all.tokens().any(|it| it.text() == word));
        // JUnit 3 goes by names. In a file that uses annotations, a method without one was left out.
        let is_junit_3 = || {
            text("name").starts_with("test")
                && text("parameters") == "()"
                && !class.bases.is_empty()
                && (class.bases.iter().any(|base| base == "TestCase") || !self.has_annotated_tests)
        };
        text("type") == "void"
            && has_modifier("public")
            && !has_modifier("static")
            && (self.marked_class == (class.head.start..class.end) || is_junit_3())
    }
}
