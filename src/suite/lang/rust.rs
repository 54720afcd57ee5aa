//! Rust: `#[test]` and its namesakes (`tokio::test`), rstest, test-case, proptest, and tests inside macros.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::suite::outline::CaseKind;
use crate::suite::outline::body::{BodyVerdict, Vocabulary};
use crate::suite::outline::comments::Opener;
use crate::suite::outline::draft::Declaration;
use crate::suite::outline::names::{NameList, is_word_char, simple_name};
use crate::suite::outline::reason::NotLive;
use crate::suite::outline::syntax::{self, Node};
use crate::suite::outline::title::Title;
use crate::suite::outline::walk::{SyntaxRules, Walk};

const TESTS: NameList = NameList("test *_test rstest test_case test_matrix proptest quickcheck parameterized");
const PARAMETERISERS: NameList = NameList("rstest test_case test_matrix parameterized");
const NEVER_COMPILED: NameList = NameList("cfg(any()) cfg(false) cfg(FALSE) cfg(not(test))");
const ALWAYS_IGNORED: NameList = NameList("cfg_attr(test,ignore* cfg_attr(all(),ignore* cfg_attr(true,ignore*");

#[derive(Default)]
pub struct Rust {
    /// Those seen since the last item. The grammar makes them its siblings.
    attributes: Attributes,
    /// The file's own macros that declare a test, and what that test is like.
    macros: FxHashMap<String, BodyVerdict>,
}

#[derive(Default)]
struct Attributes {
    span: Option<Range<u32>>,
    is_test: bool,
    is_test_only: bool,
    is_skipped: bool,
    is_parameterised: bool,
    /// In rstest, an `#[ignore]` is about the `#[case]` after it, if there is one.
    skipped_cases: Vec<Range<u32>>,
    has_live_case: bool,
}

impl Attributes {
    /// `brackets` is the text from `[` to `]`.
    fn add(&mut self, span: Range<u32>, brackets: &str) {
        let text: String = brackets.split_whitespace().collect();
        let text = text.trim_start_matches(['#', '!', '[']).trim_end_matches(']');
        let name = simple_name(text.split('=').next().unwrap_or_default());
        let applies_test = || arguments(text, "cfg_attr(").skip(1).any(|inner| TESTS.has(simple_name(inner)));
        self.span = Some(self.span.as_ref().map_or(span.start, |all| all.start)..span.end);
        self.is_test |= TESTS.has(name) || applies_test();
        self.is_test_only |= text == "cfg(test)" || arguments(text, "cfg(all(").any(|inner| inner == "test");
        self.is_skipped |= name == "ignore" || NEVER_COMPILED.has(text) || ALWAYS_IGNORED.has(text);
        self.is_parameterised |= PARAMETERISERS.has(name);
        if NameList("case(* case::*").has(text) {
            self.has_live_case |= !self.is_skipped;
            self.skipped_cases.extend(std::mem::take(&mut self.is_skipped).then_some(span));
        }
    }

    fn apply(&self, found: &mut Declaration) {
        found.head.start = self.span.as_ref().map_or(found.head.start, |span| span.start);
        found.is_parameterised = self.is_parameterised;
        found.skip_if(self.is_skipped || !(self.skipped_cases.is_empty() || self.has_live_case));
    }
}

/// The outermost arguments after `opening`.
fn arguments<'t>(attribute: &'t str, opening: &str) -> impl Iterator<Item = &'t str> {
    let mut depth = 0;
    attribute.strip_prefix(opening).unwrap_or_default().split(move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0 || (depth == 0 && c == ',')
    })
}

impl SyntaxRules for Rust {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList::NONE,
        skips_if: NameList::NONE,
        assumptions: NameList::NONE,
        stubs: NameList("todo unimplemented panic unreachable"),
        idle: NameList(
            "println eprintln print eprint dbg Ok log.info log.debug log.warn tracing.info tracing.debug tracing.warn",
        ),
        wrappers: NameList::NONE,
        assertions: NameList(
            "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne prop_assert prop_assert_eq prop_assert_ne",
        ),
        matchers: NameList::NONE,
        constants: NameList("Some None vec matches"),
        packages: &["std.", "core.", "pretty_assertions."],
        has_templates: false,
    };

    const LANDMARKS: &[&str] = &["/", "\""];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(r"#\[(\w+::)*(test|rstest|test_case|proptest)\b|(async )?fn test\w*\(");
        &OPENER
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        if self.attributes.span.as_ref().is_some_and(|span| node.start() < span.end) {
            return;
        }
        if node.kind() == "attribute_item" {
            return self.attributes.add(node.span(), node.text());
        }
        if node.kind() == "expression_statement" && !walk.is_in_code() {
            // The attributes are for the macro inside.
            return;
        }
        let attributes = std::mem::take(&mut self.attributes);
        let is_test_code = attributes.is_test_only || (attributes.is_test && node.kind() == "function_item");
        if let Some(span) = attributes.span.as_ref().filter(|_| is_test_code) {
            walk.draft.test_code.push(span.start..node.end());
        }
        match node.kind() {
            "inner_attribute_item" => inner_attribute(node, walk),
            _ if walk.is_in_code() => {}
            "function_item" | "mod_item" => item(node, &attributes, walk),
            "macro_invocation" => self.invocation(node, &attributes, walk),
            "macro_definition" => {
                let tests = tests_in_tokens(node, walk);
                if let (Some(name), Some(first)) = (node.field("name"), tests.first()) {
                    let is_live = tests.iter().any(|test| test.verdict == BodyVerdict::Live);
                    self.macros.insert(name.text().to_owned(), if is_live { BodyVerdict::Live } else { first.verdict });
                }
                walk.draft.found.extend(tests);
            }
            _ => {}
        }
    }
}

impl Rust {
    fn invocation<'a>(&self, node: Node<'a>, attributes: &Attributes, walk: &mut Walk<'a, '_>) {
        let (Some(name), Some(tokens)) = (node.field("macro"), node.child("token_tree")) else { return };
        let name = simple_name(name.text());
        let mut tests = tests_in_tokens(tokens, walk);
        if !tests.is_empty() {
            tests.iter_mut().for_each(|test| test.skip_if(attributes.is_skipped));
            if TESTS.has(name) {
                // `proptest! { … }` groups its tests, and adds nothing to their names.
                let head = node.start()..tokens.start();
                let mut group = Declaration::new(CaseKind::Group, Title::default(), node.line(), head, node.end());
                attributes.apply(&mut group);
                walk.draft.test_code.push(group.head.clone());
                walk.draft.found.push(group);
            }
            return walk.draft.found.extend(tests);
        }
        // `check_test!(name, ...)` declares a test, though its definition is in another file.
        let first = tokens.tokens().nth(1).filter(|first| first.kind() == "identifier");
        let is_named_so = first.is_some() && NameList("*test *tests test_*").has(name);
        if let Some(verdict) = self.macros.get(name).copied().or(is_named_so.then_some(BodyVerdict::Live)) {
            let mut found = walk.call(CaseKind::Test, node, None, Some(tokens));
            found.name = first.map_or_else(Title::any, |first| Title::plain(first.text()));
            found.verdict = verdict;
            attributes.apply(&mut found);
            found.skip_if(tokens.text().contains("#[ignore"));
            walk.add(found, None);
        }
    }
}

fn item<'a>(node: Node<'a>, attributes: &Attributes, walk: &mut Walk<'a, '_>) {
    let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
    let kind = match node.kind() {
        "mod_item" => CaseKind::Group,
        _ if attributes.is_test => CaseKind::Test,
        _ => CaseKind::Helper,
    };
    let mut found = walk.declaration(kind, node, name, Some(body));
    found.is_tentative = !attributes.is_test_only;
    let line = found.line;
    walk.draft
        .excluded
        .extend(attributes.skipped_cases.iter().map(|case| (case.clone(), NotLive::SkippedCase { line })));
    attributes.apply(&mut found);
    walk.add(found, Some(body));
}

fn inner_attribute(node: Node<'_>, walk: &mut Walk<'_, '_>) {
    let mut attributes = Attributes::default();
    attributes.add(node.span(), node.text());
    if attributes.is_test_only {
        let module = walk.scope().map_or(0..u32::MAX, |scope| scope.head.start..scope.end);
        walk.draft.test_code.push(module);
    }
    if attributes.is_skipped {
        walk.skip_scope(node.line());
    }
}

/// The grammar does not parse what is in a macro, so look there for `#[test] fn name ... { ... }`.
fn tests_in_tokens(outermost: Node<'_>, walk: &mut Walk<'_, '_>) -> Vec<Declaration> {
    let mut tests = Vec::new();
    let mut pending = vec![(outermost, false)];
    while let Some((tree, is_skipped)) = pending.pop() {
        let mut attributes = Attributes { is_skipped, ..Attributes::default() };
        let (mut previous, mut name): (Option<Node<'_>>, Option<Node<'_>>) = (None, None);
        for token in tree.tokens() {
            let before = previous.replace(token);
            if let Some(hash) = before.filter(|before| before.text() == "#" && token.text().starts_with('[')) {
                attributes.add(hash.start()..token.end(), token.text());
            } else if before.is_some_and(|before| before.text() == "fn") {
                name = name.or(Some(token));
            } else if token.text().starts_with('{') && token.kind() == "token_tree" || token.text() == ";" {
                let span = attributes.span.as_ref().map_or(token.start(), |span| span.start)..token.end();
                walk.draft.test_code.extend((attributes.is_test || attributes.is_test_only).then_some(span));
                match name.take().filter(|_| attributes.is_test) {
                    Some(name) => tests.push(test_in_tokens(name, token, &attributes)),
                    None => pending.push((token, attributes.is_skipped)),
                }
                attributes = Attributes { is_skipped, ..Attributes::default() };
            } else if name.is_none() && matches!(token.kind(), "token_tree" | "token_repetition" | "macro_rule") {
                pending.push((token, is_skipped));
            }
        }
    }
    tests
}

fn test_in_tokens(name: Node<'_>, body: Node<'_>, attributes: &Attributes) -> Declaration {
    let is_literal = name.text().chars().all(|c| is_word_char(c) && c != '$');
    let title = if is_literal { Title::plain(name.text()) } else { Title::any() };
    let mut found = Declaration::new(CaseKind::Test, title, name.line(), name.start()..body.start(), body.end());
    if let Ok(tree) = syntax::parse(body.text(), &tree_sitter_rust::LANGUAGE.into()) {
        found.verdict = Rust::VOCABULARY.judge(Node::new(tree.root_node(), body.text()));
    }
    attributes.apply(&mut found);
    found
}
