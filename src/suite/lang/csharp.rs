//! C#: xUnit, NUnit and MSTest.

use std::borrow::Cow;

use super::marks;
use crate::suite::outline::CaseKind;
use crate::suite::outline::body::{BodyVerdict, Vocabulary};
use crate::suite::outline::chain::Link;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::names::NameList;
use crate::suite::outline::syntax::Node;
use crate::suite::outline::title::Title;
use crate::suite::outline::walk::{SyntaxRules, Walk};

/// The patterns take in derived attributes, such as `[SkippableFact]`.
const TESTS: NameList = NameList("*Fact *Theory *Test *TestMethod TestCase TestCaseSource Property");
const ROWS: NameList = NameList("InlineData MemberData ClassData TestCase TestCaseSource DataRow DynamicData");
const SETUPS: NameList = NameList("SetUp OneTimeSetUp TestInitialize ClassInitialize");

#[derive(Default)]
pub struct CSharp {
    /// For each open `#if`, whether it is `#if false`. The grammar makes directives siblings of the code.
    conditions: Vec<bool>,
}

impl SyntaxRules for CSharp {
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
        has_templates: false,
    };

    const LANDMARKS: &[&str] = &["/", "#", "\"\"\"", "@"];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(r"\[\w*(Fact|Theory|Test|TestMethod)(\]\s*($|\[|.*\()|[(,])");
        &OPENER
    }

    /// The grammar skips what follows `#else`, so one that leads to a test is shown to it as an `#if`.
    fn disguise(text: &str) -> Cow<'_, str> {
        let mut disguised = Cow::Borrowed(text);
        for (at, _) in text.match_indices("#el") {
            let mut branch = text[at + 1..].split('#').next().unwrap_or_default().lines();
            let stand_in = match branch.next().unwrap_or_default().trim_end() {
                "else" => "#if X",
                directive if directive.starts_with("elif ") => "#if  ",
                _ => continue,
            };
            if branch.any(|line| Self::opener().is_match(line.trim())) {
                disguised.to_mut().replace_range(at..at + stand_in.len(), stand_in);
            }
        }
        disguised
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            "preproc_if" if !node.text().trim_start_matches('#').starts_with("el") => {
                self.conditions.push(node.field("condition").is_some_and(Node::is_false))
            }
            "preproc_if" | "preproc_else" | "preproc_elif" => {
                self.conditions.last_mut().into_iter().for_each(|off| *off = false)
            }
            "preproc_endif" => _ = self.conditions.pop(),
            _ if walk.is_in_code() => {}
            "file_scoped_namespace_declaration" => marks::package(node.field("name"), walk),
            "class_declaration" | "record_declaration" | "struct_declaration" => {
                let (Some(name), body) = (node.field("name"), node.field("body")) else { return };
                let spaces = walk.ancestors().filter(|outer| outer.kind() == "namespace_declaration");
                let mut names: Vec<&str> = spaces.filter_map(|space| space.field("name")).map(Node::text).collect();
                names.reverse();
                walk.draft.namespaces.push((node.span(), names.join(".")));
                let attributes: Vec<Link<'a>> = attributes(node).map(marks::mark).collect();
                let mut found = marks::class(node, name, body, &[], walk);
                found.bases = marks::bases(node.child("base_list"));
                let (fixtures, others): (Vec<_>, Vec<_>) = attributes.iter().partition(|it| it.name == "TestFixture");
                found.is_parameterised = fixtures.iter().any(|fixture| !fixture.arguments().is_empty());
                found.skip_if(
                    others.into_iter().any(is_skip) || (!fixtures.is_empty() && fixtures.into_iter().all(is_skip)),
                );
                walk.add(found, body);
            }
            "method_declaration" | "constructor_declaration" => self.method(node, walk),
            _ => {}
        }
    }
}

impl CSharp {
    fn method<'a>(&self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let (Some(name), body) = (node.field("name"), node.field("body")) else { return };
        let all: Vec<Link<'a>> = attributes(node).map(marks::mark).collect();
        let is_test = marks::has(&all, TESTS) && body.is_some();
        let mut found = walk.declaration(if is_test { CaseKind::Test } else { CaseKind::Helper }, node, name, body);
        let (rows, others): (Vec<_>, Vec<_>) = attributes(node).zip(&all).partition(|(_, mark)| ROWS.has(mark.name));
        let has_parameters = node.field("parameters").is_some_and(|parameters| parameters.first().is_some());
        found.is_parameterised = has_parameters || !rows.is_empty();
        for (row, _) in rows.iter().filter(|(_, mark)| is_skip(mark)) {
            walk.skip_case(*row);
        }
        if !rows.is_empty() && rows.iter().all(|(_, mark)| is_skip(mark)) {
            found.verdict = BodyVerdict::NoCases;
        }
        found.skip_if(others.iter().any(|(_, mark)| is_skip(mark)) || self.conditions.last() == Some(&true));
        let mut labels = all.iter().filter_map(label);
        found.label = labels.next().map(|first| if labels.next().is_some() { Title::any() } else { Title::of(first) });
        if marks::has(&all, SETUPS) { walk.add_setup(found, body) } else { walk.add(found, body) }
    }
}

fn attributes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = declaration.children().filter(|child| child.kind() == "attribute_list");
    lists.flat_map(Node::children).filter(|child| child.kind() == "attribute")
}

fn label<'a>(mark: &Link<'a>) -> Option<Node<'a>> {
    let positional = mark.arguments().first().copied().filter(|it| mark.name.ends_with("TestMethod") && it.is_string());
    mark.option("DisplayName").or_else(|| mark.option("TestName")).or(positional)
}

fn is_skip(mark: &Link<'_>) -> bool {
    let is_given = |name| mark.option(name).is_some_and(|value| !matches!(value.text(), "null" | "\"\"" | "false"));
    let is_conditional = is_given("SkipWhen") || is_given("SkipUnless");
    NameList("Ignore Explicit").has(mark.name)
        || ((TESTS.has(mark.name) || ROWS.has(mark.name) || mark.name == "TestFixture")
            && !is_conditional
            && ["Skip", "Ignore", "IgnoreReason", "IgnoreMessage", "Explicit"].into_iter().any(is_given))
}
