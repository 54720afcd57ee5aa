//! C#: xUnit, NUnit and MSTest.

use std::borrow::Cow;

use super::definition::{LanguageDefinition, OutlineReader};
use super::naming::Runners;
use super::{class_names, marks};
use crate::suite::outline::CaseKind;
use crate::suite::outline::body::BodyVerdict;
use crate::suite::outline::chain::Link;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::kinds::NodeKinds;
use crate::suite::outline::names::NameList;
use crate::suite::outline::node::Node;
use crate::suite::outline::rules::{SyntaxRules, TreeRules};
use crate::suite::outline::signs::Signs;
use crate::suite::outline::syntax::tree_grammar;
use crate::suite::outline::title::Title;
use crate::suite::outline::vocabulary::Vocabulary;
use crate::suite::outline::walk::Walk;

pub static CSHARP: LanguageDefinition = LanguageDefinition {
    name: "C#",
    extensions: &["cs"],
    comment_mark: "//",
    header_ends_at_code: false,
    reader: OutlineReader::Tree {
        grammar: tree_grammar!("csharp", tree_sitter_c_sharp::LANGUAGE, &KINDS),
        rules: TreeRules::of::<CSharpRules>(),
    },
    runners: Runners::new("C#", class_names::test_addresses, class_names::result_addresses),
};

#[rustfmt::skip]
const KINDS: NodeKinds = NodeKinds {
    comments: &["comment", "documentation_comment"],
    strings: &["interpolated_string_expression", "raw_string_literal", "string_literal", "verbatim_string_literal"],
    string_text: &["character_literal_content", "raw_string_content", "string_content", "string_literal_content"],
    escapes: &["escape_sequence"],
    string_marks: &["interpolation_start", "raw_string_start", "raw_string_end"],
    literals: &[
        "boolean_literal", "null_literal", "integer_literal", "real_literal", "character_literal",
        "character_literal_content", "raw_string_content", "string_content", "string_literal_content",
        "escape_sequence", "argument_list", "parenthesized_expression", "parenthesized_pattern",
        "parenthesized_variable_designation", "unary_expression", "prefix_unary_expression", "binary_expression",
        "conditional_expression", "as_expression", "cast_expression", "lambda_expression", "parameter_list", "block",
    ],
    plain_types: &["predefined_type", "implicit_type"],
    names: &["identifier"],
    members: &["attribute", "member_access_expression"],
    subscripts: &["element_access_expression"],
    name_wrappers: &["generic_name"],
    calls: &["invocation_expression", "object_creation_expression"],
    argument_lists: &["argument_list"],
    argument_wrappers: &["argument", "attribute_argument"],
    pairs: &["argument", "attribute_argument"],
    sequences: &[
        "arrow_expression_clause", "await_expression", "block", "expression_statement", "parenthesized_expression",
    ],
    prefixes: &["await_expression", "expression_statement", "return_statement", "unary_expression"],
    ifs: &["if_statement"],
    bindings: &["variable_declarator"],
    binding_lists: &["local_declaration_statement", "variable_declaration"],
    tries: &["try_statement"],
    handlers: &["catch_clause"],
    returns: &["return_statement"],
    throws: &["throw_statement", "throw_expression"],
    no_ops: &["empty_statement"],
    ..NodeKinds::NONE
};

/// The patterns take in derived attributes, such as `[SkippableFact]`.
const TESTS: NameList = NameList("*Fact *Theory *Test *TestMethod TestCase TestCaseSource Property");
/// Attributes that give a test its arguments.
const ROWS: NameList = NameList("InlineData MemberData ClassData TestCase TestCaseSource DataRow DynamicData");
const SETUPS: NameList = NameList("SetUp OneTimeSetUp TestInitialize ClassInitialize");
const SKIPS: NameList = NameList("Ignore Explicit");
/// Arguments that skip the test, row or fixture whose attribute they are in.
const SKIP_OPTIONS: [&str; 5] = ["Skip", "Ignore", "IgnoreReason", "IgnoreMessage", "Explicit"];

/// What a C# test looks like: `[Fact] public void Locks()`.
#[derive(Default)]
struct CSharpRules {
    /// For each open `#if`, whether this is the first branch of an `#if false`. The grammar makes directives siblings
    /// of the code, so the tree does not tell.
    is_branch_off: Vec<bool>,
}

impl SyntaxRules for CSharpRules {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList("Assert.Ignore Assert.Inconclusive Assert.Skip SkipException IgnoreException"),
        skips_if: NameList("Assert.SkipWhen Skip.If"),
        assumptions: NameList("Assume.That Assert.SkipUnless Skip.IfNot"),
        stubs: NameList("Assert.Fail Assert.Pass"),
        idle: NameList(
            "*.WriteLine Console.Write Task.CompletedTask ValueTask.CompletedTask Task.Yield Task.FromResult",
        ),
        wrappers: NameList("Assert.Multiple"),
        assertions: NameList("Assert ClassicAssert"),
        matchers: NameList(
            "True False Equal NotEqual Null NotNull Same IsTrue IsFalse AreEqual AreNotEqual AreSame IsNull IsNotNull \
             That Should Be BeTrue BeFalse ShouldBe ShouldBeTrue ShouldBeFalse Contains Empty NotEmpty InRange \
             Greater Less IsEmpty IsNotEmpty NotBe BeNull NotBeNull ShouldNotBeNull",
        ),
        constants: NameList("Is Not True False Null EqualTo GreaterThan LessThan"),
        packages: &["Xunit.", "NUnit.Framework.", "System."],
        checks: NameList("*Assert Assert* Should* Verify Received DidNotReceive"),
        catch_alls: NameList("catch Exception"),
        unswallowed: NameList("That ClassicAssert Multiple"),
        signs: Signs {
            mocks: NameList("Mock Substitute.For"),
            readers: NameList("ReadAllText"),
            mock_words: NameList("Times"),
            plumbing: NameList("File Path"),
            settings: NameList("GetEnvironmentVariable"),
            has_implicit_self: true,
            ..Signs::NONE
        },
        ..Vocabulary::BASIC
    };

    const LANDMARKS: &[&str] = &["/", "#", "\"\"\"", "@"];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(r"\[\w*(Fact|Theory|Test|TestMethod)(\]\s*($|\[|.*\()|[(,])");
        &OPENER
    }

    /// The grammar skips what follows `#else`, so one that leads to a test is shown to it as an `#if`.
    fn text_for_parser(text: &str) -> Cow<'_, str> {
        let mut shown = Cow::Borrowed(text);
        for (start, _) in text.match_indices("#el") {
            let up_to_next_directive = text[start + 1..].split('#').next().unwrap_or_default();
            let mut lines = up_to_next_directive.lines();
            let stand_in = match lines.next().unwrap_or_default().trim_end() {
                "else" => "#if X",
                directive if directive.starts_with("elif ") => "#if  ",
                _ => continue,
            };
            if lines.any(|line| Self::opener().is_match(line.trim())) {
                shown.to_mut().replace_range(start..start + stand_in.len(), stand_in);
            }
        }
        shown
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        self.follow_directive(node);
        if walk.is_in_code() {
            return;
        }
        match node.kind() {
            "file_scoped_namespace_declaration" => marks::set_package(node.field("name"), walk),
            "class_declaration" | "record_declaration" | "struct_declaration" => add_class(node, walk),
            "method_declaration" | "constructor_declaration" => self.add_method(node, walk),
            _ => {}
        }
    }
}

impl CSharpRules {
    fn follow_directive(&mut self, node: Node<'_>) {
        match node.kind() {
            // The text tells a real `#if` from an `#else` that was shown to the parser as one.
            "preproc_if" if !node.text().trim_start_matches('#').starts_with("el") => {
                self.is_branch_off.push(node.field("condition").is_some_and(Node::is_false));
            }
            "preproc_if" | "preproc_else" | "preproc_elif" => {
                if let Some(is_off) = self.is_branch_off.last_mut() {
                    *is_off = false;
                }
            }
            "preproc_endif" => {
                self.is_branch_off.pop();
            }
            _ => {}
        }
    }

    fn add_method<'a>(&self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let Some(name) = node.field("name") else { return };
        let body = node.field("body");
        let attributes: Vec<Link<'a>> = attribute_nodes(node).map(marks::mark).collect();
        let kind = if marks::has(&attributes, TESTS) && body.is_some() { CaseKind::Test } else { CaseKind::Helper };
        let mut method = walk.declaration(kind, node, name, body);

        let mut is_skipped = self.is_branch_off.last() == Some(&true);
        let mut has_live_row = false;
        // xUnit knows no `[Ignore]`.
        let is_xunit = marks::has(&attributes, NameList("*Fact InlineData MemberData ClassData"));
        for (attribute_node, attribute) in attribute_nodes(node).zip(&attributes) {
            if !ROWS.has(attribute.name) {
                is_skipped |= is_skip(attribute) && !(is_xunit && SKIPS.has(attribute.name));
            } else if is_skip(attribute) {
                walk.skip_case(attribute_node);
            } else {
                has_live_row = true;
            }
        }
        let has_rows = marks::has(&attributes, ROWS);
        if has_rows && !has_live_row {
            method.verdict = BodyVerdict::NoCases;
        }
        method.skip_if(is_skipped);
        method.is_parameterised = has_rows || node.field("parameters").and_then(Node::first).is_some();
        method.label = label(&attributes);

        if marks::has(&attributes, SETUPS) {
            walk.add_setup(method, body);
        } else {
            walk.add(method, body);
        }
    }
}

fn add_class<'a>(node: Node<'a>, walk: &mut Walk<'a, '_>) {
    let Some(name) = node.field("name") else { return };
    let body = node.field("body");
    walk.draft.namespaces.push((node.span(), enclosing_namespace(walk)));
    let mut class = marks::class(node, name, body, &[], walk);
    class.bases = marks::bases(node.child("base_list"));

    // NUnit runs a class once for each `[TestFixture]`, so one that is not skipped is enough.
    let attributes = attribute_nodes(node).map(marks::mark);
    let (fixtures, others): (Vec<_>, Vec<_>) = attributes.partition(|attribute| attribute.name == "TestFixture");
    class.is_parameterised = fixtures.iter().any(|fixture| !fixture.arguments().is_empty());
    class.skip_if(!fixtures.is_empty() && fixtures.iter().all(is_skip));
    class.skip_if(others.iter().any(is_skip) && !node.text().contains("[Fact"));
    walk.add(class, body);
}

/// The names of the `namespace` blocks around the current node, joined by dots.
fn enclosing_namespace(walk: &Walk<'_, '_>) -> String {
    let blocks = walk.ancestors().filter(|outer| outer.kind() == "namespace_declaration");
    let mut names: Vec<&str> = blocks.filter_map(|block| block.field("name")).map(Node::text).collect();
    names.reverse();
    names.join(".")
}

fn attribute_nodes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = declaration.children().filter(|child| child.kind() == "attribute_list");
    lists.flat_map(Node::children).filter(|child| child.kind() == "attribute")
}

/// What results may call a method. If several of its rows have a name each, that can be anything.
fn label(attributes: &[Link<'_>]) -> Option<Title> {
    let mut display_names = attributes.iter().filter_map(display_name);
    let first = display_names.next()?;
    if display_names.next().is_some() { Some(Title::any()) } else { Some(Title::of(first)) }
}

fn display_name<'a>(attribute: &Link<'a>) -> Option<Node<'a>> {
    if let Some(name) = attribute.option("DisplayName").or_else(|| attribute.option("TestName")) {
        return Some(name);
    }
    // MSTest takes it as the first argument.
    let first = attribute.first_argument()?;
    if attribute.name.ends_with("TestMethod") && first.is_string() { Some(first) } else { None }
}

fn is_skip(attribute: &Link<'_>) -> bool {
    if SKIPS.has(attribute.name) {
        return true;
    }
    let takes_options = TESTS.has(attribute.name) || ROWS.has(attribute.name) || attribute.name == "TestFixture";
    let is_conditional = has_option(attribute, "SkipWhen") || has_option(attribute, "SkipUnless");
    takes_options && !is_conditional && SKIP_OPTIONS.iter().any(|option| has_option(attribute, option))
}

/// Whether `attribute` gives the option `name` a value that turns it on.
fn has_option(attribute: &Link<'_>, name: &str) -> bool {
    attribute.option(name).is_some_and(|value| !matches!(value.text(), "null" | "\"\"" | "false"))
}
