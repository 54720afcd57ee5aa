//! Python: pytest and unittest.

use rustc_hash::FxHashSet;

use crate::suite::outline::CaseKind;
use crate::suite::outline::body::{BodyVerdict, Vocabulary};
use crate::suite::outline::chain::Chain;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::draft::Declaration;
use crate::suite::outline::names::{NameList, simple_name};
use crate::suite::outline::syntax::Node;
use crate::suite::outline::walk::{SyntaxRules, Walk};

/// Wider than pytest's `Test*`, which a project can change, and which says nothing of mixins used in other files.
const TEST_CLASSES: NameList = NameList("*Test* *Mixin* *Suite *Case *Spec Describe* *Contract");
const SETUPS: NameList =
    NameList("setUp setUpClass setUpModule asyncSetUp setup_method setup_class setup_module setup_function");
const PARAMETERISERS: NameList = NameList("parametrize parameterized expand parameters named_parameters data");

#[derive(Default)]
pub struct Python {
    /// Variables that hold an unconditional skip, such as `later = pytest.mark.skip`.
    skips: FxHashSet<String>,
}

impl SyntaxRules for Python {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList("pytest.skip pytest.xfail skip self.skipTest SkipTest *.SkipTest"),
        skips_if: NameList::NONE,
        assumptions: NameList::NONE,
        stubs: NameList("pytest.fail self.fail"),
        idle: NameList(
            "print pprint pprint.pprint sys.stdout.write sys.stderr.write logging.info logging.debug logging.warning \
             logging.error warnings.warn NotImplemented",
        ),
        wrappers: NameList::NONE,
        assertions: NameList("self"),
        matchers: NameList(
            "assertTrue assertFalse assertEqual assertEquals assertNotEqual assertIs assertIsNot assertIsNone \
             assertIsNotNone assertIn assertNotIn assertGreater assertGreaterEqual assertLess assertLessEqual \
             assertAlmostEqual assertListEqual assertDictEqual assertTupleEqual assertSetEqual assertSequenceEqual \
             assertCountEqual assertMultiLineEqual assertNotAlmostEqual assertRegex assertNotRegex assertIsInstance",
        ),
        constants: NameList("pytest approx"),
        packages: &[],
        has_templates: false,
    };

    const LANDMARKS: &[&str] = &["#", "\"\"\"", "'''", "\\"];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(r"(async )?def test\w*\(|class \w*Test\w*(\(.*\))?:");
        &OPENER
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            _ if walk.is_in_code() => {}
            "module" => docstring(node, walk),
            "function_definition" | "class_definition" => self.definition(node, walk),
            "assignment" if walk.is_unconditional() => self.assignment(node, walk),
            "call" | "raise_statement"
                if walk.is_unconditional() && Self::VOCABULARY.judge(node) == BodyVerdict::Skipped =>
            {
                walk.skip_scope(node.line());
            }
            _ => {}
        }
    }
}

impl Python {
    fn definition<'a>(&self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
        let decorated = walk.ancestors().next().filter(|outer| outer.kind() == "decorated_definition");
        let decorators = decorated.into_iter().flat_map(Node::children).filter(|child| child.kind() == "decorator");
        let marks: Vec<Chain<'a>> = decorators.filter_map(Node::first).map(Chain::of).collect();
        let has_mark =
            |names: NameList| marks.iter().any(|mark| mark.links.last().is_some_and(|it| names.has(it.name)));
        let kind = match node.kind() {
            "class_definition" => CaseKind::Group,
            _ if name.text().starts_with("test") && !has_mark(NameList("*fixture property")) => CaseKind::Test,
            _ => CaseKind::Helper,
        };
        let mut found = walk.declaration(kind, node, name, Some(body));
        found.block = walk.ancestors().nth(usize::from(decorated.is_some())).map(Node::start);
        found.is_parameterised = has_mark(PARAMETERISERS);
        if kind == CaseKind::Group {
            let bases = node.field("superclasses").into_iter().flat_map(Node::children);
            found.bases = bases.filter(|it| it.keyword().is_none()).map(|it| simple_name(it.text()).into()).collect();
            let is_named = TEST_CLASSES.has(name.text());
            found.is_tentative = !name.text().starts_with("Test") && !found.bases.iter().any(|it| it == "TestCase");
            found.needs_heir = !is_named && !found.bases.iter().any(|it| TEST_CLASSES.has(it) || it.contains("Base"));
        }
        for mark in marks.iter().filter(|_| kind != CaseKind::Helper) {
            self.cases(mark, &mut found, walk);
        }
        found.skip_if(kind != CaseKind::Helper && marks.iter().any(|mark| self.is_skip(mark)));
        docstring(body, walk);
        if has_mark(NameList("scenario")) {
            // pytest-bdd runs the scenario's steps, so the body is meant to be empty.
            return walk.add(found, None);
        }
        let is_automatic =
            |mark: &Chain<'_>| mark.links.iter().any(|it| it.option("autouse").is_some_and(Node::is_true));
        if SETUPS.has(name.text()) || marks.iter().any(is_automatic) {
            walk.add_setup(found, Some(body));
        } else {
            walk.add(found, Some(body));
        }
    }

    /// Leaves out the rows of a `parametrize` that are skipped.
    fn cases<'a>(&self, mark: &Chain<'a>, found: &mut Declaration, walk: &mut Walk<'a, '_>) {
        let is_table = |rows: &&Node<'_>| matches!(rows.kind(), "list" | "tuple");
        let is_parametrize = mark.links.last().is_some_and(|link| link.name == "parametrize");
        let Some(rows) = mark.arguments().get(1).filter(is_table).filter(|_| is_parametrize) else { return };
        let mut has_live_row = false;
        for row in rows.children() {
            let marks = row.is_call().then(|| Chain::of(row).links.last()?.option("marks")).flatten();
            if marks.is_some_and(|marks| self.holds_skip(marks)) {
                walk.skip_case(row);
            } else {
                has_live_row = true;
            }
        }
        if !has_live_row {
            found.verdict = BodyVerdict::NoCases;
        }
    }

    fn assignment(&mut self, node: Node<'_>, walk: &mut Walk<'_, '_>) {
        let (Some(name), Some(value)) = (node.field("left"), node.field("right")) else { return };
        match name.text() {
            "pytestmark" if self.holds_skip(value) => walk.skip_scope(node.line()),
            "__test__" if value.is_false() => walk.skip_scope(node.line()),
            name if NameList("pytest.mark.* unittest.*").has(value.text()) && self.holds_skip(value) => {
                self.skips.insert(name.to_owned());
            }
            _ => {}
        }
    }

    fn holds_skip(&self, marks: Node<'_>) -> bool {
        match marks.kind() {
            "list" | "tuple" | "expression_list" => marks.children().any(|mark| self.is_skip(&Chain::of(mark))),
            _ => self.is_skip(&Chain::of(marks)),
        }
    }

    fn is_skip(&self, mark: &Chain<'_>) -> bool {
        let Some(link) = mark.links.last() else { return false };
        let positional = link.arguments().first().copied().filter(|first| first.keyword().is_none());
        let condition = positional.or_else(|| link.option("condition"));
        match link.name {
            "skip" | "expectedFailure" => true,
            "skipif" | "skipIf" | "xfail" => {
                condition.is_none_or(|it| it.is_true() || it.text().trim_matches(['"', '\'']) == "True")
            }
            "skipUnless" => condition.is_some_and(Node::is_false),
            name => self.skips.contains(name),
        }
    }
}

fn docstring<'a>(block: Node<'a>, walk: &mut Walk<'a, '_>) {
    let statement = block.first().filter(|first| first.kind() == "expression_statement");
    if let Some(string) = statement.and_then(Node::first).filter(|node| node.is_string()) {
        walk.add_docstring(string);
    }
}
