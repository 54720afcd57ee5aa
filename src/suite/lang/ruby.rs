//! Ruby: RSpec, and minitest in its class, spec and Rails styles.

use crate::suite::outline::CaseKind;
use crate::suite::outline::body::{BodyVerdict, Vocabulary};
use crate::suite::outline::chain::{Chain, Link};
use crate::suite::outline::comments::Opener;
use crate::suite::outline::names::{NameList, simple_name};
use crate::suite::outline::syntax::Node;
use crate::suite::outline::title::Title;
use crate::suite::outline::walk::{SyntaxRules, Walk};

const TESTS: NameList = NameList("it its specify example scenario test should focus skip pending");
const GROUPS: NameList = NameList("describe context feature example_group");
/// Their tests are reported under whichever group includes them.
const SHARED: NameList = NameList("shared_examples shared_examples_for shared_context");
const INCLUDES: NameList = NameList("it_behaves_like it_should_behave_like include_examples");
/// A project's own ways to share tests, as far as names can tell.
const TEST_MODULES: NameList = NameList("*Test *Tests *Specs *Examples *Behavior *Behaviour");
const TEST_MACROS: NameList = NameList("it_* should_* test_* behaves_*");
const SETUPS: NameList = NameList("before setup background");
const HELPERS: NameList = NameList("after around teardown let let! subject subject!");

#[derive(Default)]
pub struct Ruby;

impl SyntaxRules for Ruby {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList("skip pending omit pend"),
        skips_if: NameList::NONE,
        assumptions: NameList::NONE,
        stubs: NameList("raise fail flunk"),
        idle: NameList("puts print p pp warn pass $stdout.puts $stderr.puts STDOUT.puts STDERR.puts"),
        wrappers: NameList("aggregate_failures"),
        assertions: NameList(
            "expect _ assert refute assert_not assert_equal refute_equal assert_not_equal assert_same assert_nil \
             refute_nil assert_not_nil assert_includes refute_includes assert_empty refute_empty assert_match assert_operator",
        ),
        matchers: NameList("to not_to to_not should must_equal wont_equal must_be_nil wont_be_nil must_include"),
        constants: NameList(
            "be eq eql equal be_truthy be_falsey be_falsy be_nil be_empty be_zero be_positive include match_array contain_exactly raise_error",
        ),
        packages: &[],
        has_templates: false,
    };

    const LANDMARKS: &[&str] = &["\n", "#"];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(
            r#"def test_|class \w+Test <|(RSpec\.)?x?(it|specify|example|scenario|test|describe|context|feature)( ?\{|[ (](['"].*['"]|[A-Z][\w:]*)(, .*|\))? (do\b|\{)| do$)"#,
        );
        &OPENER
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            _ if walk.is_in(CaseKind::Test) => {}
            "call" => call(node, walk),
            _ if walk.is_in_code() => {}
            "class" | "module" | "method" | "singleton_method" => definition(node, walk),
            _ => {}
        }
    }
}

fn definition<'a>(node: Node<'a>, walk: &mut Walk<'a, '_>) {
    let (Some(name), body) = (node.field("name"), node.field("body")) else { return };
    let kind = match node.kind() {
        "class" | "module" => CaseKind::Group,
        "method" if name.text().starts_with("test_") && walk.is_in(CaseKind::Group) => CaseKind::Test,
        _ => CaseKind::Helper,
    };
    let mut found = walk.declaration(kind, node, name, body);
    found.bases = node
        .field("superclass")
        .and_then(Node::first)
        .map(|base| simple_name(base.text()).to_owned())
        .into_iter()
        .collect();
    found.is_tentative = found.bases.is_empty() || !name.text().contains("Test");
    if kind == CaseKind::Test {
        found.block = walk.ancestors().next().map(Node::start);
        found.verdict = if body.is_some() { BodyVerdict::Live } else { BodyVerdict::Empty };
    }
    if name.text() == "setup" { walk.add_setup(found, body) } else { walk.add(found, body) }
}

fn call<'a>(node: Node<'a>, walk: &mut Walk<'a, '_>) {
    let (Some(method), block) = (node.field("method"), node.field("block")) else { return };
    let is_statement =
        walk.ancestors().next().is_some_and(|outer| !NameList("argument_list call pair").has(outer.kind()));
    if !is_statement || node.field("receiver").is_some_and(|receiver| !receiver.text().ends_with("RSpec")) {
        return;
    }
    let name = method.text();
    let bare = name.strip_prefix(['x', 'f']).filter(|bare| TESTS.has(bare) || GROUPS.has(bare)).unwrap_or(name);
    let kind = match bare {
        _ if TESTS.has(bare) => CaseKind::Test,
        _ if GROUPS.has(bare) || SHARED.has(bare) || INCLUDES.has(bare) => CaseKind::Group,
        _ if (SETUPS.has(bare) || HELPERS.has(bare)) && block.is_some() && !walk.is_in_code() => CaseKind::Helper,
        "include" if node.field("arguments").is_some_and(|it| TEST_MODULES.has(it.text())) => {
            return walk.borrow_tests();
        }
        _ if TEST_MACROS.has(bare) => return walk.borrow_tests(),
        _ => return,
    };
    let chain = Chain::of(node);
    let Some(link) = chain.links.last() else { return };
    let passed = link.arguments().iter().any(|argument| argument.kind() == "block_argument");
    let is_title = |it: &Node<'_>| !NameList("pair block do_block block_argument").has(it.kind());
    let title = link.arguments().first().copied().filter(is_title);
    let has_body = block.is_some() || passed || INCLUDES.has(bare);
    if !has_body && (walk.is_in_code() || !title.is_some_and(Node::is_string)) {
        return;
    }
    let mut found = walk.call(kind, node, title, block);
    found.name = match title {
        _ if kind == CaseKind::Helper => Title::plain(name),
        _ if SHARED.has(bare) || INCLUDES.has(bare) => Title::any(),
        Some(title) if matches!(title.kind(), "constant" | "scope_resolution") => described(title, link),
        Some(title) => Title::of(title),
        // RSpec words such an example from its matcher.
        None => Title::any(),
    };
    found.may_borrow = INCLUDES.has(bare) || passed;
    found.skip_if(name.starts_with('x') || matches!(bare, "skip" | "pending") || !has_body || has_skip_metadata(link));
    if SETUPS.has(bare)
        && title.is_none_or(|it| NameList(":each :all :example :context").has(it.text()))
        && link.arguments().len() <= 2
        && walk.is_unconditional()
    {
        walk.add_setup(found, block);
    } else {
        walk.add(found, block);
    }
}

/// `describe Account, "#lock"` is reported as `Account#lock`, and other words follow a space.
fn described(class: Node<'_>, link: &Link<'_>) -> Title {
    let mut title = Title::plain(class.text());
    if let Some(words) = link.arguments().get(1).filter(|words| words.is_string()) {
        let words = Title::of(*words).to_string();
        title.push(if words.starts_with(['#', '.', ':']) { "" } else { " " });
        title.push(&words);
    }
    title
}

fn has_skip_metadata(link: &Link<'_>) -> bool {
    link.arguments().iter().skip(1).any(|argument| matches!(argument.text(), ":skip" | ":pending"))
        || ["skip", "pending"].into_iter().any(|key| link.option(key).is_some_and(Node::is_set))
        || link.option("if").is_some_and(Node::is_false)
}
