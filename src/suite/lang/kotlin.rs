//! Kotlin: JUnit, TestNG and kotlin.test as in Java, and Kotest's spec styles.

use std::borrow::Cow;

use super::definition::{LanguageDefinition, OutlineReader};
use super::java::JavaRules;
use super::junit::Framework;
use super::naming::{LocatedTest, Runners, TestAddress};
use super::scopes::ScopeReader;
use super::{class_names, marks};
use crate::suite::outline::CaseKind;
use crate::suite::outline::body::BodyVerdict;
use crate::suite::outline::chain::Chain;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::draft::Declaration;
use crate::suite::outline::kinds::NodeKinds;
use crate::suite::outline::names::{NameList, split_word};
use crate::suite::outline::node::Node;
use crate::suite::outline::rules::{SyntaxRules, TreeRules};
use crate::suite::outline::syntax::tree_grammar;
use crate::suite::outline::title::{Piece, Title};
use crate::suite::outline::vocabulary::Vocabulary;
use crate::suite::outline::walk::Walk;

pub static KOTLIN: LanguageDefinition = LanguageDefinition {
    name: "Kotlin",
    extensions: &["kt", "kts"],
    comment_mark: "//",
    header_ends_at_code: false,
    reader: OutlineReader::Tree {
        grammar: tree_grammar!("kotlin", tree_sitter_kotlin_ng::LANGUAGE, &KINDS),
        rules: TreeRules::of::<KotlinRules>(),
    },
    runners: Runners::new("Kotlin", test_addresses, class_names::result_addresses),
};

#[rustfmt::skip]
const KINDS: NodeKinds = NodeKinds {
    comments: &["line_comment", "block_comment"],
    strings: &["multiline_string_literal", "string_literal"],
    string_text: &["string_content"],
    escapes: &["escape_sequence"],
    literals: &[
        "number_literal", "float_literal", "character_literal", "string_content", "escape_sequence",
        "parenthesized_expression", "parenthesized_type", "unary_expression", "binary_expression", "as_expression",
        "lambda_literal", "block",
    ],
    names: &["identifier"],
    members: &["navigation_expression"],
    subscripts: &["index_expression"],
    calls: &["call_expression", "infix_expression"],
    infix_calls: &["infix_expression"],
    type_arguments: &["type_arguments"],
    argument_lists: &["value_arguments"],
    argument_wrappers: &["value_argument"],
    pairs: &["value_argument"],
    closures: &["lambda_literal"],
    trailing_blocks: &["lambda_literal"],
    block_wrappers: &["annotated_lambda"],
    sequences: &["block", "function_body", "lambda_literal", "parenthesized_expression", "source_file"],
    prefixes: &["annotated_expression", "unary_expression"],
    bindings: &["property_declaration"],
    tries: &["try_expression"],
    handlers: &["catch_block"],
    returns: &["return_expression"],
    throws: &["throw_expression"],
    no_ops: &["lambda_parameters"],
    ..NodeKinds::NONE
};

const TESTS: NameList = NameList("test it should then expect scenario");
const GROUPS: NameList = NameList("context describe given when and feature");
const HOOKS: NameList = NameList("before* after*");
/// These declare a test for each of their arguments.
const TABLES: NameList = NameList("withData withTests withContexts");
/// These declare tests outside a class, for a spec to include.
const SPEC_FACTORIES: NameList = NameList("funSpec stringSpec describeSpec shouldSpec freeSpec wordSpec behaviorSpec");
const MISREAD_KEYWORDS: [&str; 7] = ["in", "as", "by", "get", "set", "else", "where"];

/// On the JVM, the `TestResult` of a coroutine test is `Unit`.
const UNIT_TYPES: NameList = NameList("Unit kotlin.Unit TestResult");

/// What a Kotlin test looks like: `@Test fun locks()`, or `test("locks") { … }` in a Kotest spec.
#[derive(Default)]
struct KotlinRules {
    /// Where the last Kotest spec ends. Elsewhere `expect("a") { }` is an ordinary call.
    spec_end: u32,
    detached_annotations: Option<DetachedAnnotations>,
    framework: Framework,
}

/// Annotations that the grammar took for an expression, though they belong to the class after them.
struct DetachedAnnotations {
    start: u32,
    has_skip: bool,
}

impl SyntaxRules for KotlinRules {
    const VOCABULARY: Vocabulary = Vocabulary { has_templates: true, ..JavaRules::VOCABULARY };

    const LANDMARKS: &[&str] = &["/", "\""];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(
            r#"@(\w+\.)*\w*Test(\(|$| .*fun )|fun (`|test).*\(|(x?(?i:test|it|should|then|scenario|context|describe|given)\(".*"\)|".*")(\.config\(.*\))? (- |should )?\{"#,
        );
        &OPENER
    }

    /// The grammar reads `in1` or `set_a` at the start of a line as a keyword, and may lose the rest of the file.
    /// So it is shown another first letter.
    fn text_for_parser(text: &str) -> Cow<'_, str> {
        let mut shown = Cow::Borrowed(text);
        let mut line_end = 0;
        for line in text.split_inclusive('\n') {
            line_end += line.len();
            let code = line.trim_start();
            let Some(rest) = MISREAD_KEYWORDS.iter().find_map(|keyword| code.strip_prefix(keyword)) else { continue };
            if rest.starts_with(|c: char| c.is_ascii_digit() || c == '_') {
                let first_letter = line_end - code.len();
                shown.to_mut().replace_range(first_letter..=first_letter, "x");
            }
        }
        shown
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            // After detached annotations, the grammar takes `class A { … }` for an infix call.
            "infix_expression" if node.text().starts_with("class ") => {
                self.add_class(node, node.children().nth(1), walk);
            }
            "call_expression" | "infix_expression" | "binary_expression" => self.visit_expression(node, walk),
            _ if walk.is_in_code() => {}
            "source_file" => self.framework = Framework::of(node.text()),
            "package_header" => marks::set_package(node.first(), walk),
            "file_annotation" if marks::is_skip(&marks::mark(node)) => walk.skip_scope(node.line()),
            "class_declaration" | "object_declaration" => self.add_class(node, node.field("name"), walk),
            "annotation" => self.note_if_detached(node, walk),
            "property_declaration" => self.detached_annotations = None,
            "function_declaration" => {
                self.detached_annotations = None;
                add_function(node, self.framework, walk);
            }
            _ => {}
        }
    }
}

impl KotlinRules {
    fn note_if_detached(&mut self, annotation: Node<'_>, walk: &Walk<'_, '_>) {
        let is_on_expression = walk.parent().is_some_and(|parent| parent.kind() == "annotated_expression");
        if is_on_expression && walk.scope().is_none() {
            let first = DetachedAnnotations { start: annotation.start(), has_skip: false };
            let detached = self.detached_annotations.get_or_insert(first);
            detached.has_skip |= marks::is_skip(&marks::mark(annotation));
        }
    }

    fn add_class<'a>(&mut self, node: Node<'a>, name: Option<Node<'a>>, walk: &mut Walk<'a, '_>) {
        let Some(name) = name else { return };
        let supertypes = node.child("delegation_specifiers");
        // A spec's tests are in the arguments of its supertype.
        let body = supertypes.or_else(|| node.child("class_body")).or_else(|| node.child("lambda_literal"));
        let annotations = self.framework.annotations(node);
        let mut class = marks::class(node, name, body, &annotations, walk);
        class.never_run = self.framework.passes_over_class(&annotations, marks::has_modifier(node, "inner"));
        class.bases = marks::bases(supertypes);
        if let Some(detached) = self.detached_annotations.take() {
            class.head.start = detached.start;
            class.skip_if(detached.has_skip);
        }
        let passes_a_block = supertypes.is_some_and(|supertypes| supertypes.text().contains("({"));
        if passes_a_block || class.bases.iter().any(|base| base.ends_with("Spec")) {
            self.spec_end = self.spec_end.max(node.end());
        }
        walk.add(class, body);
    }

    fn visit_expression<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let (first_word, _) = split_word(node.text().trim_start_matches('`'));
        if SPEC_FACTORIES.has(first_word) {
            self.spec_end = self.spec_end.max(node.end());
        }
        let is_statement =
            walk.parent().is_some_and(|parent| parent.is_sequence() || parent.kind() == "annotated_expression");
        if node.start() >= self.spec_end || !is_statement {
            return;
        }
        if node.kind() == "binary_expression" {
            add_free_group(node, walk);
        } else {
            visit_spec_call(node, walk);
        }
    }
}

fn add_function<'a>(node: Node<'a>, framework: Framework, walk: &mut Walk<'a, '_>) {
    let body = node.child("function_body");
    let annotations = framework.annotations(node);
    let is_test = marks::has(&annotations, marks::TESTS) && marks::can_run(node, body, &annotations);
    let kind = if is_test { CaseKind::Test } else { CaseKind::Helper };
    let mut after_parameters = node.children().skip_while(|child| child.kind() != "function_value_parameters");
    let returns_value = after_parameters.any(|child| child.kind() == "user_type" && !UNIT_TYPES.has(child.text()));
    let never_run = framework.passes_over_method(node, &annotations, returns_value);
    marks::add_method(kind, node, body, &annotations, never_run, walk);
}

/// Adds FreeSpec's `"title" - { … }`.
fn add_free_group<'a>(node: Node<'a>, walk: &mut Walk<'a, '_>) {
    let (Some(title), Some(body)) = (node.field("left"), node.field("right")) else { return };
    if title.is_string() && body.is_closure() {
        let group = spec_declaration(CaseKind::Group, node, Some(title), body, walk);
        walk.add(group, Some(body));
    }
}

/// Looks at a call that is a statement of a Kotest spec.
fn visit_spec_call<'a>(node: Node<'a>, walk: &mut Walk<'a, '_>) {
    let chain = Chain::of(node);
    let (Some(first), Some(last)) = (chain.links.first(), chain.links.last()) else { return };
    if let Some(&body) = last.arguments().last()
        && body.is_closure()
    {
        // `Given` and `given` are the same, and `xgiven` is skipped.
        let function = first.name.trim_matches('`').to_ascii_lowercase();
        let bare_function = function.strip_prefix('x').unwrap_or(&function);
        if let Some(title) = chain.root.or(first.first_argument())
            && !title.is_closure()
            && let Some(kind) = declared_kind(&chain, bare_function, walk)
        {
            let title = if TABLES.has(first.name) { None } else { Some(title) };
            let mut declaration = spec_declaration(kind, node, title, body, walk);
            declaration.skip_if(function.starts_with('x') || last.option("enabled").is_some_and(Node::is_false));
            walk.add(declaration, Some(body));
            return;
        }
        if HOOKS.has(first.name) && !walk.is_in_code() {
            let mut hook = walk.call(CaseKind::Helper, node, None, Some(body));
            hook.name = Title::plain(first.name);
            walk.add(hook, Some(body));
            return;
        }
    }
    if may_stand_for_tests(node, &chain, walk) {
        walk.borrow_tests();
    }
}

/// What a call with a title and a block declares. `function` is its first name, in lower case and without an `x`.
fn declared_kind(call: &Chain<'_>, function: &str, walk: &Walk<'_, '_>) -> Option<CaseKind> {
    if call.links.len() > 1 && call.last_name() != "config" {
        return None;
    }
    if let Some(title) = call.root {
        // The title comes first, as in `"locks" { … }` and `"a login" should { … }`.
        if !title.is_string() || walk.is_in_test() {
            return None;
        }
        return match function {
            "should" | "when" => Some(CaseKind::Group),
            "" | "config" | "invoke" => Some(CaseKind::Test),
            _ => None,
        };
    }
    if TESTS.has(function) || TABLES.has(call.links.first()?.name) {
        Some(CaseKind::Test)
    } else if GROUPS.has(function) {
        Some(CaseKind::Group)
    } else {
        None
    }
}

/// Describes a Kotest test or container. One with no `title` is a table, whose rows name its tests.
fn spec_declaration<'a>(
    kind: CaseKind,
    node: Node<'a>,
    title: Option<Node<'a>>,
    body: Node<'a>,
    walk: &mut Walk<'a, '_>,
) -> Declaration {
    let mut declaration = walk.call(kind, node, title, Some(body));
    declaration.is_parameterised = title.is_none();
    declaration.name = match title {
        Some(title) => Title::of(title).with_holes(template_length),
        None => Title::any(),
    };
    let starts_with_bang = matches!(declaration.name.0.first(), Some(Piece::Text(text)) if text.starts_with('!'));
    declaration.skip_if(starts_with_bang);
    declaration
}

/// Whether a call that declares nothing known still gives its group something to run.
fn may_stand_for_tests(node: Node<'_>, call: &Chain<'_>, walk: &Walk<'_, '_>) -> bool {
    // A project's own way to declare a test takes a title and a block too.
    let has_title_and_block = matches!(call.arguments(), [title, .., body] if title.is_string() && body.is_closure());
    if has_title_and_block || call.path() == "include" {
        return true;
    }
    // A container is also a test in itself, so real code in it counts.
    let is_in_container = walk.scope().is_some_and(|scope| scope.kind == CaseKind::Group && scope.bases.is_empty());
    is_in_container && KotlinRules::VOCABULARY.judge(node) == BodyVerdict::Live
}

/// The length of the `$name` that `text` starts with, which the grammar leaves as text.
fn template_length(text: &str) -> Option<usize> {
    let (name, _) = split_word(text.strip_prefix('$')?);
    if name.starts_with(char::is_alphabetic) { Some(1 + name.len()) } else { None }
}

fn test_addresses(test: &LocatedTest<'_>, reader: &ScopeReader) -> Vec<TestAddress> {
    let mut addresses = class_names::test_addresses(test, reader);
    // Kotest may leave its containers out.
    if test.groups().len() > 1 {
        addresses.push(TestAddress { scopes: class_names::class_scopes(test, 1, reader), name: test.title() });
    }
    addresses
}
