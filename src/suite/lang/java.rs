//! Java: JUnit 3, 4 and 5, and TestNG.

use std::ops::Range;

use super::definition::{LanguageDefinition, OutlineReader};
use super::junit::Framework;
use super::naming::Runners;
use super::{class_names, marks};
use crate::suite::outline::CaseKind;
use crate::suite::outline::chain::Link;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::draft::Declaration;
use crate::suite::outline::kinds::NodeKinds;
use crate::suite::outline::names::NameList;
use crate::suite::outline::node::Node;
use crate::suite::outline::rules::{SyntaxRules, TreeRules};
use crate::suite::outline::signs::Signs;
use crate::suite::outline::syntax::tree_grammar;
use crate::suite::outline::vocabulary::Vocabulary;
use crate::suite::outline::walk::Walk;

pub static JAVA: LanguageDefinition = LanguageDefinition {
    name: "Java",
    extensions: &["java"],
    comment_mark: "//",
    header_ends_at_code: false,
    reader: OutlineReader::Tree {
        grammar: tree_grammar!("java", tree_sitter_java::LANGUAGE, &KINDS),
        rules: TreeRules::of::<JavaRules>(),
    },
    runners: Runners::new("Java", class_names::test_addresses, class_names::result_addresses),
};

#[rustfmt::skip]
const KINDS: NodeKinds = NodeKinds {
    comments: &["line_comment", "block_comment"],
    strings: &["string_literal"],
    string_text: &["multiline_string_fragment", "string_fragment"],
    escapes: &["escape_sequence"],
    literals: &[
        "true", "false", "null_literal", "binary_integer_literal", "decimal_integer_literal", "hex_integer_literal",
        "octal_integer_literal", "decimal_floating_point_literal", "hex_floating_point_literal", "character_literal",
        "multiline_string_fragment", "string_fragment", "escape_sequence", "argument_list", "parenthesized_expression",
        "unary_expression", "binary_expression", "ternary_expression", "cast_expression", "lambda_expression",
        "formal_parameters", "block",
    ],
    plain_types: &["boolean_type", "integral_type", "floating_point_type"],
    names: &["identifier", "type_identifier", "this"],
    members: &["field_access", "scoped_identifier"],
    subscripts: &["array_access"],
    calls: &["method_invocation", "object_creation_expression"],
    type_arguments: &["type_arguments"],
    argument_lists: &["argument_list"],
    pairs: &["element_value_pair"],
    sequences: &["block", "expression_statement", "parenthesized_expression"],
    prefixes: &["expression_statement", "return_statement", "unary_expression"],
    ifs: &["if_statement"],
    asserts: &["assert_statement"],
    bindings: &["variable_declarator"],
    binding_lists: &["local_variable_declaration"],
    tries: &["try_statement", "try_with_resources_statement"],
    handlers: &["catch_clause"],
    returns: &["return_statement"],
    throws: &["throw_statement"],
    ..NodeKinds::NONE
};

/// What a Java test looks like: mostly `@Test void locks()`.
#[derive(Default)]
pub struct JavaRules {
    /// The last class marked `@Test`, which in TestNG makes tests of its public methods.
    marked_class: Range<u32>,
    has_annotated_tests: bool,
    framework: Framework,
}

impl SyntaxRules for JavaRules {
    /// Kotlin uses it too, so it has some of Kotlin's names.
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
        constants: NameList("true false null is equalTo Boolean TRUE FALSE listOf setOf emptyList String var"),
        packages: &["org.junit.jupiter.api.", "org.junit.", "org.testng.", "org.assertj.core.api.", "kotlin.test."],
        checks: NameList("assert* verify verifyNo* andExpect should*"),
        catch_alls: NameList("Throwable Exception+AssertionError Exception+Error"),
        swallowers: NameList("runCatching kotlin.runCatching"),
        unswallowed: NameList("softly collector"),
        signs: Signs {
            mocks: NameList("mock Mockito.mock mockk"),
            readers: NameList("readString readAllLines readText"),
            mock_words: NameList("when given every verify times any Mockito"),
            plumbing: NameList("Files Path Paths File"),
            settings: NameList("getenv getProperty"),
            subjects: NameList("assertThat"),
            imports: &["import_declaration", "import"],
            has_implicit_self: true,
            ..Signs::NONE
        },
        ..Vocabulary::BASIC
    };

    const LANDMARKS: &[&str] = &["/", "\"\"\""];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(r"@(\w+\.)*\w*Test(\(|$| .*\{)|(public )?void test\w*\(");
        &OPENER
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        if walk.is_in_code() {
            return;
        }
        match node.kind() {
            "program" => {
                self.has_annotated_tests = node.text().contains("@Test");
                self.framework = Framework::of(node.text());
            }
            "package_declaration" => marks::set_package(node.children().last(), walk),
            "class_declaration" | "interface_declaration" | "record_declaration" | "enum_declaration" => {
                self.add_class(node, walk);
            }
            "method_declaration" => self.add_method(node, walk),
            _ => {}
        }
    }
}

impl JavaRules {
    fn add_class<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let Some(name) = node.field("name") else { return };
        let body = node.field("body");
        let annotations = self.framework.annotations(node);
        let mut class = marks::class(node, name, body, &annotations, walk);
        class.bases = marks::bases(node.field("superclass"));
        class.bases.extend(marks::bases(node.field("interfaces").and_then(Node::first)));
        let is_member = node.kind() == "class_declaration" && walk.parent().is_some_and(|it| it.kind() == "class_body");
        let is_inner = is_member && !marks::has_modifier(node, "static");
        class.never_run = self.framework.passes_over_class(&annotations, is_inner);
        if marks::has(&annotations, NameList("Test")) {
            self.marked_class = class.head.start..class.end;
        }
        walk.add(class, body);
    }

    fn add_method<'a>(&self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let body = node.field("body");
        let annotations = self.framework.annotations(node);
        let is_meant_as_test = marks::has(&annotations, marks::TESTS)
            || walk.scope().is_some_and(|class| self.is_unannotated_test(node, &annotations, class));
        let is_test = is_meant_as_test && marks::can_run(node, body, &annotations);
        let kind = if is_test { CaseKind::Test } else { CaseKind::Helper };
        let never_run = self.framework.passes_over_method(node, &annotations, node.field_text("type") != "void");
        marks::add_method(kind, node, body, &annotations, never_run, walk);
    }

    /// Whether TestNG or JUnit 3 runs a method that has no `@Test` of its own.
    fn is_unannotated_test(&self, method: Node<'_>, annotations: &[Link<'_>], class: &Declaration) -> bool {
        let has_signature_of_test = method.field_text("type") == "void"
            && marks::has_modifier(method, "public")
            && !marks::has_modifier(method, "static");
        if !has_signature_of_test || marks::has(annotations, NameList("DataProvider")) {
            return false;
        }
        self.marked_class == (class.head.start..class.end) || self.is_junit_3_test(method, class)
    }

    fn is_junit_3_test(&self, method: Node<'_>, class: &Declaration) -> bool {
        if !method.field_text("name").starts_with("test") || method.field_text("parameters") != "()" {
            return false;
        }
        // Any base may extend `TestCase`. But in a file that uses annotations, a method without one was left out.
        class.bases.iter().any(|base| base == "TestCase") || (!class.bases.is_empty() && !self.has_annotated_tests)
    }
}
