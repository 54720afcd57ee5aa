//! Kotlin: JUnit, TestNG and kotlin.test as in Java, and Kotest's spec styles.

use std::borrow::Cow;

use super::java::Java;
use super::marks;
use crate::suite::outline::CaseKind;
use crate::suite::outline::body::{BodyVerdict, Vocabulary};
use crate::suite::outline::chain::Chain;
use crate::suite::outline::comments::Opener;
use crate::suite::outline::names::{NameList, split_word};
use crate::suite::outline::syntax::Node;
use crate::suite::outline::title::{Piece, Title};
use crate::suite::outline::walk::{SyntaxRules, Walk};

const TESTS: NameList = NameList("test it should then expect scenario");
const GROUPS: NameList = NameList("context describe given when and feature");
const HOOKS: NameList = NameList("before* after*");
const TABLES: NameList = NameList("withData withTests withContexts");

#[derive(Default)]
pub struct Kotlin {
    /// Where the last Kotest spec ends. Elsewhere `expect("a") { }` is an ordinary call.
    spec_end: u32,
    /// Annotations that the grammar took for an expression, though they belong to the class after them.
    strays: Option<Strays>,
}

struct Strays {
    start: u32,
    is_skipped: bool,
}

impl SyntaxRules for Kotlin {
    const VOCABULARY: Vocabulary = Vocabulary { has_templates: true, ..Java::VOCABULARY };

    const LANDMARKS: &[&str] = &["/", "\""];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(
            r#"@(\w+\.)*\w*Test(\(|$| .*fun )|fun (`|test).*\(|(x?(?i:test|it|should|then|scenario|context|describe|given)\(".*"\)|".*")(\.config\(.*\))? (- |should )?\{"#,
        );
        &OPENER
    }

    /// The grammar reads `in1` or `set_a` at the start of a line as a keyword, and may lose the rest of the file.
    fn disguise(text: &str) -> Cow<'_, str> {
        let mut disguised = Cow::Borrowed(text);
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            end += line.len();
            let code = line.trim_start();
            let rest =
                ["in", "as", "by", "get", "set", "else", "where"].iter().find_map(|word| code.strip_prefix(word));
            if rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '_')) {
                disguised.to_mut().replace_range(end - code.len()..=end - code.len(), "x");
            }
        }
        disguised
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            "infix_expression" if node.text().starts_with("class ") => self.class(node, node.children().nth(1), walk),
            "call_expression" | "infix_expression" | "binary_expression" => self.call(node, walk),
            _ if walk.is_in_code() => {}
            "package_header" => marks::package(node.first(), walk),
            "file_annotation" if marks::is_skip(&marks::mark(node)) => walk.skip_scope(node.line()),
            "class_declaration" | "object_declaration" => self.class(node, node.field("name"), walk),
            "annotation"
                if walk.ancestors().next().is_some_and(|outer| outer.kind() == "annotated_expression")
                    && walk.scope().is_none() =>
            {
                let strays = self.strays.get_or_insert(Strays { start: node.start(), is_skipped: false });
                strays.is_skipped |= marks::is_skip(&marks::mark(node));
            }
            "property_declaration" => self.strays = None,
            "function_declaration" => {
                self.strays = None;
                marks::method(node, node.child("function_body"), &marks::annotations(node), false, walk);
            }
            _ => {}
        }
    }
}

impl Kotlin {
    fn class<'a>(&mut self, node: Node<'a>, name: Option<Node<'a>>, walk: &mut Walk<'a, '_>) {
        let Some(name) = name else { return };
        let supertypes = node.child("delegation_specifiers");
        // A spec's tests are in the arguments of its supertype.
        let body = supertypes.or_else(|| node.child("class_body")).or_else(|| node.child("lambda_literal"));
        let mut found = marks::class(node, name, body, &marks::annotations(node), walk);
        found.bases = marks::bases(supertypes);
        if let Some(strays) = self.strays.take() {
            found.head.start = strays.start;
            found.skip_if(strays.is_skipped);
        }
        if found.bases.iter().any(|base| base.ends_with("Spec"))
            || supertypes.is_some_and(|it| it.text().contains("({"))
        {
            self.spec_end = self.spec_end.max(node.end());
        }
        walk.add(found, body);
    }

    fn call<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let word = split_word(node.text().trim_start_matches('`')).0;
        if NameList("funSpec stringSpec describeSpec shouldSpec freeSpec wordSpec behaviorSpec").has(word) {
            self.spec_end = self.spec_end.max(node.end());
        }
        let is_statement =
            walk.ancestors().next().is_some_and(|outer| outer.is_sequence() || outer.kind() == "annotated_expression");
        if node.start() >= self.spec_end || !is_statement {
            return;
        }
        if node.kind() == "binary_expression" {
            let (title, body) = (node.field("left"), node.field("right"));
            if title.is_some_and(Node::is_string) && body.is_some_and(Node::is_closure) {
                declare(CaseKind::Group, node, title, body, false, walk);
            }
            return;
        }
        let chain = Chain::of(node);
        let (Some(first), Some(last)) = (chain.links.first(), chain.links.last()) else { return };
        let body = last.arguments().last().copied().filter(|last| last.is_closure());
        let name = first.name.trim_matches('`').to_ascii_lowercase();
        let bare = name.strip_prefix('x').unwrap_or(&name);
        let title = chain.root.or(first.arguments().first().copied()).filter(|title| !title.is_closure());
        let kind = match chain.root {
            _ if body.is_none() || title.is_none() || !(chain.links.len() == 1 || last.name == "config") => None,
            Some(root) if !root.is_string() => None,
            Some(_) if NameList("should when").has(bare) => Some(CaseKind::Group),
            Some(_) => matches!(bare, "" | "config" | "invoke").then_some(CaseKind::Test),
            None if TESTS.has(bare) || TABLES.has(first.name) => Some(CaseKind::Test),
            None => GROUPS.has(bare).then_some(CaseKind::Group),
        };
        match kind.filter(|_| !walk.is_in(CaseKind::Test) || chain.root.is_none()) {
            Some(kind) => {
                let is_disabled = last.option("enabled").is_some_and(Node::is_false);
                declare(kind, node, title.filter(|_| !TABLES.has(first.name)), body, is_disabled || bare != name, walk);
            }
            None if HOOKS.has(first.name) && body.is_some() && !walk.is_in_code() => {
                let mut found = walk.call(CaseKind::Helper, node, None, body);
                found.name = Title::plain(first.name);
                walk.add(found, body);
            }
            None if stands_for_tests(node, &chain, walk) => walk.borrow_tests(),
            None => {}
        }
    }
}

/// A project's own way to declare a test takes a title and a block too. A container is also a test in itself.
fn stands_for_tests(node: Node<'_>, call: &Chain<'_>, walk: &Walk<'_, '_>) -> bool {
    let is_in_container = walk.scope().is_some_and(|scope| scope.kind == CaseKind::Group && scope.bases.is_empty());
    matches!(call.arguments(), [title, .., body] if title.is_string() && body.is_closure())
        || call.path() == "include"
        || (is_in_container && Kotlin::VOCABULARY.judge(node) == BodyVerdict::Live)
}

fn declare<'a>(
    kind: CaseKind,
    node: Node<'a>,
    title: Option<Node<'a>>,
    body: Option<Node<'a>>,
    is_skipped: bool,
    walk: &mut Walk<'a, '_>,
) {
    let mut found = walk.call(kind, node, title, body);
    found.is_parameterised = title.is_none();
    found.name = title.map_or_else(Title::any, |title| Title::of(title).with_holes(template));
    found.skip_if(is_skipped || matches!(found.name.0.first(), Some(Piece::Text(text)) if text.starts_with('!')));
    walk.add(found, body);
}

/// Measures `$name`, which the grammar leaves as text.
fn template(text: &str) -> Option<usize> {
    let name = split_word(text.strip_prefix('$')?).0;
    name.starts_with(char::is_alphabetic).then_some(1 + name.len())
}
