//! Go: `testing` with its subtests and examples, testify and Ginkgo.

use crate::suite::outline::CaseKind;
use crate::suite::outline::body::Vocabulary;
use crate::suite::outline::chain::Chain;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::names::{NameList, split_word};
use crate::suite::outline::syntax::Node;
use crate::suite::outline::title::Title;
use crate::suite::outline::walk::{SyntaxRules, Walk};

const GINKGO_TESTS: NameList = NameList("It Specify DescribeTable");
const GINKGO_GROUPS: NameList = NameList("Describe Context When");

#[derive(Default)]
pub struct Go;

impl SyntaxRules for Go {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList("t.Skip* tt.Skip* f.Skip* c.Skip *.T.Skip *.T.Skipf *.T.SkipNow Skip"),
        skips_if: NameList::NONE,
        assumptions: NameList::NONE,
        stubs: NameList("panic t.Fatal t.Fatalf t.Error t.Errorf t.Fail t.FailNow"),
        idle: NameList("t.Parallel t.Helper t.Log t.Logf *.T.Log *.T.Parallel fmt.Print* log.Print* print println"),
        wrappers: NameList::NONE,
        assertions: NameList("assert require Expect"),
        matchers: NameList(
            "Assert Require True False Equal NotEqual EqualValues Exactly Nil NotNil NoError Empty NotEmpty Contains \
             Greater Less To Should Truef Falsef Equalf NotEqualf Nilf NotNilf Len Zero NotZero NotContains \
             GreaterOrEqual LessOrEqual Positive ToNot NotTo ShouldNot",
        ),
        constants: NameList("t s suite T BeTrue BeFalse Equal"),
        packages: &[],
        has_templates: false,
    };

    const LANDMARKS: &[&str] = &["/", "`", "Run("];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(
            r#"func (\(.*\) )?(Test|Fuzz)\w*\(|\w+\.Run\(.*(func\(|"\S*", \w+\)$)|[XPF]?(It|Describe|Context)\(""#,
        );
        &OPENER
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            "source_file" => {
                let mut preamble = node.text().lines().take_while(|line| !line.starts_with("package "));
                if let Some(index) = preamble.position(|line| matches!(line, "//go:build ignore" | "// +build ignore"))
                {
                    walk.skip_scope(node.line() + index as u32);
                }
            }
            "function_declaration" | "method_declaration" => function(node, walk),
            "call_expression" => call(node, walk),
            _ => {}
        }
    }
}

fn function<'a>(node: Node<'a>, walk: &mut Walk<'a, '_>) {
    let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
    let is_a =
        |prefix: &str| name.text().strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    let is_method = node.kind() == "method_declaration";
    let parameters = node.field("parameters").map_or("", Node::text);
    let is_test = match is_method {
        true => is_a("Test") && node.field("result").is_none(),
        false => (is_a("Test") && !parameters.contains("testing.M")) || is_a("Fuzz"),
    };
    // An example runs only if it says what it prints, and then printing is its assertion.
    let states_output = || body.text().to_ascii_lowercase().contains("output:");
    let is_example = !is_method && is_a("Example") && states_output() && body.first().is_some();
    let mut found =
        walk.declaration(if is_test || is_example { CaseKind::Test } else { CaseKind::Helper }, node, name, Some(body));
    if is_method && is_test {
        // A suite's methods are reported as subtests of the function that runs it.
        found.label.insert(Title::any()).push(&format!("/{}", name.text()));
    }
    walk.add_with(found, Some(body).filter(|_| !is_example), tester(node));
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a, '_>) {
    let (word, rest) = split_word(node.text());
    let word = if word == "ginkgo" { split_word(rest.trim_start_matches('.')).0 } else { word };
    let bare = word.strip_prefix(['X', 'P', 'F']).unwrap_or(word);
    let is_subtest = rest.starts_with(".Run(") || rest.starts_with(".T().Run(");
    let kind = match bare {
        _ if is_subtest || GINKGO_TESTS.has(bare) => CaseKind::Test,
        _ if GINKGO_GROUPS.has(bare) => CaseKind::Group,
        _ => return,
    };
    let chain = Chain::of(node);
    let (Some(last), [title, others @ ..]) = (chain.links.last(), chain.arguments()) else { return };
    let closure = others.iter().copied().find(|argument| argument.is_closure());
    let is_pending = !is_subtest && (word.starts_with(['X', 'P']) || others.iter().any(|it| it.text() == "Pending"));
    let is_declaration = match is_subtest {
        true => last.name == "Run" && others.len() == 1 && (word == "t" || closure.is_some_and(takes_tester)),
        false => last.name == word && title.is_string() && (closure.is_some() || is_pending || others.is_empty()),
    };
    if is_declaration && !(is_subtest && walk.scope().is_some_and(|it| it.name.to_string().starts_with("Benchmark"))) {
        let mut found = walk.call(kind, node, Some(*title), closure);
        found.is_parameterised = bare == "DescribeTable";
        found.skip_if(is_pending || others.is_empty());
        walk.add_with(found, closure.and_then(|closure| closure.field("body")), closure.and_then(tester));
    }
}

/// The name that a function gives its `*testing.T`.
fn tester(function: Node<'_>) -> Option<&str> {
    let parameter = function.field("parameters")?.first().filter(|first| first.text().ends_with("testing.T"))?;
    parameter.field("name").map(Node::text)
}

/// testify's `s.Run` passes nothing, and the others pass the test.
fn takes_tester(closure: Node<'_>) -> bool {
    let parameters = closure.field("parameters").map_or("", Node::text);
    closure.field("result").is_none() && (parameters == "()" || NameList("*.T) *.C)").has(parameters))
}
