//! One call that declares a JavaScript test or group: its title, body, options and cases.

use rustc_hash::FxHashSet;

use super::javascript_declarer::{Certainty, Declarer, FACTORIES, NOT_DECLARATIONS, SKIPS};
use crate::suite::outline::CaseKind;
use crate::suite::outline::body::BodyVerdict;
use crate::suite::outline::chain::{Chain, Link};
use crate::suite::outline::draft::{Declaration, Focus};
use crate::suite::outline::names::{NameList, is_only_used_by, is_word_char, split_word};
use crate::suite::outline::node::Node;
use crate::suite::outline::title::Title;
use crate::suite::outline::walk::Walk;

/// The factories that take a table.
const TABLES: NameList = NameList("each for prop");
/// Playwright calls these with no title, to say something of the group that they are in.
const ANNOTATIONS: NameList = NameList("skip fixme fail");

/// In levels of syntax: room for `.timeout(1).retries(2)` after a test.
pub const LONGEST_TAIL: usize = 12;

/// What the rest of a file says that bears on a call in it.
#[derive(Default)]
pub struct FileContext {
    /// The variables that are declared as `[]`.
    pub empty_lists: FxHashSet<String>,
    /// node:test heeds `only` just when it is run with `--test-only`.
    pub ignores_focus: bool,
}

impl FileContext {
    fn is_empty_list(&self, list: Node<'_>) -> bool {
        let list = if list.kind() == "as_expression" { list.first().unwrap_or(list) } else { list };
        match list.kind() {
            "array" => list.first().is_none(),
            _ => self.empty_lists.contains(list.text()) && is_only_used_by(list.source(), list.text(), ".each("),
        }
    }
}

/// A call of a declarer, such as `it("locks", { skip: true }, () => { … })`. It may yet turn out to declare nothing.
pub struct DeclaringCall<'a, 'chain> {
    node: Node<'a>,
    chain: &'chain Chain<'a>,
    declarer: Declarer,
    /// The first argument, unless it is the body or the options.
    title: Option<Node<'a>>,
    /// The last argument that is a closure.
    inline_closure: Option<Node<'a>>,
}

impl<'a, 'chain> DeclaringCall<'a, 'chain> {
    pub fn new(node: Node<'a>, chain: &'chain Chain<'a>, declarer: Declarer) -> Self {
        let arguments = chain.arguments();
        let title = arguments.first().copied().filter(|first| !first.is_closure() && first.kind() != "object");
        let inline_closure = arguments.iter().copied().rfind(|argument| argument.is_closure());
        Self { node, chain, declarer, title, inline_closure }
    }

    /// Returns false, and adds nothing, if the call has the shape of neither a declaration nor an annotation.
    pub fn add_to(&self, file: &FileContext, walk: &mut Walk<'a, '_>) -> bool {
        if NOT_DECLARATIONS.has(self.chain.last_name()) || self.chain.links.iter().any(|link| link.name == "step") {
            return false;
        }
        if self.is_annotation() {
            let condition = self.chain.arguments().first().copied();
            if condition.is_none_or(Node::is_true) && walk.is_unconditional() {
                walk.skip_scope(self.node.line());
            }
            return true;
        }
        if !self.looks_like_declaration(walk) {
            return false;
        }
        self.declare(file, walk);
        true
    }

    /// Playwright's `test.skip()` and `test.skip(condition, why)` are about the group that they are in.
    fn is_annotation(&self) -> bool {
        self.declarer.kind == CaseKind::Test
            && ANNOTATIONS.has(self.chain.last_name())
            && !self.title.is_some_and(Node::is_string)
            && !self.has_code_after_title()
    }

    fn looks_like_declaration(&self, walk: &Walk<'_, '_>) -> bool {
        // In `it("a", f).timeout(1)`, the declaration is the inner call.
        // In `test.spec("AC-1")("a", f)`, it is the outer one.
        let is_wrapped = self.chain.last_name().is_empty();
        let mut earlier_links = self.chain.links.iter().rev().skip(1);
        if !is_wrapped && earlier_links.any(|link| link.arguments.is_some() && !FACTORIES.has(link.name)) {
            return false;
        }
        let is_spelt_out = self.title.is_some() && self.inline_closure.is_some();
        let has_text_title = self.title.is_some_and(|title| title.is_string() || title.kind() == "binary_expression");
        let is_skipped = self.declarer.is_skipped;
        match self.declarer.certainty {
            Certainty::Guess => is_spelt_out && !walk.is_in_test() && is_statement(walk),
            Certainty::Known if is_skipped || !walk.is_in_code() => has_text_title || self.has_body(),
            Certainty::Known | Certainty::Derived => {
                is_spelt_out || (has_text_title && (is_skipped || (self.has_body() && !walk.is_in_test())))
            }
        }
    }

    fn declare(&self, file: &FileContext, walk: &mut Walk<'a, '_>) {
        let title = self.title.or_else(|| self.option("name"));
        let closure = self.closure();
        let mut declaration = walk.call(self.declarer.kind, self.node, title, closure);
        if title.is_none() {
            let function_name = closure.and_then(|closure| closure.field("name"));
            declaration.name = function_name.map_or_else(Title::any, |name| Title::plain(name.text()));
        }
        if let Some(each) = self.chain.links.iter().find(|link| TABLES.has(link.name)) {
            apply_table(each, &mut declaration, walk);
        }
        if self.tables(walk).any(|table| file.is_empty_list(table)) {
            declaration.verdict = BodyVerdict::NoCases;
        }
        declaration.focus = if file.ignores_focus { Focus::Ignored } else { self.focus(walk) };
        let has_skip_option = self.options().any(|(key, value)| SKIPS.has(key) && value.is_set());
        declaration.skip_if(self.declarer.is_skipped || has_skip_option || !self.has_body());
        declaration.may_borrow = closure.is_none();

        // A table's test is passed its row, and a project's own kind of test may be passed anything.
        let is_passed_tester = self.declarer.certainty == Certainty::Known && !declaration.is_parameterised;
        let tester = if is_passed_tester { closure.and_then(first_parameter_name) } else { None };
        walk.add_with(declaration, closure.and_then(|closure| closure.field("body")), tester);
    }

    fn focus(&self, walk: &Walk<'_, '_>) -> Focus {
        if !self.declarer.is_focused && !self.option("only").is_some_and(Node::is_true) {
            return Focus::Unfocused;
        }
        // `fit(points, options)` may be the product's.
        let is_surely_declared =
            self.closure().is_some() || (self.title.is_some_and(Node::is_string) && is_statement(walk));
        let is_under_condition = walk.ancestors().any(|outer| outer.is_one_of(outer.kinds().ifs));
        if is_surely_declared && !is_under_condition { Focus::Focused } else { Focus::Ignored }
    }

    /// The lists that it is declared once for each item of: by `each`, by `forEach` or by a loop.
    fn tables(&self, walk: &Walk<'a, '_>) -> impl Iterator<Item = Node<'a>> {
        let own =
            self.chain.links.iter().filter(|link| TABLES.has(link.name)).filter_map(|link| match link.arguments() {
                &[table] => Some(table),
                _ => None,
            });
        let around = walk.ancestors().take(LONGEST_TAIL).filter_map(|outer| match outer.kind() {
            "for_in_statement" => outer.field("right"),
            "call_expression" => outer.field("function").filter(|it| it.field_text("property") == "forEach")?.first(),
            _ => None,
        });
        own.chain(around)
    }

    /// The function that holds the body: an argument, or the `fn` of Deno's options.
    fn closure(&self) -> Option<Node<'a>> {
        if self.inline_closure.is_some() {
            return self.inline_closure;
        }
        match self.option("fn") {
            Some(value) if value.is_closure() => Some(value),
            _ => self.option_members().find(|method| method.field_text("name") == "fn"),
        }
    }

    /// Whether it is given anything to run, even by name.
    fn has_body(&self) -> bool {
        self.closure().is_some() || self.has_code_after_title() || self.option("fn").is_some()
    }

    fn has_code_after_title(&self) -> bool {
        self.chain.arguments().iter().skip(1).any(|argument| {
            !argument.is_string() && !matches!(argument.kind(), "object" | "number" | "undefined" | "null")
        })
    }

    fn option(&self, name: &str) -> Option<Node<'a>> {
        self.options().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    fn options(&self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        self.option_members().filter_map(Node::keyword)
    }

    /// The pairs and methods of every argument that is an object.
    fn option_members(&self) -> impl Iterator<Item = Node<'a>> {
        let objects = self.chain.arguments().iter().filter(|argument| argument.kind() == "object");
        objects.flat_map(|object| object.children())
    }
}

/// Makes `declaration` run once for each row that `each` is given.
fn apply_table<'a>(each: &Link<'a>, declaration: &mut Declaration, walk: &mut Walk<'a, '_>) {
    declaration.is_parameterised = true;
    declaration.name = std::mem::take(&mut declaration.name).with_holes(placeholder_length);
    let &[table] = each.arguments() else { return };
    if table.is_string() {
        walk.keep_as_prose(table);
    }
}

/// The length of the `%s` or `$row.field` that `text` starts with.
fn placeholder_length(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix('%') {
        return if rest.starts_with(|c| "sdifjoOpc#$%".contains(c)) { Some(2) } else { None };
    }
    let rest = text.strip_prefix('$')?;
    let path = rest.split(|c| !is_word_char(c) && c != '.' && c != '#').next()?.trim_end_matches('.');
    if path.is_empty() { None } else { Some(1 + path.len()) }
}

/// None if there is no parameter, or if it is a pattern such as `{ page }`.
fn first_parameter_name(closure: Node<'_>) -> Option<&str> {
    let parameter = match closure.field("parameter") {
        Some(only) => only,
        None => closure.field("parameters")?.first()?,
    };
    let (name, _) = split_word(parameter.text());
    if name.is_empty() { None } else { Some(name) }
}

pub fn is_statement(walk: &Walk<'_, '_>) -> bool {
    walk.parent().is_some_and(|parent| matches!(parent.kind(), "expression_statement" | "arrow_function"))
}
